"""Light and dark colour schemes derived from one hue."""

import colorsys

Colour = tuple[int, ...]
WHITE: Colour = (255, 255, 255)


def hsl(hue: float, saturation: float, lightness: float) -> Colour:
    """Hue in degrees, the other two in percent."""
    return tuple(round(255 * part) for part in colorsys.hls_to_rgb(hue / 360 % 1, lightness / 100, saturation / 100))


class Theme:
    def __init__(self, hue: float, lightness: float, dark: bool) -> None:
        self.dark = dark
        self.page = hsl(hue, 12, 8) if dark else hsl(hue, 50, 98.5)
        self.card = hsl(hue, 11, 14) if dark else hsl(hue, 36, 94.5)
        self.raised = hsl(hue, 10, 21) if dark else WHITE
        self.line = hsl(hue, 8, 28) if dark else hsl(hue, 16, 84)
        self.ink = hsl(hue, 15, 92 if dark else 12)
        self.muted = hsl(hue, 8, 68 if dark else 40)
        self.accent = hsl(hue, 68, 72 if dark else lightness)
        self.on_accent = hsl(hue, 60, 13) if dark else WHITE
        self.tint = hsl(hue, 30, 26) if dark else hsl(hue, 52, 85)
