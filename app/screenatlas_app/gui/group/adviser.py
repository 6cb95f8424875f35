"""Keeps the suggestions and the review queues in step with each decision."""

from collections.abc import Sequence, Set

from PySide6.QtCore import QObject, QTimer, Signal

from screenatlas.base.reviews import DUPLICATE, Finding, Review
from screenatlas.base.suggestions import Suggestion
from screenatlas.project import reviewing
from screenatlas.project.records import Change
from screenatlas_app.gui.document import Document
from screenatlas_app.gui.workers import Job

TEACHING = {"screenshots", "labels", "page_classes", "rejections"}


class Adviser(QObject):
    reviewed = Signal()
    waited = Signal()
    """`waiting` has changed."""
    proposed = Signal()
    """The suggestions that were asked for are about to arrive."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.review: Review | None = None
        self.waiting: set[str] = set()
        """The apps whose suggestions wait for the models."""
        self._document = document
        self._live: set[str] = set()
        self._settled: set[str] = set()
        self._suggesting: Job | None = None
        self._reviewing: Job | None = None
        self._state: object = None
        self._timer = QTimer(self, singleShot=True, interval=200)
        self._timer.timeout.connect(self._review)
        document.decided.connect(self._learn)
        document.changed.connect(self._note)
        document.analysis.advanced.connect(self._timer.start)
        document.analysis.paused.connect(self._stop_waiting)

    @property
    def busy(self) -> bool:
        return self._document.reviews.current is not None or self._timer.isActive()

    def findings(self, kind: str) -> list[Finding]:
        """Without those that a decision has overtaken since the queue was made."""
        snapshot = self._document.snapshot

        def stands(each: Finding) -> bool:
            shots = [snapshot.by_id.get(id_) for id_ in each.screenshots]
            here = all(
                shot and not shot.aside and (kind == DUPLICATE or shot.class_id == each.class_id) for shot in shots
            )
            return here and each.other_id in snapshot.members and each.key not in self._settled

        return list(filter(stands, self.review.queues[kind])) if self.review else []

    def dismiss(self, findings: Sequence[Finding]) -> None:
        self._document.perform(reviewing.dismiss, findings)
        self._settled |= {each.key for each in findings}
        self.reviewed.emit()

    def suggest(self) -> None:
        document, app = self._document, self._document.snapshot.app
        if app is None:
            return

        def store(suggestions: list[Suggestion]) -> None:
            if document.snapshot.app == app:
                self.proposed.emit()
            self._live.add(app.id)
            document.perform(reviewing.propose, app.id, suggestions)
            if not suggestions:
                document.said.emit("There is nothing new to suggest.")

        def ask() -> None:
            self.waiting.discard(app.id)
            self.waited.emit()
            document.ask("models.suggest", app.id, done=store, title=app.name)

        self.waiting.add(app.id)
        self.waited.emit()
        document.analysis.when_ready(app.id, ask)

    def _stop_waiting(self) -> None:
        self.waiting.clear()
        self.waited.emit()

    def _note(self, parts: Set[str]) -> None:
        snapshot = self._document.snapshot
        if "app" in parts:
            self.review = self._state = None
        if snapshot.app and snapshot.suggestions:
            self._live.add(snapshot.app.id)
        if parts != {"suggestions"}:
            self._state = None
            self._timer.start()

    def _learn(self, change: Change) -> None:
        document, app = self._document, self._document.snapshot.app
        # Until the models have read the app, fresh suggestions would leave out what they have not seen.
        if app and app.id in self._live and change.tables & TEACHING and document.analysis.is_ready(app.id):

            def store(result: tuple[object, list[Suggestion]]) -> None:
                document.follow_up(result[0], reviewing.propose, app.id, result[1])

            document.reviews.drop(self._suggesting)
            document.reviews.drop(self._reviewing)
            job = Job("models.suggest_again", (document.project.folder, app.id), store, self._stopped)
            self._suggesting = document.reviews.submit(job)

    def _review(self) -> None:
        document, app = self._document, self._document.snapshot.app
        if app is None or self._state is not None or not document.analysis.is_ready(app.id):
            return
        state = self._state = object()

        def show(review: Review) -> None:
            if state is self._state:
                self.review = review
                if not document.store.pending:
                    self._settled.clear()
                self.reviewed.emit()

        document.reviews.drop(self._reviewing)
        job = Job("models.review", (document.project.folder, app.id), show, self._stopped)
        self._reviewing = document.reviews.submit(job)

    def _stopped(self, error: str | None) -> None:
        if error:
            self._document.failed.emit(error)
