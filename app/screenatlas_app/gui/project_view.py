"""An open project: the bar along the top, and the workspaces below it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from screenatlas_app.gui.document import Document
from screenatlas_app.gui.group.guidelines import show_guidelines
from screenatlas_app.gui.preferences import settings
from screenatlas_app.gui.team.commands import TeamCommands
from screenatlas_app.gui.widgets.dialogs import NameDialog
from screenatlas_app.gui.widgets.parts import action, button, column, frame, label, row
from screenatlas_app.gui.widgets.workspace import Workspace
from screenatlas_app.gui.workspaces import WORKSPACES


class ProjectView(QWidget):
    switched = Signal()

    def __init__(self, document: Document, import_folder: QAction) -> None:
        super().__init__()
        self.document = document
        self.workspaces: dict[str, Workspace] = {}
        self.name = ""
        self._stack = QStackedWidget()
        self.apps = QComboBox(placeholderText="No apps yet")
        self.apps.setFixedWidth(180)
        self.apps.setAccessibleName("App")
        self.apps.activated.connect(self._choose_app)
        self.undo = action(self, "Undo", document.undo, "Ctrl+Z", "undo")
        self.redo = action(self, "Redo", document.redo, "Ctrl+Shift+Z, Ctrl+Y", "redo")
        self.author = action(self, "Your name…", self._ask_author, icon="account-outline")
        self.guidelines = action(
            self,
            "Labelling guidelines",
            lambda: show_guidelines(self, document),
            "F1",
            "book-open-page-variant-outline",
        )
        self.tabs = QActionGroup(self)
        for number, (name, (icon, _)) in enumerate(WORKSPACES.items(), 1):
            self.tabs.addAction(action(self, name, partial(self.switch, name), f"Ctrl+{number}", icon)).setCheckable(
                True
            )
        self.team = TeamCommands(self, document)
        self.exports = self.team.menu
        self._author_button = button(self.author, "quiet")
        bar = row(
            *(label("App", "muted"), 6, self.apps, 14),
            *(button(tab, "tab") for tab in self.tabs.actions()),
            None,
            self.team.conflicts_button,
            *(button(command, "quiet", text="") for command in (self.undo, self.redo, self.guidelines)),
            *(button(import_folder, "quiet", text="Import"), self.team.button, self._author_button),
            margins=(12, 7),
            spacing=2,
        )
        self.setLayout(column(frame("bar", bar), self._stack, spacing=0))
        document.changed.connect(self._refresh)
        self._refresh()
        self.switch(next(iter(WORKSPACES)))

    def switch(self, name: str) -> None:
        """A workspace is built when it is first opened, so that the window starts quickly."""
        if name not in self.workspaces:
            self.workspaces[name] = WORKSPACES[name][1](self.document)
            self._stack.addWidget(self.workspaces[name])
        self.name = name
        self._stack.setCurrentWidget(self.workspaces[name])
        self.workspaces[name].setFocus()
        self.tabs.actions()[list(WORKSPACES).index(name)].setChecked(True)
        self.switched.emit()

    def _choose_app(self) -> None:
        self.document.show_app(self.apps.currentData())
        self.workspaces[self.name].setFocus()

    def _refresh(self) -> None:
        snapshot = self.document.snapshot
        if [self.apps.itemData(n) for n in range(self.apps.count())] != [app.id for app in snapshot.apps]:
            self.apps.clear()
            for app in snapshot.apps:
                self.apps.addItem(app.name, app.id)
        self.apps.setCurrentIndex(snapshot.apps.index(snapshot.app) if snapshot.app else -1)
        for command, verb, title in ((self.undo, "Undo", snapshot.undo), (self.redo, "Redo", snapshot.redo)):
            command.setEnabled(bool(title))
            command.setText(f"{verb}: {title[:70]}".replace("&", "&&") if title else verb)
        self._author_button.setText(f" {self.document.project.author[:14]}".replace("&", "&&"))

    def _ask_author(self) -> None:
        def change(name: str) -> None:
            settings().setValue("author", name)
            self.document.set_author(name)

        NameDialog(
            self, "Labels and votes are recorded under this name", "Save", change, text=self.document.project.author
        )
