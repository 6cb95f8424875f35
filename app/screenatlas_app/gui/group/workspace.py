"""Classes at the side, their screenshots in the middle, and the inspector."""

from collections.abc import Set

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListView

from screenatlas.base.names import counted
from screenatlas.base.suggestions import Suggestion
from screenatlas.project import labelling, reviewing
from screenatlas.project.records import Screenshot
from screenatlas_app.gui.document import Document
from screenatlas_app.gui.group.class_list import ALL, CLASS, SUGGESTION, UNLABELLED, ClassList
from screenatlas_app.gui.group.commands import GroupCommands
from screenatlas_app.gui.group.inspector import Inspector
from screenatlas_app.gui.widgets.grid import Grid, Tile
from screenatlas_app.gui.widgets.parts import ElidedLabel, action, button, column, frame, row
from screenatlas_app.gui.widgets.workspace import Workspace

EMPTY = {
    ALL: "No screenshots yet. Drop a folder of them on this window, or choose Import.",
    UNLABELLED: "Every screenshot of this app is labelled. Validate is the next step.",
    CLASS: "This class is empty. Drag screenshots onto its name, or select some and press M.",
}


class GroupWorkspace(Workspace):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.classes, self.inspector = ClassList(), Inspector(document)
        self.grid = Grid(document.pictures, "Screenshots")
        self.grid.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.grid.setDragEnabled(True)
        self.commands = do = GroupCommands(self, document, self.classes, self.grid)
        self.suggest = action(self, "Suggest groups", self._suggest, "Ctrl+G", "creation")
        self._waiting: set[str] = set()
        self._shown: tuple[str, str] | None = None
        self._open_suggestions = False
        self._title, self._hint = ElidedLabel(style="title"), ElidedLabel(style="muted")
        self._accept_all = button(do.accept_all, text="Accept all")
        tools = [
            (button(do.accept, "primary"), {SUGGESTION}),
            (button(do.accept_as), {SUGGESTION}),
            (button(do.reject), {SUGGESTION}),
            (button(do.move, text="Move to…"), {ALL, UNLABELLED, CLASS}),
            (button(do.take_out), {SUGGESTION, CLASS}),
            (button(do.split, text="Split…"), {CLASS}),
            (button(do.merge, text="Merge…"), {CLASS}),
            (button(do.rename), {CLASS}),
        ]
        self._tools = tools
        top = column(button(self.suggest, "primary"), self._accept_all, margins=(12, 10), spacing=6)
        side = column(top, self.classes, row(button(do.new_class, "quiet"), None, margins=(8, 6)), spacing=0)
        buttons = row(*(tool for tool, _ in tools), None, spacing=6)
        header = frame("bar", column(row(self._title, self._hint, None, spacing=12), buttons, margins=(16, 10)))
        self.arrange(
            (frame("panel", side), 250),
            (frame("canvas", column(header, self.grid, spacing=0)), 0),
            (self.inspector, 310),
        )
        self.menu = [self.suggest, do.accept, do.accept_as, do.reject, do.accept_all, None, do.move, do.take_out]
        self.menu += [do.split, None, do.new_class, do.rename, do.merge, do.delete]
        for view, commands in (
            (self.grid, [do.move, do.take_out, do.split]),
            (self.classes, [do.accept, do.reject, do.rename, do.merge, do.delete]),
        ):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions(commands)
        self.setFocusProxy(self.grid)
        self.classes.picked.connect(self._fill_grid)
        self.classes.screenshots_dropped.connect(self._drop)
        self.classes.class_dropped.connect(
            lambda source, target: document.perform(labelling.merge_classes, source, target)
        )
        self.grid.picked.connect(self._follow_selection)
        self.inspector.neighbour_chosen.connect(self._reveal)
        document.analysis.paused.connect(self._stop_waiting)

    def show_snapshot(self, parts: Set[str]) -> None:
        if not parts & {"app", "screenshots", "classes", "suggestions"}:
            return
        snapshot = self.document.snapshot
        self.classes.show_snapshot(snapshot)
        if "app" in parts:
            self.classes.choose(ALL)
        if self._open_suggestions and "suggestions" in parts and snapshot.suggestions:
            self._open_suggestions = False
            self.classes.choose(SUGGESTION, snapshot.suggestions[0].id)
        self._accept_all.setVisible(bool(snapshot.suggestions))
        self._update_suggest()

    def _fill_grid(self) -> None:
        entry, snapshot = self.classes.current(), self.document.snapshot
        if entry is None:
            return
        if suggestion := self.commands.suggestion():
            alone = len(suggestion.members) == 1 and not suggestion.class_id
            tiles = [
                Tile(snapshot.by_id[id_], "Like no other" if alone else f"{max(score, 0):.0%} alike")
                for id_, score in zip(suggestion.members, suggestion.scores, strict=True)
            ]
            note = " suggested for this class" if suggestion.class_id else " suggested as a new class"
        else:
            shots = snapshot.screenshots if entry.kind == ALL else snapshot.members.get(entry.id or None, [])
            names = snapshot.class_names if entry.kind == ALL else {}
            tiles, note = [Tile(shot, names.get(shot.class_id, shot.name)) for shot in shots], ""
        self._title.setText(entry.title)
        self._hint.setText(counted(len(tiles), "screenshot") + note)
        for tool, kinds in self._tools:
            tool.setVisible(entry.kind in kinds)
        self.grid.empty_text = EMPTY.get(entry.kind if snapshot.screenshots else ALL, "")
        same, self._shown = entry.key == self._shown, entry.key
        self.grid.set_tiles(tiles, keep_place=same)

    def _follow_selection(self) -> None:
        self.commands.update()
        self.inspector.show_screenshot(self.grid.current() or next((tile.shot for tile in self.grid.tiles), None))

    def _reveal(self, shot: Screenshot) -> None:
        if all(tile.shot.id != shot.id for tile in self.grid.tiles):
            self.classes.choose(CLASS if shot.class_id else UNLABELLED, shot.class_id or "")
        self.grid.select([[tile.shot.id for tile in self.grid.tiles].index(shot.id)])

    def _drop(self, ids: list[str], class_id: str | None) -> None:
        if class_id:
            self.document.perform(labelling.assign, ids, class_id)
        else:
            self.document.perform(labelling.unlabel, ids)

    def _suggest(self) -> None:
        document, app = self.document, self.document.snapshot.app
        if app is None:
            return

        def store(suggestions: list[Suggestion]) -> None:
            self._open_suggestions = document.snapshot.app == app
            document.perform(reviewing.propose, app.id, suggestions)
            if not suggestions:
                document.said.emit("There is nothing new to suggest.")

        def ask() -> None:
            self._waiting.discard(app.id)
            self._update_suggest()
            document.ask("models.suggest", app.id, done=store, title=app.name)

        self._waiting.add(app.id)
        self._update_suggest()
        document.analysis.when_ready(app.id, ask)

    def _stop_waiting(self) -> None:
        self._waiting.clear()
        self._update_suggest()

    def _update_suggest(self) -> None:
        snapshot = self.document.snapshot
        waiting = snapshot.app is not None and snapshot.app.id in self._waiting
        self.suggest.setText("Reading screenshots…" if waiting else "Suggest groups")
        self.suggest.setEnabled(bool(snapshot.members[None]) and not waiting)
