"""One class to judge, with the classes that are most like it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from screenatlas.base.names import counted
from screenatlas.validation.answers import LONGEST_TEXT, Verdict
from screenatlas.validation.design import SIMILAR
from screenatlas.validation.sheet import Sheet
from screenatlas.validation.task import EXAMPLES, TaskClass
from screenatlas_app.gui.task.pictures import TaskPictures
from screenatlas_app.gui.task.tiles import Tiles
from screenatlas_app.gui.widgets.accessible import named
from screenatlas_app.gui.widgets.parts import ElidedLabel, action, button, column, frame, label, row, tooltip
from screenatlas_app.gui.widgets.screen_view import ScreenView


class ClassPage(QWidget):
    changed = Signal()
    stepped = Signal(int)

    def __init__(self, sheet: Sheet, pictures: TaskPictures) -> None:
        super().__init__()
        self._sheet, self._pictures = sheet, pictures
        self.page_class = sheet.task.judged[0]
        self._title, self._about = ElidedLabel(style="title"), ElidedLabel(style="muted")
        self.tiles = Tiles(pictures, "Screenshots of this class", QSize(152, 318), judged=True)
        self._view = ScreenView("The screenshot, enlarged")
        self._agree = self._command("Agree with all", self._agree_and_go_on, "A", "check-all")
        self._toggle = self._command("Disagree", self._toggle_current, "D, Space")
        back = self._command("Back", partial(self.stepped.emit, -1), "B", "arrow-left")
        self._command("Go on without answering", partial(self.stepped.emit, 1), "N")
        self.reason = named("Reason", QLineEdit(placeholderText="Why? Optional (R)", maxLength=LONGEST_TEXT))
        self._command("Give a reason", self.reason.setFocus, "R")
        self.better, self.merge = _choice("Better class"), _choice("Merge this class into")
        self._similar = [self._card(n) for n in range(SIMILAR)]
        cards = row(*(card for card, _, _ in self._similar), spacing=16)
        question = row(label("Is this class the same page as another?", "strong"), None, self.merge)
        self._compare = frame("panel", column(question, cards, margins=(16, 10)))
        titles = column(self._title, self._about, spacing=2)
        heading = row(titles, button(back), button(self._agree, "primary"), margins=(16, 10))
        heading.setStretch(0, 1)
        work = column(frame("bar", heading), self.tiles, self._compare, spacing=0)
        work.setStretch(1, 1)
        side = frame("panel", column(self._view, button(self._toggle), self.reason, self.better, margins=(16, 12)))
        side.setFixedWidth(300)
        self.setLayout(row(work, side, spacing=1))
        self.setFocusProxy(self.tiles)
        self.tiles.hovered.connect(self._enlarge)
        self.tiles.currentRowChanged.connect(self._refresh)
        self.tiles.itemClicked.connect(self._toggle_current)
        self.reason.textEdited.connect(self._explain)
        self.better.activated.connect(self._explain)
        self.merge.activated.connect(lambda: self._merge(self.merge.currentData()))
        for finished in (self.reason.returnPressed, self.better.activated, self.merge.activated):
            finished.connect(lambda: self.tiles.setFocus())
        self.changed.connect(self._refresh)

    def show_class(self, page_class: TaskClass) -> None:
        self.page_class, others = page_class, self._sheet.task.others(page_class)
        self._title.setText(page_class.name)
        size = counted(len(page_class.screenshots), "screenshot")
        self._about.setText(f"{page_class.app} · {size} · {page_class.description or 'click any that do not belong'}")
        self._about.setToolTip(tooltip(self._about.text()))
        self.tiles.show_screenshots(page_class.screenshots)
        wordings = {
            self.merge: ("No, it is a page of its own", "Same page as"),
            self.better: ("Better class? Optional", "Belongs in"),
        }
        for choice, (none, prefix) in wordings.items():
            choice.clear()
            choice.addItem(none, "")
            for other in others:
                choice.addItem(f"{prefix} “{other.name}”", other.id)
        for n, (card, examples, command) in enumerate(self._similar):
            card.setVisible(present := n < len(page_class.similar))
            command.setEnabled(present)
            if present:
                examples.show_screenshots(others[n].screenshots[:EXAMPLES])
                name = others[n].name if len(others[n].name) < 22 else f"{others[n].name[:20]}…"
                command.setText(f"{n + 1} · Same as “{name}”".replace("&", "&&"))
        self._compare.setVisible(bool(others))
        self._refresh()

    def _command(self, text: str, handler: Callable[[], object], keys: str, icon: str = "") -> QAction:
        command = action(self, text, handler, keys, icon)
        command.setAutoRepeat(False)  # A held key must not vote on what nobody has seen.
        return command

    def _card(self, n: int) -> tuple[QWidget, Tiles, QAction]:
        examples = Tiles(self._pictures, f"Similar class {n + 1}", QSize(61, 126), judged=False)
        examples.hovered.connect(self._enlarge)
        command = self._command("", partial(self._toggle_merge, n), str(n + 1))
        command.setCheckable(True)
        card = frame("", column(examples, button(command), spacing=4))
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return card, examples, command

    @property
    def _current(self) -> str:
        return self.page_class.screenshots[max(self.tiles.currentRow(), 0)]

    @property
    def _merged(self) -> str:
        return self._sheet.answers.merges.get(self.page_class.id, "")

    def _refresh(self) -> None:
        answers, shown = self._sheet.answers, self.page_class
        verdicts = [None if (v := answers.verdict(shown.id, id_)) is None else v.agree for id_ in shown.screenshots]
        self.tiles.show_verdicts(verdicts)
        rest = "Agree with the rest" if False in verdicts else "Agree with all"
        self._agree.setText(f"{rest if None in verdicts else 'Next'} (A)")
        own = answers.votes.get(self._current, Verdict(True))
        self._toggle.setText("Disagree (D)" if own.agree else "Agree after all (D)")
        self._toggle.setEnabled(not self._merged)
        if self.reason.text() != own.reason:
            self.reason.setText(own.reason)
        self.better.setCurrentIndex(max(self.better.findData(own.better), 0))
        self.merge.setCurrentIndex(max(self.merge.findData(self._merged), 0))
        for (_, _, command), other in zip(self._similar, shown.similar, strict=False):
            command.setChecked(other == self._merged)
        self._enlarge("")

    def _enlarge(self, hovered: str) -> None:
        self._pictures.large(hovered or self._current, self._view.show_image)

    def _toggle_current(self) -> None:
        if not self._merged:
            self._sheet.toggle(self._current)
            self.changed.emit()

    def _explain(self) -> None:
        self._sheet.vote(self._current, Verdict(False, self.reason.text(), self.better.currentData()))
        self.changed.emit()

    def _toggle_merge(self, n: int) -> None:
        other = self.page_class.similar[n]
        self._merge("" if other == self._merged else other)

    def _merge(self, into: str) -> None:
        self._sheet.merge(self.page_class, into)
        self.changed.emit()

    def _agree_and_go_on(self) -> None:
        self._sheet.agree_with_rest(self.page_class)
        self.changed.emit()
        self.stepped.emit(1)


def _choice(name: str) -> QComboBox:
    """As wide as a usual name, however long the longest is."""
    policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    return named(name, QComboBox(sizeAdjustPolicy=policy, minimumContentsLength=22))
