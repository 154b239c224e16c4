"""From a rectangle of symbols to a board or a layout. The game's own rules settle what the symbols mean."""

from ..grid import Grid
from ..reading import Count, Draft
from .alphabet import BORDER, ZERO, Alphabet, Roles, legend
from .layouts import read_mines, refuse_layout
from .roles import dialect_of, settle_roles
from .rules import GridRules

__all__ = ["BORDER", "ZERO", "Alphabet", "Roles", "read_mines", "read_position", "read_roles"]


def read_position(
    grid: Grid, alphabet: Alphabet, *, kind: str, may_be_layout: bool = True, is_array: bool = False
) -> Draft:
    """The board that a grid shows. `kind` names the file's family in the notes.

    A mask of mines always raises IsLayout. A solved board does so if it `may_be_layout`, or else is a won game.
    """
    return read_roles(grid, alphabet, kind=kind, may_be_layout=may_be_layout, is_array=is_array)[0]


def read_roles(
    grid: Grid, alphabet: Alphabet, *, kind: str, may_be_layout: bool = True, is_array: bool = False
) -> tuple[Draft, Roles]:
    """`read_position`, and the role that each symbol was given."""
    rules = GridRules(grid)
    dialect, total = dialect_of(rules, alphabet, is_array=is_array)
    if total is None:
        refuse_layout(rules, alphabet, solved_too=may_be_layout)
    roles = settle_roles(rules, alphabet, dialect)
    risky: Roles = {
        symbol: roles[symbol] for symbol in ("*", "X", "x") if symbol in roles and symbol not in alphabet.given
    }
    counts, notes = [], []
    if total is not None:
        counts.append(Count(total, f"{total} cells of M or X"))
        notes.append(f"as on LeetCode, M is a covered mine: it counts for the total of {total}, and is not shown")
    caution = f"read with {legend(risky)}" if risky else None
    return Draft(rules.rows(roles), counts, notes, kind, legend(roles), caution), roles
