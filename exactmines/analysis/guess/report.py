"""A guess for people: as text, on a terminal and as a picture. The drawing code is imported only where it is used."""

from collections.abc import Iterator, Set
from fractions import Fraction
from typing import TYPE_CHECKING

from ...core.board import MINE, Cell, redrawn
from ...core.phrases import aligned, cell_list, percent, printable
from ...core.records import as_float
from ...render.shading import WINNING, Shading, blamed, shading_lines
from ..flags import flag_remarks
from .answer import Candidate, Guess
from .perfect import MOST_LAYOUTS

if TYPE_CHECKING:
    from rich.console import RenderableType

    from .question import GuessAnswer

_MOST_FIFTY_FIFTIES = 4


def guess_text(name: str, answer: "GuessAnswer") -> str | None:
    if (guess := answer.guess) is None:
        return None
    lines = [name, *answer.notes, *_warnings(answer), guess.text, *_guess_remarks(guess, answer.every_cell)]
    if guess.candidates:
        lines += ["", *_candidate_table(guess)]
    if guess.wins:
        lines += ["", "Probability of winning, by first move:", *shading_lines(_win_shading(guess))]
    return "\n".join(map(printable, lines))


def guess_view(name: str, answer: "GuessAnswer") -> "RenderableType":
    from rich.console import Group

    from ...render.terminal import heading, literal

    lines = [literal(remark) for remark in flag_remarks(answer.flags)]
    if answer.stop is not None:
        lines.append(literal(answer.trouble, "bold yellow" if answer.status == "incomplete" else "bold red"))
    if (guess := answer.guess) is not None:
        lines += [literal(guess.text, "bold"), *map(literal, _guess_remarks(guess, answer.every_cell))]
        if table := _candidate_table(guess):
            lines += [literal(""), literal(table[0], "dim"), *map(literal, table[1:])]
    return Group(*heading(name, answer.board, answer.notes), _board_view(answer), *lines)


def guess_svg(answer: "GuessAnswer") -> str:
    """The heat map of winning if there is one; else the cell to open, or the clues that contradict each other."""
    from ...render.svg import marked_svg, shading_svg

    guess, conflict, captions = answer.guess, answer.conflict, _warnings(answer)
    if guess is None:
        clash = blamed(conflict) if conflict else set()
        return marked_svg(answer.board, outlined={"part of the contradiction": clash}, captions=captions)
    captions += [guess.text, *_guess_remarks(guess, answer.every_cell)]
    if guess.wins:
        return shading_svg(_win_shading(guess), captions)
    to_open = {guess.cell} if guess.cell else set()
    return marked_svg(answer.board, outlined={"the cell to open": to_open}, captions=captions)


def _board_view(answer: "GuessAnswer") -> "RenderableType":
    from ...render.terminal import BoardView, ShadedView, conflict_view

    if answer.conflict is not None:
        return conflict_view(answer.board, answer.conflict)
    guess = answer.guess
    if guess is None or guess.cell is None:
        return BoardView(answer.board)
    if guess.wins:
        return ShadedView(_win_shading(guess))
    return BoardView(answer.board, highlighted={guess.cell}, meanings={"[ ]": "the cell to open"})


def _warnings(answer: "GuessAnswer") -> list[str]:
    return [*flag_remarks(answer.flags), *filter(None, [answer.trouble])]


def _best_moves(guess: Guess) -> Set[Cell]:
    return {cell for cell, win in guess.wins.items() if win == guess.win}


def _win_shading(guess: Guess) -> Shading:
    """The heat map of a guess that has `wins`. Only a mine wins no layout at all."""
    board = guess.board
    rows = redrawn(board, {MINE: [cell for cell, win in guess.wins.items() if not win]})
    chances = {cell: as_float(win) for cell, win in guess.wins.items() if win}
    wins = [[chances.get((r, c)) for c in range(board.width)] for r in range(board.height)]
    return Shading(board, rows, wins, _best_moves(guess), WINNING)


def _guess_remarks(guess: Guess, every_cell: bool) -> Iterator[str]:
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


def _candidate_table(guess: Guess) -> list[str]:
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
