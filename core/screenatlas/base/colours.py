"""The colours of page classes."""

import colorsys
import hashlib

# Middling luminances: each has a contrast of at least 3 with both the light and the dark background.
LUMINANCES = (0.16, 0.205, 0.25)


def default_colour(class_id: str) -> str:
    """As `#rrggbb`. It depends on the id alone, so it survives renaming and is the same for everyone in a team."""
    hue, fine, shade, strength = hashlib.sha256(class_id.encode(errors="replace")).digest()[:4]
    low, high = 0.0, 1.0
    for _ in range(12):  # Yellow is far brighter than blue at one lightness, so the lightness is searched for.
        middle = (low + high) / 2
        colour = colorsys.hls_to_rgb((hue + fine / 256) / 256, middle, 0.55 + 0.35 * strength / 255)
        low, high = (middle, high) if luminance(colour) < LUMINANCES[shade % len(LUMINANCES)] else (low, middle)
    return "#" + bytes(round(255 * part) for part in colour).hex()


def luminance(colour: tuple[float, float, float]) -> float:
    """Of sRGB values from 0 to 1, as WCAG defines it."""
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
