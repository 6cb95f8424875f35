"""Training and evaluating Screen-SBERT on a project's labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from screenatlas.base.elements import Floats
from screenatlas.base.errors import file_error
from screenatlas.base.progress import Progress, silent, track
from screenatlas.embedding.config import CONFIG_FILE, SHIPPED, WEIGHTS_FILE, ModelConfig, Preset
from screenatlas.embedding.encoder import Encoder
from screenatlas.embedding.evaluation import Scores, evaluate
from screenatlas.embedding.model import load_encoder, save_model
from screenatlas.embedding.tokens import Tokens, tokenize
from screenatlas.embedding.training import Dataset, Trainer, fresh_encoder, require_enough_labels
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.pages.grouping import best_threshold
from screenatlas.parsing.hub import best_device
from screenatlas.project.project import Project
from screenatlas.project.records import Screenshot


def labelled(project: Project, apps: Sequence[str] = ()) -> dict[str, list[Screenshot]]:
    """The labelled screenshots of the named apps, or of all, by app name."""
    with project.reading() as catalog:
        chosen = [catalog.app_named(name) for name in apps] or catalog.apps()
        shots = {app.name: [shot for shot in catalog.screenshots(app.id) if shot.class_id] for app in chosen}
    return {name: each for name, each in shots.items() if each}


def load_dataset(project: Project, apps: dict[str, list[Screenshot]], progress: Progress) -> list[list[list[Tokens]]]:
    analyser = Analyser(project)
    classes: dict[str, dict[str | None, list[Tokens]]] = {name: defaultdict(list) for name in apps}
    everything = [(name, shot) for name, shots in apps.items() for shot in shots]
    for name, shot in track(everything, "Reading screenshots", progress):
        classes[name][shot.class_id].append(tokenize(analyser.parsed(Source.of(project, shot), progress)))
    return [list(app.values()) for app in classes.values()]


def fit(dataset: Dataset, preset: Preset, progress: Progress = silent) -> Encoder:
    seed = preset.recipe.seed
    encoder = load_encoder(SHIPPED) if preset.from_shipped else fresh_encoder(preset.architecture, dataset, seed)
    trainer = Trainer(encoder.to(best_device()), dataset, preset.recipe)
    for _ in track(range(preset.recipe.steps), "Training", progress):
        trainer.step()
    return encoder


def embedded(encoder: Encoder, dataset: Dataset) -> list[tuple[list[str], Floats]]:
    """Each app's classes and vectors, as the evaluators take them."""
    return [
        ([str(n) for n, screens in enumerate(app) for _ in screens], encoder.embed([s for each in app for s in each]))
        for app in dataset
    ]


def train(project: Project, out: Path, preset: Preset, apps: Sequence[str] = (), progress: Progress = silent) -> None:
    if out.exists() and (out.is_file() or {file.name for file in out.iterdir()} & {CONFIG_FILE, WEIGHTS_FILE}):
        raise file_error(out, "already holds a model, or is a file; choose a new folder")
    shots = labelled(project, apps)
    require_enough_labels([list(Counter(shot.class_id for shot in app).values()) for app in shots.values()])
    out.mkdir(parents=True, exist_ok=True)  # Before the work, so that a bad path wastes none.
    dataset = load_dataset(project, shots, progress)
    first = dataset[0][0][0]
    shape = replace(preset.architecture, vision_features=first.vision.shape[1], text_features=first.language.shape[1])
    encoder = fit(dataset, replace(preset, architecture=shape), progress)
    threshold = preset.threshold or best_threshold(embedded(encoder, dataset))
    counts = {"screenshots": sum(map(len, shots.values())), "classes": sum(map(len, dataset))}
    about = {"apps": list(shots), **counts, "recipe": asdict(preset.recipe), "from_shipped": preset.from_shipped}
    save_model(out, encoder, ModelConfig(encoder.shape, Analyser(project).config.parser, threshold, about))


def evaluate_project(
    project: Project, analyser: Analyser, apps: Sequence[str] = (), progress: Progress = silent
) -> tuple[Scores, list[str]]:
    """The scores, and a line for each screenshot that could not be read."""
    shots = [shot for app in labelled(project, apps).values() for shot in app]
    shots, analysed = analyser.analyse_project(project, shots, progress)
    rows = defaultdict(list)
    for row, shot in enumerate(shots):
        rows[shot.app_id].append(row)
    by_app = (([str(shots[row].class_id) for row in app], analysed.vectors[app]) for app in rows.values())
    return evaluate(by_app), analysed.problems
