"""One app's screenshots, in the form that suggestions and review queues work on."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from screenatlas.base.elements import Floats, unit

WORD_SLOTS = 512


@dataclass(frozen=True)
class Candidate:
    id: str
    title: str
    class_id: str | None
    text: str = ""
    """All that is written on its front layer."""


class Screens:
    def __init__(self, candidates: Sequence[Candidate], vectors: Floats, threshold: float) -> None:
        self.candidates, self.vectors, self.threshold = candidates, vectors, threshold
        self.row_of = {candidate.id: row for row, candidate in enumerate(candidates)}
        self.members: dict[str, list[int]] = {}
        for row, candidate in enumerate(candidates):
            if candidate.class_id:
                self.members.setdefault(candidate.class_id, []).append(row)
        self.class_ids = list(self.members)
        self.classes = np.full(len(candidates), -1)
        """Each row's place in `class_ids`, or -1."""
        for number, rows in enumerate(self.members.values()):
            self.classes[rows] = number
        self.labelled, self.unlabelled = np.flatnonzero(self.classes >= 0), np.flatnonzero(self.classes < 0)
        self.sizes = np.array([len(rows) for rows in self.members.values()])
        self.totals = np.array([vectors[rows].sum(axis=0) for rows in self.members.values()], np.float32)
        numbers: dict[str, int] = {}
        self.titles = np.array([numbers.setdefault(each.title or each.id, len(numbers)) for each in candidates])
        self.words = _word_vectors([each.text for each in candidates])

    def scaled(self, cosines: Floats) -> Floats:
        """0 at the model's threshold and 1 for the same screen, so that one calibration suits similar models."""
        return np.maximum((cosines - self.threshold) / (1 - self.threshold), -2).astype(np.float32)


def _word_vectors(texts: Sequence[str]) -> Floats:
    """A word counts for more the fewer of the app's screens have it."""
    present = np.zeros((len(texts), WORD_SLOTS), np.float32)
    for row, text in enumerate(texts):
        present[row, _slots(text)] = 1
    return unit(present * np.log((len(texts) + 1) / (present.sum(axis=0) + 0.5)))


@lru_cache(maxsize=20_000)
def _slots(text: str) -> list[int]:
    return [zlib.crc32(word.encode()) % WORD_SLOTS for word in re.findall(r"[^\W\d_]{2,}", text.casefold())]
