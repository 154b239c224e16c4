"""Whether a student counts cells in another way than the declared one. All of their files are weighed together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple, TypeVar

from ..claims.coordinates import BASES, ORDERS, ORIGINS, Coordinates, better_fits
from ..claims.parsing.dialect import AXES_CHOICES, Dialect
from ..claims.parsing.statements import Named, Pair
from ..core.phrases import score_percent
from .model import TaskKind
from .rubric import Terms

R = TypeVar("R")

# How many more right claims, less the others, another convention needs before it is taken for more than chance.
LEAD_OF_ALL_FILES, LEAD_OF_ONE_FILE = 2, 4


class Convention(NamedTuple):
    """How to read pairs of numbers, and what x is where a file names it."""

    coordinates: Coordinates
    axes: str


CONVENTIONS = [
    Convention(Coordinates(*each), axes) for axes in AXES_CHOICES for each in product(ORDERS, BASES, ORIGINS)
]


class Fit(NamedTuple):
    """How a file does in one convention. `balance` is its right claims or proved moves, less the others."""

    score: Fraction
    balance: int


class Fits(NamedTuple):
    """How a file does in each of the CONVENTIONS, and in the one that its `terms` declare."""

    kind: TaskKind
    terms: Terms
    declared: Fit
    under: Mapping[Convention, Fit]
    doubt: Callable[[Convention, Terms, str], str]  # the sentence for a convention that would give a better score


def fits_of(
    kind: TaskKind,
    terms: Terms,
    read: R,
    declared: Fit,
    pairs: Iterable[Pair | None],
    reread: Callable[[Dialect], R],
    fit: Callable[[R, Coordinates], Fit],
) -> Fits:
    """The fits of a file that was `read` as its terms say, with the `declared` result.

    It is read again only if some of its `pairs` name their axes.
    """
    reads = {terms.axes: read}
    if any(isinstance(pair, Named) for pair in pairs):
        reads |= {axes: reread(terms.dialect._replace(axes=axes)) for axes in AXES_CHOICES if axes != terms.axes}
    tried = {Convention(terms.coordinates, terms.axes): declared}
    for each in CONVENTIONS:
        if each.axes in reads and each not in tried:
            tried[each] = fit(reads[each.axes], each.coordinates)
    under = {each: tried.get(each) or tried[Convention(each.coordinates, terms.axes)] for each in CONVENTIONS}
    return Fits(kind, terms, declared, under, _other_coordinates)


class Misread(NamedTuple):
    """The `doubt` about a file, its `score` in the convention that fits, and the rubric's keys that declare that."""

    doubt: str
    score: Fraction
    settings: Mapping[str, str | int]


def convention_doubts(files: Mapping[str, Fits]) -> dict[str, Misread]:
    """By board, the doubt about each file that may have lost marks to the declared convention."""
    everything = list(files.values())
    if all(file.declared.score == 1 for file in everything):
        return {}
    kinds = [[file for file in everything if file.kind == kind] for kind in {file.kind for file in everything}]
    # Positions and games may come from two programs, so the files of each kind are weighed apart.
    likely = [
        convention
        for convention in CONVENTIONS
        if any(_suits(convention, group) for group in kinds)
        or any(_lead(convention, [file]) >= LEAD_OF_ONE_FILE for file in everything)
    ]

    def evidence(file: Fits, convention: Convention) -> tuple[Fit, int] | None:
        helps = file.under[convention].score > file.declared.score or _lead(convention, [file]) >= LEAD_OF_ONE_FILE
        return (_total(convention, everything), -len(_settings(convention, file.terms))) if helps else None

    doubts = {}
    for name, file in files.items():
        if file.declared.score < 1 and (better := better_fits(likely, partial(evidence, file))):
            score = file.under[better[0]].score
            doubt = file.doubt(better[0], file.terms, score_percent(score))
            doubts[name] = Misread(doubt, score, _settings(better[0], file.terms) if file.kind.has_board else {})
    return doubts


def _settings(convention: Convention, terms: Terms) -> dict[str, str | int]:
    """The keys in which it differs from the declared convention."""
    (order, base, origin), axes = convention
    wanted: dict[str, str | int] = {"coords": order, "base": base, "origin": origin, "axes": axes}
    return {key: value for key, value in wanted.items() if value != getattr(terms, key)}


def _suits(convention: Convention, files: Sequence[Fits]) -> bool:
    """Whether it gives some file full marks, or all of them a clear lead, and does not lower their total score."""
    completes = any(file.under[convention].score == 1 > file.declared.score for file in files)
    if not completes and _lead(convention, files) < LEAD_OF_ALL_FILES:
        return False
    return _total(convention, files).score >= sum(file.declared.score for file in files)


def _lead(convention: Convention, files: Sequence[Fits]) -> int:
    """How far its balance exceeds the declared one, or 0 if that is negative: being less wrong proves nothing."""
    declared = sum(file.declared.balance for file in files)
    return sum(file.under[convention].balance for file in files) - max(declared, 0)


def _total(convention: Convention, files: Sequence[Fits]) -> Fit:
    fits = [file.under[convention] for file in files]
    return Fit(sum((fit.score for fit in fits), Fraction()), sum(fit.balance for fit in fits))


def _other_coordinates(better: Convention, terms: Terms, score: str) -> str:
    axes = f', with axes = "{better.axes}"' if better.axes != terms.axes else ""
    return (
        f"The answer fits far better as {better.coordinates}{axes}, and would then get {score}. "
        f"It was read as declared: {terms.coordinates}."
    )
