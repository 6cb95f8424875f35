"""Choosing the part of a project that a colleague gets."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from screenatlas.project.exporting.scope import Scope
from screenatlas_app.gui.snapshot import Snapshot
from screenatlas_app.gui.widgets.dialogs import Dialog
from screenatlas_app.gui.widgets.parts import label

KINDS = {
    "": "All their screenshots",
    "unlabelled": "Only unlabelled screenshots",
    "labelled": "Only labelled screenshots",
    "flagged": "Only flagged screenshots",
}
NOTE = (
    "One file holds the pictures, labels, notes, recorded actions and guidelines, and an example of each class. "
    "Screenshots that are set aside stay here. Your colleague drops the file on ScreenAtlas, and hands theirs back."
)


class HandOffDialog(Dialog):
    def __init__(self, parent: QWidget, snapshot: Snapshot, then: Callable[[Scope], object]) -> None:
        self.apps, self.only = QListWidget(), QComboBox()
        body = (label("Apps", "muted"), self.apps, self.only, label(NOTE, "muted", wrap=True))
        super().__init__(parent, "Hand off part of this project", "Save hand-off…", *body)
        self.setWindowTitle("Hand off")
        self.setMinimumWidth(460)
        self._ids = [app.id for app in snapshot.apps]
        self.apps.setAccessibleName("Apps to hand off")
        for app in snapshot.apps:
            state = Qt.CheckState.Checked if app == snapshot.app else Qt.CheckState.Unchecked
            QListWidgetItem(app.name, self.apps).setCheckState(state)
        self.apps.setFixedHeight(min(len(self._ids), 7) * self.apps.sizeHintForRow(0) + 4)
        self.only.setAccessibleName("Screenshots to hand off")
        for kind, text in KINDS.items():
            self.only.addItem(text, kind)
        self.apps.itemChanged.connect(lambda: self.ok_button.setEnabled(bool(self._chosen())))
        self.accepted.connect(lambda: then(Scope(self._chosen(), self.only.currentData())))
        self.open()

    def _chosen(self) -> frozenset[str]:
        states = (self.apps.item(n).checkState() for n in range(self.apps.count()))
        return frozenset(id_ for id_, state in zip(self._ids, states, strict=True) if state == Qt.CheckState.Checked)
