"""Tasks that use the models, or what the models have cached."""

from pathlib import Path

import numpy as np

from screenatlas.base.actions import Action
from screenatlas.base.elements import Element
from screenatlas.base.matches import Match
from screenatlas.base.progress import Progress
from screenatlas.base.reviews import Choice, Review
from screenatlas.base.suggestions import Suggestion
from screenatlas.embedding.config import model_key
from screenatlas.engine import pages
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.engine.previews import Previewer
from screenatlas.engine.shelf import Shelf
from screenatlas.prediction.results import Prediction
from screenatlas.project.project import Project
from screenatlas.project.records import Screenshot

NEIGHBOURS = 6

_shelves: dict[object, Shelf] = {}


def analyse(progress: Progress, folder: Path, app_id: str) -> list[str]:
    """Fills the cache for one app. Returns a line for each screenshot that could not be read."""
    project = Project(folder)
    with project.reading() as catalog:
        screenshots = catalog.screenshots(app_id)
    return Analyser(project).analyse_project(project, screenshots, progress)[1].problems


def _shelf(project: Project) -> Shelf:
    """Kept from one task to the next, for as long as the model is the same."""
    analyser = Analyser(project)
    key = project.folder, analyser.model, model_key(analyser.model), analyser.config.threshold
    if key not in _shelves:
        _shelves.clear()
        _shelves[key] = Shelf(analyser)
    return _shelves[key]


def inspect(_progress: Progress, folder: Path, shot: Screenshot) -> tuple[tuple[Element, ...], list[Match]] | None:
    """Elements and neighbours as far as the cache has them, so that this never waits for a model."""
    project = Project(folder)
    shelf = _shelf(project)
    parsed, query = shelf.analyser.cache.parsed(shot.id), shelf.reading(shot.id)
    if parsed is None or query is None:
        return None
    with project.reading() as catalog:
        others = [other.id for other in catalog.screenshots(shot.app_id) if other.id != shot.id and not other.aside]
    vectors = {id_: reading.vector for id_ in others if (reading := shelf.reading(id_))}
    return parsed.elements, pages.matches(list(vectors), np.array(list(vectors.values())), query.vector, NEIGHBOURS)


def elements(_progress: Progress, folder: Path, shot: Screenshot) -> tuple[Element, ...] | None:
    """None until the screenshot has been read."""
    parsed = Analyser(Project(folder)).cache.parsed(shot.id)
    return parsed.elements if parsed else None


def suggest(progress: Progress, folder: Path, app_id: str) -> list[Suggestion]:
    project = Project(folder)
    return pages.suggest_groups(project, Analyser(project), app_id, progress)


def suggest_again(_progress: Progress, folder: Path, app_id: str) -> tuple[object, list[Suggestion]]:
    """With the revision that they answer."""
    project = Project(folder)
    return project.revision(), pages.current_suggestions(project, _shelf(project), app_id)


def review(_progress: Progress, folder: Path, app_id: str) -> Review:
    project = Project(folder)
    return pages.review_app(project, _shelf(project), app_id)


def likely_classes(_progress: Progress, folder: Path, app_id: str, ids: list[str]) -> list[Choice]:
    project = Project(folder)
    return pages.likely_classes(project, _shelf(project), app_id, ids)


def find_text(_progress: Progress, folder: Path, app_id: str, query: str) -> set[str]:
    project = Project(folder)
    return pages.find_text(project, _shelf(project), app_id, query)


def predict(progress: Progress, folder: Path, shot: Screenshot, action: Action) -> Prediction:
    project = Project(folder)
    return Previewer(project, Analyser(project), progress).predict(Source.of(project, shot), action, shot.app_id)
