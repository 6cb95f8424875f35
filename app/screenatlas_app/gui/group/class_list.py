"""Suggestions and classes at the side. Screenshots, or a class, can be dropped on a class."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent

from screenatlas_app.gui.snapshot import Snapshot
from screenatlas_app.gui.widgets.grid import SCREENSHOTS
from screenatlas_app.gui.widgets.sidebar import HEADING, Entry, Sidebar

ALL, UNLABELLED, SUGGESTION, CLASS = "all", "unlabelled", "suggestion", "class"
PAGE_CLASS = "application/x-screenatlas-class"


class ClassList(Sidebar):
    screenshots_dropped = Signal(list, object)
    class_dropped = Signal(str, str)

    def __init__(self) -> None:
        super().__init__("Suggestions and classes")
        self.setDragDropMode(Sidebar.DragDropMode.DragDrop)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        entries = [
            Entry(ALL, "", "All screenshots", f"{len(snapshot.screenshots):,}", "view-grid-outline"),
            Entry(UNLABELLED, "", "Unlabelled", f"{len(snapshot.members[None]):,}", "inbox-outline"),
        ]
        if snapshot.suggestions:
            entries.append(Entry(HEADING, SUGGESTION, "Suggestions", str(len(snapshot.suggestions))))
        for each in snapshot.suggestions:
            name = snapshot.class_names.get(each.class_id, each.name)
            count = f"{'+' if each.class_id else ''}{len(each.members):,}"
            entries.append(Entry(SUGGESTION, each.id, name, count, "creation", "accent"))
        entries.append(Entry(HEADING, CLASS, "Page classes", str(len(snapshot.classes))))
        entries += [
            Entry(CLASS, each.id, each.name, f"{len(snapshot.members[each.id]):,}", "folder-outline")
            for each in snapshot.classes
        ]
        self.set_entries(entries)

    def startDrag(self, _actions: Qt.DropAction) -> None:
        if (entry := self.current()) and entry.kind == CLASS:
            data, drag = QMimeData(), QDrag(self)
            data.setData(PAGE_CLASS, entry.id.encode())
            drag.setMimeData(data)
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(SCREENSHOTS) or event.mimeData().hasFormat(PAGE_CLASS))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # Scrolls near the edges.
        self._mark(self._target(event))
        event.setAccepted(self.drop_target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self._mark(None)
        if target := self._target(event):
            event.accept()
            if source := _ids(event, PAGE_CLASS):
                self.class_dropped.emit(source[0], target.id)
            else:
                self.screenshots_dropped.emit(_ids(event, SCREENSHOTS), target.id or None)

    def _target(self, event: QDropEvent) -> Entry | None:
        index = self.indexAt(event.position().toPoint())
        entry = self.entries[index.row()] if index.isValid() else None
        kinds = (CLASS,) if event.mimeData().hasFormat(PAGE_CLASS) else (CLASS, UNLABELLED)
        return entry if entry and entry.kind in kinds and entry.id not in _ids(event, PAGE_CLASS) else None

    def _mark(self, entry: Entry | None) -> None:
        self.drop_target = entry
        self.viewport().update()


def _ids(event: QDropEvent, kind: str) -> list[str]:
    return bytes(event.mimeData().data(kind).data()).decode().split()
