"""Every read of a project."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select, true

from screenatlas.base.actions import Action
from screenatlas.base.errors import ScreenAtlasError
from screenatlas.base.names import natural_order, tidy
from screenatlas.base.suggestions import Rejection, Suggestion
from screenatlas.base.votes import Vote
from screenatlas.project import schema
from screenatlas.project.records import App, PageClass, Screenshot, Transition

DISMISSED = "dismissed "


class Catalog:
    """One consistent view of a project. A method given no app answers for all of them."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def apps(self) -> list[App]:
        rows = self.connection.execute(select(schema.apps))
        return sorted((App(*row) for row in rows), key=lambda app: natural_order(app.name))

    def app_named(self, name: str) -> App:
        apps = self.apps()
        for app in apps:
            if app.name == tidy(name):
                return app
        known = ", ".join(app.name for app in apps) or "none"
        raise ScreenAtlasError(f"the project has no app called {name!r} (it has: {known})")

    def screenshots(self, app_id: str | None = None, limit: int | None = None) -> list[Screenshot]:
        return self._screenshots(_of_app(schema.screenshots, app_id), limit)

    def screenshots_with_ids(self, ids: Collection[str]) -> list[Screenshot]:
        return self._screenshots(schema.screenshots.c.id.in_(ids))

    def _screenshots(self, which: ColumnElement[bool], limit: int | None = None) -> list[Screenshot]:
        shot, label = schema.screenshots.c, schema.labels.c
        query = (
            select(shot.id, shot.app_id, shot.name, shot.file, shot.width, shot.height, label.class_id, label.author)
            .add_columns(shot.aside, shot.flagged, shot.note)
            .outerjoin_from(schema.screenshots, schema.labels)
            .where(which)
            .order_by(shot.position)
            .limit(limit)
        )
        return [Screenshot(*row) for row in self.connection.execute(query)]

    def ids_by_file_hash(self) -> dict[str, str]:
        rows = self.connection.execute(select(schema.screenshots.c.file_hash, schema.screenshots.c.id))
        return {row.file_hash: row.id for row in rows}

    def classes(self, app_id: str | None = None) -> list[PageClass]:
        classes = (PageClass(*row) for row in self._rows(schema.page_classes, app_id))
        return sorted(classes, key=lambda each: (natural_order(each.name), each.name))

    def classes_with_ids(self, ids: Collection[str]) -> list[PageClass]:
        rows = self.connection.execute(select(schema.page_classes).where(schema.page_classes.c.id.in_(ids)))
        return sorted((PageClass(*row) for row in rows), key=lambda each: natural_order(each.name))

    def has_more_than(self, app_id: str, screenshots: int) -> bool:
        query = select(schema.screenshots.c.position).where(_of_app(schema.screenshots, app_id))
        return self.connection.scalar(query.offset(screenshots).limit(1)) is not None

    def names(self) -> dict[str, str]:
        """Of every app and class, by id."""
        return {app.id: app.name for app in self.apps()} | {each.id: each.name for each in self.classes()}

    def transitions(self, app_id: str | None = None) -> list[Transition]:
        return [
            Transition(row.id, row.app_id, row.before_id, row.after_id, Action.from_json(row.action))
            for row in sorted(self._rows(schema.transitions, app_id))
        ]

    def suggestions(self, app_id: str | None = None) -> list[Suggestion]:
        """The most useful first."""
        query = select(schema.suggestions).where(_in_app(schema.suggestions, app_id))
        groups = defaultdict(list)
        for row in self.connection.execute(query.order_by(schema.suggestions.c.position)):
            groups[row.group_id, row.name, row.class_id].append(row)
        found = (
            Suggestion(name, tuple(row.screenshot_id for row in rows), tuple(row.score for row in rows), class_id, id_)
            for (id_, name, class_id), rows in groups.items()
        )
        return sorted(found, key=lambda each: each.priority)

    def dismissed(self) -> set[str]:
        """The findings of the review queues that people have turned down, as `reviewing.dismissal` names them."""
        name = schema.settings.c.name
        return set(self.connection.scalars(select(name).where(name.startswith(DISMISSED))))

    def rejections(self, app_id: str | None = None) -> list[Rejection]:
        rows = self._rows(schema.rejections, app_id)
        return [Rejection(frozenset(row.screenshots), row.class_id, frozenset(row.others)) for row in rows]

    def votes(self, app_id: str | None = None) -> list[Vote]:
        """The votes on today's labels."""
        vote, label = schema.votes.c, schema.labels.c
        if not self.count(schema.votes):  # SQLite would still walk through all of the app's screenshots.
            return []
        query = (
            select(vote.validator, schema.apps.c.name, vote.screenshot_id, vote.agree)
            .join_from(schema.votes, schema.labels, label.screenshot_id == vote.screenshot_id)
            .join(schema.screenshots, schema.screenshots.c.id == vote.screenshot_id)
            .join(schema.apps)
            .where(label.class_id == vote.class_id, _of_app(schema.screenshots, app_id))
            .order_by(vote.validator, schema.screenshots.c.position)
        )
        return [Vote(*row) for row in self.connection.execute(query)]

    def setting(self, name: str, default: Any = None) -> Any:
        value = self.connection.scalar(select(schema.settings.c.value).where(schema.settings.c.name == name))
        return default if value is None else value

    def state(self) -> object:
        """Differs after every write, also one that was added to the last operation."""
        last, change = self.next_operation(redo=False), schema.changes.c
        size = self.connection.scalar(select(func.max(change.position)).where(change.operation_id == (last or [0])[0]))
        return last, size, self.next_operation(redo=True)

    def next_position(self) -> int:
        """After every screenshot's. A count would not do, since screenshots can be removed."""
        last = self.connection.scalar(select(func.max(schema.screenshots.c.position)))
        return 0 if last is None else int(last) + 1

    def count(self, table: Table) -> int:
        return self.connection.execute(select(func.count()).select_from(table)).scalar_one()

    def counts(self) -> dict[str, int]:
        tables = {
            "apps": schema.apps,
            "screenshots": schema.screenshots,
            "labelled": schema.labels,
            "classes": schema.page_classes,
            "transitions": schema.transitions,
        }
        return {name: self.count(table) for name, table in tables.items()} | {"votes": len(self.votes())}

    def next_operation(self, *, redo: bool) -> tuple[int, str] | None:
        """The id and title of what undo, or redo, would apply to."""
        column = schema.operations.c
        query = select(column.id, column.title).where(column.state == ("undone" if redo else "done"))
        row = self.connection.execute(query.order_by(column.id if redo else column.id.desc()).limit(1)).first()
        return (row.id, row.title) if row else None

    def _rows(self, table: Table, app_id: str | None) -> list[Any]:
        return list(self.connection.execute(select(table).where(_of_app(table, app_id))))


def _of_app(table: Table, app_id: str | None) -> ColumnElement[bool]:
    return true() if app_id is None else table.c.app_id == app_id


def _in_app(table: Table, app_id: str | None) -> ColumnElement[bool]:
    """As a subquery, so that the cost follows the rows of this table and not the app's screenshots."""
    shots = schema.screenshots
    return select(shots.c.id).where(shots.c.id == table.c.screenshot_id, _of_app(shots, app_id)).exists()
