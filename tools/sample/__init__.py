"""Three invented phone apps, described as screens and links, from which the bundled sample is drawn."""

from . import budget, recipes, travel

APPS = (recipes.build(), travel.build(), budget.build())
