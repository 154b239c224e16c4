"""The totals that the clues allow, for a board whose own total is not among them."""

from typing import NamedTuple

from ..core.board import FLAG, HIDDEN, Board, count_showing
from ..core.errors import TooHard
from ..core.phrases import counted
from ..engine.constraints import runs, substitute
from ..engine.forced import Findings, find_forced
from ..engine.front import SearchContext
from ..engine.sums import allowed_sums_of
from .frontier import Frontier

MOST_RUNS = 3
"""A message lists up to this many runs of allowed totals."""


class Allowed(NamedTuple):
    """Runs of totals, each as its first and last. Unless `exact`, they may be too wide."""

    runs: tuple[tuple[int, int], ...]
    exact: bool


def allowed_instead(board: Board, total: int, context: SearchContext) -> Allowed:
    """The totals that the clues of `board` allow. They must be able to hold, though not with `total`."""
    try:
        spans, exact = _spans(board, context)
    except TooHard:
        flags = count_showing(board, FLAG)
        spans, exact = [(flags, flags + count_showing(board, HIDDEN))], False
    if not exact:  # a bound may let in the one total that is known to fail
        halves = [((first, min(last, total - 1)), (max(first, total + 1), last)) for first, last in spans]
        spans = [(first, last) for pair in halves for first, last in pair if first <= last]
    return Allowed(tuple(spans), exact)


def _spans(board: Board, context: SearchContext) -> tuple[list[tuple[int, int]], bool]:
    deadline, frontier, found = context.deadline, Frontier(board), Findings()
    frontier.apply_pairs(deadline)
    system = frontier.system(deadline)
    # Without the forced cells, the fronts fall into smaller ones.
    find_forced(system, None, context, found)
    known = {v: found.forced[name] for v, name in enumerate(system.names, 1) if name in found.forced}
    sums, exact = allowed_sums_of(substitute(system.constraints, known, deadline), deadline)
    placed, sea = frontier.mine_count() + sum(known.values()), frontier.hidden_count() - len(system.names)
    spans: list[tuple[int, int]] = []
    for first, last in runs(sums):
        start = spans.pop()[0] if spans and placed + first <= spans[-1][1] + 1 else placed + first
        spans.append((start, placed + last + sea))
    return spans, exact


def advice(allowed: Allowed) -> str:
    """What to do about a wrong total. Players often give the mines that are left, without those that they flagged."""
    check = "Check the total, which includes the flags"
    if not allowed.exact or len(allowed.runs) > MOST_RUNS:
        return f"{check}."
    totals = " or ".join(str(first) if first == last else f"{first} to {last}" for first, last in allowed.runs)
    return f"{check}: the clues allow {totals}."


def sentence(allowed: Allowed, total: int) -> str:
    """Which way `total` is wrong, and by how much."""
    below = max((last for _, last in allowed.runs if last < total), default=None)
    above = min((first for first, _ in allowed.runs if first > total), default=None)
    if below is None and above is not None:
        claim, doubt = f"need at least {counted(above, 'mine')}", "they may need more"
    elif above is None and below is not None:
        claim, doubt = f"allow at most {counted(below, 'mine')}", "they may allow fewer"
    elif allowed.exact:
        return f"The clues allow {below} or {above} mines and nothing between, but the total is {total}."
    else:
        return f"The clues do not allow a total of {total}. A limit ended the search for the totals that they allow."
    said = f"The clues {claim}, but the total is {total}."
    return said if allowed.exact else f"{said} That is only a bound: {doubt}."
