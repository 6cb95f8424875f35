"""The answer to a search."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Match:
    screenshot_id: str
    score: float
