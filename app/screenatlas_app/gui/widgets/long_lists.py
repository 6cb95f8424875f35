"""Lists of 100,000 rows that cost Python only the rows on show."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QStringListModel, Qt

T = TypeVar("T")

DRAGGABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class CountedModel(QStringListModel):
    """Its strings stay empty. A view asks for the row count once for each row, and this way C++ answers."""

    def resize(self, rows: int) -> None:
        if rows > (now := self.rowCount()):
            self.insertRows(0, rows - now)  # Anywhere else, Qt shifts the new rows once for each of them.
        elif rows < now:
            self.removeRows(rows, now - rows)


class Lazy(Sequence[T]):
    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._rows, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return list(map(self._make, self._rows[index])) if isinstance(index, slice) else self._make(self._rows[index])


def joined(*parts: Sequence[T]) -> Sequence[T]:
    def item(row: int) -> T:
        for part in parts:
            if row < len(part):
                return part[row]
            row -= len(part)
        raise IndexError(row)

    return Lazy(sum(map(len, parts)), item)
