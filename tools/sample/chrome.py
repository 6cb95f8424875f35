"""The fixed parts of a screen. They are drawn after the content, which scrolls under them."""

from collections.abc import Mapping

from .canvas import HEIGHT, WIDTH, Box, Canvas, measure

TOP = 88


def icon_button(c: Canvas, x: float, y: float, icon: str) -> None:
    c.icon(x, y, icon, c.theme.ink)
    c.spot(icon, Box.around(x, y, 22))


def system_bars(c: Canvas, minute: int) -> None:
    c.text(20, 16, f"9:{minute + 10}", 13, bold=True)
    for x, icon in (297, "wifi-strength-4"), (316, "signal-cellular-3"), (334, "battery-80"):
        c.icon(x, 16, icon, c.theme.ink, 15)
    c.rect(Box(132, 710, 96, 4), c.theme.muted, 2)


def app_bar(c: Canvas, title: str, lead: str = "", *actions: str, scroll: float = 0) -> None:
    c.cover(Box(0, 0, WIDTH, TOP - 4), c.theme.card if scroll else c.theme.page)
    if lead:
        icon_button(c, 28, 56, lead)
    c.text(56 if lead else 16, 56, title, 21, bold=True)
    for index, icon in enumerate(reversed(actions)):
        icon_button(c, 332 - 44 * index, 56, icon)


def search_bar(c: Canvas, hint: str, query: str) -> None:
    app_bar(c, "")
    c.rect(Box(12, 33, 336, 46), c.theme.card, 23)
    icon_button(c, 36, 56, "arrow-left")
    icon_button(c, 322, 56, "close" if query else "microphone-outline")
    typed_text(c, 64, 56, query, hint)


def typed_text(c: Canvas, x: float, y: float, text: str, hint: str) -> None:
    c.text(x, y, text or hint, 16, c.theme.ink if text else c.theme.muted)
    c.rect(Box(x + (measure(text, 16) + 1 if text else -3), y - 10, 1.5, 20), c.theme.accent)


def bottom_nav(c: Canvas, tabs: Mapping[str, str], current: str) -> None:
    c.cover(Box(0, 640, WIDTH, HEIGHT - 640), c.theme.card)
    width = WIDTH / len(tabs)
    for index, (label, icon) in enumerate(tabs.items()):
        x, chosen = width * (index + 0.5), label == current
        if chosen:
            c.rect(Box(x - 30, 649, 60, 30), c.theme.tint, 15)
        colour = c.theme.ink if chosen else c.theme.muted
        c.icon(x, 664, icon if chosen else f"{icon}-outline", colour, 22)
        c.text(x, 691, label, 12, colour, True, "m")
        c.spot(label, Box(x - width / 2, 644, width, 58))


def fab(c: Canvas, icon: str) -> None:
    box = Box(288, 568, 56, 56)
    c.shadow(box, 16)
    c.rect(box, c.theme.accent, 16)
    c.icon(*box.middle, icon, c.theme.on_accent)
    c.spot(icon, box)


def keyboard(c: Canvas, enter: str) -> None:
    t = c.theme
    c.cover(Box(0, 484, WIDTH, HEIGHT - 484), t.card)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm")):
        for column, letter in enumerate(letters):
            key = Box(182 + 35.4 * (column - len(letters) / 2), 494 + 51 * row, 31.4, 43)
            c.rect(key, t.raised, 7)
            c.text(key.middle[0], key.y + 20, letter, 20, align="m")
    for x, icon in (5, "apple-keyboard-shift"), (306, "backspace-outline"):
        c.rect(Box(x, 596, 49, 43), t.tint, 7)
        c.icon(x + 24.5, 617.5, icon, t.ink, 20)
    for x, width, label in (5, 49, "?123"), (58, 32, ","), (94, 172, "English"), (270, 32, "."):
        c.rect(Box(x, 647, width, 43), t.raised if label == "English" else t.tint, 7)
        c.text(x + width / 2, 668.5, label, 13 if label[1:] else 20, t.muted, align="m")
    c.rect(Box(306, 647, 49, 43), t.accent, 21)
    c.icon(330.5, 668.5, enter, t.on_accent, 22)
