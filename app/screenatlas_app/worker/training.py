"""Tasks that train and compare a project's models."""

from pathlib import Path

from screenatlas.base.progress import Progress
from screenatlas.base.runs import Verdict
from screenatlas.embedding.config import PRESETS, SHIPPED
from screenatlas.engine import judging
from screenatlas.engine.analyser import Analyser
from screenatlas.project.models import model_folder, trained_models
from screenatlas.project.project import Project
from screenatlas.project.records import Screenshot


def train(progress: Progress, folder: Path, name: str, preset: str, apps: list[str]) -> None:
    from screenatlas.engine import training

    project = Project(folder)
    out = model_folder(project, name)
    assert out is not None
    training.train(project, out, PRESETS[preset], apps, progress, validate=True)


def compare(
    progress: Progress, folder: Path, old: str, new: str
) -> tuple[Verdict, Verdict, dict[str, tuple[Screenshot, str]]]:
    """Both models' verdicts, and each screenshot that they confuse with the name of its class."""
    project = Project(folder)
    apps = next((model.run.apps for model in trained_models(project) if model.name == new), [])
    first, second = (
        judging.judge(project, Analyser(project, model_folder(project, name) or SHIPPED), apps, progress)
        for name in (old, new)
    )
    confused = {id_ for each in (*first.confusions, *second.confusions) for id_ in (each.query_id, each.found_id)}
    with project.reading() as catalog:
        names = catalog.names()
        shots = [shot for shot in catalog.screenshots() if shot.id in confused]
    return first, second, {shot.id: (shot, names.get(shot.class_id or "", "")) for shot in shots}
