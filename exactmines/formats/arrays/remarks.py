"""What is said around an array, on lines of their own or under a record's other keys: its total and its size."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ...core.errors import BoardError
from ..reading import Count, quoted
from ..totals import FILLER_WORDS, LEFT_WORDS, MINE_WORDS, count_kind

HEIGHTS, WIDTHS = ("rows", "height"), ("columns", "cols", "width")
COMMENT_MARKS = ("#", "//", "/*", "%")
_MOST_NOTES = 5
_DECLARED = r"(?:(?:const|let|var|val|final|static|public|private|int|define|letting)\s++|self\.)*+"
_STATEMENT = re.compile(
    rf"{_DECLARED}([A-Za-z][A-Za-z_ ]*?)(?:\s*+:\s*+int)?(?:\s*+[:=]\s*+|\s++)(-?[0-9]{{1,30}})[.,]?"
)
_NUMBER_WORDS = {"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty", "forty"}
_SMALL_WORDS = FILLER_WORDS | LEFT_WORDS | {"is", "are", "be", "hidden", "x", "int", "to", "find"}


class Remark(NamedTuple):
    line: int
    text: str


class Facts:
    """Statements about one board. `doubts` may be totals, and are errors unless a total is plainly stated."""

    def __init__(self, remarks: Iterable[Remark] = ()) -> None:
        self.counts: list[Count] = []
        self.doubts: list[Count] = []
        self.sides: list[tuple[str, int, int | None]] = []
        self.notes: list[str] = []
        self.skipped: list[Remark] = []
        for remark in remarks:
            self._take(remark)

    def all_counts(self, stated_elsewhere: Iterable[Count] = ()) -> list[Count]:
        return [*stated_elsewhere, *self.counts] or list(self.doubts)

    def side(self, names: tuple[str, ...]) -> int | None:
        return next((length for name, length, _ in self.sides if name in names), None)

    def check_size(self, height: int, width: int) -> None:
        for name, stated, line in self.sides:
            unit, actual = ("rows", height) if name in HEIGHTS else ("columns", width)
            if stated != actual:
                raise BoardError(f"the header says {stated} {unit}, but the grid has {actual}", line=line)

    def _take(self, remark: Remark) -> None:
        line, text = remark
        parts = re.split(r";|\s(?:#|//)|,\s*+(?=[A-Za-z])", text[:1000].strip("#/*% \t"))
        used = [self._take_part(part.strip(), remark) for part in parts if part.strip()]
        if used and all(used):
            return
        self.skipped.append(remark)
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(f"skipped line {line}: {quoted(text)}")
        elif len(self.notes) == _MOST_NOTES:
            self.notes.append(f"skipped more lines, from line {line} on")

    def _take_part(self, part: str, remark: Remark) -> bool:
        line, comment = remark.line, remark.text.startswith(COMMENT_MARKS)
        stated = _STATEMENT.fullmatch(re.sub(r"^([0-9]++) ([A-Za-z ]++)$", r"\2: \1", part[:200]))
        key, number = (stated[1], int(stated[2])) if stated else ("", 0)
        is_prose = re.fullmatch(r"(?i)(?:mine|bomb) [0-9]+", part) or (comment and part[0].isdigit())
        if (kind := key_kind(key)) and not is_prose:
            self.counts.append(Count(number, part, line, kind == "left"))
            return True
        if key.lower() in HEIGHTS + WIDTHS and not comment:
            self.sides.append((key.lower(), number, line))
            return True
        if placed_of := re.fullmatch(r"(?i)flag(?:s|ged) *[:=]? *[0-9]+ ?/ ?([0-9]{1,30})", part):
            self.counts.append(Count(int(placed_of[1]), part, line))
            return True
        # `n` is the total in Codewars' kata, but the size in most programs. `remaining` does not say what remains.
        if key.lower() in ("n", *LEFT_WORDS):
            self.doubts.append(Count(None, part, line))
        elif _seems_a_count(part):
            (self.doubts if comment else self.counts).append(Count(None, part, line))
        return False


def key_kind(key: str) -> str | None:
    """`count_kind`, also of words that run together, as in `minecount`."""
    return count_kind(re.sub(r"(?i)(mines?|bombs?)", r"_\1_", key).lower()) or count_kind(key)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", name[:1000])]


def _seems_a_count(text: str) -> bool:
    """Whether a number stands close to a word for mines, or as in `30x16/99` and `Flags: 1/10`."""
    if re.search(r"(?i)[0-9]x[0-9]++[x/][0-9]|flags\W*+[0-9]++ ?/|(?:mines|bombs)\s*+[:=]\s*+[^\s\[({=]", text):
        return True
    words = [word for word in words_of(text) if word not in _SMALL_WORDS]
    pairs = [*pairwise(words), *pairwise(reversed(words))]
    return any(word in MINE_WORDS and (other.isdigit() or other in _NUMBER_WORDS) for word, other in pairs)


def may_be_cells(text: str) -> bool:
    """Whether a line that is in no array could be a row, and so may not be skipped."""
    if text.startswith(COMMENT_MARKS) or re.fullmatch(r"""[\s{});"']*+|={3,}|-{3,}|\*/|[0-9]{4}-[0-9: T-]{5,}""", text):
        return False
    if re.match(r"[A-Za-z_]\w*+\s*+=", text):
        return False
    return "??" in text or not any(set(word.lower()) - set("fhumxsebo") for word in re.findall(r"[^\W\d_]{2,}", text))
