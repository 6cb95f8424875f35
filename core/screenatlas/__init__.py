"""ScreenAtlas's engine. The names in `__all__` are the public API; every submodule is internal."""

from typing import TYPE_CHECKING, Any

from screenatlas.base.errors import ScreenAtlasError

if TYPE_CHECKING:
    from screenatlas.embedding.model import ScreenSBERT

__all__ = ["ScreenAtlasError", "ScreenSBERT"]


def __getattr__(name: str) -> Any:
    """Loads torch only for those who ask for the model: the window must never load it."""
    if name == "ScreenSBERT":
        from importlib import import_module

        return import_module("screenatlas.embedding.model").ScreenSBERT
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
