"""The current screen, which takes the mouse as a finger."""

from collections.abc import Sequence

from PySide6.QtCore import QElapsedTimer, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from screenatlas.base.actions import Action
from screenatlas_app.gui.widgets.screen_view import OTHER_BOX, TEXT_BOX, ScreenView

SWIPE_PIXELS = 24
LONG_PRESS_MS = 600


class TouchView(ScreenView):
    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__("Current screen")
        self.recorded: Sequence[Action] = ()
        self.last: Action | None = None
        self._start = QPointF()
        self._held = QElapsedTimer()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = event.position()
        self._held.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, moved = self.to_picture(self._start), event.position() - self._start
        if point is None:
            return
        if moved.manhattanLength() >= SWIPE_PIXELS:
            across, down = ("right" if moved.x() > 0 else "left"), ("down" if moved.y() > 0 else "up")
            self.acted.emit(Action("swipe", direction=across if abs(moved.x()) > abs(moved.y()) else down))
        else:
            long = event.button() == Qt.MouseButton.RightButton or self._held.elapsed() > LONG_PRESS_MS
            self.acted.emit(Action("long_press" if long else "tap", round(point[0], 4), round(point[1], 4)))

    def paint_over(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor("white"), 1.5))
        painter.setBrush(OTHER_BOX)
        for action in self.recorded:
            if action.has_point:
                painter.drawEllipse(self.to_widget(action.x, action.y), 4.5, 4.5)
        if self.last and self.last.has_point:
            painter.setPen(QPen(TEXT_BOX, 2.5))
            painter.setBrush(QColor(255, 255, 255, 90))
            painter.drawEllipse(self.to_widget(self.last.x, self.last.y), 13, 13)
