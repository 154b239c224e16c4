"""Alphabets that one tool uses whole, and that a grid's symbols give away."""

from ...core.board import CLUES, FLAG, HIDDEN, MINE, SAFE
from ..grid import BLANK
from .alphabet import ZERO, Alphabet, Roles
from .rules import Rules

# 14 is a flag that proved wrong, 15 and 16 are mines that a lost game shows, and 18 is a cell that is being pressed.
_TOOLLIB = {"10": HIDDEN, "11": FLAG, "12": SAFE, "14": SAFE, "15": MINE, "16": MINE, "18": HIDDEN}
_LEETCODE = {"E": HIDDEN, "M": HIDDEN, "B": ZERO, "X": MINE}


def dialect_of(rules: Rules, alphabet: Alphabet, *, is_array: bool) -> tuple[Roles, int | None]:
    """The roles that the grid's dialect fixes, if it has one, and the total if the grid gives that away too."""
    symbols = {symbol for symbol in rules.symbols if symbol not in alphabet.given}
    if _is_leetcode(rules, symbols, is_array):
        return _LEETCODE, rules.count("M") + rules.count("X")
    is_toollib = (is_array or "10" in symbols) and not any(symbol[0] == "-" and symbol[1:] for symbol in symbols)
    roles = dict(_TOOLLIB) if is_toollib else {}
    if is_array and all(symbol in alphabet.fixed and alphabet.fixed[symbol] != HIDDEN for symbol in symbols - {BLANK}):
        roles[BLANK] = HIDDEN  # null, as the only thing that can be hidden
    return roles, None


def _is_leetcode(rules: Rules, symbols: set[str], is_array: bool) -> bool:
    """There `M` is a mine that the player cannot see. The numbers must count just those, and the one that went off."""
    if not ({*_LEETCODE, *CLUES[1:]} >= symbols == set(rules.symbols) and "M" in symbols):
        return False
    if not ({"E", "B"} <= symbols or (is_array and symbols & {"E", "B"})):
        return False
    roles = {symbol: symbol for symbol in CLUES} | _LEETCODE | {"M": MINE}
    return rules.is_solved(roles)
