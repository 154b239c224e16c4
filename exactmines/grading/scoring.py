"""From counts to a score, with the arithmetic in words. All of it is exact."""

from collections.abc import Sized
from fractions import Fraction
from typing import Protocol

from ..core.phrases import counted
from .rubric import Terms


class Verdicts(Protocol):
    """Cells or variables, sorted by what became of the claims on them."""

    @property
    def correct(self) -> Sized: ...

    @property
    def missed(self) -> Sized: ...

    @property
    def unproven(self) -> Sized: ...

    @property
    def wrong(self) -> Sized: ...


def plain_number(number: Fraction) -> str:
    return f"{float(number):g}"


def balance(claims: Verdicts) -> int:
    """The right claims, less the unsound ones."""
    return len(claims.correct) - len(claims.unproven) - len(claims.wrong)


def score_claims(claims: Verdicts, decided: int, noun: str, terms: Terms) -> tuple[Fraction, str]:
    """The score, and how it came about. `decided` counts the cells or variables that were to be found."""
    wrong = len(claims.wrong)
    if wrong and terms.wrong_penalty is None:
        return Fraction(0), f"{counted(wrong, 'wrong claim')}: any wrong claim makes the score 0."
    faults = [
        (len(claims.missed), "missed", terms.missed_penalty),
        (len(claims.unproven), "unproven", terms.unproven_penalty),
        (wrong, "wrong", terms.wrong_penalty or Fraction(0)),
    ]
    to_find = f"{counted(decided, noun)} to find"
    costs = [f"{plain_number(cost)} \N{MULTIPLICATION SIGN} {count} {kind}" for count, kind, cost in faults if count]
    if not costs:
        return Fraction(1), f"With {to_find}, nothing was missed and no claim was unsound."
    score = 1 - sum((count * cost for count, _, cost in faults), Fraction()) / max(1, decided)
    floor = ", but at least 0" if score < 0 else ""
    words = f"With {to_find}, the score is 1 - ({' + '.join(costs)}) / {max(1, decided)}{floor}."
    return max(score, Fraction(0)), words


def score_game(
    opened: int, unearned: int, to_open: int, guesses: int, needless_hints: int, terms: Terms
) -> tuple[Fraction, str]:
    """The score of a game that had no fatal move, and its formula. `unearned` of the `opened` cells earn nothing."""
    earned = opened - unearned
    score, formula = (Fraction(earned, to_open), f"{earned} / {to_open}") if to_open else (Fraction(1), "1")
    words = f"With {counted(to_open, 'cell')} to find, you opened {opened}"
    if unearned:
        words += f", but {unearned} only through a needless guess or hint, which earns nothing"
    for count, what, cost in (
        (guesses, "lucky guess", terms.guess_penalty),
        (needless_hints, "needless hint", terms.hint_penalty),
    ):
        if count:
            words += f"; {counted(count, what)}{f', at {plain_number(cost)} each' if cost else ''}"
        if count and cost:
            score -= count * cost
            formula += f" - {plain_number(cost)} \N{MULTIPLICATION SIGN} {count}"
    return max(score, Fraction(0)), f"{words}. The score is {formula}{', but at least 0' if score < 0 else ''}."
