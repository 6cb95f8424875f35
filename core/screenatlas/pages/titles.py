"""What a screen calls itself."""

from collections import Counter
from collections.abc import Sequence

from screenatlas.base.elements import Element, screenful

APP_BAR = 0.3  # Of the screen's width, from the top.


def title_index(elements: Sequence[Element], size: tuple[int, int]) -> int | None:
    """The first line of a popup, or else the most prominent line near the top."""
    width, height = size
    lines = [n for n, each in enumerate(elements) if each.in_front and sum(map(str.isalpha, each.text)) >= 2]
    if not lines or elements[lines[0]].layer == "popup":
        return lines[0] if lines else None
    top = [n for n in lines if elements[n].centre[1] * height < max(APP_BAR * min(size), 1)]
    top = top or [n for n in lines if elements[n].centre[1] * height < 0.3 * screenful(width, height)] or lines[:1]

    def prominence(index: int) -> float:
        x0, y0, _, y1 = elements[index].box
        return (y1 - y0 - 0.12 * y0) * height / min(size) - 0.025 * x0

    return max(top, key=prominence)


def title_of(elements: Sequence[Element], size: tuple[int, int]) -> str:
    index = title_index(elements, size)
    if index is None:
        return ""
    text = elements[index].text[:40].strip()
    return f"{text} (popup)" if elements[index].layer == "popup" else text


def name_for(titles: Sequence[str]) -> str:
    """The commonest title in a group. Where each differs, it is content, and the name says so."""
    counts = Counter(title for title in titles if title).most_common()
    if not counts:
        return "Untitled page"
    return f"Pages like “{counts[0][0]}”" if len(counts) > 1 and counts[0][1] == 1 else counts[0][0]
