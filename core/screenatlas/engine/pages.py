"""Search and suggestions in a project."""

from collections.abc import Sequence

from screenatlas.base.elements import Floats
from screenatlas.base.matches import Match
from screenatlas.base.progress import Progress, silent
from screenatlas.base.suggestions import Suggestion
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.pages.search import nearest
from screenatlas.pages.suggesting import Candidate, suggest
from screenatlas.pages.titles import title_of
from screenatlas.project.project import Project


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
    """Changes nothing: `reviewing.propose` stores the result."""
    with project.reading() as catalog:
        screenshots, rejections = catalog.screenshots(app_id), catalog.rejections(app_id)
        class_names = {page_class.id: page_class.name for page_class in catalog.classes(app_id)}
    screenshots, analysed = analyser.analyse_project(project, screenshots, progress)
    candidates = []
    for shot in screenshots:
        progress("Grouping", 0, 0)
        elements = () if shot.class_id else analyser.parsed(Source.of(project, shot)).elements
        candidates.append(Candidate(shot.id, title_of(elements, (shot.width, shot.height)), shot.class_id))
    return suggest(candidates, analysed.vectors, analyser.config.threshold, class_names, rejections)
