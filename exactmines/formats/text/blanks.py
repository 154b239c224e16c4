"""The last step for a text: from a grid that may have blanks to a board or a layout.

A blank can be a 0, a hidden cell or a mere margin, and an editor may have stripped some. The game's rules decide
where they can, and otherwise the error offers the choices. A legend in a title is checked against the result.
"""

import re
from typing import NamedTuple

from ...core.board import CLUES, FLAG, HIDDEN, MINE
from ...core.errors import BoardError, Choice
from ..grid import BLANK, Grid
from ..reading import Draft, IsLayout
from ..symbols import BORDER, ZERO, Alphabet, Roles, read_roles
from ..symbols.alphabet import named
from .cutting import Cut, Margins, cropped, trimmed

_KINDS = {",": "CSV", ";": "CSV", "\t": "tab-separated text"}
_SIDES = ("above", "below", "to the left of", "to the right of")
_LEGEND_ENTRY = re.compile(
    r"""(?ix) (?<![^\s(,;]) ['"`]? ([^\s\d'"`]) ['"`]? \ *+ (?:=|:|-\ |is\ |means\ |marks\ |for\ ) \ *+ (?:an?\ )?
    (?: (hidden|covered|unknown|unopened|unrevealed|closed) (?!\ (?:mine|bomb)) | (flag) | (?:mine|bomb)\b )"""
)

Legend = dict[str, tuple[str, int]]
"""For each symbol, its role and the line that says so."""


class Setting(NamedTuple):
    """What helps to read a grid's cells. `open_ends` says whether a blank line stands above it, and below it."""

    alphabet: Alphabet
    open_ends: tuple[bool, bool]
    split: bool | None
    legend: Legend

    def read(self, grid: Grid, kind: str) -> tuple[Draft, Roles]:
        draft, roles = read_roles(grid, self.alphabet, kind=kind)
        _check_legend(self.legend, roles, self.alphabet)
        return draft, roles


def read_legend(number: int, line: str) -> Legend:
    """What a line such as `* = hidden, ! = flag` says. It settles nothing, but a reading must not contradict it."""
    entries = _LEGEND_ENTRY.finditer(line[:1000])
    return {entry[1]: (HIDDEN if entry[2] else FLAG if entry[3] else MINE, number) for entry in entries}


def read_cells(cut: Cut, setting: Setting) -> Draft:
    """The board in a grid that may have blanks, in it or around it."""
    grid, kind = cut.grid, _KINDS.get(cut.separator, "plain text")
    if BLANK in setting.alphabet.given or BLANK not in "".join(grid.rows):
        return setting.read(grid, kind)[0]
    core, margins = trimmed(grid)
    if cut.is_boxed:
        try:
            return setting.read(grid, kind)[0]
        except IsLayout:
            raise
        except BoardError:
            pass  # the box may be padded
    try:
        draft, roles = setting.read(core, kind)
    except BoardError:
        if not _empty_columns(core):
            raise
        return read_cells(cut._replace(grid=_closed_up(core, setting), is_boxed=False), setting)
    has_hidden = HIDDEN in roles.values()
    if roles.get(BLANK) == HIDDEN or (cut.separator and not has_hidden):
        choices = [setting.alphabet.choice({BLANK: role}) for role in (HIDDEN, ZERO)]
        raise grid.fault_at("an empty cell is ambiguous, since nothing shows where the grid ends", BLANK, choices)
    zeros = _zeros_around(cut, margins, draft.rows, roles, setting)
    if any(zeros):
        padding = Margins(*map(int.__sub__, margins, zeros))
        return setting.read(cropped(grid, padding), kind)[0]
    if cut.separator and (margins.left or margins.right):
        draft.notes.append(f"skipped wholly empty columns ({margins.left + margins.right})")
    return draft


def layout_cells(cut: Cut) -> Grid:
    """The grid of a layout. A blank is a safe cell only in a box, since nothing else would show the layout's size."""
    core, _ = trimmed(cut.grid)
    symbols = set("".join(core.rows))
    if BLANK not in "".join(cut.grid.rows) or (BLANK not in symbols and len(symbols) > 1):
        return core
    if cut.is_boxed:
        return cut.grid
    if symbols <= {".", "-", "0", "_"}:
        return core
    raise cut.grid.fault_at("blanks do not show how large the layout is; write . for a cell without a mine", BLANK)


def _check_legend(legend: Legend, roles: Roles, alphabet: Alphabet) -> None:
    for symbol, (role, line) in legend.items():
        # A flag that the legend calls a mine is safe to read as a flag. A known mine that it calls a flag is not.
        agrees = roles.get(symbol, role) == role or (roles[symbol], role) == (FLAG, MINE)
        if not agrees and symbol not in alphabet.given:
            cause = f"this line gives {named(symbol)} another meaning than it would have by itself"
            choices = [alphabet.choice({symbol: meaning}) for meaning in (role, roles[symbol])]
            raise BoardError(cause, line=line, choices=choices)


def _zeros_around(cut: Cut, margins: Margins, rows: list[str], roles: Roles, setting: Setting) -> Margins:
    """How much of each blank margin is 0s. A 0 never touches a covered cell, and a margin in doubt is an error."""
    is_zero = roles.get(BLANK) == ZERO
    # A grid with no 0 at all might have them all in its margin, unless it is in our own symbols.
    if setting.alphabet.has_margins or (not is_zero and (ZERO in roles.values() or HIDDEN in roles)):
        return Margins(0, 0, 0, 0)
    text, width = "".join(rows), len(rows[0])
    edges = rows[0], rows[-1], text[::width], text[width - 1 :: width]
    # An editor may have stripped whole rows and columns of blanks, unless some row shows that it did not.
    is_stripped = not cut.separator and "|" not in cut.grid.lines[0] and (cut.is_ragged or not _ends_blank(cut.grid))
    unseen = (*(is_stripped and is_open for is_open in setting.open_ends), False, cut.is_ragged)
    # At the left, blanks may be an indent. At the right, one may be a separator that ends each row.
    is_plain = True, True, bool(cut.separator), margins.right > 1 and "|" not in cut.grid.lines[0]
    zeros = []
    for side, edge, margin, may_be_unseen, plain in zip(_SIDES, edges, margins, unseen, is_plain):
        is_open = set(CLUES).issuperset(edge)
        if is_open and ((is_zero and may_be_unseen) or (margin and not (is_zero and plain))):
            raise _edge_in_doubt(cut.grid, side, setting.alphabet)
        zeros.append(margin if is_open else 0)
    return Margins(*zeros)


def _ends_blank(grid: Grid) -> bool:
    return BLANK + "\n" in "\n".join([*grid.rows, ""])


def _edge_in_doubt(grid: Grid, side: str, alphabet: Alphabet) -> BoardError:
    cause = f"the blank space {side} the grid may be 0s or a margin. State the size (`rows: N`, `columns: N`), or else"
    choices = [
        alphabet.choice({BLANK: ZERO})._replace(label="All blank space is 0s"),
        alphabet.choice({BLANK: BORDER})._replace(label="The blank space around the grid is a margin"),
    ]
    return grid.fault(cause, -1 if side == "below" else 0, 0, choices)


def _empty_columns(grid: Grid) -> list[int]:
    text = "".join(grid.rows)
    blanks = (found.start() for found in re.finditer(BLANK, grid.rows[0]))
    return [column for column in blanks if text[column :: grid.width].isspace()]


def _closed_up(grid: Grid, setting: Setting) -> Grid:
    """The grid without its empty columns, if the user says that they are no cells."""
    columns = _empty_columns(grid)
    if setting.split is not False or len(columns) * grid.height != "".join(grid.rows).count(BLANK):
        cause = "an empty column runs through the grid. If boards stand side by side, put one below the other. If not"
        beside = "".join(row[max(columns[0] - 1, 0) : columns[0] + 2] for row in grid.rows)
        zeros = [setting.alphabet.choice({BLANK: ZERO})] if set(CLUES + BLANK).issuperset(beside) else []
        raise grid.fault(cause, 0, columns[0], [*zeros, Choice("It is one board", "split", False)])
    return grid._replace(rows="\n".join(grid.rows).replace(BLANK, "").split("\n"))
