"""A reason in words. Where it comes down to one sum, the sum is spelt out."""

from collections.abc import Set
from typing import NamedTuple

from ...core.board import FLAG, HIDDEN, Board, Cell, count_showing, touching
from ...core.phrases import cell_list, counted

MOST_LISTED = 12


class _Clue(NamedTuple):
    cell: Cell
    shows: int
    flags: int
    hidden: frozenset[Cell]

    @property
    def needs(self) -> int:
        return self.shows - self.flags

    def __str__(self) -> str:
        return f"{self.shows} at {self.cell}"


def undecided(board: Board, cell: Cell) -> str:
    what = "the clues" if board.total_mines is None else "the clues and the total"
    return f"{cell} is undecided. Two layouts fit {what}: one has a mine there, and the other has none."


def verdict(cell: Cell, mine: bool) -> str:
    return f"{cell} is {'a mine' if mine else 'safe'}."


def forced(board: Board, cell: Cell, mine: bool, clues: Set[Cell], uses_total: bool, minimal: bool) -> str:
    """The arithmetic relies on each clue being needed, so a reason that may not be minimal goes without."""
    opening = verdict(cell, mine)
    if not minimal:
        return f"{opening} {_by_denial(board, mine, clues, uses_total)} A limit ended the search for fewer clues."
    # Those that touch the cell come first.
    read = sorted((_read(board, clue) for clue in clues), key=lambda clue: (cell not in clue.hidden, clue.cell))
    if uses_total and _apart(read):
        return f"{opening} {_by_total(board, mine, read)}"
    if not uses_total and len(read) == 1:
        return f"{opening} {_by_one(read[0], mine)}"
    if not uses_total and len(read) == 2:
        return f"{opening} {_mine_by_two(*read) if mine else _safe_by_two(*read)}"
    return f"{opening} {_by_denial(board, mine, clues, uses_total)}"


def _read(board: Board, clue: Cell) -> _Clue:
    shows = int(board.rows[clue[0]][clue[1]])
    return _Clue(clue, shows, len(touching(board, clue, FLAG)), frozenset(touching(board, clue, HIDDEN)))


def _apart(clues: list[_Clue]) -> bool:
    cells = [cell for clue in clues for cell in clue.hidden]
    return len(cells) == len(set(cells))


def _needs(clue: _Clue) -> str:
    if not clue.shows:
        return "has no mine around it"
    if not clue.needs:
        return f"already touches {counted(clue.flags, 'flag')}, so it needs no more mines"
    if not clue.flags:
        return f"needs {counted(clue.needs, 'mine')}"
    more = counted(clue.needs, "more mine")
    return f"touches {counted(clue.flags, 'flag')}, so it needs {clue.shows} - {clue.flags} = {more}"


def _by_one(clue: _Clue, mine: bool) -> str:
    if mine:
        return f"The {clue} {_needs(clue)}. It has just {counted(clue.needs, 'hidden neighbour')}{_fill(clue.needs)}"
    if not clue.shows:
        return f"It touches the {clue}, which has no mine around it."
    return f"The {clue} {_needs(clue)}. All its hidden neighbours are therefore safe."


def _fill(cells: int) -> str:
    return ", which must be a mine." if cells == 1 else ", which must all be mines."


# Two clues force no cell that they share, unless one does so alone. So the cell is under `near` only, and all that
# `far` adds is a bound on the mines in the shared cells.


def _safe_by_two(near: _Clue, far: _Clue) -> str:
    shared, own = cell_list(near.hidden & far.hidden), far.hidden - near.hidden
    if own:
        bound = (
            f"There is room for only {len(own)} in {cell_list(own)}, so at least {far.needs} - {len(own)} = "
            f"{near.needs} must be in {shared}, which the {near} touches too."
        )
    else:
        its = "Its only hidden neighbour is" if len(far.hidden) == 1 else "Its hidden neighbours are"
        bound = f"{its} {shared}, which the {near} touches too."
    return (
        f"The {far} {_needs(far)}. {bound} That clue {_needs(near)}, "
        f"which leaves {near.needs} - {near.needs} = 0 for its other hidden neighbours."
    )


def _mine_by_two(near: _Clue, far: _Clue) -> str:
    shared, own = cell_list(near.hidden & far.hidden), near.hidden - far.hidden
    bound = f"At most {far.needs} can therefore be in {shared}" if far.needs else f"That clears {shared}"
    return (
        f"The {far} {_needs(far)}. {bound}, which the {near} touches too. That clue {_needs(near)}, which leaves "
        f"{near.needs} - {far.needs} = {len(own)} for its {_others(len(own), 'hidden neighbour')}, {cell_list(own)}."
    )


def _others(number: int, noun: str) -> str:
    return f"only other {noun}" if number == 1 else counted(number, f"other {noun}")


def _by_total(board: Board, mine: bool, clues: list[_Clue]) -> str:
    """For clues that share no cell. They hold a fixed number of mines, and the cell is one of all the rest."""
    left, opening = _left(board)
    rest = count_showing(board, HIDDEN) - sum(len(clue.hidden) for clue in clues)
    if not clues and mine:
        return f"{opening} It has just {counted(rest, 'hidden cell')}{_fill(rest)}"
    if not clues:
        return f"{opening} Every hidden cell is therefore safe."
    taken = sum(clue.needs for clue in clues)
    if len(clues) == 1:
        held = f"The {clues[0]} needs {taken or 'none'} among its hidden neighbours."
    else:
        terms = f"{' + '.join(str(clue.needs) for clue in clues)} = " if len(clues) <= MOST_LISTED else ""
        named = cell_list([clue.cell for clue in clues], MOST_LISTED)
        held = f"The clues at {named} share no hidden neighbour, and still need {terms}{counted(taken, 'mine')}."
    others = _others(rest, "hidden cell")
    return f"{opening} {held} That leaves {left} - {taken} = {left - taken} for the {others}."


def _left(board: Board) -> tuple[int, str]:
    """The mines that are not flagged, as a number and as a sentence."""
    total, flags = board.total_mines or 0, count_showing(board, FLAG)
    flagged = f" and {counted(flags, 'flag')}, so {total} - {flags} = {total - flags} remain" if flags else ""
    ending = "s." if flags and total - flags == 1 else "."
    return total - flags, f"The board has {counted(total, 'mine')}{flagged}{ending}"


def _by_denial(board: Board, mine: bool, clues: Set[Cell], uses_total: bool) -> str:
    supposing = f"If it were {'safe' if mine else 'a mine'}"
    named = f"the {'clue' if len(clues) == 1 else 'clues'} at {cell_list(clues, MOST_LISTED)}"
    if not uses_total:
        return f"{supposing}, no placing of mines would satisfy {named} at once."
    left, opening = _left(board)
    return f"{opening} {supposing}, no placing of exactly {counted(left, 'mine')} would satisfy {named} at once."
