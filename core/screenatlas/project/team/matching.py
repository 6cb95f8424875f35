"""Which of a colleague's classes is which of this project's."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping


def match_classes(
    theirs: Mapping[str, str], mine: Mapping[str, str], pairs: Iterable[tuple[str, str]], gone: Container[str] = ()
) -> dict[str, str]:
    """From their class ids to mine, for one app. A class that is left out is new.

    `theirs` and `mine` are names by id. `pairs` has (their class, my class) for each screenshot that both have
    labelled. `gone` holds classes that this project had, and has merged away or deleted.
    """
    shared = Counter(pairs)
    their_sizes, my_sizes = Counter[str](), Counter[str]()
    for (their, my), count in shared.items():
        their_sizes[their] += count
        my_sizes[my] += count
    matches = {id_: id_ for id_ in theirs if id_ in mine}
    taken = set(matches)
    for (their, my), count in shared.most_common():
        mostly_there = their not in matches and 2 * count > their_sizes[their]
        # A majority both ways, so that a class which one side has split is not matched twice.
        if mostly_there and (their in gone or (my not in taken and 2 * count > my_sizes[my])):
            matches[their] = my
            taken.add(my)
    by_name = {name: id_ for id_, name in mine.items()}
    for their, name in theirs.items():
        namesake = by_name.get(name)
        if namesake is None or their in matches or namesake in taken:
            continue
        # A shared name counts unless the members say otherwise.
        if shared[their, namesake] or not (their_sizes[their] and my_sizes[namesake]):
            matches[their] = namesake
            taken.add(namesake)
    return matches
