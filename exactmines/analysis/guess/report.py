"""A guess in words and a table, the same on a terminal and in a file."""

from collections.abc import Iterator, Set
from fractions import Fraction

from ...core.board import MINE, Cell, redrawn
from ...core.phrases import aligned, cell_list, percent, printable
from ...core.records import as_float
from ...render.shading import WINNING, Shading, shading_lines
from ..flags import flag_remarks
from . import Candidate, Guess
from .perfect import MOST_LAYOUTS
from .question import GuessAnswer

_MOST_FIFTY_FIFTIES = 4


def trouble(answer: GuessAnswer) -> str | None:
    """Why the answer is not whole."""
    return f"incomplete: {answer.message}" if answer.status == "incomplete" else answer.message


def best_moves(guess: Guess) -> Set[Cell]:
    return {cell for cell, win in guess.wins.items() if win == guess.win}


def win_shading(guess: Guess) -> Shading:
    """The heat map of a guess that has `wins`. Only a mine wins no layout at all."""
    board = guess.board
    rows = redrawn(board, {MINE: [cell for cell, win in guess.wins.items() if not win]})
    wins = [[as_float(guess.wins.get((r, c)) or None) for c in range(board.width)] for r in range(board.height)]
    return Shading(board, rows, wins, best_moves(guess), WINNING)


def guess_remarks(guess: Guess, *, every_cell: bool) -> Iterator[str]:
    """What else was proved, and what could not be."""
    if guess.fifty_fifties:
        groups = guess.fifty_fifties
        places = "; ".join(cell_list(group, 6) for group in groups[:_MOST_FIFTY_FIFTIES])
        more = f"; and {len(groups) - _MOST_FIFTY_FIFTIES} more" if len(groups) > _MOST_FIFTY_FIFTIES else ""
        yield f"Unavoidable 50/50{'s' * (len(groups) > 1)}: {places}{more}."
    if guess.dead:
        which = "cells, each of which" if len(guess.dead) > 1 else "cell, which"
        yield f"Dead {which} can show only one clue: {cell_list(guess.dead)}."
    if guess.complete and guess.win is None and (every_cell or guess.method == "estimate"):
        within_reach = (guess.layouts or 0) <= MOST_LAYOUTS
        cause = "an exact search would need more --work" if within_reach else "too many layouts fit for an exact search"
        yield f"The probability of winning is not known: {cause}."
    elif guess.complete and every_cell and guess.layouts != 1 and not guess.wins:
        yield "There is no heat map: searching every cell needs more --work."


def candidate_table(guess: Guess) -> list[str]:
    """A line for each candidate, under a heading. There is a column for winning only if that was proved."""
    if not guess.candidates:
        return []
    rows = [["cell", "safe", "safe cell next", "wins"], *map(_figures, guess.candidates)]
    lines = aligned([row[:-1] for row in rows] if guess.win is None else rows)
    return [f"{line}  {clues}" for line, clues in zip(lines, ["shows", *map(_clues, guess.candidates)])]


def _figures(candidate: Candidate) -> list[str]:
    chances: list[Fraction | None] = [candidate.safety, candidate.progress, candidate.win]
    return [str(candidate.cell), *("-" if chance is None else percent(chance, 1) for chance in chances)]


def _clues(candidate: Candidate) -> str:
    return ", ".join(f"{clue}: {percent(chance)}" for clue, chance in candidate.clues.items())


def guess_text(name: str, answer: GuessAnswer, *, every_cell: bool) -> str:
    """The answer for a file or a pipe."""
    lines = [name, *answer.notes, *flag_remarks(answer.flags), *filter(None, [trouble(answer)])]
    if (guess := answer.guess) is not None:
        lines += [guess.text, *guess_remarks(guess, every_cell=every_cell)]
        if guess.candidates:
            lines += ["", *candidate_table(guess)]
        if guess.wins:
            lines += ["", "Probability of winning, by first move:", *shading_lines(win_shading(guess))]
    return "\n".join(map(printable, lines))
