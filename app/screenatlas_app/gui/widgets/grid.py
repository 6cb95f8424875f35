"""A grid of thumbnails. Only those that are painted are loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    QSizeF,
    Qt,
    Signal,
)
from PySide6.QtGui import QDrag, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from screenatlas.base.elements import screenful
from screenatlas.project.records import Screenshot
from screenatlas_app.gui import theme
from screenatlas_app.gui.pictures import Pictures
from screenatlas_app.gui.widgets import painting
from screenatlas_app.gui.widgets.parts import tooltip

SCREENSHOTS = "application/x-screenatlas-screenshots"
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
CAPTION = 22


@dataclass(frozen=True)
class Tile:
    shot: Screenshot
    caption: str
    badge: tuple[str, str] | None = None
    """An icon's name and a colour's."""


class TileModel(QAbstractListModel):
    tiles: Sequence[Tile] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.tiles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        tile = self.tiles[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(dict.fromkeys((tile.caption, tile.shot.name))))
        return f"{tile.shot.name}, {tile.caption}" if role == Qt.ItemDataRole.AccessibleTextRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled


class TileDelegate(QStyledItemDelegate):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return self._grid.tile_size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, cell = self._grid.tiles[index.row()], option.rect.adjusted(2, 2, -2, -2)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painting.fill(painter, cell, "tint" if selected else "hover", 9)
        shape = QSizeF(tile.shot.width, screenful(tile.shot.width, tile.shot.height))
        box = painting.fitted(shape, QRectF(cell.adjusted(6, 6, -6, -CAPTION - 2)))
        if pixmap := self._grid.pictures.thumbnail(tile.shot):
            painting.picture(painter, pixmap, box)
        else:
            painting.fill(painter, box, "hover")
            painting.text(painter, box.toRect(), "" if pixmap is None else "Missing", "muted", painting.CENTRE)
        if selected:
            painting.outline(painter, box, "accent", width=2)
        if tile.badge:
            spot = QRect(int(box.right()) - 29, int(box.top()) + 5, 24, 24)
            painting.fill(painter, spot, tile.badge[1], 12)
            theme.icon(tile.badge[0], "panel").paint(painter, spot.adjusted(4, 4, -4, -4))
        caption = QRect(cell.left() + 4, cell.bottom() - CAPTION, cell.width() - 8, CAPTION)
        painting.text(painter, caption, tile.caption, "text" if selected else "muted", painting.CENTRE)
        painter.restore()


class Grid(QListView):
    picked = Signal()
    """The selection, or the current tile, has changed."""

    def __init__(self, pictures: Pictures, name: str, width: int = 140) -> None:
        super().__init__()
        self.pictures = pictures
        self.tile_size = QSize(width, round((width - 16) * 1.9) + CAPTION + 12)
        self.empty_text = ""
        self._model = TileModel(self)
        self.setObjectName("grid")
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(TileDelegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setSelectionRectVisible(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(8, 6, 0, 0)
        pictures.arrived.connect(self.viewport().update)
        self.selectionModel().selectionChanged.connect(self.picked)

    @property
    def tiles(self) -> Sequence[Tile]:
        return self._model.tiles

    def set_tiles(self, tiles: Sequence[Tile], *, keep_place: bool = True) -> None:
        """With `keep_place`, what was selected stays so; if it is gone, the tile that took its place is selected."""
        if [tile.shot.id for tile in tiles] == [tile.shot.id for tile in self.tiles]:
            self._model.tiles = tiles
            self.viewport().update()
            self.picked.emit()
            return
        chosen = {shot.id for shot in self.selected()}
        rows = [index.row() for index in self.selectedIndexes()]
        scroll = self.verticalScrollBar().value() if keep_place else 0
        self._model.beginResetModel()
        self._model.tiles = tiles
        self._model.endResetModel()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scroll)
        if keep_place and rows and tiles:
            self.select([n for n, tile in enumerate(tiles) if tile.shot.id in chosen] or [min(*rows, len(tiles) - 1)])
        self.picked.emit()

    def select(self, rows: Sequence[int]) -> None:
        selection = QItemSelection()
        for row in rows:
            selection.select(self._model.index(row), self._model.index(row))
        self.selectionModel().setCurrentIndex(self._model.index(rows[0]), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def selected(self) -> list[Screenshot]:
        return [self.tiles[row].shot for row in sorted(index.row() for index in self.selectedIndexes())]

    def current(self) -> Screenshot | None:
        """The selected screenshot that was touched last."""
        if self.selectionModel().isSelected(self.currentIndex()):
            return self.tiles[self.currentIndex().row()].shot
        return next(iter(self.selected()), None)

    def dragged(self) -> QMimeData:
        data = QMimeData()
        data.setData(SCREENSHOTS, " ".join(shot.id for shot in self.selected()).encode())
        return data

    def startDrag(self, _actions: Qt.DropAction) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.dragged())
        if (shot := self.current()) and (pixmap := self.pictures.thumbnail(shot)):
            drag.setPixmap(pixmap.scaledToHeight(110, Qt.TransformationMode.SmoothTransformation))
        drag.exec(Qt.DropAction.MoveAction)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(32)  # Qt's own step is a whole row, which makes the wheel leap.

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.tiles:
            with QPainter(self.viewport()) as painter:
                painting.message(painter, self.viewport().rect(), self.empty_text)
