"""Roamlet, a trip planner with picture cards and a navigation drawer."""

from collections.abc import Sequence
from typing import NamedTuple

from . import widgets as w
from .art import landscape
from .canvas import Box, Canvas
from .chrome import TOP, app_bar, bottom_nav
from .model import App
from .overlays import dialog, drawer


class Place(NamedTuple):
    title: str
    terrain: str
    hue: float
    price: int
    rating: float
    pitch: str

    def paint(self, c: Canvas, box: Box) -> None:
        landscape(c, box, self.title, self.terrain, self.hue)


class Trip(NamedTuple):
    name: str
    place: Place
    dates: str


PLACES = (
    Place("Larkspur Peaks", "Mountains", 250, 140, 4.9, "Timber cabins above the clouds, with trails from the door."),
    Place("Saltglass Bay", "Coast", 196, 115, 4.7, "Clear, shallow water and a harbour full of small boats."),
    Place("Fernwhistle Woods", "Forest", 152, 85, 4.8, "Old pines, quiet lakes and a sauna at the end of every walk."),
    Place("Emberfold Dunes", "Desert", 16, 95, 4.6, "Sleep in a canvas camp and watch the sand turn red at dawn."),
    Place("Tidewick Isle", "Coast", 222, 130, 4.8, "One road, two beaches and a ferry that leaves when it is full."),
    Place("Rosefrost Ridge", "Mountains", 325, 160, 4.5, "Hot springs and long views at the top of the valley."),
)
TRIPS = (
    Trip("Cabin weekend", PLACES[2], "9 – 11 August"),
    Trip("Desert stars", PLACES[3], "3 – 8 October"),
    Trip("Winter springs", PLACES[5], "20 – 27 December"),
)
DATES = "12 – 16 June"
TABS = {"Explore": "compass", "Trips": "bag-suitcase", "Saved": "heart", "Inbox": "message"}
DRAWER = {**TABS, "Offline maps": "map", "Settings": "cog", "Help": "help-circle"}
OPTIONS = (
    ("Price alerts", "When a saved place costs less", "tag-outline"),
    ("Trip reminders", "The day before you leave", "bell-outline"),
    ("Offline maps", "Download before each trip", "map-outline"),
)


def _explore(c: Canvas, terrain: str = "All", scroll: float = 0) -> None:
    c.y = TOP + 2 - scroll
    w.chips(c, ("All", "Coast", "Mountains", "Forest"), terrain)
    for place in PLACES:
        if terrain in ("All", place.terrain):
            place.paint(c, c.advance(128))
            box = c.advance(56, 8)
            c.text(18, box.y + 19, place.title, 16, bold=True)
            c.text(18, box.y + 40, f"{place.terrain} · from ${place.price} a night", 13, c.theme.muted)
            c.icon(308, box.y + 19, "star", (240, 165, 30), 17)
            c.text(342, box.y + 19, str(place.rating), 14, bold=True, align="r")
            c.spot(place.title, box)
    app_bar(c, "Explore", "menu", "magnify", scroll=scroll)
    bottom_nav(c, TABS, "Explore")


def _destination(c: Canvas, place: Place) -> None:
    c.y = TOP
    place.paint(c, c.advance(216, 12))
    w.facts(c, ("star", f"{place.rating} rating"), ("bed", f"${place.price} a night"), ("map-marker", place.terrain))
    w.heading(c, "About this place")
    w.paragraph(c, f"{place.pitch} Best from late spring to autumn.")
    w.heading(c, "Good to know")
    w.row(c, "Free cancellation", icon="calendar-check-outline")
    w.row(c, "Breakfast included", icon="coffee-outline")
    c.y = 644
    w.button(c, "Plan a trip")
    app_bar(c, place.title, "arrow-left", "heart-outline")


def _plan(c: Canvas, place: Place, name: str = "") -> None:
    others = {"Destination": place.title, "Dates": DATES, "Travellers": "2 adults"}
    w.form(c, "New trip", "Trip name", "Give it a name", name, others)


def _trips(c: Canvas, trips: Sequence[Trip]) -> None:
    c.y = TOP + 2
    w.chips(c, ("Upcoming", "Past", "Cancelled"), "Upcoming")
    for trip in trips:
        trip.place.paint(c, w.row(c, trip.name, trip.place.title, picture=92))
        c.icon(129, c.y - 22, "calendar-blank-outline", c.theme.accent, 15)
        c.text(142, c.y - 22, trip.dates, 12, c.theme.accent, True)
        c.icon(334, c.y - 55, "chevron-right")
    app_bar(c, "Trips", "menu", "calendar-month-outline")
    bottom_nav(c, TABS, "Trips")


def build() -> App:
    app = App("Roamlet", hue=228, lightness=52)
    night = app.night()
    home, dark_home = app.add("Explore", _explore), night.add("Explore", _explore)
    lower = app.scroll(home, app.add("Explore", _explore, scroll=420))
    coast = app.tap(home, "Coast", app.add("Explore", _explore, "Coast"), undo="All")

    pages = [
        app.open(source, PLACES[index].title, app.add("Destination", _destination, PLACES[index]))
        for source, index in ((home, 0), (home, 1), (lower, 2), (coast, 4))
    ]
    app.tap(coast, "Saltglass Bay", pages[1])
    app.open(dark_home, "Larkspur Peaks", night.add("Destination", _destination, PLACES[0]))

    for page, place, name in zip(pages, PLACES, ("Summer hike", "Sailing week"), strict=False):
        empty = app.tap(page, "Plan a trip", app.add("New trip", _plan, place), undo="close")
        named = app.link(empty, "type", name, app.add("New trip", _plan, place, name))
        app.tap(app.tap(named, "Save", app.add("Trips", _trips, (Trip(name, place, DATES), *TRIPS))), "Explore", home)

    trips = app.add("Trips", _trips, TRIPS)
    app.tabs(Explore=home, Trips=trips)
    app.tap(lower, "Trips", trips)
    for trip in TRIPS[:2]:
        message = f"{trip.name} at {trip.place.title} can still be cancelled for free."
        ask = app.over(
            trips, "Cancel dialog", dialog, "calendar-remove", "Cancel trip?", message, "Keep", "Cancel trip"
        )
        app.tap(app.link(trips, "long_press", trip.name, ask), "Keep", trips)
        app.tap(ask, "Cancel trip", app.add("Trips", _trips, [other for other in TRIPS if other is not trip]))

    settings, dark_settings = (
        t.add("Settings", w.settings, "arrow-left", OPTIONS, ["Trip reminders"]) for t in (app, night)
    )
    for page, tab, target in (
        (home, "Explore", settings),
        (trips, "Trips", settings),
        (dark_home, "Explore", dark_settings),
    ):
        app.tap(app.open(page, "menu", app.over(page, "Drawer", drawer, app.name, DRAWER, tab)), "Settings", target)
    alerts = app.add("Settings", w.settings, "arrow-left", OPTIONS, ["Trip reminders", "Price alerts"])
    app.tap(settings, "Price alerts", alerts, undo="Price alerts")
    app.tap(settings, "Dark theme", dark_settings, undo="Dark theme")
    app.tap(settings, "arrow-left", home)
    app.tap(dark_settings, "arrow-left", dark_home)
    return app
