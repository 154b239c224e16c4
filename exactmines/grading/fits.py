"""Whether claims on a position were meant in another convention than the declared one."""

from collections.abc import Callable
from dataclasses import replace

from ..claims.coordinates import Coordinates
from ..claims.crosscheck import Check, Checker
from ..claims.parsing import ClaimsRead, Dialect, better_fit
from ..claims.parsing.claims import CLEAR_MARGIN
from ..claims.parsing.statements import Named
from ..core.limits import Deadline
from .remarks import other_convention
from .rubric import Terms

_FEW = 4


def misfit(
    read: ClaimsRead,
    check: Check,
    checker: Checker,
    terms: Terms,
    reread: Callable[[Dialect], ClaimsRead],
    deadline: Deadline,
) -> str | None:
    """The doubt, if other axes or coordinates suit the file far better. `check` is of the file as declared."""
    if _unsound(check) and any(isinstance(pair, Named) for pair in (*read.safe_pairs, *read.mine_pairs)):
        axes = "x=row" if terms.axes == "x=col" else "x=col"
        turned = reread(terms.dialect._replace(axes=axes))
        if turned.claims(terms.coordinates) != read.claims(terms.coordinates):
            coordinates = better_fit(turned, checker, terms.coordinates, deadline) or terms.coordinates
            if _far_better(checker.check(turned.claims(coordinates)), check):
                return _other_axes(axes, coordinates, terms.coordinates)
    if not _worth_trying_others(read, check, checker, terms.coordinates):
        return None
    better = better_fit(read, checker, terms.coordinates, deadline)
    return other_convention(better, terms.coordinates) if better else None


def _worth_trying_others(read: ClaimsRead, check: Check, checker: Checker, declared: Coordinates) -> bool:
    """A better fit has only a fraction of the unsound claims, so a few pairs rule most conventions out."""
    if read.placed.safe or read.placed.mines:
        return True
    if check.correct and not _unsound(check):
        return False
    few = replace(read, safe_pairs=read.safe_pairs[:_FEW], mine_pairs=read.mine_pairs[:_FEW])
    return any(
        CLEAR_MARGIN * _unsound(checker.check(few.claims(other))) <= _unsound(check) for other in declared.others()
    )


def _unsound(check: Check) -> int:
    return len(check.wrong) + len(check.unproven)


def _far_better(other: Check, declared: Check) -> bool:
    nearly_sound = CLEAR_MARGIN * _unsound(other) <= min(len(other.correct), _unsound(declared))
    return nearly_sound and len(other.correct) > len(declared.correct)


def _other_axes(axes: str, better: Coordinates, declared: Coordinates) -> str:
    also = "" if better == declared else f", counted from {better.base} at the {better.origin} left"
    role = "row" if axes == "x=row" else "column"
    return f'The file fits far better with x as the {role}{also}. The rubric can say so with axes = "{axes}".'
