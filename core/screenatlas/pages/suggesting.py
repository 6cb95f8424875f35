"""Proposing classes for the unlabelled screenshots of one app."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from screenatlas.base.elements import Floats
from screenatlas.base.names import unused
from screenatlas.base.suggestions import Rejection, Suggestion
from screenatlas.pages.grouping import group
from screenatlas.pages.titles import name_for


@dataclass(frozen=True)
class Candidate:
    id: str
    title: str
    class_id: str | None


def suggest(
    candidates: Sequence[Candidate],
    vectors: Floats,
    threshold: float,
    class_names: Mapping[str, str],
    rejections: Sequence[Rejection] = (),
) -> list[Suggestion]:
    """Groups that would join a class or start a new one, largest first. Nothing that was rejected comes back."""
    row_of = {candidate.id: row for row, candidate in enumerate(candidates)}
    classes: dict[str | None, list[int]] = {}
    for row, candidate in enumerate(candidates):
        if candidate.class_id:
            classes.setdefault(candidate.class_id, []).append(row)
    apart: list[tuple[list[int], list[int]]] = []
    not_alone = set()
    for rejection in rejections:
        rows, others = ([row_of[id_] for id_ in sorted(ids & row_of.keys())] for ids in _sides(rejection))
        if rejection.class_id or rejection.others:
            apart.append((rows, others + classes.get(rejection.class_id, [])))
        elif len(rows) > 1:
            apart.append(_halves(rows, vectors))
        else:
            not_alone.update(rows)
    groups = group(vectors, threshold, list(classes.values()), apart)
    groups = [rows for rows in groups if len(rows) > 1 or rows[0] not in not_alone]
    groups.sort(key=lambda rows: -sum(candidates[row].class_id is None for row in rows))
    return list(_described(groups, candidates, vectors, class_names))


def _sides(rejection: Rejection) -> tuple[frozenset[str], frozenset[str]]:
    return rejection.screenshots, rejection.others


def _halves(rows: list[int], vectors: Floats) -> tuple[list[int], list[int]]:
    """A rejected group holds more than one page, so it is cut where it is weakest, and the parts stay apart."""
    own = vectors[rows]
    first = int((own @ own.mean(axis=0)).argmin())
    to_first = own @ own[first]
    to_first[first] = np.inf
    second = int(to_first.argmin())
    near_first = to_first > own @ own[second]
    near_first[second] = False
    return np.array(rows)[near_first].tolist(), np.array(rows)[~near_first].tolist()


def _described(
    groups: list[list[int]], candidates: Sequence[Candidate], vectors: Floats, class_names: Mapping[str, str]
) -> Iterator[Suggestion]:
    taken = set(class_names.values())
    for rows in groups:
        new = [row for row in rows if candidates[row].class_id is None]
        if not new:
            continue
        class_id = next((candidates[row].class_id for row in rows if candidates[row].class_id), None)
        to_others = (vectors[new] @ vectors[rows].sum(axis=0) - 1) / (len(rows) - 1) if len(rows) > 1 else np.ones(1)
        order = np.argsort(-to_others, kind="stable")
        members = [candidates[new[n]] for n in order]
        name = class_names[class_id] if class_id else unused(name_for([member.title for member in members]), taken)
        taken.add(name)
        scores = tuple(round(float(score), 4) for score in to_others[order])
        yield Suggestion(name, tuple(member.id for member in members), scores, class_id)
