"""Redraw the bundled sample: `python -m tools.sample`."""

from . import APPS
from .canvas import RESOURCES
from .writer import write

if __name__ == "__main__":
    for app in APPS:
        write(app, RESOURCES / "sample" / app.name)
        print(f"{app.name}: {len(app.screens)} screenshots, {len(app.links)} transitions")
