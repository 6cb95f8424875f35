"""Background work of which only the newest request matters."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from screenatlas_app.gui.background import Background

T = TypeVar("T")


class Latest:
    """Has its own thread, so that drawing a view never holds up a write. It ends with its owner."""

    def __init__(self, owner: QObject, failed: Callable[[str], object]) -> None:
        self._thread = thread = Background(owner)
        self._failed = failed
        self._wish = object()
        owner.destroyed.connect(lambda: thread.close(finish=False))

    @property
    def busy(self) -> bool:
        return bool(self._thread.pending)

    def run(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        wish = self._wish = object()
        self._thread.run(
            lambda: [work()] if self._wish is wish else [],
            lambda result: self._wish is wish and done(result[0]),
            self._failed,
        )
