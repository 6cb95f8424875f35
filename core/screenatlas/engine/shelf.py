"""What the models have read of a project, held in memory, so that each decision is answered at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from screenatlas.base.elements import Floats, ParsedScreen
from screenatlas.engine.analyser import Analyser
from screenatlas.pages.screens import Candidate, Screens
from screenatlas.pages.titles import title_of
from screenatlas.project.records import Screenshot


@dataclass(frozen=True, eq=False)
class Reading:
    vector: Floats
    title: str
    text: str

    @classmethod
    def of(cls, parsed: ParsedScreen, vector: Floats) -> "Reading":
        text = "\n".join(each.text for each in parsed.elements if each.in_front and each.text)
        return cls(vector, title_of(parsed.elements, (parsed.width, parsed.height)), text)


def screens_of(shots: Sequence[Screenshot], readings: Sequence[Reading], threshold: float) -> Screens:
    pairs = zip(shots, readings, strict=True)
    candidates = [Candidate(shot.id, each.title, shot.class_id, each.text) for shot, each in pairs]
    vectors = np.array([each.vector for each in readings]) if readings else np.zeros((0, 1), np.float32)
    return Screens(candidates, vectors, threshold)


class Shelf:
    """It reads only the cache, so it never waits for a model. A screenshot's id is its content: nothing goes stale."""

    def __init__(self, analyser: Analyser) -> None:
        self.analyser = analyser
        self._readings: dict[str, Reading] = {}

    def reading(self, id_: str) -> Reading | None:
        if id_ not in self._readings:
            vector = self.analyser.cache.vector(id_)
            if vector is None or (parsed := self.analyser.cache.parsed(id_)) is None:
                return None
            self._readings[id_] = Reading.of(parsed, vector)
        return self._readings[id_]

    def screens(self, shots: Sequence[Screenshot]) -> Screens:
        """Those that have been read, and are not set aside."""
        known = [shot for shot in shots if not shot.aside and self.reading(shot.id)]
        return screens_of(known, [self._readings[shot.id] for shot in known], self.analyser.config.threshold)
