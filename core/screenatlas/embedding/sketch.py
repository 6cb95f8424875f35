"""Beyond the paper: element matching, folded into the vector.

A few hundred classes cannot teach a transformer to keep every word of an unseen app apart. So the elements'
own features are also pooled directly, each turned by angles that depend on its position. The dot product of two
such sketches approximates a sum over pairs of elements: how alike they are, times how near they are.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, one_hot

from screenatlas.base.elements import FUNCTIONAL_TYPES
from screenatlas.embedding.batch import Batch
from screenatlas.embedding.tokens import ROLES, SPELLING_FEATURES, TRAITS

# Each part's share of the cosine: the transformer; spelling, meaning and looks in place; spelling anywhere.
# They are fixed on held-out apps, because training would favour the transformer, which can memorise.
SHARES = (0.32, 0.16, 0.16, 0.24, 0.12)
SHARPNESS = (7.0, 10.0)  # Across and down: one over the distance at which two elements stop matching.


class Sketches(nn.Module):
    def __init__(self, text_features: int, vision_features: int) -> None:
        super().__init__()
        # Salience never sees what an element says or shows, so what it learns carries over to other apps.
        last = nn.Linear(32, len(SHARES))
        nn.init.zeros_(last.weight)
        self.salience = nn.Sequential(nn.Linear(len(ROLES) + len(FUNCTIONAL_TYPES) + TRAITS + 6, 32), nn.GELU(), last)
        self.frequencies = nn.ParameterList(
            nn.Parameter(torch.randn(2, size // 2) * torch.tensor(SHARPNESS)[:, None], requires_grad=False)
            for size in (SPELLING_FEATURES, text_features, vision_features)
        )

    def weights(self, batch: Batch) -> Tensor:
        """How much each token counts in each part of the vector."""
        kinds = one_hot(batch.roles, len(ROLES)), one_hot(batch.types, len(FUNCTIONAL_TYPES))
        clues = torch.cat([*kinds, batch.traits, 4 * batch.geometry - 2], dim=-1)
        return torch.sigmoid(self.salience(clues)) * batch.present[..., None]

    def forward(self, batch: Batch, encoded: Tensor) -> Tensor:
        # Text grows to the right as its content changes, so its left edge is the steadier anchor.
        anchors = torch.stack([batch.boxes[..., 0], batch.centres[..., 1]], dim=-1)
        features = (batch.spelling, batch.language, batch.vision)
        placed = [_turned(each, anchors @ turn) for each, turn in zip(features, self.frequencies, strict=True)]
        weights = self.weights(batch)
        parts = [
            share**0.5 * normalize((part * weights[..., n, None]).sum(dim=1), dim=-1, eps=1e-6)
            for n, (part, share) in enumerate(zip((encoded, *placed, batch.spelling), SHARES, strict=True))
        ]
        return torch.cat(parts, dim=-1)


def _turned(features: Tensor, angles: Tensor) -> Tensor:
    half = angles.shape[-1]
    real, imaginary, cos, sin = features[..., :half], features[..., half : 2 * half], angles.cos(), angles.sin()
    return torch.cat([real * cos - imaginary * sin, real * sin + imaginary * cos], dim=-1)
