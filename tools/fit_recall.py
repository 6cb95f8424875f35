"""Fits resources/recall-weights.json to a labelled project with transitions.

    python -m tools.fit_recall PROJECT

Each recorded action is asked of a memory that lacks a quarter of the screenshots, its own among them. The vectors
come from models that never saw the app, so that the confidence is what users will meet.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from screenatlas.embedding.config import PRESETS
from screenatlas.embedding.encoder import Encoder
from screenatlas.embedding.model import embed_parsed
from screenatlas.engine.analyser import Analyser, Source
from screenatlas.prediction.cues import Candidate, Memory, Touch
from screenatlas.prediction.recall import WEIGHTS_FILE, choose
from screenatlas.prediction.results import Recording, Screen
from screenatlas.project.project import Project
from tools.cross_validate import held_out_models


@dataclass(frozen=True)
class Question:
    app: str
    memory: Memory
    asked: Touch
    candidates: list[Candidate]
    right: list[bool]
    changes_page: bool


def questions(project: Project, app: str, encoder: Encoder) -> Iterator[Question]:
    analyser = Analyser(project)
    with project.reading() as catalog:
        app_id = catalog.app_named(app).id
        shots, steps = catalog.screenshots(app_id), catalog.transitions(app_id)
    page = {shot.id: shot.class_id for shot in shots}
    screens = {}
    for shot in shots:
        source = Source.of(project, shot)
        parsed = analyser.parsed(source)
        screens[shot.id] = Screen(shot.id, shot.name, parsed, embed_parsed(encoder, [parsed])[0], source.picture)
    for quarter in range(4):
        known = {id_: screen for id_, screen in screens.items() if int(id_[:4], 16) % 4 != quarter}
        seen = [step for step in steps if step.before_id in known and step.after_id in known]
        recordings = [Recording(known[step.before_id], known[step.after_id], step.action) for step in seen]
        memory = Memory(recordings, list(known.values()), PRESETS["compact"].threshold or 0.0)
        for step in steps:
            if step.before_id not in known:
                asked = Touch.of(screens[step.before_id], step.action)
                candidates = memory.candidates(asked)
                right = [page[step.before_id if c.stays else c.after.id] == page[step.after_id] for c in candidates]
                yield Question(app, memory, asked, candidates, right, page[step.before_id] != page[step.after_id])


def fit_weights(asked: list[Question]) -> dict[str, float]:
    """Maximises the chance given to the right page, or to "none of these" where no candidate is right."""
    asked = [question for question in asked if question.candidates]
    candidates = [candidate for question in asked for candidate in question.candidates]
    cues = sorted({cue for candidate in candidates for cue in candidate.cues})
    table = torch.tensor([[candidate.cues.get(cue, 0.0) for cue in cues] for candidate in candidates]).double()
    owner = torch.tensor([n for n, question in enumerate(asked) for _ in question.candidates])
    right = torch.tensor([each for question in asked for each in question.right])
    hopeless = torch.tensor([not any(question.right) for question in asked]).double()
    weights = torch.zeros(len(cues), dtype=torch.double, requires_grad=True)
    optimiser = torch.optim.Adam([weights], lr=0.05)
    for _ in range(600):
        odds = (table @ weights).exp()
        chance = hopeless.index_add(0, owner, odds * right) / torch.ones_like(hopeless).index_add(0, owner, odds)
        optimiser.zero_grad()
        (-chance.log().mean() + 5e-4 * weights.square().sum()).backward()
        optimiser.step()
    return {cue: round(weight, 2) for cue, weight in zip(cues, weights.tolist(), strict=True)}


def report(asked: list[Question], weights: dict[str, float]) -> None:
    choices = [choose(each.memory, each.asked, each.candidates, weights) for each in asked]
    right = np.array([bool(c and q.right[q.candidates.index(c[0])]) for q, c in zip(asked, choices, strict=True)])
    confidence = np.array([choice[1] if choice else 0.0 for choice in choices])
    changes = np.array([question.changes_page for question in asked])
    print(f"right page {right.mean():.3f}, where the page changes {right[changes].mean():.3f}")
    print(
        f"no evidence {(confidence == 0).mean():.3f}, some candidate right {np.mean([any(q.right) for q in asked]):.3f}"
    )
    for low, high in ((0.0, 0.5), (0.5, 0.8), (0.8, 1.0)):
        band = (confidence > low) & (confidence <= high)
        print(f"confidence {low} to {high}: {band.sum()} questions, {right[band].mean():.2f} right")


def main(project: Project) -> None:
    folds = held_out_models(project)
    asked = [question for apps, encoder in folds for app in apps for question in questions(project, app, encoder)]
    weights = fit_weights(asked)
    report(asked, weights)
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main(Project(Path(sys.argv[1])))
