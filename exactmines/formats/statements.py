"""What a file says around a board: its total, its size and its first click.

`Statements` reads these lines for every family of files, so a line means the same above a grid, a list or a link.
A wrong total gives wrong answers, so a line that may state one is never ignored. Each line is one of these:

    a statement     `mines: 13`, `int rows = 9;` or `start: 3,4`, which is used
    a likely total  `Expert, 99 mines`, which is an error unless it repeats a total that is stated
    a hint          `remaining: 3` or `# 13 mines`, which is an error only if no total is stated
    anything else   a title or a comment, which is skipped with a note
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from ..core.board import Cell
from ..core.errors import BoardError
from .grid import plain
from .limits import CELLS, SizeLimit
from .reading import Count, Draft, LayoutReading, quoted

if TYPE_CHECKING:
    from ..core.layout import Layout

NumberedLine = tuple[int, str]
Side = Literal["rows", "columns"]

COMMENT_MARKS = ("#", "//", "/*", "%")
SIDE_NAMES: dict[str, Side] = {
    **dict.fromkeys(["rows", "height"], "rows"),
    **dict.fromkeys(["columns", "cols", "width"], "columns"),
}
MINE_WORDS = {"mines", "mine", "bombs", "bomb", "minen", "minas", "bombes", "bombas", "nmines", "minecount", "nummines"}

_LEFT_WORDS = {"left", "remaining", "unflagged", "remain"}
_FILLER_WORDS = {"total", "count", "number", "num", "no", "nr", "nb", "n", "of", "in", "all", "amount"}
_NUMBER_WORDS = {"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty", "forty"}
# Words that may stand between a number and "mines", as in `10 hidden mines` or `mines to find: 10`.
_LINKING_WORDS = {"is", "are", "be", "hidden", "x", "land", "secret", "unknown", "more", "int", "to", "find"}
_PASSED_OVER = _FILLER_WORDS | _LEFT_WORDS | _LINKING_WORDS

_SENTENCE = r"(?i)there (?:are|is) ([0-9]+) (?:mines?|bombs?)(?: in (?:all|total))?\.?|(?:mines|bombs) \(([0-9]+)\)"
_DECLARATION = (
    r"\b(?:(?:const|let|var|val|final|static|public|private|int|define|letting)\s++|self\.)(?=[A-Za-z])"
    r"|:\s*+int(?=\s*+=)"
)
_HINT = r"""(?ix)
    (?: \b(?:mines|bombs)\b.*[\s:=]                       # a question and its answer
      | ^\W*+[mk]\s*[:=]\s*                               # a key that does not say what it counts
      | ^\W*+(?:left|remain(?:ing)?|unflagged)[\s:=]+
      | (?:мин|雷|지뢰)\w*\W+                              # "mines" in another script
    ) [0-9]+[\s;]*$"""
_COUNT_IN_WORDS = r"(?i)(?:mines|bombs)\s*+[:=]\s*+(?!none|unknown)[^\s\[({=]"  # `Known mines: a dozen`
_LONGEST_STATEMENT = 200
_MOST_NOTES = 5


class Statements:
    """What is stated about one board. `read` its lines, then `apply` them to the board that was found.

    In `counts` and `hints`, a line that cannot be read as a total has no number.
    """

    def __init__(self, lines: Iterable[NumberedLine] = (), limit: SizeLimit = CELLS) -> None:
        self.limit = limit
        self.counts: list[Count] = []
        self.hints: list[Count] = []
        self.sides: list[tuple[Side, int, int | None]] = []  # each with its length and its line
        self.start: Cell | None = None
        self.skipped: list[NumberedLine] = []
        self.notes: list[str] = []
        self._unlabelled: list[Count] = []
        for number, line in lines:
            self.read(number, line)

    def read(self, number: int, line: str) -> None:
        if not self.take(number, line):
            self.skip(number, line)

    def take(self, number: int, line: str) -> bool:
        """Record what the line states, if it is a statement such as `mines: 13`."""
        text = plain(line).replace('"', "").strip(" \t,;|")
        if len(text) > _LONGEST_STATEMENT:
            return False
        is_comment = text.startswith(COMMENT_MARKS)
        parts = _parts(_without_markup(text))
        taken = [self._take_part(number, text if len(parts) == 1 else part, part, is_comment) for part in parts]
        for part, was_taken in zip(parts, taken):
            if any(taken) and not was_taken:
                self.skip(number, part)
        return any(taken)

    def skip(self, number: int, line: str, *, with_note: bool = True) -> None:
        """Leave out a title or a comment, but remember it if it may give the total."""
        self.skipped.append((number, line))
        start, unread = line[:1000], Count(None, line.strip(), number)
        if start.lstrip(' \t"').startswith(COMMENT_MARKS):
            if _comment_may_give_total(start):
                self.hints.append(unread)
        elif _is_likely_total(start):
            self.counts.append(unread)
        elif re.search(_HINT, start) or re.search(_COUNT_IN_WORDS, start):
            self.hints.append(unread)
        if with_note and len(self.notes) < _MOST_NOTES:
            self.notes.append(f"skipped line {number}: {quoted(line.strip())}")
        elif with_note and len(self.notes) == _MOST_NOTES:
            self.notes.append(f"skipped more lines, from line {number} on")

    def add_side(self, side: Side, length: int, line: int | None = None) -> None:
        self.sides.append((side, length, line))
        stated = {side: length for side, length, _ in self.sides[-2:]}
        self.limit.check_area(stated.get("rows", 1), stated.get("columns", 1), line=line)

    def add_unlabelled(self, value: int, said: str, line: int) -> None:
        """Record `13` or `n = 13`, which is the total unless it may be the length of a side."""
        self._unlabelled.append(Count(value, said, line))

    def length_of(self, wanted: Side) -> int | None:
        return next((length for side, length, _ in self.sides if side == wanted), None)

    def possible_totals(self) -> list[Count]:
        """Every line that states the total, or may."""
        return [*self.counts, *self._unlabelled, *self.hints]

    def has_size(self, height: int, width: int) -> bool:
        return all(stated == (height if side == "rows" else width) for side, stated, _ in self.sides)

    def check_size(self, height: int, width: int) -> None:
        self.limit.check_area(height, width)
        for side, stated, line in self.sides:
            if stated != (actual := height if side == "rows" else width):
                raise BoardError(f"the header says {stated} {side}, but the grid has {actual}", line=line)

    def apply(self, draft: Draft, first_row: int | None = None) -> Draft:
        """The board with these counts and notes added, if it has the stated size. It begins on line `first_row`."""
        height, width = len(draft.rows), len(draft.rows[0])
        self.check_size(height, width)
        counts, notes = self._counts_for(height, width, first_row, draft.counts)
        return draft._replace(counts=counts or list(self.hints), notes=[*draft.notes, *self.notes, *notes])

    def apply_to_layout(self, layout: "Layout", first_row: int | None = None) -> LayoutReading:
        """The layout with the stated first click, if it has the stated size and total."""
        self.check_size(layout.height, layout.width)
        counts, notes = self._counts_for(layout.height, layout.width, first_row, ())
        check_mines(layout, counts)
        return LayoutReading(layout if self.start is None else replace(layout, start=self.start), [*self.notes, *notes])

    def _counts_for(
        self, height: int, width: int, first_row: int | None, known: Sequence[Count]
    ) -> tuple[list[Count], list[str]]:
        """All the counts, and notes on what each unlabelled number was taken for. A size stands above its rows."""
        counts, notes = [*known, *self.counts], []
        for count in self._unlabelled:
            is_above = first_row is None or (count.line or 0) <= first_row
            sides = (height,) if count.text.isdigit() else (height, width)  # in a program, `n` may be either side
            if not (is_above and count.number in sides):
                counts.append(count)
                notes.append(f"took {quoted(count.text)} on line {count.line} for the total")
            elif counts:
                notes.append(f"took {quoted(count.text)} on line {count.line} for the size")
            else:
                counts.append(count._replace(number=None))
        return counts, notes

    def _take_part(self, number: int, said: str, part: str, is_comment: bool) -> bool:
        """`said` is how a message quotes the part."""
        key, value = _key_and_value(part)
        name = key.lower()
        if name in ("mine", "bomb") and (re.fullmatch(r"\w+ [0-9]+", part) or not re.search(r"[0-9]", value)):
            return False  # `Mine 3` is a name, and `MINE = '*'` a symbol
        if kind := count_kind(re.sub(r"(?i)flags(?=.*(left|remain))|(?<=remaining )flags", "mines", key)):
            if is_comment and (name == "total" or not re.fullmatch(r"-?[0-9]+", value) or part.endswith(key)):
                return False  # prose such as `# 3 mines` need not mean the total
            if value in ("[]", "{}", "()"):
                return False  # a list of mines that the program has yet to fill
            if value.lower() not in ("none", "unknown"):
                whole = re.fullmatch(r"([-+]?[0-9]+)(?:\.0*)?", value)
                self.counts.append(Count(int(whole[1]) if whole else None, said, number, kind == "left"))
            return True
        if name in ("flags", "flagged") and (placed_of := re.fullmatch(r"[0-9]+ ?/ ?([0-9]+)", value)):
            self.counts.append(Count(int(placed_of[1]), said, number))
        elif name == "start":
            if not self._take_start(number, value, is_comment):
                return False
        elif is_comment or not re.fullmatch(r"[0-9]+", value) or name not in ("n", *SIDE_NAMES):
            return False
        elif name == "n":
            self.add_unlabelled(int(value), said, number)
        else:
            self.add_side(SIDE_NAMES[name], int(value), number)
        if _is_likely_total(part):  # in the remark at its end, as in `rows = 9  # 10 mines`
            self.hints.append(Count(None, said, number))
        return True

    def _take_start(self, number: int, value: str, is_comment: bool) -> bool:
        cell = re.fullmatch(r"\(?([0-9]+)[\s,;]+([0-9]+)\)?", value)
        if cell is None:
            if is_comment or not re.search(r"[0-9]", value):
                return False
            raise BoardError("the first click is written `start: ROW,COL`", line=number)
        start = int(cell[1]), int(cell[2])
        if self.start not in (None, start):
            raise BoardError("a second start, which differs from the first", line=number)
        self.start = start
        return True


def is_statement(line: str) -> bool:
    try:
        return Statements().take(0, line)
    except BoardError:  # it is raised again when the line is taken, with the line's number
        return True


def count_kind(key: str) -> Literal["total", "left"] | None:
    """What a key counts: "total" for `Mines`, `numBombs` or `totalmines`, "left" for `mines left`, None for others."""
    for spaced in key, re.sub(r"(mines?|bombs?)", r" \1 ", key.lower()):
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\w", spaced.replace("_", " "))}
        if (words & MINE_WORDS or words == {"total"}) and words <= MINE_WORDS | _LEFT_WORDS | _FILLER_WORDS:
            return "left" if words & _LEFT_WORDS else "total"
    return None


def check_mines(layout: "Layout", counts: Iterable[Count]) -> None:
    """Raise BoardError if a stated total is not the layout's. It shows its mines, so other counts do not matter."""
    for count in counts:
        if count.number not in (None, len(layout.mines)) and not count.left:
            cause = f"the file says {count.number} mines, but the layout has {len(layout.mines)}"
            raise BoardError(cause, line=count.line)


def _without_markup(text: str) -> str:
    """The line without comment marks, Markdown's bullets and bold, and a program's `const` or `int`."""
    text = re.sub(r"^(?:[-*] |/[/*]|%+)|\s*\*/$", "", text.replace("**", "")).replace("💣", "mines ")
    return re.sub(_DECLARATION, "", text).lstrip("# \t")


def _parts(text: str) -> list[str]:
    """The statements of a line such as `rows: 9, mines: 10`, or else the whole line."""
    pair = r"([A-Za-z][A-Za-z_ ]*+[:=] *+(?:[0-9]++(?:[/:x][0-9]++)*+|[A-Za-z]++(?=  |[\t,;|]|$)))[\s,;|]*+"
    return re.findall(pair, text) if re.fullmatch(f"(?:{pair}){{2,}}", text) else [text]


def _key_and_value(text: str) -> tuple[str, str]:
    """The halves of `mines: 13`, `mines,13`, `mines 13` or `13 mines`, without a remark at the end."""
    text = re.sub(r"\s((#|//).*|\([A-Za-z][^()0-9]*\))$", "", text).rstrip().rstrip(",;")
    if sentence := re.fullmatch(_SENTENCE, text):
        return "count of mines", sentence[1] or sentence[2]
    text = re.sub(r"(?i)^the (.*) is (?=[0-9])", r"\1: ", text)
    if pair := re.fullmatch(r"([A-Za-z][A-Za-z_. -]*?)(?:\s*[:=,;|\t][\s:=,;|]*|\s+(?=[-+]?[0-9]))(.*)", text):
        return pair[1], pair[2]
    if (pair := re.fullmatch(r"([0-9]+)[ ,;\t]+([A-Za-z ]+)", text)) and count_kind(pair[2]):
        return pair[2], pair[1]
    return "", ""


def _is_likely_total(text: str) -> bool:
    """Whether a number stands close to a word for mines, or follows a size or the flags: `30x16/99`, `Flags: 1/10`."""
    if re.search(r"(?i)[0-9]x[0-9]+ ?[x/] ?[0-9]|flags\W*+[0-9]++ ?/ ?[0-9]", text):
        return True
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).replace("💣", " mines ")
    words = [word for word in re.findall(r"[^\W\d_]+|\d+", spaced.lower()) if word not in _PASSED_OVER]
    return any(
        a in MINE_WORDS and (b.isdigit() or b in _NUMBER_WORDS)
        for pair in pairwise(words)
        for a, b in (pair, pair[::-1])
    )


def _comment_may_give_total(comment: str) -> bool:
    # What `solve` prints must read back, though its comments quote other totals and count the forced mines.
    if re.search(r"^# (file|note|answer|chance): |[0-9] safe, ", comment):
        return False
    # A cell, a name such as `mine 3`, and a link have numbers that count nothing.
    text = re.sub(r"(?i)\b[0-9]+,[0-9]+|(?<![0-9] )\b(?:mine|bomb) [0-9]+|https?://\S+", "other", comment)
    return _is_likely_total(text) or any(re.search(form, text) for form in (_HINT, r"(?i)\btotal\b[\s:=]*[0-9]"))
