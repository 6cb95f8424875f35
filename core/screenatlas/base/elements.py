"""What parsing finds on a screenshot."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1, as shares of the screenshot's width and height."""
PixelBox = tuple[int, int, int, int]
Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]

Kind = Literal["text", "icon", "shape"]
Layer = Literal["page", "popup", "behind", "keyboard", "system"]
"""`popup` is inside a dialog, drawer or menu, and `behind` is the page under one. `system` is the system's bars."""

FUNCTIONAL_TYPES = (
    *("Home", "More", "Search", "Profile", "Back", "Like", "Notifications", "Settings", "Share", "Follow"),
    *("Camera", "Music", "Close", "Add", "Chat", "Info", "Help", "Cart", "Next", "Send", "Checkbox"),
    *("Delete", "Comment", "Message", "Location", "Video", "Bookmark", "Other"),
)


@dataclass(frozen=True)
class Element:
    box: Box
    text: str = ""
    type: str = "Other"
    kind: Kind = "text"
    layer: Layer = "page"
    contrast: float = 1.0
    """How strongly it stands out from its background, from 0 to 1. It tells the selected tab from the others."""

    @property
    def centre(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    @property
    def in_front(self) -> bool:
        return self.layer in ("page", "popup")


@dataclass(frozen=True, eq=False)
class ParsedScreen:
    """Row i of `vision` and of `language` belongs to element i. An element with no text has a zero `language` row."""

    width: int
    height: int
    elements: tuple[Element, ...]
    vision: Floats
    language: Floats
    overall: Floats
    """Visual features of the first screenful as a whole."""

    @property
    def has_popup(self) -> bool:
        return any(element.layer == "popup" for element in self.elements)


def to_pixels(box: Box, width: int, height: int) -> PixelBox:
    return round(box[0] * width), round(box[1] * height), round(box[2] * width), round(box[3] * height)


def to_shares(box: PixelBox, width: int, height: int) -> Box:
    return box[0] / width, box[1] / height, box[2] / width, box[3] / height


def screenful(width: int, height: int) -> int:
    """The height in pixels of one screen: all of a screenshot, or the top of a scrolling capture."""
    return height if height <= 2.6 * width else 2 * width


def unit(vectors: NDArray[np.floating]) -> Floats:
    """Scaled to length one along the last axis; zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)
