"""What rows look like, for telling whether another line could be one of them."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from ..symbols.alphabet import ALWAYS_HIDDEN, FIXED, KNOWN

SEPARATORS = frozenset(' \t|,;"[]')
DIGITS = frozenset("0123456789")

_LINE_END, _MANY_CELLS = 400, 100  # in a long line, this many characters at each end are searched for this many cells
_PUNCTUATION = frozenset("(){}<>:=+&%^")
_DECORATED = re.compile(r"\s*+([-*#_~]++) ?(\w.*?[\w:?!]) ?\1\s*+")  # as in `--- My game ---`
_CLUES_AMONG_BLANKS = re.compile(r"(?=[^A-Za-z]*?  )\W*+(?:[1-8]\W*+){2,}+(?<= )")
_PIECE = re.compile(
    r"""(?x)
      (?P<place> [(\[] [0-9]++ ,\ ? [0-9]++ [)\]] )
    | (?P<label> [^\W\d_]++ \ ? [:=] )
    | (?P<number> (?<![^\s,;|:="(\[]) [0-9]++ (?:[-x/:.][0-9]++)*+ \.?+ (?![^\s,;|:")\]]) )
    | (?P<letters> [^\W\d_]++ ) (?: '[a-z]++ | (?:[?.]|!++)(?!\S) )?
    | ."""
)


def shapes_of(lines: Iterable[str]) -> set[str]:
    """The lines with `x` for each symbol, so that `| 1 | ? |` is `| x | x |`."""
    text = "\n".join(map(str.strip, lines))
    shapes = text.translate({ord(symbol): "x" for symbol in set(text) - SEPARATORS - {"\n"}}).split("\n")
    return {re.sub("  +", " ", shape) if "  " in shape else shape for shape in set(shapes)}


def tokens_in(line: str) -> list[str]:
    return re.findall(r'[^\s|,;"\[\]]+', line)


def are_names(text: str) -> bool:
    """Whether the letters in `text` follow the alphabet, as those that name cells do. Some skip `f` or `m`."""
    codes = [ord(letter) for letter in text if letter.isalpha() and letter not in "FMS"]
    return len(codes) > 1 and all((b - a) in (1, 2, -25) for a, b in pairwise(codes))


class Look:
    """What some rows have in common."""

    def __init__(self, rows: list[str]) -> None:
        self.rows = rows
        self.shapes = shapes_of(rows)
        self.symbols = set("".join(rows)) - SEPARATORS
        longest = max(self.shapes, key=lambda shape: (shape.count("x"), shape))
        self.is_parted = _is_parted(longest)
        self.width = self.cells_in(longest)

    @property
    def is_regular(self) -> bool:
        """Whether all rows are alike, as they are not where a blank is a cell."""
        return len(self.shapes) == 1

    @property
    def can_hide(self) -> bool:
        """Whether the rows have a symbol that could be a hidden cell."""
        return any(symbol not in FIXED for symbol in self.symbols)

    def fits(self, line: str) -> bool:
        """Whether `line` has its symbols and separators in the same places as one of the rows."""
        return not self.shapes.isdisjoint(shapes_of([line]))

    def has_style_of(self, line: str) -> bool:
        """Whether `line` parts its cells as the rows do, however many it has."""
        (shape,) = shapes_of([line])
        marks = set(shape) - {"x"}
        return _is_parted(shape) == self.is_parted and any(marks == set(other) - {"x"} for other in self.shapes)

    def cells_in(self, line: str) -> int:
        tokens = tokens_in(line)
        return len(tokens) if self.is_parted else sum(map(len, tokens))

    def is_native(self, symbol: str) -> bool:
        """Whether `symbol` could be a cell here. A letter can be only if these rows use it: "Medium" is a title."""
        is_usual = (symbol in FIXED or symbol in KNOWN) and not symbol.isalpha()
        return symbol in self.symbols or symbol in DIGITS or is_usual

    def holds_row(self, line: str) -> bool:
        """Whether `line` holds most of a row: at least two cells together, and half as many as these rows have."""
        if "0" not in self.symbols and _CLUES_AMONG_BLANKS.match(line[:_LINE_END]):
            return True  # this may be the only row with blanks for 0
        outline = self._outline(line)
        stretches = outline.split("w")
        if outline.startswith("#"):
            stretches = stretches[:1]  # a comment may quote anything after its first word
        elif outline.count("c") > outline.count("w"):
            stretches = [outline]  # the words may be typos among the cells
        cells = max(stretch.count("c") for stretch in stretches)
        return cells >= min(2, self.width) and (2 * cells >= min(self.width, _MANY_CELLS) or self._has_blank_cells)

    def has_only_cells(self, line: str) -> bool:
        return set(self._outline(line)) == {"c"}

    def _outline(self, line: str) -> str:
        """`line` with `c` for each possible cell, `w` for each word, and `#` for a mark that begins a comment."""
        line = line.strip()
        if self._is_lettered and self.fits(line):
            return "c" * self.width
        if len(line) > 2 * _LINE_END:
            line = line[:_LINE_END] + line[-_LINE_END:]
        if self.is_parted:
            line = re.sub(r"\b[A-Za-z]_?[0-9]+\b", "name", line)  # as a spreadsheet's columns have
        if decorated := _DECORATED.fullmatch(line):
            line = decorated[2]
        if "-" not in self.symbols:
            line = re.sub(r" - (?=[^\W\d]{2})|(?<=[^\W\d]{2}) - ", " ", line)  # a dash
        for a, b in (self.width, len(self.rows)), (len(self.rows), self.width):
            line = re.sub(rf"(?<!\S){a} ?[xX] ?{b}(?![^\s,:)])", "size", line)
        text = self._after_comment_mark(line)
        return "#" * (text != line) + "".join(map(self._outline_of, _PIECE.finditer(text)))

    def _after_comment_mark(self, line: str) -> str:
        """A `#` may be a hidden cell instead, unless a word follows it or the grid hides its cells in another way."""
        found = re.match(r'[\s"]*+(#++|//(?!/))( *+)([^\W\d]{2})?', line)
        if not found:
            return line
        mark, gap, word = found.groups()
        if mark == "//":
            is_mark = bool(word or (gap and "/" not in self.symbols))
        else:
            hides_otherwise = "#" not in self.symbols and not self.symbols.isdisjoint(ALWAYS_HIDDEN)
            is_mark = bool(gap) and (hides_otherwise or (mark == "#" and bool(word or not self.is_parted)))
        return line[found.end(2) :] if is_mark else line

    def _outline_of(self, piece: re.Match[str]) -> str:
        text = piece[0]
        if piece["number"]:
            return self._outline_of_number(text, is_first=piece.start() == 0)
        if piece["letters"]:
            return "c" * len(text) if self._are_cells(piece["letters"]) and "'" not in text else "w"
        if text in SEPARATORS or text in "'`":
            return ""
        if piece["place"]:
            return "cc" if self.width == 2 and text[0] == "[" else "w"
        return "w" if piece["label"] or text in _PUNCTUATION - self.symbols else "c"

    def _outline_of_number(self, number: str, is_first: bool) -> str:
        """Titles have numbers and dates, so one counts as cells only if it looks like those of these rows."""
        if "9" in number and "9" not in self.symbols:
            return "w"
        if len(number) == 1:
            return "c" if self.width > 1 or is_first else "w"
        if self._has_blank_cells and "0" not in number:
            return "c" * len(number)
        if self.is_parted and (len(number) in self._cell_lengths or number in ("10", "11", "12")):
            return "c"
        is_row = len(number) == self.width or (
            len(number) > 2 and number.isdigit() and abs(len(number) - self.width) == 1
        )
        return "c" * len(number) if is_row and not self.is_parted else "w"

    def _are_cells(self, letters: str) -> bool:
        """Whether letters are cells: the grid's own with at most one typo, or names of cells such as `abcd`."""
        others = set(letters) - self.symbols - set("FMS")
        is_typo = len(others) == 1 and letters.isascii() and (letters.isupper() or len(set(letters)) == 1)
        return not others or is_typo or (len(letters) > 2 and are_names(letters))

    @cached_property
    def _is_lettered(self) -> bool:
        return len({symbol.lower() for symbol in self.symbols - FIXED.keys() - KNOWN.keys() if symbol.isalpha()}) > 1

    @cached_property
    def _cell_lengths(self) -> set[int]:
        return set(map(len, tokens_in(" ".join(self.rows))))

    @cached_property
    def _has_blank_cells(self) -> bool:
        """Whether blanks seem to stand for 0s, so that a row may show only a few cells."""
        return "0" not in self.symbols and len(set(map(self.cells_in, self.rows))) > 1


def _is_parted(shape: str) -> bool:
    tokens = tokens_in(shape[:2000])
    return len(tokens) > 1 and max(map(len, tokens)) < 4 and ("x" in tokens or len(tokens) > 2)
