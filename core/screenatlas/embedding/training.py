"""Contrastive training (Screen-SBERT, section 6)."""

from collections.abc import Sequence

import numpy as np
import torch

from screenatlas.base.errors import ScreenAtlasError
from screenatlas.embedding.augment import augment
from screenatlas.embedding.batch import Batch
from screenatlas.embedding.config import Architecture, Recipe
from screenatlas.embedding.encoder import Encoder
from screenatlas.embedding.losses import info_nce, negative_only
from screenatlas.embedding.tokens import Tokens

Dataset = Sequence[Sequence[Sequence[Tokens]]]
"""Apps, their classes, and each class's screenshots. A batch is drawn from one app, so classes never span apps."""

WARM_UP = 10
ENOUGH = 4  # A class is drawn more often the larger it is, up to this size.


def fresh_encoder(shape: Architecture, dataset: Dataset, seed: int) -> Encoder:
    torch.manual_seed(seed)
    encoder = Encoder(shape)
    encoder.centre_on([screens[0] for app in dataset for screens in app])
    return encoder


def require_enough_labels(class_sizes: Sequence[Sequence[int]]) -> None:
    most = max((sum(size > 1 for size in app) for app in class_sizes), default=0)
    if most < 2:
        raise ScreenAtlasError(
            "Too few labels to train: one app needs at least 2 classes with 2 screenshots each, "
            f"and the best has {most}. About 10 classes of 3 screenshots make a useful start."
        )


class Trainer:
    def __init__(self, encoder: Encoder, dataset: Dataset, recipe: Recipe) -> None:
        self.encoder, self.recipe, self.steps_done = encoder, recipe, 0
        self._apps = [app for app in dataset if len(app) > 1]
        groups: dict[float, list[torch.nn.Parameter]] = {}
        for name, parameter in encoder.named_parameters():
            rate = recipe.salience_learning_rate if ".salience." in name else recipe.learning_rate
            groups.setdefault(rate, []).append(parameter)
        self.optimiser = torch.optim.AdamW(
            [{"params": parameters, "peak": rate} for rate, parameters in groups.items()],
            weight_decay=recipe.weight_decay,
        )

    def step(self) -> float:
        """One update; returns its loss. A step's randomness depends on the seed and its number alone."""
        random = np.random.default_rng([self.recipe.seed, self.steps_done])
        torch.manual_seed(int(random.integers(2**31)))
        screens, classes, alone = self._draw(random)
        device = self.encoder.device
        vectors = self.encoder.train()(Batch.of(screens, device))
        numbers = torch.tensor(classes, device=device)
        loss = info_nce(vectors, numbers, self.recipe.temperature)
        loss = loss + self.recipe.singleton_weight * negative_only(vectors, numbers, torch.tensor(alone, device=device))
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.encoder.parameters(), 1.0)
        scale = min(1, (self.steps_done + 1) / WARM_UP) * (1 - self.steps_done / (self.recipe.steps + 1))
        for group in self.optimiser.param_groups:
            group["lr"] = scale * group["peak"]
        self.optimiser.step()
        self.steps_done += 1
        return float(loss.detach())

    def _draw(self, random: np.random.Generator) -> tuple[list[Tokens], list[int], list[bool]]:
        weights = [np.array([min(len(screens), ENOUGH) for screens in app], float) for app in self._apps]
        totals = np.array([each.sum() for each in weights])
        chosen = random.choice(len(totals), p=totals / totals.sum())
        app, odds = self._apps[chosen], weights[chosen] / totals[chosen]
        screens, classes, alone = [], [], []
        for number in random.choice(len(app), min(self.recipe.classes_per_step, len(app)), replace=False, p=odds):
            members = app[number]
            # With augmentation, a class of one can be its own positive.
            count = 2 if self.recipe.augment else min(2, len(members))
            for index in random.choice(len(members), count, replace=len(members) < count):
                screens.append(augment(members[index], random) if self.recipe.augment else members[index])
                classes.append(int(number))
                alone.append(len(members) == 1)
        return screens, classes, alone
