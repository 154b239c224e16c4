"""What a title says that symbols mean, as in `* = hidden`. It settles nothing, but a reading must not contradict it."""

import re
from collections.abc import Iterable

from ...core.board import FLAG, HIDDEN, MINE
from ...core.errors import BoardError
from ..symbols import Alphabet, Roles
from ..symbols.alphabet import named

_ENTRY = re.compile(
    r"""(?ix) (?<![^\s(,;]) ['"`]? ([^\s\d'"`]) ['"`]? \ *+ (?:=|:|-\ |is\ |means\ |marks\ |for\ ) \ *+ (?:an?\ )?
    (?: (hidden|covered|unknown|unopened|unrevealed|closed) (?!\ (?:mine|bomb)) | (flag) | (?:mine|bomb)\b )"""
)

Legend = dict[str, tuple[str, int]]
"""For each symbol, its role and the line that says so."""


def read_legend(lines: Iterable[tuple[int, str]]) -> Legend:
    found = ((entry, number) for number, line in lines for entry in _ENTRY.finditer(line[:1000]))
    return {entry[1]: (HIDDEN if entry[2] else FLAG if entry[3] else MINE, number) for entry, number in found}


def check_legend(legend: Legend, roles: Roles, alphabet: Alphabet) -> None:
    for symbol, (role, line) in legend.items():
        # A flag that the legend calls a mine is safe to read as a flag. A known mine that it calls a flag is not.
        agrees = roles.get(symbol, role) == role or (roles[symbol], role) == (FLAG, MINE)
        if not agrees and symbol not in alphabet.given:
            cause = f"this line gives {named(symbol)} another meaning than it would have by itself"
            choices = [alphabet.choice({symbol: meaning}) for meaning in (role, roles[symbol])]
            raise BoardError(cause, line=line, choices=choices)
