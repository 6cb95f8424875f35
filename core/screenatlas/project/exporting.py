"""Writing a project's labels, pictures and votes in forms that other tools read."""

import csv
import io
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any

from screenatlas.base.errors import file_error
from screenatlas.base.files import replacing
from screenatlas.base.names import as_cell, safe_file_name
from screenatlas.base.progress import Progress, silent, track
from screenatlas.project.project import Project
from screenatlas.sources.folders import NAME_FILE, PROJECT_FILE
from screenatlas.sources.recordings import TRANSITIONS_FILE

LABEL_COLUMNS = ("app", "class", "name", "screenshot", "file", "width", "height", "author")


def export(project: Project, out: Path, format_: str, progress: Progress = silent) -> int:
    """Returns how many screenshots or votes were written."""
    if out.name == PROJECT_FILE or out.resolve().is_relative_to(project.folder / "screenshots"):
        raise file_error(out, "is part of a project; choose another place for the export")
    return FORMATS[format_](project, out, progress)


def _folders(project: Project, out: Path, progress: Progress) -> int:
    """`<app>/<class>/<file>`, with unlabelled screenshots beside the classes. `import --labelled` reads it back."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise file_error(out, "already holds something; choose a new or empty folder")
    with project.reading() as catalog:
        apps, classes = catalog.apps(), catalog.classes()
        screenshots, transitions = catalog.screenshots(), catalog.transitions()
    out.mkdir(parents=True, exist_ok=True)
    places = _Places()
    folders = {app.id: places.folder(out, app.name) for app in apps}
    folders |= {each.id: places.folder(folders[each.app_id], each.name) for each in classes}
    copies = {}
    for shot in track(screenshots, "Exporting", progress):
        ending = PurePath(shot.file).suffix or ".png"
        copies[shot.id] = places.free(folders[shot.class_id or shot.app_id], PurePath(shot.name).stem, ending)
        shutil.copyfile(project.folder / shot.file, copies[shot.id])
    recordings = defaultdict(list)
    for step in transitions:
        folder = folders[step.app_id]
        before, after = (_relative(copies[id_], folder) for id_ in (step.before_id, step.after_id))
        recordings[folder].append({"before": before, "after": after, "action": step.action.to_json()})
    for folder, rows in recordings.items():
        _write_json_lines(folder / TRANSITIONS_FILE, rows)
    return len(screenshots)


class _Places:
    """Hands out paths that stay distinct on disks that ignore letter case."""

    def __init__(self) -> None:
        self._taken: set[tuple[Path, str]] = set()

    def free(self, parent: Path, name: str, ending: str = "") -> Path:
        candidate, number = safe_file_name(name) + ending, 1
        while (parent, candidate.casefold()) in self._taken or candidate.casefold() in (TRANSITIONS_FILE, PROJECT_FILE):
            number += 1
            candidate = f"{safe_file_name(name)} {number}{ending}"
        self._taken.add((parent, candidate.casefold()))
        return parent / candidate

    def folder(self, parent: Path, name: str) -> Path:
        folder = self.free(parent, name)
        folder.mkdir()
        if folder.name != name:
            (folder / NAME_FILE).write_text(name, "utf-8")
        return folder


def _relative(file: Path, app_folder: Path) -> str:
    """One picture can be recorded in two apps, and it is stored under the first."""
    inside = file.is_relative_to(app_folder)
    return ("" if inside else "../") + file.relative_to(app_folder if inside else app_folder.parent).as_posix()


def _label_rows(project: Project) -> list[tuple[Any, ...]]:
    with project.reading() as catalog:
        names = catalog.names()
        return [
            (names[s.app_id], names.get(s.class_id or ""), s.name, s.id, s.file, s.width, s.height, s.author)
            for s in catalog.screenshots()
        ]


def _csv(project: Project, out: Path, _progress: Progress) -> int:
    return _write_csv(out, LABEL_COLUMNS, _label_rows(project))


def _jsonl(project: Project, out: Path, _progress: Progress) -> int:
    rows = [dict(zip(LABEL_COLUMNS, row, strict=True)) for row in _label_rows(project)]
    _write_json_lines(out, rows)
    return len(rows)


def _votes(project: Project, out: Path, _progress: Progress) -> int:
    with project.reading() as catalog:
        rows = [(v.validator, v.app, v.screenshot, "agree" if v.agree else "disagree") for v in catalog.votes()]
    return _write_csv(out, ("validator", "app", "screenshot", "vote"), rows)


def _write_csv(out: Path, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> int:
    text = io.StringIO()
    csv.writer(text).writerows([as_cell(c) if isinstance(c, str) else c for c in row] for row in (columns, *rows))
    with replacing(out) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # Without the mark, Excel garbles all but ASCII.
    return len(rows)


def _write_json_lines(out: Path, rows: Iterable[dict[str, Any]]) -> None:
    with replacing(out) as file:
        file.writelines(json.dumps(row).encode() + b"\n" for row in rows)


FORMATS: dict[str, Callable[[Project, Path, Progress], int]] = {
    "folders": _folders,
    "csv": _csv,
    "jsonl": _jsonl,
    "votes": _votes,
}
