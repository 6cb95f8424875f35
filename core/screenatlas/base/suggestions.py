"""What the model proposes, and what people have turned down."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Suggestion:
    name: str
    members: tuple[str, ...]
    """Screenshot ids, most typical first."""
    scores: tuple[float, ...]
    """Each member's similarity to the rest of the group or class."""
    class_id: str | None = None
    """The class that the members would join, or None for a new one."""
    id: str = ""


@dataclass(frozen=True)
class Rejection:
    """These screenshots do not belong in this class, nor with these others.

    With no class and no others, they were turned down as a group of their own.
    """

    screenshots: frozenset[str]
    class_id: str | None = None
    others: frozenset[str] = frozenset()
