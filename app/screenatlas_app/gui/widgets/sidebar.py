"""The list at the side of a workspace: headings, and entries with a count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from screenatlas_app.gui.widgets import painting
from screenatlas_app.gui.widgets.grid import Index
from screenatlas_app.gui.widgets.long_lists import DRAGGABLE, CountedModel
from screenatlas_app.gui.widgets.parts import tooltip

HEADING = "heading"


@dataclass(frozen=True)
class Entry:
    kind: str
    id: str
    title: str
    count: str = ""
    icon: str = ""
    colour: str = "muted"
    swatch: str = ""
    """A class's colour, shown in place of the icon."""
    tip: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.id


class EntryModel(CountedModel):
    entries: Sequence[Entry] = ()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{entry.title}\n{entry.tip}".strip())
        return entry.title if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or self.entries[index.row()].kind == HEADING:
            return Qt.ItemFlag.NoItemFlags
        return DRAGGABLE


class EntryDelegate(QStyledItemDelegate):
    def __init__(self, sidebar: "Sidebar") -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(100, 30)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, cell = self._sidebar.entries[index.row()], option.rect.adjusted(8, 1, -8, -1)
        selected, heading = bool(option.state & QStyle.StateFlag.State_Selected), entry.kind == HEADING
        painter.save()
        if heading:
            cell.translate(0, 4)
        elif selected or option.state & QStyle.StateFlag.State_MouseOver:
            painting.fill(painter, cell, "tint" if selected else "hover")
        if entry == self._sidebar.drop_target:
            painting.outline(painter, QRectF(cell).adjusted(1, 1, -1, -1), "accent", width=2)
        inner = cell.adjusted(8, 0, -8, 0)
        painting.text(painter, inner, entry.count, "muted", painting.RIGHT)
        inner.setRight(inner.right() - painter.fontMetrics().horizontalAdvance(entry.count) - 8)
        if entry.swatch:
            painting.dot(painter, QRect(inner.left() + 3, inner.center().y() - 5, 11, 11), entry.swatch)
            inner.setLeft(inner.left() + 25)
        elif entry.icon:
            painting.icon(painter, QRect(inner.left(), inner.center().y() - 8, 17, 17), entry.icon, entry.colour)
            inner.setLeft(inner.left() + 25)
        painting.text(painter, inner, entry.title, "muted" if heading else "text", bold=heading or selected)
        painter.restore()


class Sidebar(QListView):
    picked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.drop_target: Entry | None = None
        self._model = EntryModel(self)
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(EntryDelegate(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().currentChanged.connect(self.picked)

    @property
    def entries(self) -> Sequence[Entry]:
        return self._model.entries

    def current(self) -> Entry | None:
        return self.entries[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def set_entries(self, entries: Sequence[Entry]) -> None:
        """The chosen entry stays chosen. If it is gone, the next of its kind is, so that reviewing flows on."""
        old, row, scroll = self.current(), self.currentIndex().row(), self.verticalScrollBar().value()
        blocked = self.blockSignals(True)
        moved = len(entries) - len(self.entries)
        self._model.entries = entries
        self._model.resize(len(entries))
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scroll)
        self.setAutoScroll(False)

        def near() -> Iterator[int]:
            """Nearest first, so that a long list is seldom searched far."""
            for distance in range(max(len(entries), row + 1) if old else 0):
                yield from (n for n in (row + distance, row - distance) if 0 <= n < len(entries))

        found = chain(
            (n for n in chain([row + moved], near()) if old and 0 <= n < len(entries) and entries[n].key == old.key),
            (n for n in near() if old and entries[n].kind == old.kind),
            (n for n, entry in enumerate(entries) if entry.kind != HEADING),
        )
        self.setCurrentIndex(self._model.index(next(found, -1)))
        self.setAutoScroll(True)
        self.blockSignals(blocked)
        self.viewport().update()
        self.picked.emit()

    def choose(self, kind: str, id_: str = "") -> bool:
        row = next((n for n, entry in enumerate(self.entries) if entry.key == (kind, id_)), None)
        if row is not None:
            self.setCurrentIndex(self._model.index(row))
        return row is not None
