"""Illustrations that stand in for photos. The seed makes an item look the same wherever it appears."""

import math
from random import Random

from .canvas import Box, Canvas
from .theme import WHITE, hsl


def landscape(c: Canvas, box: Box, seed: str, terrain: str, hue: float) -> None:
    rng, tile = Random(seed), Canvas(c.theme, c.scale, box)
    w, h = box.w, box.h
    tile.gradient(hsl(hue, 62, 70), hsl(28, 100, 84))
    sun = w * rng.uniform(0.25, 0.75), h * 0.3
    for radius, alpha in (0.26, 35), (0.18, 60), (0.11, 255):
        tile.disc(*sun, h * radius, (255, 246, 220, alpha))
    for layer in range(4):
        colour, phase = hsl(hue, 36 + 4 * layer, 64 - 13 * layer), rng.uniform(0, math.tau)
        level = 0.52 + 0.125 * layer
        if terrain == "Mountains":
            ridge = [(i / 7, level + (-1) ** (i + layer) * rng.uniform(0.02, 0.15 - 0.025 * layer)) for i in range(8)]
        else:
            swell, waves = (0.018, 26 - 4 * layer) if terrain == "Coast" else (0.07, 5 + layer)
            ridge = [(i / 120, level + swell * math.sin(phase + waves * i / 120)) for i in range(121)]
        tile.polygon([(0, h), *((x * w, y * h) for x, y in ridge), (w, h)], colour)
        if terrain == "Forest" and layer:
            for x, y in rng.sample(ridge, 7):
                tile.icon(x * w, (y - 0.025 * layer) * h, "pine-tree", colour, h * (0.08 + 0.06 * layer))
        if terrain == "Coast" and layer == 0:
            tile.icon(w - sun[0] * 0.7, h * 0.53, "sail-boat", WHITE, h * 0.26)
    c.paste(tile, box, 16)


def dish(c: Canvas, box: Box, seed: str, hue: float, cloth: float, topping: str) -> None:
    rng, tile = Random(seed), Canvas(c.theme, c.scale, box)
    x, y, r = box.w / 2, box.h / 2, box.h * 0.42
    tile.gradient(hsl(cloth, 52, 80), hsl(cloth + 14, 46, 68))
    if box.w > box.h:
        for side, cutlery in (-1, "silverware-fork"), (1, "silverware-spoon"):
            tile.icon(x + side * r * 1.5, y, cutlery, (*WHITE, 220), r * 0.8)
    tile.disc(x + r * 0.05, y + r * 0.07, r, (0, 0, 0, 34))
    # Green turns neon at the saturation that suits red and yellow.
    vivid = 42 if 70 < hue < 160 else 72
    for size, colour in (1, WHITE), (0.84, hsl(hue, 25, 91)), (0.78, hsl(hue, vivid, 49)), (0.72, hsl(hue, vivid, 58)):
        tile.disc(x, y, r * size, colour)
    # The golden angle spreads the garnish evenly without looking like a grid.
    phase = rng.uniform(0, math.tau)
    for index in range(15):
        angle, reach = phase + index * 2.4, r * 0.6 * math.sqrt((index + 0.3) / 15)
        at = x + reach * math.cos(angle), y + reach * math.sin(angle)
        if index % 4 == 0:
            tile.icon(*at, topping, hsl(48, 100, 92), r * 0.34)
        elif index % 2:
            tile.icon(*at, "leaf", hsl(125, 48, 29), r * 0.24)
        else:
            tile.disc(*at, r * rng.uniform(0.04, 0.07), hsl(hue - 28, 70, 38))
    c.paste(tile, box, 16)
