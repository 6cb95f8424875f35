"""Asks what to train, and on which apps."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QRadioButton, QWidget

from screenatlas_app.gui.widgets.dialogs import Dialog
from screenatlas_app.gui.widgets.parts import Item, label

PRESETS = {
    "fine-tune": "Fine-tune the shipped model: quickest, and best with few labels",
    "compact": "Train a compact model from nothing",
    "paper": "Train the paper’s model from nothing: slow without a GPU",
}


class TrainDialog(Dialog):
    def __init__(self, parent: QWidget, apps: Sequence[str], then: Callable[[str, list[str]], object]) -> None:
        self.presets = {name: QRadioButton(text) for name, text in PRESETS.items()}
        self.apps = QListWidget()
        note = label("A fifth of the classes are held out of training, to judge the result fairly.", "muted", wrap=True)
        body: tuple[Item, ...] = (
            *self.presets.values(),
            4,
            label("Learn from the labels of", "strong"),
            self.apps,
            note,
        )
        super().__init__(parent, "Train a model", "Train", *body)
        next(iter(self.presets.values())).setChecked(True)
        self.apps.setAccessibleName("Apps")
        self.apps.setMaximumHeight(170)
        for app in apps:
            QListWidgetItem(app, self.apps).setCheckState(Qt.CheckState.Checked)
        self.apps.itemChanged.connect(lambda: self.ok_button.setEnabled(bool(self._chosen())))
        self.accepted.connect(lambda: then(next(n for n, b in self.presets.items() if b.isChecked()), self._chosen()))
        self.open()

    def _chosen(self) -> list[str]:
        items = map(self.apps.item, range(self.apps.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
