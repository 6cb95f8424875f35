"""Votes and labels as CSV files, read as spreadsheets save them."""

import csv
import io
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from screenatlas.base.errors import ScreenAtlasError, file_error
from screenatlas.base.files import csv_bytes, read_text
from screenatlas.base.names import tidy
from screenatlas.base.votes import Vote
from screenatlas.validation.agreement import Item
from screenatlas.validation.results import Returned, ballots
from screenatlas.validation.study import Study

COLUMNS = ("validator", "app", "screenshot", "vote")
VERDICTS = dict.fromkeys(("1", "1.0", "1,0", "yes", "y", "true", "agree"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "no", "n", "false", "disagree"), False
)


def read_votes(file: Path) -> list[Vote]:
    """A repeated vote counts once and an empty one is a missing vote. Any unreadable row refuses the whole file."""
    header, rows = _table(file, COLUMNS)
    columns = [header.index(name) for name in COLUMNS]
    votes: dict[tuple[str, ...], tuple[int, Vote]] = {}
    spellings: dict[tuple[int, str], str] = {}
    problems = []
    for number, row in rows:
        cells = [row[column] if column < len(row) else "" for column in columns]
        *names, verdict = cells
        if not verdict or tuple(_plain(cell) for cell in cells) == COLUMNS:
            if any(names) and len(row) <= columns[-1] and len(row) > 1:
                problems.append(f"{file}, row {number}: the row ends before its vote")
            continue
        if _plain(verdict) not in VERDICTS:
            problems.append(
                f"{file}, row {number}: cannot read the vote {verdict!r}; use 1/0, yes/no or agree/disagree"
            )
        elif not all(names):
            problems.append(f"{file}, row {number}: the {COLUMNS[names.index('')]} is missing")
        else:
            # People type names in any case. A screenshot's name is a file's, where case can matter.
            validator, app = (spellings.setdefault((n, _plain(names[n])), names[n]) for n in (0, 1))
            vote = Vote(validator, app, names[2], VERDICTS[_plain(verdict)])
            first, earlier = votes.setdefault((validator, app, names[2]), (number, vote))
            if earlier != vote:
                problems.append(f"{file}, row {number}: contradicts the vote of {validator} in row {first}")
    if problems:
        raise ScreenAtlasError("\n".join(problems))
    if not votes:
        raise file_error(file, "there are no votes below the header")
    return [vote for _, vote in votes.values()]


def read_classes(file: Path, votes: Sequence[Vote]) -> dict[Item, str]:
    """Each screenshot's class, if the table of these votes has a column for it."""
    header, rows = _table(file, COLUMNS)
    apps = {_plain(vote.app): vote.app for vote in votes}
    cells = [dict(zip(header, row, strict=False)) for _, row in rows]
    return {
        (apps[_plain(row["app"])], row["screenshot"]): _plain(row["class"])
        for row in cells
        if row.get("class") and row.get("screenshot") and _plain(row.get("app", "")) in apps
    }


def read_grouping(file: Path) -> dict[str, str]:
    """The class of each labelled screenshot, from what `export --format csv` writes."""
    header, rows = _table(file, ("screenshot", "class"))
    found: dict[str, tuple[int, str]] = {}
    for number, row in rows:
        cells = dict(zip(header, row, strict=False))
        if (id_ := cells.get("screenshot", "").lower()) and (name := cells.get("class")):
            first, earlier = found.setdefault(id_, (number, name))
            if earlier != name:
                raise file_error(f"{file}, row {number}", f"contradicts the class in row {first}")
    return {id_: name for id_, (_, name) in found.items()}


def votes_csv(study: Study, returned: Returned) -> bytes:
    names = {each.id: each.name for each in study.classes}
    rows: list[Sequence[str | None]] = [(*COLUMNS, "class", "name", "reason", "better_class", "merge_into")]
    for each in ballots(study, returned):
        verdict, home = each.verdict, each.page_class
        vote = (each.validator, home.app, each.screenshot, "agree" if verdict.agree else "disagree")
        more = (study.shots[each.screenshot].name, verdict.reason, names.get(verdict.better), names.get(each.merge))
        rows.append((*vote, home.name, *more))
    return csv_bytes(rows)


def _plain(text: str) -> str:
    """Whatever its letter case, and also if it was typed in full-width letters."""
    return unicodedata.normalize("NFKC", text).casefold()


def _table(file: Path, columns: Sequence[str]) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header that has these columns, and the numbered rows below it. The separator is the header's."""
    text = read_text(file)
    for separator in ",;\t|":
        try:
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            rows = [(number, [tidy(cell) for cell in row]) for number, row in enumerate(reader, 1)]
        except csv.Error as error:
            raise file_error(file, f"not a CSV file ({error})") from error
        for number, row in rows:
            header = [_plain(cell) for cell in row]
            if set(columns) <= set(header):
                if twice := [name for name in columns if header.count(name) > 1]:
                    raise file_error(file, f"the header in row {number} has two columns called {twice[0]}")
                return header, rows[number:]
    raise file_error(file, f"found no header row with the columns {', '.join(columns)}")
