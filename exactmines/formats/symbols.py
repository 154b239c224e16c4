"""What the symbols of a grid mean: the fixed ones, the user's, and the three that depend on the rest."""

import re
from collections.abc import Mapping, Sequence

from ..board import CLUES, FLAG, HIDDEN, SAFE
from ..errors import BoardError, UsageError
from .lines import EMPTY, Line, plain
from .reading import quoted

BORDER = "="
TWO_FACED = "xX.-"

_FIXED = {
    **{clue: clue for clue in CLUES},
    **dict.fromkeys("?HhUu_#⬜◻◽□❓❔", HIDDEN),
    **dict.fromkeys("FfMm*🚩⚑💣💥", FLAG),
    **dict.fromkeys("Ss", SAFE),
}
_MEANINGS = {"hidden": HIDDEN, "mine": FLAG, "flag": FLAG, "safe": SAFE, "zero": "0", "border": BORDER}
_NAMES = {HIDDEN: "hidden", FLAG: "a mine", SAFE: "safe"}


class Alphabet:
    """The symbols that a grid may hold. `given` are the user's, which come before all others."""

    def __init__(
        self, symbols: str | Mapping[str, str] | None = None, *, dialect: dict[str, str] | None = None
    ) -> None:
        self.given = _given(symbols)
        self.meanings = _FIXED | (dialect or {})
        self.meanings |= {s: meaning for s, meaning in self.given.items() if meaning != BORDER}
        self.known = frozenset([*self.meanings, *TWO_FACED, EMPTY])


def _given(symbols: str | Mapping[str, str] | None) -> dict[str, str]:
    if symbols is None:
        return {}
    if isinstance(symbols, str):
        pairs = [part.partition("=")[::2] for part in re.split(r"[,;]?\s+|[,;](?=\w+=)", symbols) if part]
    elif isinstance(symbols, Mapping):
        pairs = [(str(name), str(value) or "empty") for name, value in symbols.items()]
    else:
        raise UsageError("symbols are a string like 'hidden=. mine=?', or a mapping")
    given: dict[str, str] = {}
    for name, value in pairs:
        meaning = name if len(name) == 1 and name in CLUES else _MEANINGS.get(name.lower())
        if meaning is None or not value:
            raise UsageError(
                f"cannot read {quoted(name)} in the symbols: write them like 'hidden=. mine=?', "
                f"with the names {', '.join(_MEANINGS)} or a clue from 0 to 8"
            )
        for symbol in _listed(plain(value)):
            if given.setdefault(symbol, meaning) != meaning:
                raise UsageError(f"the symbols give {_shown(symbol)} two meanings")
    return {symbol.swapcase(): meaning for symbol, meaning in given.items()} | given


def _listed(value: str) -> list[str]:
    """The symbols in `.`, `.-`, `.,-`, `-1` or `empty`."""
    symbols: list[str] = []
    for part in value.split(","):
        if part.lower() == "empty":
            symbols.append(EMPTY)
        else:
            symbols += [part] if re.fullmatch(r"-?\w+", part) else part
    return symbols


def interpret(lines: Sequence[Line], alphabet: Alphabet) -> tuple[list[str], str, str | None]:
    """Rows of equal length in a board's own symbols; how they were read; and a caution about `x` or `*`."""
    used = symbols_in(lines)
    _check_known(lines, used, alphabet)
    meanings = {symbol: alphabet.meanings[symbol] for symbol in used if symbol in alphabet.meanings}
    guessed = _two_faced(lines, used - meanings.keys(), meanings)
    meanings |= guessed
    table = {ord(symbol): meaning for symbol, meaning in meanings.items() if len(symbol) == 1}
    rows = [
        line.cells.translate(table) if isinstance(line.cells, str) else "".join(map(meanings.__getitem__, line.cells))
        for line in lines
    ]
    for symbol, meaning in guessed.items():
        if meaning == "0":
            _check_zeros(lines, rows, symbol, meanings)
    told = [s for s in sorted(meanings) if meanings[s] == HIDDEN or meanings[s] != s.upper()]
    risky = [s for s in told if s in ("x", "X", "*") and s not in alphabet.given]
    caution = f"read with {_legend(risky, meanings)}; --symbols changes that" if risky else None
    return rows, _legend(told, meanings), caution


def symbols_in(lines: Sequence[Line]) -> set[str]:
    used: set[str] = set()
    for line in lines:
        used.update(line.cells)
    return used


def _shown(symbol: str) -> str:
    return "empty" if symbol == EMPTY else symbol if symbol.isprintable() else quoted(symbol)


def _legend(symbols: list[str], meanings: Mapping[str, str]) -> str:
    return ", ".join(f"{_shown(s)} {_NAMES.get(meanings[s], 'for ' + meanings[s])}" for s in symbols)


def _first(lines: Sequence[Line], symbols: set[str]) -> tuple[Line, str]:
    line = next(line for line in lines if not symbols.isdisjoint(line.cells))
    return line, next(cell for cell in line.cells if cell in symbols)


def _check_known(lines: Sequence[Line], used: set[str], alphabet: Alphabet) -> None:
    if strange := used - alphabet.known:
        line, symbol = _first(lines, strange)
        raise unknown_symbol(line, symbol)
    if EMPTY in used and EMPTY not in alphabet.meanings:
        cause = "an empty cell is ambiguous: pass --symbols hidden=empty or --symbols zero=empty"
        raise _first(lines, {EMPTY})[0].fault(cause, at=EMPTY)


def unknown_symbol(line: Line, symbol: str) -> BoardError:
    kind = "a clue, which goes from 0 to 8" if symbol.isdigit() else "a cell"
    return line.fault(f"{quoted(symbol)} is not {kind}; if it is no typo, --symbols gives it a meaning", at=symbol)


def _two_faced(lines: Sequence[Line], open_: set[str], fixed: Mapping[str, str]) -> dict[str, str]:
    """The meanings of `x`, `.` and `-`, as far as the other symbols settle them."""
    crosses, blanks = open_ & {"x", "X"}, open_ & {".", "-"}
    if len(blanks) > 1:
        raise _ambiguous(lines, ".", "the grid has both '.' and '-'")
    if HIDDEN in fixed.values():
        cross, blank = FLAG, "0"
    elif not (crosses and blanks):
        cross, blank = HIDDEN, HIDDEN
    elif "0" in fixed.values():
        cross, blank = FLAG, HIDDEN
    else:
        cross, blank = HIDDEN, "0"
    return dict.fromkeys(crosses, cross) | dict.fromkeys(blanks, blank)


def _check_zeros(lines: Sequence[Line], rows: list[str], symbol: str, meanings: Mapping[str, str]) -> None:
    """Accept `symbol` for 0 only as a real game shows it: in one spelling, never beside a covered cell."""
    if list(meanings.values()).count("0") > 1:
        raise _ambiguous(lines, symbol, "the grid also has a literal 0")
    # The whole grid as one number, a bit a cell and a gap after each row: a shift is a step to a neighbour.
    text, stride = " ".join(rows).encode(), len(rows[0]) + 1
    zeros, covered = _bits(text, b"0"), _bits(text, (HIDDEN + FLAG + SAFE).encode())
    covered |= covered << 1 | covered >> 1
    if clash := zeros & (covered | covered << stride | covered >> stride):
        row = (len(text) - clash.bit_length()) // stride
        raise _ambiguous(lines[row:], symbol, "as a 0 it would touch a covered cell")


def _bits(text: bytes, ones: bytes) -> int:
    return int(text.translate(bytes(b"01"[byte in ones] for byte in range(256))), 2)


def _ambiguous(lines: Sequence[Line], symbol: str, reason: str) -> BoardError:
    options = f"--symbols 'hidden={symbol}' or --symbols 'zero={symbol}'"
    cause = f"'{symbol}' is ambiguous, since {reason}: pass {options}"
    return _first(lines, {symbol})[0].fault(cause, at=symbol)
