"""Agreement figures for agree/disagree votes. Any validator may have skipped any screenshot."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from screenatlas.base.votes import Vote

LOPSIDED = 0.85
FIGURES = {
    "agreement": "Agreement rate",
    "alpha": "Krippendorff's alpha",
    "fleiss_kappa": "Fleiss' kappa",
    "gwet_ac1": "Gwet's AC1",
}


@dataclass(frozen=True)
class Agreement:
    votes: int
    validators: int
    screenshots: int
    agreement: float | None
    """The share of votes that are "agree" (Screen-SBERT, appendix C.2)."""
    alpha: float | None
    fleiss_kappa: float | None
    gwet_ac1: float | None
    by_validator: dict[str, float]
    by_app: dict[str, float]
    undefined: dict[str, str]
    """The reason for each figure that is None."""
    note: str


def measure(votes: Sequence[Vote]) -> Agreement:
    tallies: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    for vote in votes:
        tallies[vote.app, vote.screenshot][vote.agree] += 1
    items = [(tally[True], tally[False]) for tally in tallies.values()]
    shared = [(yes, no) for yes, no in items if yes + no > 1]
    rate = sum(vote.agree for vote in votes) / len(votes) if votes else None
    alpha = kappa = ac1 = None
    reason = "No screenshot has votes from two validators." if votes else "There are no votes."
    if shared:
        reason = "The votes that can be compared are all the same, so there is no chance agreement to correct for."
        alpha = _krippendorff_alpha(shared)
        # Gwet's form of both coefficients: a screenshot with one vote informs the chance term only.
        observed = sum(1 - 2 * yes * no / ((yes + no) * (yes + no - 1)) for yes, no in shared) / len(shared)
        share = sum(yes / (yes + no) for yes, no in items) / len(items)
        split = 2 * share * (1 - share)
        kappa = 1 - (1 - observed) / split if split else None
        ac1 = (observed - split) / (1 - split)
    figures = {"agreement": rate, "alpha": alpha, "fleiss_kappa": kappa, "gwet_ac1": ac1}
    lopsided = kappa is not None and rate is not None and max(rate, 1 - rate) > LOPSIDED
    return Agreement(
        votes=len(votes),
        validators=len({vote.validator for vote in votes}),
        screenshots=len(items),
        **figures,
        by_validator=_rates(votes, lambda vote: vote.validator),
        by_app=_rates(votes, lambda vote: vote.app),
        undefined={name: reason for name, value in figures.items() if value is None},
        note="When nearly all votes are the same, alpha and kappa are low even among good validators; AC1 is not."
        if lopsided
        else "",
    )


def _krippendorff_alpha(shared: Sequence[tuple[int, int]]) -> float | None:
    agree, disagree = sum(yes for yes, _ in shared), sum(no for _, no in shared)
    if not agree or not disagree:
        return None
    clashes = sum(yes * no / (yes + no - 1) for yes, no in shared)
    return 1 - (agree + disagree - 1) * clashes / (agree * disagree)


def _rates(votes: Sequence[Vote], key: Callable[[Vote], str]) -> dict[str, float]:
    groups = defaultdict(list)
    for vote in votes:
        groups[key(vote)].append(vote.agree)
    return {name: sum(verdicts) / len(verdicts) for name, verdicts in sorted(groups.items())}
