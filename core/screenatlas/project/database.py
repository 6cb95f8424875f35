"""Opening a project's SQLite file, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from screenatlas.base.errors import file_error
from screenatlas.project.schema import REVISION

MIGRATIONS = Path(__file__).parent / "migrations"


class Database:
    """Holds no connection between transactions, so any thread may use it and the folder can be moved or zipped.

    SQLite's default rollback journal is kept: unlike a write-ahead log, it leaves every commit in the one file.
    """

    def __init__(self, file: Path) -> None:
        self.file = file
        url = URL.create("sqlite", database=str(file))
        self._engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": 30})
        event.listen(self._engine, "connect", _configure)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                # A writer takes its lock first, so that what it reads cannot change before it writes.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except DBAPIError as error:
            raise file_error(self.file, f"{error.orig}. Nothing was changed.") from error

    def migrate(self) -> None:
        with self.transaction(write=False) as connection:
            tables = inspect(connection).get_table_names()
            if tables and "alembic_version" not in tables:
                raise file_error(self.file, "not a ScreenAtlas project")
            revision = connection.scalar(text("SELECT version_num FROM alembic_version")) if tables else ""
        if str(revision) > REVISION:
            raise file_error(self.file, "saved by a newer version of ScreenAtlas; update ScreenAtlas to open it")
        if revision != REVISION:
            from alembic import command, config  # Slow to import, and seldom needed.

            settings = config.Config()
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            with self.transaction(write=True) as connection:
                settings.attributes["connection"] = connection
                command.upgrade(settings, REVISION)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `transaction` begins them itself, so that schema changes are inside too.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
