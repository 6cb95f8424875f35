"""The controls of a `Filter`."""

from collections.abc import Iterable, Set

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QSizePolicy

from screenatlas_app.gui import theme
from screenatlas_app.gui.document import Document
from screenatlas_app.gui.group.filters import BANDS, ORDERS, STATES, Filter
from screenatlas_app.gui.widgets.parts import row
from screenatlas_app.gui.workers import Job


class FilterBar(QFrame):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._job: Job | None = None
        self._on_screen: Set[str] = frozenset()
        self._authors: list[str] = []
        self.text = QLineEdit(placeholderText="Text on the screen", clearButtonEnabled=True)
        self.text.setAccessibleName("Find text on the screen, or in a name or note")
        self.text.addAction(theme.icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.state, self.author = self._box("State", STATES), self._box("Author", ["Anyone"])
        self.band, self.order = self._box("Confidence", BANDS), self._box("Order", ORDERS)
        self.setObjectName("filters")
        self.setLayout(layout := row(self.text, self.state, self.author, self.band, self.order, spacing=6))
        for n, share in enumerate((19, 12, 11, 15, 14)):
            layout.setStretch(n, share)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._search)
        self.text.textChanged.connect(lambda: self._typing.start())
        document.analysis.advanced.connect(lambda: self._search() if self.text.text() else None)

    def value(self) -> Filter:
        author = self.author.currentText() if self.author.currentIndex() > 0 else ""
        state, band, order = (box.currentText() for box in (self.state, self.band, self.order))
        return Filter(self.text.text().strip(), state, author, band, order, self._on_screen)

    def clear(self) -> None:
        self.text.clear()
        for box in (self.state, self.author, self.band, self.order):
            box.setCurrentIndex(0)

    def show_authors(self, authors: Set[str]) -> None:
        for name in sorted(authors - set(self._authors)):
            self._authors.append(name)
            self.author.addItem(name)

    def _box(self, name: str, items: Iterable[str]) -> QComboBox:
        box = QComboBox()
        box.setToolTip(name)
        box.setAccessibleName(name)
        box.addItems(list(items))
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.setMinimumWidth(70)
        box.currentIndexChanged.connect(self.changed)
        return box

    def _search(self) -> None:
        query, app = self.text.text(), self._document.snapshot.app

        def found(ids: Set[str]) -> None:
            if query == self.text.text():
                self._on_screen = ids
                self.changed.emit()

        self._document.queries.drop(self._job)
        if app and query.strip():
            self._job = self._document.ask("models.find_text", app.id, query, done=found)
        else:
            found(frozenset())
