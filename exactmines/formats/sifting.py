"""Which lines of a text are rows, and which are statements, comments, titles and borders.

The danger is to drop a damaged row as if it were a title. So a line that resembles the other rows is kept,
and fails later with its own error.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..board import HIDDEN
from ..errors import BoardError
from .facts import Facts, seems_a_count
from .lines import EMPTY, Line, cut, filled, numbered, plain, repeated, unpacked
from .reading import quoted, too_many_cells
from .rulers import counts_up
from .symbols import BORDER, TWO_FACED, Alphabet, symbols_in

_MOST_TITLES = 1000
_DIGITS = frozenset("0123456789")
_FENCE = re.compile(r"\s*+```(?:text|txt|plain|plaintext|csv)?\s*+")  # anything else after it may be a row


def gather(text: str, alphabet: Alphabet, facts: Facts) -> tuple[list[Line], list[Line]]:
    """The lines that may be rows, and those with words in them. Statements go to `facts`."""
    rows: list[Line] = []
    prose: list[Line] = []
    cells, closed, fences = 0, False, 0
    for number, raw in numbered(text, facts.max_cells):
        if _FENCE.fullmatch(raw) and "`" not in alphabet.known:
            if (fences := fences + 1) > 2:
                raise BoardError("a second fenced block begins here; a file holds one board", line=number)
            continue
        if _is_rule(raw, alphabet):
            continue
        line = unpacked(cut(number, raw, facts.max_cells))
        if not alphabet.known.issuperset(line.cells) and _has_words(line, alphabet):
            stated = facts.take(number, raw) or raw.lower().startswith("sep=")  # Excel names its separator
            if not stated and not _starts_with_hash(line):
                prose.append(line)
            elif not stated and seems_a_count(raw) and "safe" not in raw:  # an answer counts both kinds
                facts.skip(number, raw)
            if len(prose) > _MOST_TITLES:
                raise line.fault(f"no board: more than {_MOST_TITLES:,} lines are words and not rows")
            # Even where empty cells have a meaning, the empty rows beyond a line of words are padding.
            rows, closed = rows if cells else [], cells > 0
        elif filled(line) or (line.cells and EMPTY in alphabet.meanings and not closed):
            rows.append(line)
            cells, closed = cells + len(filled(line)), False
            if cells > 1.5 * facts.max_cells + 10_000:  # rulers and borders count here too
                raise too_many_cells(facts.max_cells)
    return rows, prose


def _is_rule(raw: str, alphabet: Alphabet) -> bool:
    """Whether this is a border that could not be a row: `+---+`, `=====` or `|---|---|`."""
    text = plain(raw).strip()
    if text.strip("+-=|: \t"):
        return False
    if any(corner in text and corner not in alphabet.known for corner in "+=:"):
        return True
    return "--" in text and bool(text.strip("|").strip("-"))


def _starts_with_hash(line: Line) -> bool:
    return plain(line.raw).lstrip(' \t"').startswith("#")


def _tokens(line: Line) -> Sequence[str]:
    return filled(line) if line.separator else ["".join(line.cells)]


def _is_word(token: str, alphabet: Alphabet) -> bool:
    letters = set(filter(str.isalpha, set(token)))
    strange = letters - alphabet.known
    return len(strange) > 1 or (bool(strange) and len(letters) > 2 and token[1:].islower())


def _has_words(line: Line, alphabet: Alphabet) -> bool:
    tokens = set(_tokens(line))
    strange = tokens - alphabet.known
    if counts_up(filled(line)):
        return False
    if len(strange) > 1 and all(re.fullmatch(r"[A-Za-z]_?[0-9]+", token) for token in tokens):
        return True  # names of columns: c1, c2, c3
    return any(_is_word(token, alphabet) for token in strange)


def _is_doubtful(line: Line) -> bool:
    """Whether the line could as well be a comment, an ornament or a date."""
    if _starts_with_hash(line) or (len(line.cells) > 1 and repeated(line) in ("-", "*", "_", "~")):
        return True
    return len(line.raw) < 30 and re.match(r"\s*(19|20)\d\d-[01]\d-[0-3]\d\b", line.raw) is not None


def _style(line: Line) -> tuple[bool, bool]:
    return bool(line.separator), plain(line.raw.lstrip()[:1]) == "|"


class _Pattern:
    """What the rows of a grid look like, going by most of its cells."""

    def __init__(self, lines: list[Line], alphabet: Alphabet) -> None:
        lines = [line for line in lines if filled(line)] or lines
        sure = (
            [line for line in lines if not _is_doubtful(line)]
            or [line for line in lines if not repeated(line)]
            or lines
        )
        clean = [line for line in sure if alphabet.known.issuperset(line.cells)]
        votes: Counter[tuple[tuple[bool, bool], int]] = Counter()
        for line in clean if 2 * len(clean) >= len(sure) else sure:
            votes[_style(line), len(line.cells)] += len(line.cells)
        self.style, self.width = votes.most_common(1)[0][0]
        self.alphabet = alphabet
        self.used = symbols_in([line for line in lines if self.fits(line) and not repeated(line)]) & alphabet.known
        self.hides = any(alphabet.meanings.get(symbol) == HIDDEN or symbol in TWO_FACED for symbol in self.used)
        # A letter that could be a cell counts as one only if this grid uses it: "Medium" is a title.
        self.native = _DIGITS | symbols_in(clean) | {symbol for symbol in alphabet.known if not symbol.isalpha()}

    def fits(self, line: Line) -> bool:
        return (_style(line), len(line.cells)) == (self.style, self.width)

    def share(self, symbols: Iterable[str]) -> float:
        """The part of `symbols` that could stand in this grid."""
        text = "".join(symbols)
        return sum(map(text.count, self.native.intersection(text))) / max(len(text), 1)

    def takes_doubtful(self, line: Line) -> bool:
        symbol = filled(line)[0]
        if self.alphabet.given.get(symbol) == BORDER:
            return not repeated(line) and self.fits(line)
        if self.fits(line):
            return self.share(filled(line)) > 0.5 or self.alphabet.known.issuperset(line.cells)
        if _style(line) != self.style or symbol.isdigit() or self.share(filled(line)) <= 0.5:
            return False
        # Of the wrong length: a damaged row if the grid is drawn with this symbol.
        in_use = symbol in self.used or (not self.hides and symbol in "#-_")
        return in_use and len(line.cells) > 1 and (not repeated(line) or len(line.cells) <= self.width + 1)

    def takes(self, line: Line) -> bool:
        """Whether a line without words belongs to the grid, sound or not."""
        if _is_doubtful(line):
            return self.takes_doubtful(line)
        if self.alphabet.known.issuperset(line.cells) or self.fits(line):
            return True
        return self.share(filled(line)) >= 0.5 or (len(line.cells) > 1 and counts_up(filled(line)))

    def resembles(self, line: Line) -> bool:
        """Whether a line with words is a row all the same, with typos or with a remark beside it."""
        tokens = _tokens(line)
        if self.style[0]:
            cells = sum(token in self.native for token in tokens)
            return cells > len(tokens) - cells and 2 * cells >= self.width
        if len(tokens) == 1:
            marks = sum(tokens[0].count(symbol) for symbol in self.used if not symbol.isalnum())
            return abs(len(tokens[0]) - self.width) <= 2 and (marks > 1 or self.share(tokens) >= 0.5)
        return any(
            len(token) == self.width > 1 and self.share(token) == 1 and not (index and token.isdigit())
            for index, token in enumerate(tokens)
        )


def sift(lines: list[Line], prose: list[Line], alphabet: Alphabet) -> tuple[list[Line], list[Line]]:
    """The rows of the grid, rulers included, and the titles around it."""
    if not lines:
        return [], prose
    pattern = _Pattern(lines, alphabet)
    underlines = {(title.number + 1, len(title.raw.strip())) for title in prose}
    rows, titles = [], []
    for line in lines:
        if (line.number, len(line.cells)) in underlines and repeated(line) == "-" and not pattern.fits(line):
            continue
        if pattern.takes(line):
            rows.append(line)
        elif not _starts_with_hash(line):
            titles.append(line)
    for line in prose:
        (rows if pattern.resembles(line) else titles).append(line)
    rows.sort(key=lambda line: line.number)
    titles.sort(key=lambda line: line.number)
    for line in titles:
        if rows and rows[0].number < line.number < rows[-1].number and repeated(line) not in ("-", "_", "~"):
            strange = next((cell for cell in line.cells if cell not in alphabet.known), "")
            cause = f"{quoted(line.raw.strip())} stands between rows, but is not one; a file holds one board"
            raise line.fault(cause, at=strange)
    return rows, titles
