"""The one rule for withholding a score: it is right, or a person is told why it may not be."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from heapq import nlargest
from typing import NamedTuple, Protocol, TypeVar

from ..claims.parsing.endings import Ending
from ..claims.parsing.transcript import Ignored, Read
from ..core.phrases import counted
from .conventions import Fits
from .model import Mark
from .rubric import Terms
from .scoring import percent


class HasScore(Protocol):
    @property
    def score(self) -> Fraction: ...


S = TypeVar("S", bound=HasScore)


class AsRead(NamedTuple):
    """A file's `mark` as it was read, and the `doubts` that it meant that. `fits` are weighed with the other files."""

    mark: Mark
    doubts: Sequence[str] = ()
    fits: Fits | None = None


def withheld_if_in_doubt(mark: Mark, terms: Terms, doubts: Sequence[str]) -> Mark:
    """`mark`, without its score if there are `doubts`. Once the rubric has settled the file, they are only noted."""
    if not doubts:
        return mark
    assert mark.score is not None
    if terms.settled:
        return replace(mark, notes=[*mark.notes, *doubts, "The instructor has settled this in the rubric."])
    summary = f"As read, the file would get {percent(mark.score)}. {mark.summary}"
    return withheld(replace(mark, summary=summary, review=[*mark.review, *doubts]))


def withheld(mark: Mark) -> Mark:
    summary = f"The score is withheld for a person to decide. {mark.summary}"
    return replace(mark, status="withheld", score=None, summary=summary)


def best_ending(scored: Mapping[Ending, S]) -> list[tuple[Ending, S]]:
    """The final answer that scores most by itself, if the file has any.

    Most wrong files end in a few right lines, so an ending with no label counts only if it has the whole answer.
    """
    answers = [(ending, final) for ending, final in scored.items() if ending.labelled or final.score == 1]
    return nlargest(1, answers, key=lambda answer: answer[1].score)


def before_the_answer(ending: Ending, score: Fraction, faulty: Iterable[Ignored]) -> str:
    """The doubt about a file whose `ending` has the higher `score`. `faulty` are the lines that made the difference."""
    return (
        f"The answer from line {ending.line} on would get {percent(score)} by itself. "
        f"Marks were lost to an earlier line, which may be debug output: {quote(*min(faulty))}."
    )


def understood(read: Read) -> bool:
    """Whether what was read is surely the program's whole answer."""
    return read.crash is None and not any(line.names_cell for line in read.not_understood)


def both_ways(subject: str, values: str, lines: Sequence[Ignored]) -> str:
    """The doubt about a cell or variable with both values: one of its lines may be no claim at all."""
    quotes = "; ".join(quote(*line) for line in dict.fromkeys([*lines[:1], *lines[-1:]]))
    return f"{subject} is claimed both {values}{': ' if quotes else ''}{quotes}."


def doubts_of_reading(read: Read, score: Fraction) -> Iterator[str]:
    if read.crash is not None:
        yield f"The program crashed, so its answer may be cut short: {quote(read.crash.line, read.crash.text)}."
    # With full marks, no reading of such a line could have helped the student.
    if score < 1 and (lines := [line for line in read.not_understood if line.names_cell]):
        others = read.not_understood_count - 1
        more = f", and {counted(others, 'other line')}" if others else ""
        yield f"Marks were lost, and a possible answer was not understood: {quote(lines[0].line, lines[0].text)}{more}."


def quote(line: int, text: str) -> str:
    """`line 3, "(0, 2) is safe"`."""
    return f'line {line}, "{text}"'
