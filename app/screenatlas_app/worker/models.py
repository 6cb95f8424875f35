"""Tasks that use the models, or what the models have cached."""

from pathlib import Path

import numpy as np

from screenatlas.base.actions import Action
from screenatlas.base.elements import Element
from screenatlas.base.matches import Match
from screenatlas.base.progress import Progress
from screenatlas.base.suggestions import Suggestion
from screenatlas.engine import pages
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.engine.previews import Previewer
from screenatlas.prediction.results import Prediction
from screenatlas.project.project import Project
from screenatlas.project.records import Screenshot

NEIGHBOURS = 6


def analyse(progress: Progress, folder: Path, app_id: str) -> list[str]:
    """Fills the cache for one app. Returns a line for each screenshot that could not be read."""
    project = Project(folder)
    with project.reading() as catalog:
        screenshots = catalog.screenshots(app_id)
    return Analyser(project).analyse_project(project, screenshots, progress)[1].problems


def inspect(_progress: Progress, folder: Path, shot: Screenshot) -> tuple[tuple[Element, ...], list[Match]] | None:
    """Elements and neighbours as far as the cache has them, so that this never waits for a model."""
    project = Project(folder)
    cache = Analyser(project).cache
    parsed, query = cache.parsed(shot.id), cache.vector(shot.id)
    if parsed is None or query is None:
        return None
    with project.reading() as catalog:
        others = [other.id for other in catalog.screenshots(shot.app_id) if other.id != shot.id]
    vectors = {id_: vector for id_ in others if (vector := cache.vector(id_)) is not None}
    return parsed.elements, pages.matches(list(vectors), np.array(list(vectors.values())), query, NEIGHBOURS)


def suggest(progress: Progress, folder: Path, app_id: str) -> list[Suggestion]:
    project = Project(folder)
    return pages.suggest_groups(project, Analyser(project), app_id, progress)


def predict(progress: Progress, folder: Path, shot: Screenshot, action: Action) -> Prediction:
    project = Project(folder)
    return Previewer(project, Analyser(project), progress).predict(Source.of(project, shot), action, shot.app_id)
