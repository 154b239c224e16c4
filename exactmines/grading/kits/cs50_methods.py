"""The cases for CS50's class `Sentence`, and for `make_safe_move` and `make_random_move`."""

import reprlib
from collections.abc import Callable, Iterator, Set
from itertools import chain, product
from typing import Any

from ...claims.crosscheck import Claims
from ...core.board import Cell, neighbours, on_grid
from ...core.errors import UsageError
from ...core.phrases import cell_list
from ...process.failures import CodeFailed
from ...strategies.cs50 import new_agent
from ..model import Bug
from ..sentences import sentence_text
from .checks import Case, CaseFailed

RETURNS_NONE = Bug(
    "A Sentence method returns None",
    "Your known_mines() or known_safes() returned None.",
    "With nothing known, return an empty set, so that callers can always loop over the result.",
)
SENTENCE_RAISES = Bug(
    "A Sentence method raises",
    "A method of your Sentence raised an error.",
    "Each must work by itself, even if your MinesweeperAI never calls it, and for a cell that is not in the sentence.",
)
SWAPPED = Bug(
    "Width and height swapped",
    "Your program acts as if the board were turned on its side.",
    "In a cell (i, j), i is the row and is less than the height; j is less than the width. A square board hides this.",
)
LAST_LINE = Bug(
    "A random move that never reaches the last row or column",
    "Your make_random_move() found no move when the only ones left were in the last row or column.",
    "range(n) and randrange(n) already stop at n - 1, so give them the height and the width as they are.",
)
GIVES_UP = Bug(
    "A random move that returns None too early",
    "Your make_random_move() returned None while a move was left.",
    "List the cells that are neither played nor known mines, and return None only if that list is empty.",
)

_CELLS = (0, 1), (0, 2), (1, 2)
_ASKED = 20  # times, since a random move may be right by luck


def sentence_cases() -> list[Case]:
    known = [Case(_known, (method, count)) for method in ("known_mines", "known_safes") for count in (0, 1, 3)]
    marks = [Case(_marked, (method, cell)) for method in ("mark_mine", "mark_safe") for cell in ((0, 2), (5, 5))]
    return known + marks


def move_cases() -> list[Case]:
    """A cell that is walled in by mines can be reached only by a random move."""
    walled_in = [(5, 5, (4, 1)), (5, 5, (1, 4)), (5, 5, (0, 0)), (6, 6, (2, 2)), (10, 8, (8, 3)), (8, 10, (6, 9))]
    return [
        Case(_safe_moves, (4, 5)),
        Case(_no_safe_move, (4, 5)),
        *(Case(_last_random_move, place) for place in walled_in),
        Case(_no_random_move, (4, 5)),
        Case(_first_random_moves, (3, 10)),
    ]


def cells_in(value: Any, name: str) -> frozenset[Cell]:
    """A collection of cells that the program gave. Raises CaseFailed for anything else."""
    try:
        return Claims(safe=value).safe
    except UsageError:
        raise CaseFailed(f"{name} should be a set of cells (row, col), but is {reprlib.repr(value)}.") from None


def _known(module: Any, _agent_class: Any, method: str, count: int) -> None:
    asked = f"For the sentence {sentence_text(_CELLS, count)}, {method}()"
    answer = _sentence_call(asked, lambda: getattr(module.Sentence(set(_CELLS), count), method)())
    right = set(_CELLS) if count == (len(_CELLS) if method == "known_mines" else 0) else set()
    wanted = "the set of all its cells" if right else "an empty set"
    if not isinstance(answer, set):
        bug = RETURNS_NONE if answer is None else None
        raise CaseFailed(f"{asked} returned {reprlib.repr(answer)}, but should return {wanted}.", bug)
    if (cells := cells_in(answer, f"{asked}'s result")) != right:
        raise CaseFailed(f"{asked} returned {cell_list(cells) or 'no cell'}, but should return {wanted}.")


def _marked(module: Any, _agent_class: Any, method: str, cell: Cell) -> None:
    asked, sentence = f"For the sentence {sentence_text(_CELLS, 2)}, {method}({cell})", module.Sentence(set(_CELLS), 2)
    _sentence_call(asked, lambda: getattr(sentence, method)(cell))
    left = cells_in(sentence.cells, "A sentence's cells"), sentence.count
    right = frozenset(_CELLS) - {cell}, 2 - (method == "mark_mine" and cell in _CELLS)
    if left != right:
        raise CaseFailed(f"{asked} left {sentence_text(*left)}, but should leave {sentence_text(*right)}.")


def _sentence_call(asked: str, call: Callable[[], Any]) -> Any:
    try:
        return call()
    except CodeFailed as failed:
        raise CaseFailed(f"{asked} gave no answer.", SENTENCE_RAISES if failed.trace else None) from failed


def _safe_moves(_module: Any, agent_class: Any, height: int, width: int) -> None:
    """On a board without mines, it must move to a safe cell that it has not played, as long as it knows one."""
    agent, played = new_agent(agent_class, height, width), {(0, 0)}
    agent.add_knowledge((0, 0), 0)
    agent.mark_safe((0, 1))  # so that there is such a cell, whatever add_knowledge does
    while left := {cell for cell in cells_in(agent.safes, "safes") - played if on_grid(cell, height, width)}:
        before = _state(agent)
        move = _move(agent, "make_safe_move")
        if move not in before[1] - played:
            known = f"It had played {cell_list(played, 4)}, and its safes also held {cell_list(left, 4)}"
            raise CaseFailed(f"{known}, but make_safe_move() returned {move}.")
        if _state(agent) != before:
            raise CaseFailed("make_safe_move() changed moves_made, safes or mines, which it must only read.")
        if not on_grid(move, height, width):  # the fault of add_knowledge, which has cases of its own
            return
        agent.add_knowledge(move, 0)
        played.add(move)


def _no_safe_move(_module: Any, agent_class: Any, height: int, width: int) -> None:
    agent = new_agent(agent_class, height, width)
    agent.add_knowledge((1, 1), 2)
    if (move := _move(agent, "make_safe_move")) is not None:
        raise CaseFailed(f"After one 2 at (1, 1), no other cell is known to be safe, but make_safe_move() gave {move}.")


def _last_random_move(_module: Any, agent_class: Any, height: int, width: int, last: Cell) -> None:
    """The cell `last` is left to the end, so there is a random move all the way."""
    mines, agent = set(neighbours(last, height, width)), new_agent(agent_class, height, width)
    taken = set(mines)
    for played in chain(_playing(agent, height, width, mines, {last}), [None] * _ASKED):
        taken.update(filter(None, [played]))
        if (move := _move(agent, "make_random_move")) is not None:
            _check_random_move(move, taken, height, width)
            continue
        # It may count its own choices as played. Or add_knowledge has gone wrong, which has cases of its own.
        moves_made, _, known_mines = _state(agent)
        if last not in (left := set(product(range(height), range(width))) - moves_made - known_mines):
            return
        in_last_lines = all(row == height - 1 or col == width - 1 for row, col in left)
        text = f"On {_size(height, width)}, make_random_move() returned None, though {last} was still to be played."
        raise CaseFailed(text, LAST_LINE if in_last_lines else GIVES_UP)


def _no_random_move(_module: Any, agent_class: Any, height: int, width: int) -> None:
    agent = new_agent(agent_class, height, width)
    list(_playing(agent, height, width, {(0, 0), (2, 3)}, set()))
    for _ in range(_ASKED):
        if (move := _move(agent, "make_random_move")) is not None:
            _check_random_move(move, set(product(range(height), range(width))), height, width)


def _first_random_moves(_module: Any, agent_class: Any, height: int, width: int) -> None:
    for _ in range(_ASKED):
        if (move := _move(new_agent(agent_class, height, width), "make_random_move")) is None:
            raise CaseFailed(f"In a new game on {_size(height, width)}, make_random_move() returned None.", GIVES_UP)
        _check_random_move(move, set(), height, width)


def _check_random_move(move: Cell, taken: Set[Cell], height: int, width: int) -> None:
    returned = f"On {_size(height, width)}, make_random_move() returned {move}"
    if move in taken:
        raise CaseFailed(f"{returned}, which was played already or a known mine.")
    if not on_grid(move, height, width):
        swapped = on_grid(move, width, height) and not on_grid(move, 8, 8)  # else its size may be fixed at 8 by 8
        raise CaseFailed(f"{returned}, which is off the board.", SWAPPED if swapped else None)


def _playing(agent: Any, height: int, width: int, mines: Set[Cell], unplayed: Set[Cell]) -> Iterator[Cell]:
    """Tell the agent the `mines`, and then the clue of every other cell but the `unplayed`. Yields each such cell."""
    for mine in sorted(mines):
        agent.mark_mine(mine)
    for row, col in product(range(height), range(width)):
        if (cell := (row, col)) not in mines and cell not in unplayed:
            agent.add_knowledge(cell, sum(other in mines for other in neighbours(cell, height, width)))
            yield cell


def _move(agent: Any, method: str) -> Any:
    move = getattr(agent, method)()
    return None if move is None else min(cells_in([move], f"A list of what {method}() returned"))


def _state(agent: Any) -> list[frozenset[Cell]]:
    return [cells_in(getattr(agent, name), name) for name in ("moves_made", "safes", "mines")]


def _size(height: int, width: int) -> str:
    return f"a board of height {height} and width {width}"
