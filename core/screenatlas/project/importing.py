"""Importing: copy the files in first, then add all of their rows as one operation."""

import hashlib
import json
import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from screenatlas.base.actions import Action
from screenatlas.base.errors import CancelledError, ScreenAtlasError
from screenatlas.base.files import replacing
from screenatlas.base.names import counted, tidy
from screenatlas.base.progress import Progress, silent, track
from screenatlas.project import labelling, schema
from screenatlas.project.history import Edit, new_id
from screenatlas.project.project import Project
from screenatlas.project.thumbnails import make_thumbnail
from screenatlas.sources import images
from screenatlas.sources.folders import FolderLayout, Found, depth, list_files
from screenatlas.sources.recordings import read_steps


@dataclass
class ImportReport:
    added: int = 0
    duplicates: int = 0
    labelled: int = 0
    transitions: int = 0
    other_files: int = 0
    cancelled: bool = False
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each file, or line of a file, that was refused."""

    def __str__(self) -> str:
        parts = [f"{'Stopped; imported' if self.cancelled else 'Imported'} {counted(self.added, 'screenshot')}"]
        parts += [counted(self.labelled, "label")] * bool(self.labelled)
        parts += [counted(self.transitions, "transition")] * bool(self.transitions)
        parts += [f"{self.duplicates:,} already in the project"] * bool(self.duplicates)
        parts += [f"{counted(self.other_files, 'file')} of other kinds left out"] * bool(self.other_files)
        return ", ".join(parts) + "."


def import_paths(
    project: Project, paths: Sequence[Path], layout: FolderLayout, progress: Progress = silent
) -> ImportReport:
    """A refused file does not stop the rest, and a cancelled import keeps what it had copied."""
    run = _Import(project)
    try:
        progress("Looking for screenshots", 0, 0)
        run.gather(paths, layout, progress)
    except CancelledError:
        run.report.cancelled = True
    project.perform(run.add_rows)
    return run.report


class _Import:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.report = ImportReport()
        with project.reading() as catalog:
            self._by_hash = catalog.ids_by_file_hash()
            self._files = {shot.id: shot.file for shot in catalog.screenshots()}
        self._new: dict[str, dict[str, Any]] = {}
        self._copied: dict[str, tuple[Found, str] | None] = {}
        self._steps: list[tuple[str, str, str, Action]] = []

    def gather(self, paths: Sequence[Path], layout: FolderLayout, progress: Progress) -> None:
        pictures: list[Found] = []
        recordings: list[Found] = []
        for root in paths:
            listing = list_files(root)
            self.report.problems += listing.problems
            self.report.other_files += listing.other_files
            if layout.labelled and layout.app_per_folder and depth(root, listing.images) == 1:
                cause = "expected <app>/<class>/<file>; for <class>/<file>, give the app's name (--app)"
                self.report.problems.append(f"{root}: {cause}")
                continue
            pictures += [layout.place(root, file) for file in listing.images]
            recordings += [layout.place(root, file) for file in listing.recordings]
        for found in track(pictures, "Importing", progress):
            self._copy(found)
        for found in recordings:
            self._read_recording(found, progress)

    def _copy(self, found: Found) -> tuple[Found, str] | None:
        """Where a file was placed and its screenshot's id, or None if it was refused."""
        key = unicodedata.normalize("NFC", os.path.normcase(os.path.normpath(found.path.absolute())))
        if key not in self._copied:
            try:
                self._copied[key] = found, self._store(found.path)
            except ScreenAtlasError as error:
                self._copied[key] = None
                self.report.problems.append(str(error))
        return self._copied[key]

    def _store(self, path: Path) -> str:
        data = images.read_bytes(path)
        file_hash = hashlib.sha256(data).hexdigest()
        id_ = self._by_hash.get(file_hash)
        if id_ is None:
            image = images.decode(data, path)
            id_ = self._by_hash[file_hash] = images.digest(image)
            if id_ not in self._files:
                ending = path.suffix.lower() if path.suffix.lower() in images.ENDINGS else ""
                self._files[id_] = f"screenshots/{id_[:2]}/{id_}{ending}"
                facts = {"name": tidy(path.name), "file": self._files[id_], "file_hash": file_hash}
                self._new[id_] = facts | {"width": image.width, "height": image.height}
                make_thumbnail(self.project, id_, image)
        # Importing again also restores a copy that has gone missing.
        if not (copy := self.project.folder / self._files[id_]).exists():
            with replacing(copy, durable=True) as file:
                file.write(data)
        return id_

    def _read_recording(self, recording: Found, progress: Progress) -> None:
        try:
            steps, problems = read_steps(recording.path)
        except ScreenAtlasError as error:
            steps, problems = [], [str(error)]
        self.report.problems += problems
        for step in track(steps, "Importing transitions", progress):
            before, after = (self._copy(Found(path, recording.app)) for path in (step.before, step.after))
            if before and after:
                self._steps.append((before[0].app, before[1], after[1], step.action))
            else:
                missing = step.after if before else step.before
                self.report.problems.append(f"{recording.path}, line {step.line}: cannot use {missing.name}")

    def add_rows(self, edit: Edit) -> str:
        position = edit.catalog.count(schema.screenshots)
        for found, id_ in filter(None, self._copied.values()):
            if id_ in self._new and not edit.find(schema.screenshots, id=id_):
                app_id = _app_named(edit, found.app)
                edit.put(schema.screenshots, id=id_, app_id=app_id, position=position, **self._new[id_])
                position += 1
                self.report.added += 1
            else:
                self.report.duplicates += 1
            if found.page_class:
                self._label(edit, found, id_, found.page_class)
        for app, before, after, action in self._steps:
            content = json.dumps([before, after, action.to_json()], sort_keys=True)
            id_ = hashlib.sha256(content.encode()).hexdigest()[:32]
            if not edit.find(schema.transitions, id=id_):
                named = edit.find(schema.apps, name=app)
                app_id = named["id"] if named else edit.require(schema.screenshots, before)["app_id"]
                row = {"app_id": app_id, "before_id": before, "after_id": after, "action": action.to_json()}
                edit.put(schema.transitions, id=id_, **row)
                self.report.transitions += 1
        return f"Import {counted(self.report.added, 'screenshot')}"

    def _label(self, edit: Edit, found: Found, id_: str, name: str) -> None:
        """A folder's name never overwrites a label."""
        app = edit.require(schema.apps, edit.require(schema.screenshots, id_)["app_id"])
        if app["name"] != found.app:
            self.report.notes.append(f"{found.path}: the same picture is already in the app “{app['name']}”")
        elif label := edit.find(schema.labels, screenshot_id=id_):
            if (kept := edit.require(schema.page_classes, label["class_id"])["name"]) != name:
                self.report.notes.append(f"{found.path}: the same picture is already labelled “{kept}”, which is kept")
        else:
            labelling.assign_by_name(edit, [id_], app["id"], name)
            self.report.labelled += 1


def _app_named(edit: Edit, name: str) -> str:
    if existing := edit.find(schema.apps, name=name):
        return str(existing["id"])
    edit.put(schema.apps, id=(id_ := new_id()), name=name)
    return id_
