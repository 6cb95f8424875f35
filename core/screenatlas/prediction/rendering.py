"""Putting text into an STR's symbols (ViMo, section 3.2.3 and its appendix)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from screenatlas.base.elements import Element, PixelBox, to_pixels, to_shares
from screenatlas.prediction.symbolic import Symbol
from screenatlas.prediction.typesetting import Style, draw_line, extent, shortened

PROBE = Style(100)


def render(str_picture: Image.Image, symbols: Sequence[Symbol]) -> Image.Image:
    """The paper's method, which needs only the STR: the colour around each box, and black or white text that fits."""
    result = str_picture.copy()
    pixels = np.asarray(str_picture)
    boxes = [to_pixels(symbol.box, *result.size) for symbol in symbols]
    covered = np.zeros(pixels.shape[:2], bool)
    for x0, y0, x1, y1 in boxes:
        covered[y0:y1, x0:x1] = True
    for symbol, (x0, y0, x1, y1) in zip(symbols, boxes, strict=True):
        around = np.s_[max(y0 - 2, 0) : y1 + 2, max(x0 - 2, 0) : x1 + 2]
        rim = pixels[around][~covered[around]]  # A neighbour's border is not background.
        red, green, blue = (int(value) for value in (np.median(rim, axis=0) if len(rim) else (255, 255, 255)))
        result.paste((red, green, blue), (x0, y0, x1, y1))
        width, top, bottom = extent(symbol.text, PROBE)
        if width:
            scale = min(0.94 * (x1 - x0) / width, 0.62 * (y1 - y0) / PROBE.size)
            level = 0 if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else 255
            baseline = (y0 + y1 - (top + bottom) * scale) / 2
            style = Style(PROBE.size * scale, (level, level, level))
            draw_line(result, (x0 + x1 - width * scale) / 2, baseline, symbol.text, style)
    return result


def rewrite(
    picture: Image.Image, elements: Sequence[Element], texts: Mapping[int, str]
) -> tuple[Image.Image, list[Element]]:
    """Gives some elements of a real screenshot new text, in the colour, size and alignment of the old.

    All other text keeps its pixels, as the paper's unchanged symbols do. The elements come back with their new boxes.
    """
    result, changed = picture.copy(), list(elements)
    for index, text in texts.items():
        ink = to_pixels(elements[index].box, *picture.size)
        style, baseline = _style_of(picture, ink, elements[index].text)
        _erase(result, ink)
        others = [to_pixels(other.box, *picture.size) for other in elements if other is not elements[index]]
        start, stop, anchor = _room(ink, others, picture.width)
        shown = shortened(text, style, stop - start)
        width, top, bottom = extent(shown, style)
        left = min(max(ink[0] + anchor * (ink[2] - ink[0] - width), start), stop - width)
        draw_line(result, left, baseline, shown, style)
        box = (round(left), max(round(baseline + top), 0), round(left + width), round(baseline + bottom))
        changed[index] = replace(elements[index], text=shown, box=to_shares(box, *picture.size))
    return result, changed


def _style_of(picture: Image.Image, ink: PixelBox, text: str) -> tuple[Style, float]:
    """The style in which this text would fill this box, and its baseline."""
    x0, y0, x1, y1 = ink
    width, top, bottom = extent(text, PROBE)
    # A caret makes a box too tall and an icon makes it too wide, so the smaller estimate is the safer.
    scale = min(max(y1 - y0 - 2, 4) / max(bottom - top, 1), 1.08 * (x1 - x0) / max(width, 1))
    crop = np.asarray(picture.crop((x0 - 2, y0 - 2, x1 + 2, y1 + 2)), np.float32).reshape(-1, 3)
    distance = np.abs(crop - np.median(crop, axis=0)).sum(axis=1)
    red, green, blue = (int(value) for value in np.median(crop[distance >= np.percentile(distance, 95)], axis=0))
    amount = float((distance / max(np.percentile(distance, 95), 1)).clip(0, 1).sum())
    styles = [Style(PROBE.size * scale, (red, green, blue), bold) for bold in (False, True)]
    style = min(styles, key=lambda style: abs(_amount_of_ink(text, style) - amount))
    return style, (y0 + y1 - (top + bottom) * scale) / 2


def _amount_of_ink(text: str, style: Style) -> float:
    sheet = Image.new("RGB", (round(extent(text, style)[0]) + 4, round(2 * style.size) + 4))
    draw_line(sheet, 2, 1.4 * style.size, text, replace(style, colour=(255, 255, 255)))
    return float(np.asarray(sheet)[..., 0].sum()) / 255


def _erase(picture: Image.Image, ink: PixelBox) -> None:
    """Blends from the row above the text to the row below it, which keeps a gradient."""
    x0, y0 = max(ink[0] - 3, 0), max(ink[1] - 3, 0)
    x1, y1 = min(ink[2] + 3, picture.width), min(ink[3] + 3, picture.height)
    patch = np.asarray(picture.crop((x0, y0, x1, y1)), np.float32)
    blend = np.linspace(patch[0], patch[-1], y1 - y0)
    picture.paste(Image.fromarray(blend.round().astype(np.uint8)), (x0, y0))


def _room(ink: PixelBox, others: Sequence[PixelBox], width: int) -> tuple[float, float, float]:
    """The span that is free on this line, and whether the text is set left (0), centred (0.5) or right (1)."""
    gap = 0.02 * width
    beside = [box for box in others if box[1] < ink[3] and box[3] > ink[1]]
    around = [box for box in beside if box[0] < ink[0] and box[2] > ink[2]]
    start = max([0, *(box[2] for box in beside if box[2] <= ink[0]), *(box[0] for box in around)]) + gap
    stop = min([width, *(box[0] for box in beside if box[0] >= ink[2]), *(box[2] for box in around)]) - gap
    in_a_column = any(abs(box[0] - ink[0]) < 0.005 * width for box in others)
    centred = abs(ink[0] + ink[2] - width) < gap and not in_a_column
    anchor = 0.5 if centred else 1.0 if ink[0] > 0.6 * width and stop - ink[2] < 4 * gap else 0.0
    return (ink[0] if anchor == 0 else min(start, ink[0])), max(stop, ink[2]), anchor
