"""What the window shows of a project: one app, read in one go, so that painting never waits for the disk."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from screenatlas.base.suggestions import Suggestion
from screenatlas.base.votes import Vote
from screenatlas.project.project import Project
from screenatlas.project.records import App, PageClass, Screenshot, Transition

# Each part, which is named after the `Catalog` method that reads it, and the tables that it depends on.
PARTS = {
    "screenshots": {"screenshots", "labels"},
    "classes": {"page_classes"},
    "suggestions": {"suggestions"},
    "votes": {"votes", "labels"},
    "transitions": {"transitions"},
}


@dataclass(frozen=True)
class Snapshot:
    apps: list[App] = field(default_factory=list)
    app: App | None = None
    screenshots: list[Screenshot] = field(default_factory=list)
    classes: list[PageClass] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    undo: str = ""
    redo: str = ""

    @cached_property
    def by_id(self) -> dict[str, Screenshot]:
        return {shot.id: shot for shot in self.screenshots}

    @cached_property
    def class_names(self) -> dict[str | None, str]:
        return {page_class.id: page_class.name for page_class in self.classes}

    @cached_property
    def members(self) -> dict[str | None, list[Screenshot]]:
        """By class id, with the unlabelled under None."""
        members: dict[str | None, list[Screenshot]] = {id_: [] for id_ in (None, *self.class_names)}
        for shot in self.screenshots:
            members[shot.class_id].append(shot)
        return members


def read_snapshot(
    project: Project, old: Snapshot, app_id: str | None, tables: Set[str] | None
) -> tuple[Snapshot, set[str]]:
    """Reads again only the parts that depend on these tables, or all for None, and says which those were."""
    with project.reading() as catalog:
        apps = catalog.apps()
        app = next((each for each in apps if each.id == app_id), apps[0] if apps else None)
        parts = {name for name, sources in PARTS.items() if tables is None or app != old.app or sources & tables}
        undo, redo = (catalog.next_operation(redo=redo) or (0, "") for redo in (False, True))
        fresh: dict[str, Any] = {name: getattr(catalog, name)(app.id) if app else [] for name in parts}
    return replace(old, apps=apps, app=app, undo=undo[1], redo=redo[1], **fresh), parts
