"""A task's screenshots side by side, each with the validator's verdict."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from screenatlas_app.gui import theme
from screenatlas_app.gui.task.pictures import TaskPictures
from screenatlas_app.gui.widgets import painting
from screenatlas_app.gui.widgets.grid import Index

CAPTION = 22
LOOKS = {None: ("Not judged", "", "muted"), True: ("Agree", "check", "good"), False: ("Disagree", "close", "bad")}


class Tiles(QListWidget):
    hovered = Signal(str)
    """With the screenshot under the pointer, or nothing."""

    def __init__(self, pictures: TaskPictures, name: str, size: QSize, *, judged: bool) -> None:
        super().__init__()
        self.pictures, self.tile_size, self.judged = pictures, size, judged
        self.ids: Sequence[str] = ()
        self.verdicts: Sequence[bool | None] = ()
        self.setAccessibleName(name)
        self.setItemDelegate(_Delegate(self))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if judged:
            self.setObjectName("grid")
            self.setViewportMargins(8, 6, 0, 0)
        else:
            self.setFixedHeight(size.height())
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        pictures.arrived.connect(self.viewport().update)
        self.entered.connect(lambda index: self.hovered.emit(self.ids[index.row()]))
        self.viewportEntered.connect(lambda: self.hovered.emit(""))

    def show_screenshots(self, ids: Sequence[str]) -> None:
        blocked = self.blockSignals(True)
        self.clear()
        self.ids, self.verdicts = ids, [None] * len(ids)
        self.addItems([f"Screenshot {n}" for n in range(1, len(ids) + 1)])
        self.setCurrentRow(0)
        self.blockSignals(blocked)

    def show_verdicts(self, verdicts: Sequence[bool | None]) -> None:
        self.verdicts = verdicts
        for row, verdict in enumerate(verdicts):
            self.item(row).setText(f"Screenshot {row + 1}, {LOOKS[verdict][0]}")  # For a screen reader.
        self.viewport().update()

    def keyboardSearch(self, _search: str) -> None:
        """Letters are commands here."""

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit("")

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(32)


class _Delegate(QStyledItemDelegate):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return self._tiles.tile_size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tiles, cell = self._tiles, option.rect.adjusted(2, 2, -2, -2)
        painter.save()
        if tiles.judged and index.row() == tiles.currentRow():
            painting.fill(painter, cell, "tint", 9)
        box = QRectF(cell.adjusted(6, 6, -6, -CAPTION - 2) if tiles.judged else cell)
        if pixmap := tiles.pictures.small(tiles.ids[index.row()]):
            painting.picture(painter, pixmap, box := painting.fitted(QSizeF(pixmap.size()), box))
        else:
            painting.fill(painter, box, "hover")
            painting.text(painter, box.toRect(), "" if pixmap is None else "Damaged", "muted", painting.CENTRE)
        if tiles.judged:
            words, icon, colour = LOOKS[verdict := tiles.verdicts[index.row()]]
            if verdict is False:
                painting.outline(painter, box, colour, width=3)
            if icon:
                spot = QRect(int(box.right()) - 29, int(box.top()) + 5, 24, 24)
                painting.fill(painter, spot, colour, 12)
                theme.icon(icon, "panel").paint(painter, spot.adjusted(4, 4, -4, -4))
            caption = QRect(cell.left(), cell.bottom() - CAPTION, cell.width(), CAPTION)
            painting.text(painter, caption, words, colour, painting.CENTRE, bold=verdict is False)
        painter.restore()
