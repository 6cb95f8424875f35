"""Labels and votes as tables, with no pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from screenatlas.base.files import csv_bytes, replacing
from screenatlas.base.progress import Progress
from screenatlas.project.exporting.scope import Part
from screenatlas.project.exporting.writing import write_json_lines

LABEL_COLUMNS = ("app", "class", "name", "screenshot", "file", "width", "height", "author", "aside", "flagged", "note")


def write_csv(part: Part, out: Path, _progress: Progress) -> int:
    return _write_table(out, LABEL_COLUMNS, _label_rows(part))


def write_jsonl(part: Part, out: Path, _progress: Progress) -> int:
    write_json_lines(out, (dict(zip(LABEL_COLUMNS, row, strict=True)) for row in _label_rows(part)))
    return len(part.screenshots)


def write_votes(part: Part, out: Path, _progress: Progress) -> int:
    ids = {shot.id for shot in part.screenshots}
    with part.project.reading() as catalog:
        votes = [vote for vote in catalog.votes() if vote.screenshot in ids]
    rows = [(v.validator, v.app, v.screenshot, "agree" if v.agree else "disagree") for v in votes]
    return _write_table(out, ("validator", "app", "screenshot", "vote"), rows)


def _label_rows(part: Part) -> list[tuple[Any, ...]]:
    return [
        (
            *(part.names[s.app_id], part.names.get(s.class_id or ""), s.name, s.id, s.file, s.width, s.height),
            *(s.author, s.aside, s.flagged, s.note),
        )
        for s in part.screenshots
    ]


def _write_table(out: Path, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> int:
    with replacing(out) as file:
        file.write(csv_bytes((columns, *rows)))
    return len(rows)
