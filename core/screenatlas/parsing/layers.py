"""Which layer each element is on. A page's purpose lies in its front layer alone.

All sizes are pixels of a screenful that is 720 pixels on its short side, where one Android dp is about 1.8.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from screenatlas.base.elements import Layer, PixelBox, Pixels
from screenatlas.parsing.shapes import components, edges, share_inside

STATUS_BAR, NAVIGATION_BAR = 50, 96


@dataclass(frozen=True)
class Layout:
    top: int
    """Where the status bar ends."""
    bottom: int
    """Where the navigation bar starts."""
    keyboard: int | None
    """Where the keyboard starts."""
    popup: PixelBox | None

    def layer_of(self, box: PixelBox) -> Layer:
        middle = (box[1] + box[3]) / 2
        if not self.top <= middle <= self.bottom:
            return "system"
        if self.keyboard is not None and middle > self.keyboard:
            return "keyboard"
        if self.popup is None:
            return "page"
        return "popup" if share_inside(box, self.popup) > 0.6 else "behind"


def find_layout(pixels: Pixels, boxes: list[PixelBox], texts: list[str]) -> Layout:
    height = pixels.shape[0]
    top, bottom = _status_bar(boxes, texts), _navigation_bar(pixels, boxes, texts)
    contrast = edges(pixels)
    keyboard = _keyboard(pixels, contrast, bottom)
    floor = min(keyboard or height, bottom)
    words = [box for box, text in zip(boxes, texts, strict=True) if text]
    popup = None
    if floor - top > 200:
        light = np.asarray(pixels.max(axis=2), np.uint8)
        popup = _over_scrim(light, top, floor, words) or _raised(light, contrast, top, floor, words)
    return Layout(top, bottom, keyboard, popup)


def _status_bar(boxes: list[PixelBox], texts: list[str]) -> int:
    """A status bar is known by its clock, so a picture that was cropped below the bar keeps its title."""
    for box, text in zip(boxes, texts, strict=True):
        if box[3] < 2 * STATUS_BAR and box[3] - box[1] < 34 and ":" in text and sum(map(str.isdigit, text)) >= 3:
            return max(box[3] + 8, STATUS_BAR - 8)
    return STATUS_BAR - 12


def _navigation_bar(pixels: Pixels, boxes: list[PixelBox], texts: list[str]) -> int:
    height, width = pixels.shape[:2]
    if width > height:
        return height
    band = [(box, text) for box, text in zip(boxes, texts, strict=True) if box[1] > height - NAVIGATION_BAR + 16]
    centred = any(abs(box[0] + box[2] - width) < 20 and box[2] - box[0] < 50 for box, _ in band)
    if centred and 3 <= len(band) <= 4 and all(len(text) < 3 and box[3] < height - 18 for box, text in band):
        middle = float(np.median([(box[1] + box[3]) / 2 for box, _ in band]))
        return round(2 * middle - height)
    return height - 30  # The handle of gesture navigation.


def _keyboard(pixels: Pixels, contrast: Pixels, bottom: int) -> int | None:
    """Rows of nine or more evenly spaced glyphs across the screen, whatever the script."""
    height, width = contrast.shape
    start = int(height * 0.42)
    ink = cv2.morphologyEx((contrast[start:bottom] > 70).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    glyphs = [b for b in components(np.asarray(ink, np.uint8)) if 15 <= b[3] - b[1] <= 52 and b[2] - b[0] <= 48]
    centres = np.array([((b[0] + b[2]) / 2, (b[1] + b[3]) / 2 + start) for b in glyphs]).reshape(-1, 2)
    rows: list[tuple[float, int]] = []
    for y in np.sort(centres[:, 1]):
        xs = np.sort(centres[np.abs(centres[:, 1] - y) < 13, 0])
        if len(xs) < 7 or xs[-1] - xs[0] < 0.55 * width or (rows and y - rows[-1][0] < 45):
            continue
        gaps = np.diff(xs)
        pitch = np.median(gaps)
        if 0.07 * width < pitch < 0.115 * width and np.mean(np.abs(gaps - pitch) < 0.2 * pitch) >= 0.6:
            rows.append((float(y), len(xs)))
    if len(rows) < 2 or max(count for _, count in rows) < 9 or bottom - rows[-1][0] > 300:
        return None
    # The keyboard reaches up, past its suggestion strip, as far as its own colour does.
    first = int(rows[0][0])
    margin = pixels[max(first - 170, 0) : first, 2].astype(int)[::-1]
    other = np.flatnonzero(np.abs(margin - margin[0]).max(axis=1) > 14)
    return first - max(int(other[0]) if len(other) else 125, 45)


def _over_scrim(light: Pixels, top: int, floor: int, words: list[PixelBox]) -> PixelBox | None:
    """A dialog, sheet or drawer: a lit panel, with the page around it dimmed as a whole."""
    view = light[top:floor]
    peak = float(np.percentile(view[::2, ::2], 99.8))
    lit = cv2.morphologyEx((view > 0.8 * peak).astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    count, _, stats, _ = cv2.connectedComponentsWithStats(lit)
    candidates = []
    if count > 1:  # A light panel is itself lit.
        x, y, width, height, area = stats[1 + stats[1:, 4].argmax()].tolist()
        if area > 0.025 * view.size:
            candidates.append(_with_header(view, (x, y, x + width, y + height), peak))
    # A dark one is a flat rectangle around everything that is lit.
    candidates += _panels(np.asarray(cv2.morphologyEx(view, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), np.uint8))
    for x0, y0, x1, y1 in candidates:
        outside = np.ones(view.shape, bool)
        outside[max(y0 - 4, 0) : y1 + 4, max(x0 - 4, 0) : x1 + 4] = False
        box = (x0, y0 + top, x1, y1 + top)
        spans = x1 - x0 > view.shape[1] - 8
        if outside.mean() < 0.08 or not any(share_inside(word, box) > 0.9 for word in words):
            continue
        dimmed = np.percentile(view[outside], 99.8)
        # A full-width panel is only a sheet if the page above it is dim, not merely dark.
        if dimmed < 0.72 * peak and (not spans or (y1 > view.shape[0] - 40 and y0 > 160)):
            return box
    return None


def _with_header(view: Pixels, box: PixelBox, peak: float) -> PixelBox:
    """Grows a panel over lit things above and below it, such as a coloured title bar with white text."""
    x0, y0, x1, y1 = box
    rows = np.flatnonzero((view[:, x0:x1] > 0.8 * peak).sum(axis=1) > 3)
    return x0, min(y0, int(rows[0])), x1, max(y1, int(rows[-1]))


def _panels(contrast: Pixels) -> list[PixelBox]:
    """Rectangles of one flat colour, smallest first."""
    flat = cv2.morphologyEx((contrast < 5).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    outlines, nesting = cv2.findContours(flat, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for index, outline in enumerate(outlines):
        x, y, width, height = cv2.boundingRect(outline)
        if (
            nesting[0, index, 3] < 0
            and width > 110
            and height > 60
            and cv2.contourArea(outline) > 0.88 * width * height
        ):
            found.append((width * height, (x, y, x + width, y + height)))
    return [box for _, box in sorted(found)]


def _raised(light: Pixels, contrast: Pixels, top: int, floor: int, words: list[PixelBox]) -> PixelBox | None:
    """A menu dims nothing, but it floats high, so its shadow reaches further than a card's or a button's."""
    best, deepest = None, 0.012
    for x0, y0, x1, y1 in _panels(contrast[top:floor]):
        box = (x0, y0 + top, x1, y1 + top)
        if x1 - x0 > 0.93 * light.shape[1] or not any(share_inside(word, box) > 0.9 for word in words):
            continue
        depth = _shadow(light, box, floor)
        if depth > deepest:
            best, deepest = box, depth
    return best


def _shadow(light: Pixels, box: PixelBox, floor: int) -> float:
    """How much darker it still is some way from the box than far from it: the least over the visible sides."""
    x0, y0, x1, y1 = box
    sides = []
    if x0 > 30:
        sides.append(light[y0:y1, x0 - 30 : x0][:, ::-1])
    if x1 + 30 < light.shape[1]:
        sides.append(light[y0:y1, x1 : x1 + 30])
    if y1 + 30 < floor:
        sides.append(light[y1 : y1 + 30, x0:x1].T)
    depths = []
    for side in sides:
        near, far = side[:, 7].astype(np.float32), side[:, 24].astype(np.float32)
        depths.append(float(np.median((far - near) / (far + 20))))
    return min(depths) if len(depths) >= 2 else 0.0
