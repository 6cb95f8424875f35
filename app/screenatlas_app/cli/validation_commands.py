"""Commands for agreement figures."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from screenatlas.validation.agreement import FIGURES, measure
from screenatlas.validation.vote_table import read_votes
from screenatlas_app.cli.console import AsJson, show

commands = typer.Typer()


@commands.command()
def agreement(
    votes: Annotated[Path, typer.Argument(metavar="VOTES.csv", help="Columns: validator, app, screenshot, vote.")],
    as_json: AsJson = False,
) -> None:
    """Work out the agreement rate, Krippendorff's alpha, Fleiss' kappa and Gwet's AC1."""
    result = measure(read_votes(votes))
    figures = asdict(result)
    lines = [f"{result.votes:,} votes on {result.screenshots:,} screenshots by {result.validators:,} validators"]
    for name, title in FIGURES.items():
        value = f"undefined. {result.undefined[name]}" if figures[name] is None else f"{figures[name]:.3f}"
        lines.append(f"{title:21} {value}")
    show(figures, as_json, lines + [result.note] * bool(result.note))
