"""Search, suggestions and review queues in a project."""

from collections.abc import Sequence

from screenatlas.base.elements import Floats
from screenatlas.base.matches import Match
from screenatlas.base.names import tidy
from screenatlas.base.progress import Progress, silent
from screenatlas.base.reviews import Choice, Review
from screenatlas.base.suggestions import Suggestion
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.engine.shelf import Shelf
from screenatlas.pages.confidence import choices
from screenatlas.pages.queues import review
from screenatlas.pages.search import nearest
from screenatlas.pages.suggesting import suggest
from screenatlas.project.project import Project
from screenatlas.project.reviewing import dismissal


def search(
    project: Project, analyser: Analyser, query: Source, app_id: str | None, count: int, progress: Progress = silent
) -> tuple[list[Match], list[str]]:
    """The nearest screenshots, and a line for each that could not be read."""
    with project.reading() as catalog:
        screenshots = catalog.screenshots(app_id)
    vector = analyser.vector(query, progress)
    screenshots, analysed = analyser.analyse_project(project, screenshots, progress)
    return matches([shot.id for shot in screenshots], analysed.vectors, vector, count), analysed.problems


def matches(ids: Sequence[str], vectors: Floats, query: Floats, count: int) -> list[Match]:
    rows, scores = nearest(vectors, query[None], count)
    return [Match(ids[row], round(float(score), 4)) for row, score in zip(rows[0], scores[0], strict=True)]


def suggest_groups(project: Project, analyser: Analyser, app_id: str, progress: Progress = silent) -> list[Suggestion]:
    """Reads what has not been read yet. Changes nothing: `reviewing.propose` stores the result."""
    with project.reading() as catalog:
        screenshots = [shot for shot in catalog.screenshots(app_id) if not shot.aside]
    for shot in analyser.analyse_project(project, screenshots, progress)[0]:
        analyser.parsed(Source.of(project, shot), progress)
    return current_suggestions(project, Shelf(analyser), app_id)


def current_suggestions(project: Project, shelf: Shelf, app_id: str) -> list[Suggestion]:
    with project.reading() as catalog:
        screenshots, rejections = catalog.screenshots(app_id), catalog.rejections(app_id)
        class_names = {page_class.id: page_class.name for page_class in catalog.classes(app_id)}
    return suggest(shelf.screens(screenshots), class_names, rejections)


def review_app(project: Project, shelf: Shelf, app_id: str) -> Review:
    with project.reading() as catalog:
        screenshots, rejections = catalog.screenshots(app_id), catalog.rejections(app_id)
        dismissed = catalog.dismissed()
    return review(shelf.screens(screenshots), rejections, lambda finding: dismissal(finding) in dismissed)


def likely_classes(project: Project, shelf: Shelf, app_id: str, ids: Sequence[str]) -> list[Choice]:
    """Where these screenshots belong as a whole, likeliest first."""
    with project.reading() as catalog:
        screenshots, rejections = catalog.screenshots(app_id), catalog.rejections(app_id)
    screens = shelf.screens(screenshots)
    rows = [screens.row_of[id_] for id_ in ids if id_ in screens.row_of]
    total: dict[str | None, float] = {}
    for likely in choices(screens, rows, rejections):
        for class_id, chance in likely:
            total[class_id] = total.get(class_id, 0) + chance / len(rows)
    return sorted(total.items(), key=lambda choice: -choice[1])


def find_text(project: Project, shelf: Shelf, app_id: str, query: str) -> set[str]:
    """The screenshots, of those that have been read, that show every word of the query."""
    with project.reading() as catalog:
        screenshots = catalog.screenshots(app_id)
    words = tidy(query).casefold().split()
    texts = ((shot.id, reading.text.casefold()) for shot in screenshots if (reading := shelf.reading(shot.id)))
    return {id_ for id_, text in texts if all(word in text for word in words)}
