"""Panfolio, a recipe book with a search and a grocery list."""

from typing import NamedTuple

from . import widgets as w
from .art import dish
from .canvas import Box, Canvas
from .chrome import TOP, app_bar, bottom_nav, fab, keyboard, search_bar
from .model import App
from .overlays import dialog, menu


class Recipe(NamedTuple):
    title: str
    course: str
    minutes: int
    look: tuple[float, float, str]
    ingredients: str


RECIPES = (
    Recipe("Lemon risotto", "Dinner", 35, (48, 190, "fruit-citrus"), "Arborio rice, Lemons, Stock, Parmesan, Butter"),
    Recipe("Tomato soup", "Lunch", 25, (8, 150, "water"), "Ripe tomatoes, Red onion, Garlic, Basil, Cream"),
    Recipe("Green curry", "Dinner", 40, (84, 20, "chili-mild"), "Curry paste, Coconut milk, Tofu, Beans, Limes"),
    Recipe("Berry porridge", "Breakfast", 10, (335, 36, "fruit-cherries"), "Rolled oats, Berries, Honey"),
    Recipe("Mushroom ramen", "Dinner", 30, (32, 215, "mushroom"), "Noodles, Mushrooms, Miso, Spring onions"),
    Recipe("Pumpkin soup", "Lunch", 45, (27, 260, "seed"), "Pumpkin, Ginger, Stock, Pumpkin seeds"),
    Recipe("Spiced eggs", "Breakfast", 20, (14, 175, "egg"), "Eggs, Peppers, Tomatoes, Cumin"),
    Recipe("Lemon lentils", "Lunch", 30, (42, 335, "fruit-citrus"), "Red lentils, Lemons, Garlic, Cumin, Parsley"),
    Recipe("Pesto gnocchi", "Dinner", 15, (98, 40, "seed"), "Gnocchi, Basil, Pine nuts, Parmesan"),
    Recipe("Corn chowder", "Lunch", 35, (50, 205, "corn"), "Sweetcorn, Potatoes, Leeks, Milk"),
    Recipe("Pea and mint soup", "Lunch", 20, (105, 350, "water"), "Peas, Mint, Shallots, Stock"),
)
TABS = {"Recipes": "book-open", "Groceries": "basket", "Settings": "cog"}
MENU = {"Add to groceries": "basket-plus-outline", "Edit": "pencil-outline", "Share": "share-variant-outline"}
OPTIONS = (
    ("Metric units", "Grams and millilitres", "scale"),
    ("Keep screen on", "While a recipe is open", "cellphone"),
    ("Timer sounds", "Ring when a step is done", "timer-outline"),
    ("Weekly ideas", "New recipes every Sunday", "bell-outline"),
)
STEPS = (
    ("Prepare", "Wash, peel and measure everything"),
    ("Warm the pan", "Medium heat, for about two minutes"),
    ("Cook gently", "Add the ingredients one at a time"),
    ("Serve", "Taste, garnish and bring to the table"),
)


def _row(c: Canvas, recipe: Recipe) -> None:
    dish(c, w.row(c, recipe.title, f"{recipe.course} · {recipe.minutes} min", picture=66), recipe.title, *recipe.look)
    c.icon(332, c.y - 42, "heart-outline", size=20)


def _list(c: Canvas, course: str = "All", scroll: float = 0) -> None:
    c.y = TOP + 2 - scroll
    w.chips(c, ("All", "Breakfast", "Lunch", "Dinner"), course)
    for recipe in RECIPES:
        if course in ("All", recipe.course):
            _row(c, recipe)
    app_bar(c, "Panfolio", "", "magnify", scroll=scroll)
    bottom_nav(c, TABS, "Recipes")
    fab(c, "plus")


def _details(c: Canvas, recipe: Recipe, scroll: float = 0) -> None:
    c.y = TOP - scroll
    dish(c, c.advance(190, 12), recipe.title, *recipe.look)
    w.facts(
        c, ("clock-outline", f"{recipe.minutes} min"), ("account-multiple", "Serves 2"), ("chef-hat", recipe.course)
    )
    w.heading(c, "Ingredients")
    for name in recipe.ingredients.split(", "):
        w.row(c, name, icon="circle-small")
    w.heading(c, "Method")
    for number, step in enumerate(STEPS, 1):
        w.row(c, *step, f"numeric-{number}-circle-outline")
    app_bar(c, recipe.title, "arrow-left", "heart-outline", "dots-vertical", scroll=scroll)
    c.cover(Box(0, 636, c.w, 84), c.theme.card)
    c.y = 648
    w.button(c, "Start cooking")


def _search(c: Canvas, query: str = "") -> None:
    c.y = TOP - 4
    found = [recipe for recipe in RECIPES if query in recipe.title.lower()]
    w.heading(c, f"Results ({len(found)})" if query else "Popular this week")
    for recipe in found[:4]:
        _row(c, recipe)
    search_bar(c, "Search recipes", query)
    keyboard(c, "magnify")


def _groceries(c: Canvas, added: Recipe | None = None, ticked: str = "") -> None:
    c.y = TOP - 4
    groups = {added.title: added.ingredients} if added else {}
    groups |= {"Fresh": "Carrots, Spinach, Apples, Yoghurt", "Cupboard": "Olive oil, Sea salt, Flour"}
    for group, names in groups.items():
        w.heading(c, group)
        for name in names.split(", "):
            w.row(c, name, icon="checkbox-marked" if name == ticked else "checkbox-blank-outline")
    app_bar(c, "Groceries", "", "share-variant-outline")
    bottom_nav(c, TABS, "Groceries")


def _settings(c: Canvas, *also_on: str) -> None:
    w.settings(c, "", OPTIONS, ("Metric units", "Timer sounds", *also_on))
    bottom_nav(c, TABS, "Settings")


def build() -> App:
    app = App("Panfolio", hue=14, lightness=44)
    night = app.night()
    home, dark_home = app.add("Recipe list", _list), night.add("Recipe list", _list)
    lower = app.scroll(home, app.add("Recipe list", _list, scroll=290))
    lunch = app.tap(home, "Lunch", app.add("Recipe list", _list, "Lunch"), undo="All")

    details = {}
    for source, index in (home, 0), (home, 1), (lower, 7), (dark_home, 2):
        recipe, themed = RECIPES[index], night if source is dark_home else app
        details[index] = app.open(source, recipe.title, themed.add("Recipe details", _details, recipe))
    app.scroll(details[0], app.add("Recipe details", _details, RECIPES[0], 236))
    app.tap(lunch, "Tomato soup", details[1])

    for index, themed in (0, app), (1, app), (2, night):
        page, recipe = details[index], RECIPES[index]
        opened = app.open(page, "dots-vertical", app.over(page, "Recipe menu", menu, MENU))
        message = f"The ingredients for {recipe.title} will go on your grocery list."
        ask = app.over(
            page, "Groceries dialog", dialog, "basket-outline", "Add to groceries?", message, "Cancel", "Add"
        )
        app.tap(app.tap(opened, "Add to groceries", ask), "Cancel", page)
        app.tap(ask, "Add", themed.add("Grocery list", _groceries, recipe))

    search = app.tap(home, "magnify", app.add("Search", _search), undo="arrow-left")
    for query, index in ("soup", 1), ("lemon", 7):
        results = app.link(search, "type", query, app.add("Search", _search, query))
        app.tap(results, RECIPES[index].title, details[index])
    dark_search = app.tap(dark_home, "magnify", night.add("Search", _search), undo="arrow-left")
    app.link(dark_search, "type", "curry", night.add("Search", _search, "curry"))

    groceries, settings = app.add("Grocery list", _groceries), app.add("Settings", _settings)
    app.tabs(Recipes=home, Groceries=groceries, Settings=settings)
    app.tap(groceries, "Spinach", app.add("Grocery list", _groceries, ticked="Spinach"), undo="Spinach")
    app.tap(settings, "Keep screen on", app.add("Settings", _settings, "Keep screen on"), undo="Keep screen on")
    app.tabs(Recipes=dark_home, Settings=app.tap(settings, "Dark theme", night.add("Settings", _settings)))
    return app
