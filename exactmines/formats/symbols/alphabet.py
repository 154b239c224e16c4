"""The roles that each symbol may have, and those that the user gives."""

import re
from collections.abc import Mapping

from ...core.board import CLUES, FLAG, HIDDEN, MINE, SAFE
from ...core.errors import Choice, UsageError
from ...core.phrases import joined
from ..grid import BLANK, plain
from ..reading import quoted

ZERO, BORDER = "0", "="

Roles = dict[str, str]
"""For each symbol as it is written, the board's own symbol."""

FIXED: Roles = {
    **{clue: clue for clue in CLUES},
    **dict.fromkeys("Ff🚩⚑⚐⛳🏴🏁", FLAG),
    **dict.fromkeys("Mm*💣💥", MINE),
    **dict.fromkeys("Ss", SAFE),
}
ALWAYS_HIDDEN = frozenset("?HhUu#❓❔")
KNOWN: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(ALWAYS_HIDDEN, (HIDDEN,)),
    **dict.fromkeys(".-_⬜◻◽□■▪◼◾⬛🟦🟩🟫🔲🔳█▓▒░·•", (HIDDEN, ZERO)),
    **dict.fromkeys(["x", "X", "-1", "-2"], (HIDDEN, FLAG)),
    **dict.fromkeys("!P", (FLAG,)),
}
"""Symbols that tools are known to use, with the roles that they use them in."""

LOOK_ALIKES = {"l": "1", "I": "1", "O": ZERO, "o": ZERO}
"""Letters that get typed for a digit."""

NEVER_FLAGS = frozenset([*"oO+=~:/\\", BLANK])
_MEANINGS = {"hidden": HIDDEN, "mine": MINE, "flag": FLAG, "safe": SAFE, "zero": ZERO, "border": BORDER}
_NAMES = {HIDDEN: "hidden", FLAG: "flag", MINE: "mine", SAFE: "safe", ZERO: "zero", BORDER: "border"}
_IN_WORDS = {HIDDEN: "hidden", FLAG: "a flag", MINE: "a mine", SAFE: "safe", ZERO: "a 0", BORDER: "a border"}


def possible_roles(symbol: str) -> tuple[str, ...]:
    """The roles that a symbol without a fixed one may have."""
    if symbol in KNOWN:
        return KNOWN[symbol]
    if symbol == "9":
        return (HIDDEN,)
    if (
        not symbol.isprintable()
        or symbol == "\ufffd"
        or any(map(str.isdigit, symbol))
        or LOOK_ALIKES.get(symbol) == "1"
    ):
        return ()
    return (HIDDEN, ZERO) if symbol in NEVER_FLAGS or len(symbol) > 1 else (HIDDEN, ZERO, FLAG)


class Alphabet:
    """The roles that are settled before a grid is looked at: the user's come first, then a dialect's, then `FIXED`."""

    def __init__(self, symbols: str | Mapping[str, str] | None = None, *, dialect: Roles | None = None) -> None:
        self._pairs = _pairs(symbols)
        self.given = _given(self._pairs)
        self.has_margins = self.given.get(BLANK) == BORDER
        if self.has_margins:
            del self.given[BLANK]  # blanks inside the grid are left to the rules
        self.fixed = FIXED | (dialect or {}) | {symbol: role for symbol, role in self.given.items() if role != BORDER}

    def choice(self, roles: Roles) -> Choice:
        """The option that adds `roles` to what the user has said already."""
        groups = {role: [symbol for symbol in roles if roles[symbol] == role] for role in roles.values()}
        added = [(_NAMES.get(role, role), ",".join(map(shown, group))) for role, group in groups.items()]
        label = "; ".join(
            f"{joined(list(map(_in_words, group)))} {'are' if group[1:] else 'is'} {_IN_WORDS.get(role, f'a {role}')}"
            for role, group in groups.items()
        )
        return Choice(label[0].upper() + label[1:], "symbols", " ".join(map("=".join, [*self._pairs, *added])))


def shown(symbol: str) -> str:
    """A symbol as the user would write it in the option."""
    return "empty" if symbol == BLANK else symbol if symbol.isprintable() else quoted(symbol)


def named(symbol: str) -> str:
    """A symbol as a message names it."""
    return "an empty cell" if symbol == BLANK else quoted(symbol)


def legend(roles: Roles) -> str:
    """`. for 0, x hidden`: how the symbols were read, apart from those that mean what they always do."""
    told = [
        (symbol, role) for symbol, role in sorted(roles.items()) if role in (HIDDEN, MINE) or role != symbol.upper()
    ]
    return ", ".join(f"{shown(symbol)} {f'for {role}' if role in CLUES else _IN_WORDS[role]}" for symbol, role in told)


def _in_words(symbol: str) -> str:
    return "an empty cell" if symbol == BLANK else f"“{shown(symbol)}”"


def _pairs(symbols: str | Mapping[str, str] | None) -> list[tuple[str, str]]:
    if symbols is None:
        return []
    if isinstance(symbols, str):
        return [part.partition("=")[::2] for part in re.split(r"[,;]?\s+|[,;](?=\w+=)", symbols) if part]
    if isinstance(symbols, Mapping):
        return [(str(name), str(value).strip() or "empty") for name, value in symbols.items()]
    raise UsageError("symbols are a string like 'hidden=. mine=?', or a mapping")


def _given(pairs: list[tuple[str, str]]) -> Roles:
    given: Roles = {}
    for name, value in pairs:
        role = name if len(name) == 1 and name in CLUES else _MEANINGS.get(name.lower())
        if role is None or not value:
            raise UsageError(
                f"cannot read {quoted(name)} in the symbols: write them like 'hidden=. mine=?', "
                f"with the names {', '.join(_MEANINGS)} or a clue from 0 to 8"
            )
        for symbol in _listed(plain(value)):
            if given.setdefault(symbol, role) != role:
                raise UsageError(f"the symbols give {shown(symbol)} two meanings")
    return {symbol.swapcase(): role for symbol, role in given.items()} | given


def _listed(value: str) -> list[str]:
    """The symbols in `.`, `.-`, `.,-`, `-1` or `empty`. `##` may be one cell or two, and both are meant."""
    symbols: list[str] = []
    for part in filter(None, value.split(",")):
        if part.lower() == "empty":
            symbols.append(BLANK)
        else:
            symbols += [part] if re.fullmatch(r"-?\w+", part) else [part, *part]
    return symbols
