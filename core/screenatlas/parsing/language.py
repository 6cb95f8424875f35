"""Text embeddings, from a multilingual Sentence-BERT."""

from functools import cached_property
from typing import Any

import numpy as np

from screenatlas.base.elements import Floats
from screenatlas.parsing.hub import Pretrained, best_device

REMEMBERED_TEXTS = 20_000


class TextEncoder:
    def __init__(self, model: Pretrained) -> None:
        self.model = model
        self.key = model.name
        self._known: dict[str, Floats] = {}

    @cached_property
    def _network(self) -> Any:
        return self.model.load(_load_network)

    def encode(self, texts: list[str]) -> Floats:
        """A unit vector for each text, and zeros for an empty one (Screen-SBERT, section 5.1)."""
        if len(self._known) > REMEMBERED_TEXTS:
            self._known.clear()
        if new := sorted(set(texts) - self._known.keys() - {""}):
            vectors = self._network.encode(new, batch_size=8, normalize_embeddings=True, show_progress_bar=False)
            self._known.update(zip(new, vectors, strict=True))
        zero = np.zeros(self._network.get_embedding_dimension(), np.float32)
        return np.array([self._known.get(text, zero) for text in texts], np.float32).reshape(-1, len(zero))


def _load_network(folder: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(folder, device=best_device(), local_files_only=True)
