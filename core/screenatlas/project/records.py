"""What is read from a project."""

from dataclasses import dataclass, field

from screenatlas.base.actions import Action


@dataclass(frozen=True)
class App:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Screenshot:
    id: str
    app_id: str
    name: str
    """The name of the file that it came from."""
    file: str
    """The project's own copy, relative to the project's folder."""
    width: int
    height: int
    class_id: str | None
    author: str | None
    """Who labelled it."""
    aside: str = ""
    """Why it is set aside, if it is. It then takes no part in suggestions, training, studies or previews."""
    flagged: bool = False
    note: str = ""


@dataclass(frozen=True)
class PageClass:
    id: str
    app_id: str
    name: str
    colour: str = ""
    description: str = ""
    cover_id: str = ""


@dataclass(frozen=True)
class Transition:
    id: str
    app_id: str
    before_id: str
    after_id: str
    action: Action


@dataclass(frozen=True)
class Change:
    """What an operation, or undoing one, did. No tables means that there was nothing to do."""

    title: str
    tables: frozenset[str]
    screenshots: frozenset[str] = field(default=frozenset(), compare=False)
    """Those whose own row or label changed, so that a view need not read the rest again."""
