"""Dialogs, menus, sheets and drawers. Each blocks the page under it."""

from collections.abc import Mapping

from .art import landscape
from .canvas import HEIGHT, SCREEN, WIDTH, Box, Canvas, measure
from .widgets import row, wrap

SCRIM = (0, 0, 0, 115)


def dialog(c: Canvas, icon: str, title: str, message: str, dismiss: str, confirm: str) -> None:
    c.cover(SCREEN, SCRIM)
    lines = wrap(message, 14, 248)
    top = 270 - 10 * len(lines)
    c.rect(Box(32, top, 296, 180 + 20 * len(lines)), c.theme.raised, 28)
    c.icon(180, top + 38, icon, c.theme.accent, 28)
    c.text(180, top + 76, title, 22, align="m")
    for index, line in enumerate(lines):
        c.text(180, top + 112 + 20 * index, line, 14, c.theme.muted, align="m")
    right = 308.0
    for label, fill, ink in (confirm, c.theme.accent, c.theme.on_accent), (dismiss, c.theme.raised, c.theme.accent):
        width = measure(label, 14, True) + 40
        box = Box(right - width, top + 120 + 20 * len(lines), width, 40)
        c.rect(box, fill, 20)
        c.text(*box.middle, label, 14, ink, True, "m")
        c.spot(label, box)
        right = box.x - 4


def _item(c: Canvas, box: Box, label: str, icon: str, chosen: bool = False) -> None:
    if chosen:
        c.rect(box, c.theme.tint, box.h / 2)
    c.icon(box.x + 26, box.middle[1], icon, size=22)
    c.text(box.x + 52, box.middle[1], label, 15, bold=chosen)
    c.spot(label, box)


def menu(c: Canvas, items: Mapping[str, str]) -> None:
    c.spots.clear()
    box = Box(152, 38, 200, 16 + 46 * len(items))
    c.shadow(box, 12)
    c.rect(box, c.theme.raised, 12)
    for index, item in enumerate(items.items()):
        _item(c, Box(box.x, 46 + 46 * index, box.w, 46), *item)


def sheet(c: Canvas, title: str, choices: tuple[str, ...], chosen: str) -> None:
    c.cover(SCREEN, SCRIM)
    c.y = HEIGHT - 32 - 44 * len(choices)
    c.rect(Box(0, c.y - 72, WIDTH, HEIGHT), c.theme.raised, 28)
    c.rect(Box(164, c.y - 60, 32, 4), c.theme.line, 2)
    c.text(18, c.y - 26, title, 20, bold=True)
    for choice in choices:
        row(c, choice)
        c.icon(28, c.y - 22, *(("radiobox-marked", c.theme.accent) if choice == chosen else ("radiobox-blank", ())))


def drawer(c: Canvas, title: str, items: Mapping[str, str], current: str) -> None:
    c.cover(SCREEN, SCRIM)
    c.rect(Box(-24, 0, 310, HEIGHT), c.theme.card, 20)
    c.text(26, 62, title, 22, c.theme.accent, True)
    landscape(c, Box(12, 92, 262, 112), title, "Mountains", 215)
    for index, (label, icon) in enumerate(items.items()):
        _item(c, Box(12, 218 + 52 * index, 262, 50), label, f"{icon}-outline", label == current)
