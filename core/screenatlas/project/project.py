"""A project: one folder that holds the database, the screenshots and the caches."""

import getpass
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec

from screenatlas.base.errors import file_error
from screenatlas.base.names import tidy
from screenatlas.project.catalog import Catalog
from screenatlas.project.database import Database
from screenatlas.project.history import Edit, replay
from screenatlas.project.records import Change
from screenatlas.sources.folders import PROJECT_FILE

P = ParamSpec("P")
Operation = Callable[Concatenate[Edit, P], str]
"""Changes a project through the `Edit`, and returns a title for the history."""


def default_author() -> str:
    try:
        return tidy(os.environ.get("SCREENATLAS_AUTHOR") or getpass.getuser())
    except (KeyError, OSError):  # An account with no name, as in many containers.
        return "anonymous"


class Project:
    def __init__(self, folder: Path, author: str | None = None, *, create: bool = False) -> None:
        folder = folder.parent if folder.name == PROJECT_FILE else folder
        self.folder = folder.resolve()
        self.author = tidy(author or "") or default_author()
        self.cache = self.folder / "cache"
        file = self.folder / PROJECT_FILE
        if not file.is_file():
            if not create:
                raise file_error(folder, "not a ScreenAtlas project" if folder.exists() else "no such project")
            _claim(folder)
        self._database = Database(file)
        self._database.migrate()

    @contextmanager
    def reading(self) -> Iterator[Catalog]:
        with self._database.transaction(write=False) as connection:
            yield Catalog(connection)

    def revision(self) -> tuple[int, str] | None:
        """The last operation that is done, by any process. Unlike `Catalog.state`, a follow-up leaves it as it is."""
        with self.reading() as catalog:
            return catalog.next_operation(redo=False)

    def perform(self, operation: Operation[P], *args: P.args, **options: P.kwargs) -> Change:
        """Runs an operation whole or not at all. When this returns, it is on disk and can be undone."""
        with self._database.transaction(write=True) as connection:
            edit = Edit(connection, self.author)
            return edit.record(operation(edit, *args, **options))

    def follow_up(self, revision: object, operation: Operation[P], *args: P.args, **options: P.kwargs) -> Change:
        """Adds a consequence, such as fresh suggestions, to the last operation, so that one undo takes back both.

        It does nothing if the project has moved on from `revision`, or if it would spoil a redo.
        """
        with self._database.transaction(write=True) as connection:
            edit = Edit(connection, self.author)
            last = edit.catalog.next_operation(redo=False)
            if last is None or last != revision or edit.catalog.next_operation(redo=True):
                return Change("", frozenset())
            operation(edit, *args, **options)
            return edit.append_to(last[0])

    def undo(self) -> Change:
        with self._database.transaction(write=True) as connection:
            return replay(connection, self.author, redo=False)

    def redo(self) -> Change:
        with self._database.transaction(write=True) as connection:
            return replay(connection, self.author, redo=True)


def _claim(folder: Path) -> None:
    if folder.is_file():
        raise file_error(folder, "is a file; a project is a folder")
    if folder.is_dir() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise file_error(folder, "holds other files; choose a new or empty folder for the project")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(folder, error) from error
