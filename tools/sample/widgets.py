"""Content widgets. Each takes the next slot down the page."""

from collections.abc import Collection, Iterable, Mapping

from .canvas import Box, Canvas, measure
from .chrome import TOP, app_bar, keyboard, typed_text


def wrap(text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and measure(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def heading(c: Canvas, text: str) -> None:
    c.text(16, c.advance(40).y + 24, text, 14, c.theme.accent, True)


def paragraph(c: Canvas, text: str) -> None:
    for line in wrap(text, 14, 328):
        c.text(16, c.advance(21).y + 10, line, 14, c.theme.muted)


def chips(c: Canvas, labels: Iterable[str], chosen: str) -> None:
    x, y, _, height = c.advance(32, 12)
    for label in labels:
        box, on = Box(x, y, measure(label, 13, True) + 28, height), label == chosen
        c.rect(box, c.theme.accent if on else c.theme.line, 10, 0 if on else 1)
        c.text(*box.middle, label, 13, c.theme.on_accent if on else c.theme.ink, True, "m")
        c.spot(label, box)
        x += box.w + 8


def row(c: Canvas, title: str, note: str = "", icon: str = "", value: str = "", picture: float = 0) -> Box:
    """A list row that starts with an icon or a square picture. Returns the room left for the picture."""
    box = c.advance(picture + 18 if picture else 60 if note else 44)
    x, y = 30 + (picture or 26), box.middle[1]
    if icon:
        c.icon(28, y, icon, size=22)
    c.text(x, y - 10 * bool(note), title, 16 if note else 15, bold=bool(picture))
    c.text(x, y + 12, note, 13, c.theme.muted)
    c.text(344, y, value, 15, bold=True, align="r")
    c.spot(title, box)
    return Box(16, box.y + 9, picture, picture)


def facts(c: Canvas, *items: tuple[str, str]) -> None:
    top, width = c.advance(64, 6).y, 336 / len(items)
    for index, (icon, label) in enumerate(items):
        box = Box(16 + index * width, top, width - 8, 64)
        c.rect(box, c.theme.card, 14)
        c.icon(box.middle[0], top + 22, icon, c.theme.accent, 22)
        c.text(box.middle[0], top + 47, label, 13, bold=True, align="m")


def button(c: Canvas, label: str) -> None:
    box = c.advance(48, 12)
    c.rect(box, c.theme.accent, 24)
    c.text(*box.middle, label, 15, c.theme.on_accent, True, "m")
    c.spot(label, box)


def form(c: Canvas, title: str, label: str, hint: str, text: str, others: Mapping[str, str]) -> None:
    """A whole page: one focused field, some filled ones, a button to save and the keyboard."""
    c.y = TOP + 12
    for name, value in {label: text, **others}.items():
        box, focused = c.advance(54, 22), name == label
        c.rect(box, c.theme.accent if focused else c.theme.line, 10, 2 if focused else 1)
        c.rect(Box(27, box.y - 4, measure(name, 12) + 10, 8), c.theme.page)
        c.text(32, box.y, name, 12, c.theme.accent if focused else c.theme.muted)
        if focused:
            typed_text(c, 32, box.y + 28, text, hint)
        else:
            c.text(32, box.y + 28, value, 16)
    button(c, "Save")
    app_bar(c, title, "close")
    keyboard(c, "check")


def settings(c: Canvas, lead: str, options: Iterable[tuple[str, str, str]], on: Collection[str]) -> None:
    """A whole page of switches, each a title, a note and an icon, after the one for the theme."""
    t, c.y = c.theme, TOP - 4
    sections = {"Appearance": [("Dark theme", "Easier on the eyes at night", "weather-night")], "General": options}
    for section, switches in sections.items():
        heading(c, section)
        for title, note, icon in switches:
            row(c, title, note, icon)
            box, lit = Box(296, c.y - 44, 48, 28), t.dark if section == "Appearance" else title in on
            c.rect(box, t.accent if lit else t.line, 14)
            c.disc(box.x + (34 if lit else 14), box.y + 14, 10 if lit else 8, t.on_accent if lit else t.muted)
            c.spot(title, box)
    heading(c, "About")
    row(c, "Help and feedback", icon="help-circle-outline")
    row(c, "Privacy policy", icon="shield-check-outline")
    app_bar(c, "Settings", lead)
