"""A reason as a chain of steps, each small enough to check by eye."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ....core.board import CLUES, Board, Cell, on_grid
from ....core.errors import Contradiction, TooHard
from ....core.limits import Deadline
from ....core.phrases import Spell, cell_text
from .rules import Clue, Known, Premises, RuleUse, apply, given, read_clue
from .search import Case, Proof, prove
from .words import StepWords, pattern_sentence

__all__ = ["MOST_STEPS", "Chain", "Premises", "Step", "forced", "impossible", "steps_of"]

MOST_STEPS = 60
MOST_CLUES = 200


@dataclass(frozen=True, kw_only=True)
class Step:
    """One of `Explanation.steps`, which are read in order. `text` says it in words, with its arithmetic.

    By its `kind`, it is one of:

    - "deduce": given the steps before it, `clues` force the cells in `safe` and `mines`;
    - "suppose": opens a case, in which its one cell, in `safe` or in `mines`, has that value;
    - "clash": `clues` cannot hold. That closes the innermost case: what was deduced in it is forgotten, and the
      supposed cell has the other value. With no case open, the board is impossible.

    A step has at most two clues, unless it `uses_total`. `depth` counts the open cases, with the one that the step
    opens or closes. `pattern` is "1-1", "1-2", "1-2-1" or "1-2-2-1" where the step is part of one, else None.
    """

    kind: Literal["deduce", "suppose", "clash"]
    clues: tuple[Cell, ...] = ()
    safe: tuple[Cell, ...] = ()
    mines: tuple[Cell, ...] = ()
    uses_total: bool = False
    text: str = ""
    depth: int = 0
    pattern: str | None = None


class Chain(NamedTuple):
    """Steps and the `proof` that they put in words, or else a `note` that says why there are none.

    If time or Ctrl-C `stopped` the search, another search may find some.
    """

    steps: tuple[Step, ...] = ()
    proof: Proof | None = None
    note: str | None = None
    stopped: bool = False


def forced(board: Board, cell: Cell, mine: bool, clues: Set[Cell], uses_total: bool, deadline: Deadline) -> Chain:
    """The steps from `clues`, and the total if `uses_total`, to the value of `cell`."""
    chain = _chain(board, clues, uses_total, cell, deadline)
    if chain.steps and _value(chain.steps, cell) is not mine:
        return Chain(note="No steps are shown: these clues do not lead to this verdict.")
    return chain


def impossible(board: Board, contradiction: Contradiction, deadline: Deadline) -> tuple[Step, ...]:
    """The steps that end in a clash with no case open, or () past a limit."""
    return _chain(board, contradiction.clues, contradiction.uses_total, None, deadline).steps


def steps_of(proof: Proof, premises: Premises, spell: Spell) -> tuple[Step, ...]:
    return tuple(_steps(premises, proof, {}, 0, StepWords(spell)))


def _chain(board: Board, clues: Set[Cell], uses_total: bool, goal: Cell | None, deadline: Deadline) -> Chain:
    if len(clues) > MOST_CLUES:
        return Chain(note=f"No steps are shown: the reason has more than {MOST_CLUES} clues.")
    premises = Premises(board, clues, uses_total, goal, deadline)
    try:
        proof = prove(premises)
        steps = steps_of(proof or [], premises, cell_text)
    except TooHard as stop:
        if stop.limit == "interrupt":
            return Chain(note="No steps are shown: the search for them was interrupted.", stopped=True)
        if stop.limit == "time":
            return Chain(note="No steps are shown: the time limit was reached before they were found.", stopped=True)
        steps = ()
    if len(steps) > MOST_STEPS:
        return Chain(note=f"No steps are shown: the chain that was found has more than {MOST_STEPS}.")
    return Chain(steps, proof) if steps else Chain(note="No steps are shown: a limit ended the search for them.")


def _value(steps: tuple[Step, ...], cell: Cell) -> bool | None:
    """What the last step makes of `cell`."""
    if steps[-1].kind == "deduce":
        return cell in steps[-1].mines
    supposed = [step for step in steps if step.kind == "suppose" and step.depth == 1]
    return cell in supposed[-1].safe if steps[-1].depth else None


def _steps(premises: Premises, proof: Proof, known: Known, depth: int, words: StepWords) -> Iterator[Step]:
    for part in proof:
        if isinstance(part, Case):
            yield from _case(premises, part, known, depth + 1, words)
            known[part.cell] = not part.mine
        else:
            step = _step(premises, part, known, depth, words)
            known |= dict.fromkeys(step.safe, False) | dict.fromkeys(step.mines, True)
            yield step


def _case(premises: Premises, case: Case, known: Known, depth: int, words: StepWords) -> Iterator[Step]:
    cell, mine = case.cell, case.mine
    safe, mines = ((), (cell,)) if mine else ((cell,), ())
    text = f"Suppose{' also' if depth > 1 else ''} that {words.value(cell, mine)}."
    yield Step(kind="suppose", safe=safe, mines=mines, text=text, depth=depth)
    *deductions, clash = _steps(premises, case.proof, known | {cell: mine}, depth, words)
    yield from deductions
    yield replace(clash, text=f"{clash.text} So what we supposed is wrong: {words.value(cell, not mine)}.")


def _step(premises: Premises, use: RuleUse, known: Known, depth: int, words: StepWords) -> Step:
    finding = apply(use, premises, known)
    assert finding is not None  # every use of a proof shows something
    clues, name = [premises.read(clue, known) for clue in use.clues], None
    if use.rule == "one":
        cleared = {cell for cell in premises.clues[clues[0].cell].cells if known.get(cell) is False}
        text = words.one(clues[0], finding, cleared)
    elif use.rule == "two":
        text = words.two(clues[0], clues[1], finding)
        name = None if finding.clash else _pattern(premises.board, clues[0], clues[1], known)
        text += f" {pattern_sentence(name, clues)}" if name else ""
    else:
        text = words.total(use.rule, clues, finding, premises, known)
    return Step(
        kind="clash" if finding.clash else "deduce",
        clues=use.clues,
        safe=tuple(sorted(finding.safe)),
        mines=tuple(sorted(finding.mines)),
        uses_total=use.rule not in ("one", "two"),
        text=f"{text} So no layout fits." if finding.clash and not depth else text,
        depth=depth,
        pattern=name,
    )


def _pattern(board: Board, first: Clue, second: Clue, known: Known) -> str | None:
    """The players' name, if any, for a deduction from two clues in a row along a wall of hidden cells.

    `first` needs no fewer mines than `second`. A clue counts as the mines it still needs: a 2 beside a mine is a 1.
    """
    along = (first.cell[0] - second.cell[0], first.cell[1] - second.cell[1])
    if abs(along[0]) + abs(along[1]) != 1 or second.needs != 1:
        return None
    for side in (along[::-1], (-along[1], -along[0])):
        # Place 0 of the row is `second`, and place 1 is `first`.
        row = [_moved(second.cell, along, place) for place in range(-1, 5)]
        wall = [_moved(cell, side, 1) for cell in row]
        if first.cells & second.cells != set(wall[1:3]):
            continue
        if first.needs == 1:
            return "1-1"
        if first.needs == 2 and first.cells == set(wall[1:4]):
            beyond = [_needs(board, clue, set(wall), known) for clue in row[3:5]] if second.cells <= set(wall) else []
            return "1-2-1" if beyond[:1] == [1] else "1-2-2-1" if beyond == [2, 1] else "1-2"
    return None


def _moved(cell: Cell, direction: Cell, times: int) -> Cell:
    return cell[0] + direction[0] * times, cell[1] + direction[1] * times


def _needs(board: Board, cell: Cell, wall: set[Cell], known: Known) -> int | None:
    """The mines that `cell` still needs, if it is a clue whose undecided neighbours all lie in the wall."""
    if not on_grid(cell, board.height, board.width) or board[cell] not in CLUES:
        return None
    clue = given(read_clue(board, cell), known)
    return clue.needs if clue.cells <= wall and len(clue.cells) > clue.needs else None
