"""A reason in words. Where it comes down to one sum, the sum is spelt out."""

from collections.abc import Set

from ...core.board import FLAG, HIDDEN, Board, Cell, count_showing
from ...core.phrases import Spell, cell_list, counted
from .steps.rules import Clue, read_clue

MOST_LISTED = 12


def undecided(board: Board, cell: Cell, spell: Spell) -> str:
    what = "the clues" if board.total_mines is None else "the clues and the total"
    return f"{spell(cell)} is undecided. Two layouts fit {what}: one has a mine there, and the other has none."


def verdict(cell: Cell, mine: bool, spell: Spell) -> str:
    return f"{spell(cell)} is {'a mine' if mine else 'safe'}."


def forced(
    board: Board, cell: Cell, mine: bool, clues: Set[Cell], uses_total: bool, minimal: bool, spell: Spell
) -> str:
    """The arithmetic relies on each clue being needed, so a reason that may not be minimal goes without."""
    opening = verdict(cell, mine, spell)
    if not minimal:
        argument = _by_contradiction(board, mine, clues, uses_total, spell)
        return f"{opening} {argument} A limit ended the search for fewer clues."
    # Those that touch the cell come first.
    read = sorted((read_clue(board, clue) for clue in clues), key=lambda clue: (cell not in clue.cells, clue.cell))
    if uses_total and _share_no_cell(read):
        return f"{opening} {_by_total(board, mine, read, spell)}"
    if not uses_total and len(read) == 1:
        return f"{opening} {_by_one(read[0], mine, spell)}"
    if not uses_total and len(read) == 2:
        near, far = read
        return f"{opening} {_mine_by_two(near, far, spell) if mine else _safe_by_two(near, far, spell)}"
    return f"{opening} {_by_contradiction(board, mine, clues, uses_total, spell)}"


def _share_no_cell(clues: list[Clue]) -> bool:
    cells = [cell for clue in clues for cell in clue.cells]
    return len(cells) == len(set(cells))


def _needs(clue: Clue) -> str:
    if not clue.shows:
        return "has no mine around it"
    if not clue.needs:
        return f"already touches {counted(clue.flags, 'flag')}, so it needs no more mines"
    if not clue.flags:
        return f"needs {counted(clue.needs, 'mine')}"
    more = counted(clue.needs, "more mine")
    return f"touches {counted(clue.flags, 'flag')}, so it needs {clue.shows} - {clue.flags} = {more}"


def _by_one(clue: Clue, mine: bool, spell: Spell) -> str:
    name = clue.name(spell)
    if mine:
        room = counted(clue.needs, "hidden neighbour")
        return f"The {name} {_needs(clue)}. It has just {room}{_must_be_mines(clue.needs)}"
    if not clue.shows:
        return f"It touches the {name}, which has no mine around it."
    return f"The {name} {_needs(clue)}. All its hidden neighbours are therefore safe."


def _must_be_mines(cells: int) -> str:
    return ", which must be a mine." if cells == 1 else ", which must all be mines."


# Two clues force no cell that they share, unless one does so alone. So the cell is under `near` only, and all that
# `far` adds is a bound on the mines in the shared cells.


def _safe_by_two(near: Clue, far: Clue, spell: Spell) -> str:
    shared, own = cell_list(near.cells & far.cells, spell=spell), far.cells - near.cells
    if own:
        bound = (
            f"There is room for only {len(own)} in {cell_list(own, spell=spell)}, so at least "
            f"{far.needs} - {len(own)} = {near.needs} must be in {shared}, which the {near.name(spell)} touches too."
        )
    else:
        its = "Its only hidden neighbour is" if len(far.cells) == 1 else "Its hidden neighbours are"
        bound = f"{its} {shared}, which the {near.name(spell)} touches too."
    return (
        f"The {far.name(spell)} {_needs(far)}. {bound} That clue {_needs(near)}, "
        f"which leaves {near.needs} - {near.needs} = 0 for its other hidden neighbours."
    )


def _mine_by_two(near: Clue, far: Clue, spell: Spell) -> str:
    shared, own = cell_list(near.cells & far.cells, spell=spell), near.cells - far.cells
    bound = f"At most {far.needs} can therefore be in {shared}" if far.needs else f"That clears {shared}"
    return (
        f"The {far.name(spell)} {_needs(far)}. {bound}, which the {near.name(spell)} touches too. "
        f"That clue {_needs(near)}, which leaves {near.needs} - {far.needs} = {len(own)} "
        f"for its {_others(len(own), 'hidden neighbour')}, {cell_list(own, spell=spell)}."
    )


def _others(number: int, noun: str) -> str:
    return f"only other {noun}" if number == 1 else counted(number, f"other {noun}")


def _by_total(board: Board, mine: bool, clues: list[Clue], spell: Spell) -> str:
    """For clues that share no cell. They hold a fixed number of mines, and the cell is one of all the rest."""
    left, opening = _left(board)
    rest = count_showing(board, HIDDEN) - sum(len(clue.cells) for clue in clues)
    if not clues and mine:
        return f"{opening} It has just {counted(rest, 'hidden cell')}{_must_be_mines(rest)}"
    if not clues:
        return f"{opening} Every hidden cell is therefore safe."
    taken = sum(clue.needs for clue in clues)
    if len(clues) == 1:
        held = f"The {clues[0].name(spell)} needs {taken or 'none'} among its hidden neighbours."
    else:
        terms = f"{' + '.join(str(clue.needs) for clue in clues)} = " if len(clues) <= MOST_LISTED else ""
        named = cell_list([clue.cell for clue in clues], MOST_LISTED, spell)
        held = f"The clues at {named} share no hidden neighbour, and still need {terms}{counted(taken, 'mine')}."
    others = _others(rest, "hidden cell")
    return f"{opening} {held} That leaves {left} - {taken} = {left - taken} for the {others}."


def _left(board: Board) -> tuple[int, str]:
    """The mines that are not flagged, as a number and as a sentence."""
    total, flags = board.total_mines or 0, count_showing(board, FLAG)
    flagged = f" and {counted(flags, 'flag')}, so {total} - {flags} = {total - flags} remain" if flags else ""
    ending = "s." if flags and total - flags == 1 else "."
    return total - flags, f"The board has {counted(total, 'mine')}{flagged}{ending}"


def _by_contradiction(board: Board, mine: bool, clues: Set[Cell], uses_total: bool, spell: Spell) -> str:
    supposing = f"If it were {'safe' if mine else 'a mine'}"
    named = f"the {'clue' if len(clues) == 1 else 'clues'} at {cell_list(clues, MOST_LISTED, spell)}"
    if not uses_total:
        return f"{supposing}, no placing of mines would satisfy {named} at once."
    left, opening = _left(board)
    return f"{opening} {supposing}, no placing of exactly {counted(left, 'mine')} would satisfy {named} at once."
