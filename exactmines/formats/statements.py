"""What a file says around a grid: the total, the size and the first click. Lines that say none of it are noted."""

import re
from itertools import pairwise

from ..core.board import MAX_CELLS, Cell
from ..core.errors import BoardError
from .grid import plain
from .reading import Count, check_cells, quoted
from .totals import FILLER_WORDS, LEFT_WORDS, MINE_WORDS, count_kind

_SIDES = {"rows": "rows", "height": "rows", "columns": "columns", "cols": "columns", "width": "columns"}
_NUMBER_WORDS = {"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty", "forty"}
_PASSED_OVER = FILLER_WORDS | LEFT_WORDS | {"is", "are", "hidden", "x", "land", "secret", "unknown", "more"}
# A question and its answer, a key that does not say what it counts, or a word for mines in another script.
_MAY_COUNT = r"(?i)(\b(mines|bombs)\b.*[\s:=]|^\s*(m|k|left|remaining)\s*[:=]\s*|(мин|雷|지뢰)\w*\W+)[0-9]+\s*$"
_SENTENCE = r"(?i)there (?:are|is) ([0-9]+) (?:mines?|bombs?)(?: in (?:all|total))?\.?|(?:mines|bombs) \(([0-9]+)\)"
_LONGEST_STATEMENT = 200
_MOST_NOTES = 5


class Statements:
    """What is stated about one board, gathered line by line."""

    def __init__(self, max_cells: int = MAX_CELLS) -> None:
        self.max_cells = max_cells
        self.counts: list[Count] = []
        self.notes: list[str] = []
        self.start: Cell | None = None
        self.sides: list[tuple[str, int, int | None]] = []
        self.skipped: list[tuple[int, str]] = []
        self._hints: list[Count] = []
        self._bare: list[Count] = []

    def take(self, number: int, line: str) -> bool:
        """Record what the line states, if it is a statement such as `mines: 13`."""
        text = plain(line).replace('"', "").strip(" \t,;|")
        if len(text) > _LONGEST_STATEMENT:
            return False
        is_comment = text.startswith("#")
        parts = _parts(re.sub(r"^(?:[-*]|//) ", "", text.replace("**", "")).lstrip("# \t"))
        taken = [self._take_part(number, text if len(parts) == 1 else part, part, is_comment) for part in parts]
        for part, was_taken in zip(parts, taken):
            if any(taken) and not was_taken:
                self.skip(number, part)
        return any(taken)

    def _take_part(self, number: int, said: str, part: str, is_comment: bool) -> bool:
        key, value = _key_and_value(part)
        name = key.lower()
        if name in ("mine", "bomb") and re.fullmatch(r"\w+ [0-9]+", part):
            return False  # `Mine 3` is a name
        if kind := count_kind(re.sub(r"(?i)flags(?=.*(left|remain))|(?<=remaining )flags", "mines", key)):
            if is_comment and (name == "total" or not re.fullmatch(r"-?[0-9]+", value) or part.endswith(key)):
                return False  # prose such as `# 3 mines` need not mean the total
            if value.lower() not in ("none", "unknown"):
                whole = re.fullmatch(r"([-+]?[0-9]+)(?:\.0*)?", value)
                self.counts.append(Count(int(whole[1]) if whole else None, said, number, kind == "left"))
        elif name in ("flags", "flagged") and (placed_of := re.fullmatch(r"[0-9]+ ?/ ?([0-9]+)", value)):
            self.counts.append(Count(int(placed_of[1]), said, number))
        elif name == "start":
            return self._take_start(number, value, is_comment)
        elif is_comment or not re.fullmatch(r"[0-9]+", value) or name not in ("n", *_SIDES):
            return False
        elif name == "n":
            self.bare_number(int(value), said, number)
        else:
            self.side(name, int(value), number)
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

    def side(self, name: str, length: int, line: int | None = None) -> None:
        """Record a stated height or width."""
        self.sides.append((_SIDES[name], length, line))
        stated = {side: length for side, length, _ in self.sides[-2:]}
        check_cells(stated.get("rows", 1), stated.get("columns", 1), self.max_cells, line=line)

    def bare_number(self, value: int, said: str, line: int) -> None:
        """Record a number that does not say what it counts: it is the total, unless it may be the grid's side."""
        self._bare.append(Count(value, said, line))

    def skip(self, number: int, line: str) -> None:
        """Leave out a title. A count of mines in it must agree with the total, and cannot stand for it."""
        self.skipped.append((number, line))
        if seems_a_count(line):
            self.counts.append(Count(None, line.strip(), number))
        elif re.search(_MAY_COUNT, line[:1000]):
            self._hints.append(Count(None, line.strip(), number))
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(f"skipped line {number}: {quoted(line.strip())}")
        elif len(self.notes) == _MOST_NOTES:
            self.notes.append(f"skipped more lines, from line {number} on")

    def comment(self, number: int, line: str) -> None:
        """Leave out a comment. A count of mines in it matters only where no total is stated."""
        self.skipped.append((number, line.lstrip("# ")))
        count = r"(?i)\b[0-9]+ (mines?|bombs?)\b|\b(mines|bombs|total)\b[\s:=]*[0-9]++(?!,[0-9])"
        # What `solve` prints reads back, though its comments quote other totals and count the forced mines.
        is_answer = re.search(r"^# (file|note|answer|chance): |[0-9] safe, ", line[:1000])
        if not is_answer and (re.search(count, line[:1000]) or _has_size_and_count(line)):
            self._hints.append(Count(None, line.strip(), number))

    def has_size(self, height: int, width: int) -> bool:
        return all(stated == (height if side == "rows" else width) for side, stated, _ in self.sides)

    def check_size(self, height: int, width: int, first_row: int = 0) -> None:
        """Hold the grid to the stated size, and settle the counts that had to wait for it. A size precedes its rows."""
        check_cells(height, width, self.max_cells)
        for side, stated, line in self.sides:
            if stated != (actual := height if side == "rows" else width):
                raise BoardError(f"the header says {stated} {side}, but the grid has {actual}", line=line)
        for count in self._bare:
            is_above = not first_row or (count.line or 0) <= first_row
            may_be_side = is_above and count.number == height and (height == width or count.text.isdigit())
            if not may_be_side:
                self.counts.append(count)
                self.notes.append(f"took {quoted(count.text)} on line {count.line} for the total")
            elif self.counts:
                self.notes.append(f"took {quoted(count.text)} on line {count.line} for the size")
            else:
                self.counts.append(count._replace(number=None))
        self.counts = self.counts or self._hints
        self._bare, self._hints = [], []


def is_statement(line: str) -> bool:
    try:
        return Statements(max_cells=10**500).take(0, line)
    except BoardError:  # it is raised again when the line is taken, with the line's number
        return True


def _parts(text: str) -> list[str]:
    """The statements of a line such as `rows: 9, mines: 10`, or else the whole line."""
    pair = r"([A-Za-z][A-Za-z_ ]*+[:=] *+(?:[0-9]++(?:[/:x][0-9]++)*+|[A-Za-z]++(?=  |[\t,;|]|$)))[\s,;|]*+"
    return re.findall(pair, text) if re.fullmatch(f"(?:{pair}){{2,}}", text) else [text]


def _key_and_value(text: str) -> tuple[str, str]:
    """The halves of `mines: 13`, `mines,13`, `mines 13` or `13 mines`, without a remark at the end."""
    text = re.sub(r"\s(#.*|\([A-Za-z][^()0-9]*\))$", "", text).rstrip()
    if sentence := re.fullmatch(_SENTENCE, text):
        return "count of mines", sentence[1] or sentence[2]
    text = re.sub(r"(?i)^the (.*) is (?=[0-9])", r"\1: ", text)
    if pair := re.fullmatch(r"([A-Za-z][A-Za-z_. -]*?)(?:\s*[:=,;|\t][\s:=,;|]*|\s+(?=[-+]?[0-9]))(.*)", text):
        return pair[1], pair[2]
    if (pair := re.fullmatch(r"([0-9]+)[ ,;\t]+([A-Za-z ]+)", text)) and count_kind(pair[2]):
        return pair[2], pair[1]
    return "", ""


def _has_size_and_count(text: str) -> bool:
    return re.search(r"[0-9][xX][0-9]+ ?[xX/] ?[0-9]", text[:1000]) is not None


def seems_a_count(text: str) -> bool:
    """Whether a number stands close to a word for mines, or follows a size as in `30x16/99`."""
    if _has_size_and_count(text):
        return True
    words = re.findall(r"[^\W\d_]+|\d+", text[:1000].lower().replace("💣", " mines "))
    words = [word for word in words if word not in _PASSED_OVER]
    return any(
        a in MINE_WORDS and (b.isdigit() or b in _NUMBER_WORDS)
        for pair in pairwise(words)
        for a, b in (pair, pair[::-1])
    )
