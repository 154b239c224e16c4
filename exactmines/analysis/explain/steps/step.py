"""One link of a chain of reasoning."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ....core.board import Cell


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
    """Steps, or none and a `note` that says why. If time or Ctrl-C `stopped` the search, another may find some."""

    steps: tuple[Step, ...] = ()
    note: str | None = None
    stopped: bool = False
