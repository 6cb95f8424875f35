"""Pennyfern, a spending tracker whose charts are all worked out from one list of payments."""

from collections.abc import Sequence
from typing import NamedTuple

from . import widgets as w
from .canvas import Box, Canvas
from .chrome import TOP, app_bar, bottom_nav, fab
from .model import App
from .overlays import dialog, sheet
from .theme import Colour, hsl


class Category(NamedTuple):
    name: str
    icon: str
    hue: float
    limit: int

    @property
    def colour(self) -> Colour:
        return hsl(self.hue, 62, 54)


class Payment(NamedTuple):
    title: str
    category: Category
    amount: float
    day: int


FOOD, HOME, TRAVEL, FUN, HEALTH = CATEGORIES = (
    Category("Food", "food-apple", 28, 160),
    Category("Home", "home-variant", 168, 220),
    Category("Transport", "train", 214, 120),
    Category("Leisure", "ticket", 275, 100),
    Category("Health", "heart-pulse", 348, 80),
)
PAYMENTS = (
    Payment("Corner bakery", FOOD, 8.4, 24),
    Payment("Train ticket", TRAVEL, 32, 23),
    Payment("Electricity bill", HOME, 74.15, 22),
    Payment("Cinema night", FUN, 26, 21),
    Payment("Farmers market", FOOD, 41.8, 19),
    Payment("Pharmacy", HEALTH, 14.25, 17),
    Payment("Bike repair", TRAVEL, 48, 15),
    Payment("House plants", HOME, 29.9, 12),
    Payment("Bookshop", FUN, 18.5, 10),
    Payment("Swimming pass", HEALTH, 36, 8),
    Payment("Weekly shop", FOOD, 86.35, 5),
    Payment("Internet bill", HOME, 39, 2),
)
TABS = {"Overview": "view-dashboard", "Activity": "text-box", "Budgets": "wallet"}
ORDERS = ("Newest first", "Oldest first", "Largest first", "Smallest first")
OPTIONS = (
    ("Fingerprint lock", "Ask whenever the app opens", "fingerprint"),
    ("Budget alerts", "Warn me near a limit", "bell-outline"),
    ("Weekly summary", "Every Monday morning", "chart-line"),
    ("Round up", "Save the spare change", "piggy-bank-outline"),
    ("Back up", "Keep a copy every night", "cloud-upload-outline"),
)


def _spent(payments: Sequence[Payment], category: Category | None = None) -> float:
    return sum(payment.amount for payment in payments if category in (None, payment.category))


def _badge(c: Canvas, box: Box, category: Category) -> None:
    c.disc(*box.middle, box.h / 2, (*category.colour, 48))
    c.icon(*box.middle, category.icon, hsl(category.hue, 62, 70 if c.theme.dark else 40), box.h * 0.52)


def _rows(c: Canvas, payments: Sequence[Payment]) -> None:
    for title, category, amount, day in payments:
        _badge(c, w.row(c, title, f"{category.name} · {day} May", value=f"${amount:.2f}", picture=44), category)


def _overview(c: Canvas, payments: Sequence[Payment]) -> None:
    c.y, angle, total = TOP, -90.0, _spent(payments)
    c.rect(c.advance(196, 4), c.theme.card, 20)
    for index, category in enumerate(CATEGORIES):
        share, y = _spent(payments, category) / total, 126 + 30 * index
        c.arc(Box.around(110, 186, 76), angle + 1, angle + 360 * share - 1, category.colour, 16)
        angle += 360 * share
        c.disc(212, y, 5, category.colour)
        c.text(224, y, category.name, 13)
        c.text(328, y, f"{share:.0%}", 13, c.theme.muted, align="r")
    c.text(110, 179, f"${total:.2f}", 22, bold=True, align="m")
    c.text(110, 202, "spent in May", 12, c.theme.muted, align="m")
    w.heading(c, "Latest payments")
    _rows(c, payments[:3])
    app_bar(c, "Pennyfern", "", "cog-outline")
    bottom_nav(c, TABS, "Overview")
    fab(c, "plus")


def _activity(c: Canvas, payments: Sequence[Payment], order: str = ORDERS[0], scroll: float = 0) -> None:
    c.y = TOP - 4 - scroll
    w.heading(c, f"May · {order}")
    _rows(c, payments)
    app_bar(c, "Activity", "", "magnify", "sort-variant", scroll=scroll)
    bottom_nav(c, TABS, "Activity")


def _meter(c: Canvas, category: Category) -> None:
    spent = _spent(PAYMENTS, category)
    c.rect(box := c.advance(84, 10), c.theme.card, 16)
    _badge(c, Box(28, box.y + 20, 44, 44), category)
    c.text(86, box.y + 22, category.name, 16, bold=True)
    c.text(328, box.y + 22, f"${category.limit - spent:.0f} left", 13, bold=True, align="r")
    c.rect(Box(86, box.y + 40, 242, 7), c.theme.line, 3.5)
    c.rect(Box(86, box.y + 40, 242 * spent / category.limit, 7), category.colour, 3.5)
    c.text(86, box.y + 63, f"${spent:.0f} of ${category.limit}", 12, c.theme.muted)


def _budgets(c: Canvas) -> None:
    c.y = TOP + 2
    w.chips(c, ("All", "Essentials", "Extras"), "All")
    for category in CATEGORIES:
        _meter(c, category)
    app_bar(c, "Budgets", "", "pencil-outline")
    bottom_nav(c, TABS, "Budgets")


def _details(c: Canvas, payment: Payment) -> None:
    _badge(c, Box.around(180, 142, 40), payment.category)
    c.text(180, 218, f"${payment.amount:.2f}", 38, bold=True, align="m")
    c.text(180, 254, "Payment completed", 14, c.theme.muted, align="m")
    c.y = 282
    w.heading(c, "Details")
    w.row(c, "Date", icon="calendar-blank-outline", value=f"{payment.day} May")
    w.row(c, "Category", icon="tag-outline", value=payment.category.name)
    w.row(c, "Account", icon="credit-card-outline", value="Everyday")
    w.heading(c, "Budget this month")
    c.y += 6
    _meter(c, payment.category)
    c.y = 644
    w.button(c, "Attach a receipt")
    app_bar(c, payment.title, "arrow-left", "trash-can-outline")


def _expense(c: Canvas, payment: Payment, typed: bool) -> None:
    others = {"Amount": f"${payment.amount:.2f}", "Category": payment.category.name, "Date": f"{payment.day} May"}
    w.form(c, "New expense", "Description", "What was it for?", payment.title if typed else "", others)


def build() -> App:
    app = App("Pennyfern", hue=162, lightness=28)
    night = app.night()
    homes, activities, settings = [], [], []
    for themed, added in (app, Payment("Picnic lunch", FOOD, 12, 25)), (night, Payment("Noodle bar", FOOD, 12, 25)):
        homes.append(home := themed.add("Overview", _overview, PAYMENTS))
        activities.append(themed.add("Activity", _activity, PAYMENTS))
        app.tabs(Overview=home, Activity=activities[-1], Budgets=themed.add("Budgets", _budgets))
        page = themed.add("Settings", w.settings, "arrow-left", OPTIONS, ["Budget alerts", "Back up"])
        settings.append(app.tap(home, "cog-outline", page, undo="arrow-left"))
        empty = app.tap(home, "plus", themed.add("New expense", _expense, added, False), undo="close")
        typed = app.link(empty, "type", added.title, themed.add("New expense", _expense, added, True))
        app.tap(typed, "Save", themed.add("Overview", _overview, (added, *PAYMENTS)))
    app.tap(settings[0], "Dark theme", settings[1], undo="Dark theme")

    activity = activities[0]
    lower = app.scroll(activity, app.add("Activity", _activity, PAYMENTS, scroll=232))
    for source, index in (activity, 1), (activity, 3), (homes[0], 0), (lower, 9), (activities[1], 2):
        payment, themed = PAYMENTS[index], night if source.theme.dark else app
        page = app.open(source, payment.title, themed.add("Payment details", _details, payment))
        if source is activity:
            message = f"{payment.title} will no longer count towards your {payment.category.name} budget."
            ask = app.over(page, "Delete dialog", dialog, "trash-can", "Delete payment?", message, "Cancel", "Delete")
            app.tap(page, "trash-can-outline", ask, undo="Cancel")
            app.tap(ask, "Delete", app.add("Activity", _activity, [other for other in PAYMENTS if other != payment]))

    largest = app.add("Activity", _activity, sorted(PAYMENTS, key=lambda payment: -payment.amount), ORDERS[2])
    for page, order, choice, result in (activity, 0, 2, largest), (largest, 2, 0, activity):
        opened = app.open(page, "sort-variant", app.over(page, "Sort sheet", sheet, "Sort by", ORDERS, ORDERS[order]))
        app.tap(opened, ORDERS[choice], result)
    return app
