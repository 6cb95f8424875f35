"""Finding an open dialog, sheet, drawer or menu. Sizes are pixels, with 720 on the screen's short side."""

from collections.abc import Iterator

import cv2
import numpy as np

from screenatlas.base.elements import PixelBox, Pixels
from screenatlas.parsing.shapes import components, edges, share_inside

LIT, DIMMED = 0.86, 0.82  # Shares of the screen's brightest level. Material's lightest scrim leaves 0.68.


def find_popup(pixels: Pixels, top: int, floor: int, words: list[PixelBox]) -> PixelBox | None:
    """Looks between the rows `top` and `floor`. A popup holds at least one of the words."""
    view = pixels[top:floor]
    words = [(x0, y0 - top, x1, y1 - top) for x0, y0, x1, y1 in words if top <= y0 and y1 <= floor]
    red, green, blue = cv2.split(view)
    light = np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)
    # A white menu on a white page has the faintest of outlines, and compression needs a laxer limit.
    panels = _panels(edges(view), 6) + _panels(edges(np.dstack([green] * 3)), 3)
    panels = [box for box in sorted(panels, key=_area) if _holds(box, words)]
    grey = np.asarray(green, np.uint8)
    dialog = _over_scrim(light, panels, words)
    menu = _raised(grey, panels) or next((box for box in _above_shadows(grey) if _holds(box, words)), None)
    if dialog and menu and not (_area(menu) < 0.6 * _area(dialog) and light[menu[1] + 8, menu[0] + 8] > 200):
        menu = None  # Only a lit menu can be in front of a dialog.
    box = menu or dialog or _in_corner(view, panels)
    return box and (box[0], box[1] + top, box[2], box[3] + top)


def _area(box: PixelBox) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def _holds(box: PixelBox, words: list[PixelBox]) -> bool:
    return any(share_inside(word, box) > 0.9 for word in words)


def _panels(contrast: Pixels, limit: int) -> list[PixelBox]:
    """Rectangles of one flat colour."""
    flat = cv2.morphologyEx((contrast < limit).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    outlines, nesting = cv2.findContours(flat, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for index, outline in enumerate(outlines):
        x, y, width, height = cv2.boundingRect(outline)
        if nesting[0, index, 3] < 0 and width > 150 and height > 60 and cv2.contourArea(outline) > 0.8 * width * height:
            found.append((x, y, x + width, y + height))
    return found


def _over_scrim(light: Pixels, panels: list[PixelBox], words: list[PixelBox]) -> PixelBox | None:
    """A dialog, sheet or drawer: everything around it is dimmed."""
    height, width = light.shape
    peak = float(np.percentile(light[::2, ::2], 99.8))
    for x0, y0, x1, y1 in (*_lit_regions(light, peak, words), *panels):
        outside = np.ones(light.shape, bool)
        outside[max(y0 - 4, 0) : y1 + 4, max(x0 - 4, 0) : x1 + 4] = False
        # A full-width panel is only a sheet if it stands on the foot of the screen.
        if x1 - x0 > width - 8 and not (y1 > height - 40 and y0 > 160):
            continue
        around = light[::2, ::2][outside[::2, ::2]]
        if outside.mean() > 0.08 and _holds((x0, y0, x1, y1), words) and np.percentile(around, 99.9) < DIMMED * peak:
            return x0, y0, x1, y1
    return None


def _lit_regions(light: Pixels, peak: float, words: list[PixelBox]) -> Iterator[PixelBox]:
    lit = np.asarray(cv2.morphologyEx((light > LIT * peak).astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
    count, _, stats, _ = cv2.connectedComponentsWithStats(lit)
    if count < 2:
        return
    x, y, width, height, area = stats[1 + stats[1:, 4].argmax()].tolist()
    if area > 0.025 * light.size and area > 0.55 * width * height:
        # A light panel, grown over what is lit above and below it, such as a coloured header with white text.
        rows = np.flatnonzero(lit[:, x : x + width].sum(axis=1) > 3)
        yield x, min(y, int(rows[0])), x + width, max(y + height, int(rows[-1]))
    # A black dialog on a black page has no outline: it is the bright text, with dim text above and below.
    x, y, width, height = cv2.boundingRect(lit)
    if any(word[3] < y for word in words) and any(word[1] > y + height for word in words):
        yield 30, y - 20, light.shape[1] - 30, y + height + 20


def _raised(light: Pixels, panels: list[PixelBox]) -> PixelBox | None:
    """A menu dims nothing, but it floats high, so its shadow reaches further than a card's or a button's."""
    width = light.shape[1]
    # Cards and wide buttons sit in the middle of the page; a menu hangs from the control that opened it.
    menus = [box for box in panels if box[2] - box[0] < 0.75 * width or abs(box[0] + box[2] - width) > 30]
    return max((box for box in menus if _shadow(light, box) > 0.01), key=_area, default=None)


def _shadow(light: Pixels, box: PixelBox) -> float:
    """How much darker it still is some way from the box than far from it: the least over the visible sides."""
    x0, y0, x1, y1 = box
    sides = []
    if x0 > 30:
        sides.append(light[y0:y1, x0 - 30 : x0][:, ::-1])
    if x1 + 30 < light.shape[1]:
        sides.append(light[y0:y1, x1 : x1 + 30])
    if y1 + 30 < light.shape[0]:
        sides.append(light[y1 : y1 + 30, x0:x1].T)
    depths = []
    for side in sides:
        near, far = side[:, 8].astype(np.float32), side[:, 25].astype(np.float32)
        depths.append(float(np.median((far - near) / (far + 20))))
    return min(depths) if len(depths) >= 2 or (depths and y1 - y0 > 400 and x0 > 30) else 0.0


def _above_shadows(grey: Pixels) -> Iterator[PixelBox]:
    """Menus whose top edge cannot be seen: found from the shadow below them, and followed up along their sides."""
    level = cv2.blur(grey, (9, 1)).astype(np.int16)
    inside, near, middle, far = level[:-40], level[4:-36], level[20:-20], level[40:]
    shadow = ((inside - near > 14) & (middle - near > 4) & (far - middle > 10) & (far - near < 90)).astype(np.uint8)
    joined = cv2.morphologyEx(shadow, cv2.MORPH_OPEN, np.ones((1, 31), np.uint8))
    joined = cv2.morphologyEx(joined, cv2.MORPH_CLOSE, np.ones((3, 61), np.uint8))
    for x0, y0, x1, y1 in components(np.asarray(joined, np.uint8)):
        if not 130 < x1 - x0 < 0.75 * grey.shape[1] or y1 - y0 > 12 or x0 < 14 or y0 < 70:
            continue
        left = grey[:y0, x0 - 14 : x0 + 14].astype(np.int16)
        column = int((left[-50:, 3:] - left[-50:, :-3]).mean(axis=0).argmax())
        outline = (left[:, column + 3] - left[:, column] > 3)[::-1]
        breaks = np.flatnonzero(np.convolve(outline, np.ones(30), "valid") == 0)
        height = int(breaks[0]) if len(breaks) else y0
        if height > 70:
            yield x0 - 8, max(y0 - height - 10, 0), x1 + 8, y1


def _in_corner(view: Pixels, panels: list[PixelBox]) -> PixelBox | None:
    """An overflow menu can be flat, but nothing else hangs from the top right corner."""
    width = view.shape[1]
    for x0, y0, x1, y1 in reversed(panels):
        if width - 24 < x1 and y0 < 90 and y1 > 150 and 0.3 * width < x1 - x0 < 0.75 * width and y1 < len(view) - 20:
            return x0, y0, x1, y1
    return None
