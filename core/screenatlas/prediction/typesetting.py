"""Drawing a line of text with the fonts that ship with the app, so that it looks the same on every computer."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont

from screenatlas.base.files import RESOURCES

Colour = tuple[int, int, int]

FIRST_CJK = "\u2e80"


@dataclass(frozen=True)
class Style:
    size: float
    colour: Colour = (0, 0, 0)
    bold: bool = False


@lru_cache(maxsize=64)
def _font(size: float, bold: bool, cjk: bool) -> ImageFont.FreeTypeFont:
    name = "DroidSansFallbackFull" if cjk else "Roboto-Medium" if bold else "Roboto-Regular"
    return ImageFont.truetype(RESOURCES / "fonts" / f"{name}.ttf", max(size, 1.0))


def _runs(text: str, style: Style) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    runs = groupby(" ".join(text.split()), lambda character: character >= FIRST_CJK)
    return [("".join(run), _font(round(style.size, 1), style.bold, cjk)) for cjk, run in runs]


def extent(text: str, style: Style) -> tuple[float, float, float]:
    """The width, and the top and bottom of the ink measured down from the baseline."""
    runs = _runs(text, style)
    boxes = [font.getbbox(run, anchor="ls") for run, font in runs] or [(0, 0, 0, 0)]
    return sum(font.getlength(run) for run, font in runs), min(b[1] for b in boxes), max(b[3] for b in boxes)


def shortened(text: str, style: Style, width: float) -> str:
    if extent(text, style)[0] <= width:
        return text
    text = text[:300]
    while text and extent(f"{text}…", style)[0] > width:
        text = text[:-1].rstrip()
    return f"{text}…"


def draw_line(picture: Image.Image, left: float, baseline: float, text: str, style: Style) -> None:
    draw = ImageDraw.Draw(picture)
    for run, font in _runs(text, style):
        draw.text((left, baseline), run, style.colour, font, anchor="ls")
        left += font.getlength(run)
