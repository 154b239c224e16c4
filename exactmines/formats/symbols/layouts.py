"""Grids that show where the mines are: masks of two symbols, and solved boards."""

import re
from typing import TYPE_CHECKING

from ...core.board import CLUES, FLAG, HIDDEN, MINE
from ...core.errors import BoardError, Choice
from ..grid import BLANK, Grid
from ..reading import board_error, layout_error
from .alphabet import ALWAYS_HIDDEN, ZERO, Alphabet, Roles, named
from .rules import GridRules

if TYPE_CHECKING:
    from ...core.layout import Layout

_STARS = frozenset(["*", "💣", "💥", "true"])
_GROUND = frozenset([*".-_0oOEe·~⬜□◻◽", BLANK, "false"])
_VIEWS_ONLY = ALWAYS_HIDDEN - {"#"} | set("Ss")
_SOLVED_MINES = _STARS | {"9", "-1"}
_SPELLED_OUT = {"True": "true", "TRUE": "true", "False": "false", "FALSE": "false"}


def refuse_layout(rules: GridRules, alphabet: Alphabet, *, solved_too: bool) -> None:
    """Raise IsLayout if the grid is one, unless the user has said what its symbols mean."""
    if not alphabet.given.keys().isdisjoint(rules.symbols):
        return
    if roles := _mask(rules):
        is_layout = MINE in roles.values() and (len(roles) > 1 or not _STARS.isdisjoint(map(_word, roles)))
    else:
        # A solved board with `x` or `#` for its mines could also be a won game, and reading it so is safe.
        roles = _solved(rules) if solved_too and not _SOLVED_MINES.isdisjoint(rules.symbols) else {}
        is_layout = bool(roles) and all(s in _SOLVED_MINES for s in roles if roles[s] == MINE)
    if is_layout:
        raise layout_error(_as_a_board(roles, alphabet))


def _as_a_board(roles: Roles, alphabet: Alphabet) -> list[Choice]:
    """The options under which a grid that looks like a layout would be read as a board."""
    others = [symbol for symbol in roles if symbol not in CLUES and _word(symbol) not in ("true", "false")]
    if roles.keys() == {"0", "1"}:
        return [alphabet.choice({"0": HIDDEN})]
    zeros = [symbol for symbol in others if roles[symbol] == ZERO]
    if zeros and any(clue in roles for clue in CLUES[1:]):
        mines = {symbol: alphabet.fixed.get(symbol, FLAG) for symbol in others if symbol not in zeros}
        meanings = (ZERO, mines), (ZERO, dict.fromkeys(mines, HIDDEN)), (HIDDEN, mines)
        return [alphabet.choice(dict.fromkeys(zeros, role) | rest) for role, rest in meanings]
    hidden = [symbol for symbol in others if symbol not in alphabet.fixed]
    if hidden:
        return [alphabet.choice(dict.fromkeys(hidden, HIDDEN))]
    return [alphabet.choice(dict.fromkeys(others, role)) for role in (HIDDEN, MINE) if others]


def read_mines(grid: Grid) -> "Layout":
    """The layout that a grid shows."""
    from ...core.layout import Layout

    rules = GridRules(grid)
    roles = _mask(rules) or _solved(rules)
    if not roles:
        raise _no_layout(rules)
    marks = "".join(rules.rows(roles))
    mines = frozenset(divmod(found.start(), grid.width) for found in re.finditer(MINE, marks))
    return Layout(height=grid.height, width=grid.width, mines=mines)


def _word(symbol: str) -> str:
    return _SPELLED_OUT.get(symbol, symbol)


def _mask(rules: GridRules) -> Roles:
    """The roles in a grid of one symbol for a mine and one for none, or {} if it is no such grid."""
    words = {symbol: _word(symbol) for symbol in rules.symbols}
    stars = {symbol for symbol in words if words[symbol] in _STARS}
    ground = words.keys() - stars if stars else {symbol for symbol in words if words[symbol] in _GROUND}
    mines = words.keys() - ground
    is_two = len(ground) <= 1 and (bool(stars) or (bool(ground) and len({mine.lower() for mine in mines}) <= 1))
    if not is_two or not _VIEWS_ONLY.isdisjoint(words) or not set("Ff🚩⚑").isdisjoint(words):
        return {}
    if not set(CLUES[1:]).isdisjoint(words) and words.keys() != {"0", "1"}:
        return {}
    if any(symbol.isdigit() and len(symbol) > 1 for symbol in words):
        return {}  # a code of ms-toollib's
    return dict.fromkeys(ground, ZERO) | dict.fromkeys(mines, MINE)


def _solved(rules: GridRules) -> Roles:
    """The roles in a grid that shows each mine and every other cell's clue, or {} if it is no such grid."""
    clues = {symbol: symbol for symbol in rules.symbols if symbol in CLUES}
    others = [symbol for symbol in rules.symbols if symbol not in clues]
    if not clues.keys() - {ZERO} or not 0 < len(others) < 4 or not _VIEWS_ONLY.isdisjoint(others):
        return {}
    for zero in [None] if ZERO in clues else [None, *(symbol for symbol in others if symbol not in _STARS)]:
        mines = {symbol for symbol in others if symbol != zero}
        roles = clues | dict.fromkeys(others, ZERO) | dict.fromkeys(mines, MINE)
        if (len(mines) == 1 or mines <= _STARS) and rules.is_solved(roles):
            return roles
    return {}


def _no_layout(rules: GridRules) -> BoardError:
    if not _VIEWS_ONLY.isdisjoint(rules.symbols):
        return board_error()
    if any(clue in rules.symbols for clue in CLUES[1:]):
        return BoardError(
            "no layout: the numbers are not the counts of the mines that it shows; "
            "`exactmines solve` takes a board that a player sees"
        )
    symbol = min(rules.symbols, key=lambda symbol: (symbol in "*.", rules.count(symbol)))
    return rules.fault(f"cannot tell whether {named(symbol)} is a mine: write * for a mine and . for none", symbol)
