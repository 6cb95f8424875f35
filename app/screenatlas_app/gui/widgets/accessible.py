"""Naming a control for screen readers where it is made."""

from typing import TypeVar

from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)


def named(name: str, widget: W) -> W:
    widget.setAccessibleName(name)
    return widget
