"""Reading votes from a CSV file, as spreadsheets save it."""

import csv
import io
from pathlib import Path

from screenatlas.base.errors import ScreenAtlasError, file_error
from screenatlas.base.files import read_text
from screenatlas.base.names import tidy
from screenatlas.base.votes import Vote

COLUMNS = ("validator", "app", "screenshot", "vote")
VERDICTS = dict.fromkeys(("1", "1.0", "1,0", "yes", "y", "true", "agree"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "no", "n", "false", "disagree"), False
)


def read_votes(file: Path) -> list[Vote]:
    """A repeated vote counts once and an empty one is a missing vote. Any unreadable row refuses the whole file."""
    columns, rows = _table(file)
    votes: dict[tuple[str, ...], tuple[int, Vote]] = {}
    spellings: dict[tuple[int, str], str] = {}
    problems = []
    for number, row in rows:
        cells = [row[column] if column < len(row) else "" for column in columns]
        *names, verdict = cells
        if not verdict or tuple(cell.casefold() for cell in cells) == COLUMNS:
            if any(names) and len(row) <= columns[-1] and len(row) > 1:
                problems.append(f"{file}, row {number}: the row ends before its vote")
            continue
        if verdict.casefold() not in VERDICTS:
            problems.append(
                f"{file}, row {number}: cannot read the vote {verdict!r}; use 1/0, yes/no or agree/disagree"
            )
        elif not all(names):
            problems.append(f"{file}, row {number}: the {COLUMNS[names.index('')]} is missing")
        else:
            # People type names in any case. A screenshot's name is a file's, where case can matter.
            validator, app = (spellings.setdefault((n, names[n].casefold()), names[n]) for n in (0, 1))
            vote = Vote(validator, app, names[2], VERDICTS[verdict.casefold()])
            first, earlier = votes.setdefault((validator, app, names[2]), (number, vote))
            if earlier != vote:
                problems.append(f"{file}, row {number}: contradicts the vote of {validator} in row {first}")
    if problems:
        raise ScreenAtlasError("\n".join(problems))
    if not votes:
        raise file_error(file, "there are no votes below the header")
    return [vote for _, vote in votes.values()]


def _table(file: Path) -> tuple[list[int], list[tuple[int, list[str]]]]:
    """Where the four columns are, and the numbered rows below the header. The separator is the header's."""
    text = read_text(file)
    for separator in ",;\t|":
        try:
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            rows = [(number, [tidy(cell) for cell in row]) for number, row in enumerate(reader, 1)]
        except csv.Error as error:
            raise file_error(file, f"not a CSV file ({error})") from error
        for number, row in rows:
            header = [cell.casefold() for cell in row]
            if set(COLUMNS) <= set(header):
                if twice := [name for name in COLUMNS if header.count(name) > 1]:
                    raise file_error(file, f"the header in row {number} has two columns called {twice[0]}")
                return [header.index(name) for name in COLUMNS], rows[number:]
    raise file_error(file, f"found no header row with the columns {', '.join(COLUMNS)}")
