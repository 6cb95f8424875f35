"""A drawing surface, measured in density-independent pixels, that remembers what can be tapped."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from .theme import Colour, Theme

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
WIDTH, HEIGHT = 360, 720
Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, radius: float) -> "Box":
        return cls(x - radius, y - radius, 2 * radius, 2 * radius)

    @property
    def middle(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.w and self.y <= y <= self.y + self.h


SCREEN = Box(0, 0, WIDTH, HEIGHT)


@cache
def _icon_file(pattern: str) -> Path:
    # Importing qtawesome would load Qt, and only its data files are needed.
    spec = find_spec("qtawesome")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("The sample's icons come from qtawesome, which is not installed.")
    return next(Path(spec.origin).parent.glob(f"fonts/materialdesignicons6-{pattern}"))


@cache
def _glyphs() -> dict[str, str]:
    return {name: chr(int(code, 16)) for name, code in json.loads(_icon_file("*.json").read_bytes()).items()}


@cache
def _font(face: str, size: float) -> ImageFont.FreeTypeFont:
    path = _icon_file("*.ttf") if face == "icons" else RESOURCES / "fonts" / f"Roboto-{face}.ttf"
    # Raqm is missing on some systems, and would place the letters differently where it is present.
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def measure(text: str, size: float, bold: bool = False) -> float:
    """The width of a text, taken at one fixed scale so that layout is the same at every scale."""
    return _font("Medium" if bold else "Regular", size * 4).getlength(text) / 4


class Canvas:
    """`y` is where the next widget of the scrolling content goes; `spots` holds the tappable boxes by label."""

    def __init__(self, theme: Theme, scale: int, box: Box = SCREEN) -> None:
        self.theme, self.scale, self.w, self.h = theme, scale, box.w, box.h
        self.image = Image.new("RGB", (round(box.w * scale), round(box.h * scale)), theme.page)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.spots: dict[str, Box] = {}
        self.y = 0.0

    def _pixels(self, *points: Point) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]

    def advance(self, height: float, gap: float = 0) -> Box:
        """Take the next slot of the content, between the page margins."""
        self.y += height + gap
        return Box(16, self.y - height - gap, WIDTH - 32, height)

    def spot(self, label: str, box: Box) -> None:
        if SCREEN.holds(*box.middle):
            self.spots[label] = box

    def cover(self, box: Box, fill: Colour) -> None:
        """Paint over an area, so that what lies under it can no longer be tapped."""
        self.spots = {label: spot for label, spot in self.spots.items() if not box.holds(*spot.middle)}
        self.rect(box, fill)

    def rect(self, box: Box, fill: Colour, radius: float = 0, stroke: float = 0) -> None:
        corners = self._pixels((box.x, box.y), (box.x + box.w, box.y + box.h))
        inside, edge = (None, fill) if stroke else (fill, None)
        self.pen.rounded_rectangle(corners, radius * self.scale, inside, edge, round(stroke * self.scale))

    def shadow(self, box: Box, radius: float) -> None:
        for spread in range(8):
            halo = Box(box.x - spread, box.y + 3 - spread, box.w + 2 * spread, box.h + 2 * spread)
            self.rect(halo, (0, 0, 0, 8 - spread), radius + spread)

    def disc(self, x: float, y: float, radius: float, fill: Colour) -> None:
        self.pen.circle((x * self.scale, y * self.scale), radius * self.scale, fill)

    def arc(self, box: Box, start: float, end: float, fill: Colour, width: float) -> None:
        corners = self._pixels((box.x, box.y), (box.x + box.w, box.y + box.h))
        self.pen.arc(corners, start, end, fill, round(width * self.scale))

    def polygon(self, points: Sequence[Point], fill: Colour) -> None:
        self.pen.polygon(self._pixels(*points), fill)

    def gradient(self, top: Colour, bottom: Colour) -> None:
        size = self.image.size
        self.image.paste(top, (0, 0, *size))
        self.image.paste(bottom, mask=Image.linear_gradient("L").resize(size))

    def paste(self, tile: "Canvas", box: Box, radius: float) -> None:
        mask = Image.new("L", tile.image.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * self.scale, 255)
        self.image.paste(tile.image, (round(box.x * self.scale), round(box.y * self.scale)), mask)

    def text(
        self, x: float, y: float, text: str, size: float, fill: Colour = (), bold: bool = False, align: str = "l"
    ) -> None:
        font = _font("Medium" if bold else "Regular", size * self.scale)
        self.pen.text((x * self.scale, y * self.scale), text, fill or self.theme.ink, font, f"{align}m")

    def icon(self, x: float, y: float, name: str, fill: Colour = (), size: float = 24) -> None:
        font = _font("icons", size * self.scale)
        self.pen.text((x * self.scale, y * self.scale), _glyphs()[name], fill or self.theme.muted, font, "mm")
