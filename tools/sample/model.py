"""An app as a set of screens and the gestures that lead from one to another."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Concatenate, Literal, ParamSpec

from .canvas import Canvas
from .chrome import system_bars
from .theme import Theme

P = ParamSpec("P")
Painter = Callable[Concatenate[Canvas, P], None]
Gesture = Literal["tap", "long_press", "swipe", "type", "back"]


@dataclass(frozen=True, eq=False)
class Screen:
    page: str
    number: int
    theme: Theme
    paint: Callable[[Canvas], None]

    @property
    def path(self) -> str:
        return f"{self.page}/{self.number:02}.webp"

    def render(self, scale: int) -> Canvas:
        canvas = Canvas(self.theme, scale)
        self.paint(canvas)
        system_bars(canvas, self.number)
        return canvas


@dataclass(frozen=True)
class Link:
    """`value` is the label of a hot spot, the direction of the finger or the typed text, as the gesture needs."""

    before: Screen
    gesture: Gesture
    value: str
    after: Screen


@dataclass
class App:
    name: str
    hue: float
    lightness: float
    dark: bool = False
    screens: list[Screen] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def night(self) -> "App":
        """The same app, sharing its screens and links, but adding new screens in the dark theme."""
        return replace(self, dark=True)

    def add(self, page: str, painter: Painter[P], /, *args: P.args, **kwargs: P.kwargs) -> Screen:
        theme = Theme(self.hue, self.lightness, self.dark)
        self.screens.append(Screen(page, len(self.screens) + 1, theme, lambda c: painter(c, *args, **kwargs)))
        return self.screens[-1]

    def over(self, base: Screen, page: str, painter: Painter[P], /, *args: P.args, **kwargs: P.kwargs) -> Screen:
        """Add a screen that shows a dialog, menu or drawer on top of another."""

        def paint(c: Canvas) -> None:
            base.paint(c)
            painter(c, *args, **kwargs)

        return replace(self, dark=base.theme.dark).add(page, paint)

    def link(self, before: Screen, gesture: Gesture, value: str, after: Screen) -> Screen:
        self.links.append(Link(before, gesture, value, after))
        return after

    def tap(self, before: Screen, label: str, after: Screen, undo: str = "") -> Screen:
        """Link by a tap, and also the other way by a tap on `undo` if that is given."""
        self.link(before, "tap", label, after)
        if undo:
            self.link(after, "tap", undo, before)
        return after

    def open(self, before: Screen, label: str, after: Screen) -> Screen:
        """Link by a tap that the system's back gesture undoes."""
        self.link(self.tap(before, label, after), "back", "", before)
        return after

    def scroll(self, top: Screen, lower: Screen) -> Screen:
        self.link(self.link(top, "swipe", "up", lower), "swipe", "down", top)
        return lower

    def tabs(self, **screens: Screen) -> None:
        """Link every screen to each of the others by its label in the bottom navigation."""
        for before in screens.values():
            for label, after in screens.items():
                if after is not before:
                    self.tap(before, label, after)
