"""What a file says around its grid: the total, the size and the first click."""

import re
from itertools import pairwise

from ..board import FLAG, Board, Cell
from ..errors import BoardError
from .lines import plain
from .reading import Count, Draft, Reading, ReadOptions, check_cells, quoted

_MINES = {"mines", "mine", "bombs", "bomb", "minen", "minas", "bombes"}
_LEFT = {"left", "remaining", "unflagged"}
_FILLERS = {"total", "count", "number", "num", "no", "nr", "n", "of", "in", "all"}
_SIDES = {"rows": "rows", "height": "rows", "columns": "columns", "cols": "columns", "width": "columns"}
_LONGEST_FACT = 200


def count_kind(key: str) -> str | None:
    """What a key counts: "total" for `Mines` or `numBombs`, "left" for `mines left`, None for others."""
    words = set(re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\w", key.replace("_", " ")))
    words = {word.lower() for word in words}
    if not (words & _MINES or words == {"total"}) or words - _MINES - _LEFT - _FILLERS:
        return None
    return "left" if words & _LEFT else "total"


class Facts:
    """The statements of one file, gathered line by line."""

    def __init__(self, max_cells: int) -> None:
        self.max_cells = max_cells
        self.counts: list[Count] = []
        self.notes: list[str] = []
        self.start: Cell | None = None
        self._sides: list[tuple[str, int, int | None]] = []

    def take(self, number: int, raw: str) -> bool:
        """Record what the line states, if it is a statement such as `mines: 13`."""
        text = plain(raw).replace('"', "").strip(" \t,;|")
        if len(text) > _LONGEST_FACT:
            return False
        comment = text.startswith("#")
        key, value = _key_and_value(text.lstrip("# \t"))
        name = key.lower()
        if name in ("mine", "bomb") and re.fullmatch(r"[# ]*\w+ [0-9]+", text):
            return False  # `Mine 3` is a name
        if kind := count_kind(key):
            if comment and (name == "total" or not re.fullmatch(r"-?[0-9]+", value) or text.endswith(key)):
                return False  # prose such as `# 3 mines` need not mean the total
            return self._take_count(number, text, value, kind)
        if name == "start":
            return self._take_start(number, value, comment)
        if name in _SIDES and not comment and re.fullmatch(r"[0-9]+", value):
            self.side(name, int(value), number)
            return True
        return False

    def _take_count(self, number: int, text: str, value: str, kind: str) -> bool:
        if value.lower() not in ("none", "unknown"):
            whole = re.fullmatch(r"([-+]?[0-9]+)(?:\.0*)?", value)
            self.counts.append(Count(int(whole[1]) if whole else None, text, number, kind == "left"))
        return True

    def _take_start(self, number: int, value: str, comment: bool) -> bool:
        cell = re.fullmatch(r"\(?([0-9]+)[\s,;]+([0-9]+)\)?", value)
        if cell is None:
            if comment or not re.search(r"[0-9]", value):
                return False
            raise BoardError("the first click is written `start: ROW,COL`", line=number)
        start = int(cell[1]), int(cell[2])
        if self.start not in (None, start):
            raise BoardError("a second start, which differs from the first", line=number)
        self.start = start
        return True

    def side(self, name: str, length: int, line: int | None = None) -> None:
        """Record a stated height or width."""
        self._sides.append((_SIDES[name], length, line))
        stated = {side: length for side, length, _ in self._sides[-2:]}
        check_cells(stated.get("rows", 1), stated.get("columns", 1), self.max_cells, line=line)

    def skip_title(self, number: int, raw: str) -> None:
        if seems_a_count(raw):
            self.counts.append(Count(None, raw.strip(), number))
        self.skip(number, raw)

    def skip(self, number: int, raw: str) -> None:
        if len(self.notes) < 5:
            self.notes.append(f"skipped line {number}: {quoted(raw.strip())}")
        elif len(self.notes) == 5:
            self.notes.append(f"skipped more lines, from line {number} on")

    def check_size(self, height: int, width: int) -> None:
        check_cells(height, width, self.max_cells)
        for side, stated, line in self._sides:
            if stated != (actual := height if side == "rows" else width):
                raise BoardError(f"the header says {stated} {side}, but the grid has {actual}", line=line)


def _key_and_value(text: str) -> tuple[str, str]:
    """The halves of `mines: 13`, `mines,13`, `mines 13` or `13 mines`, without a remark at the end."""
    text = re.sub(r"\s(#.*|\([A-Za-z][^()0-9]*\))$", "", text).rstrip()
    if pair := re.fullmatch(r"([A-Za-z][A-Za-z_. -]*?)(?:\s*[:=,;|\t][\s:=,;|]*|\s+(?=[-+]?[0-9]))(.*)", text):
        return pair[1], pair[2]
    if (pair := re.fullmatch(r"([0-9]+)[ ,;\t]+([A-Za-z ]+)", text)) and count_kind(pair[2]):
        return pair[2], pair[1]
    return "", ""


def seems_a_count(text: str) -> bool:
    """Whether a number stands close to a word for mines, or follows a size as in `30x16/99`."""
    if re.search(r"[0-9][xX][0-9]+[xX/][0-9]", text[:1000]):
        return True
    words = re.findall(r"[^\W\d_]+|\d+", text[:1000].lower())
    numbers = {
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "twenty",
        "forty",
    }
    words = [word for word in words if word not in _FILLERS | _LEFT | {"is", "are", "hidden", "x"}]
    return any(a in _MINES and (b.isdigit() or b in numbers) for pair in pairwise(words) for a, b in (pair, pair[::-1]))


def settle(draft: Draft, options: ReadOptions) -> Reading:
    """The board with its total, which is the user's if one is given and else the file's."""
    flags = sum(row.count(FLAG) for row in draft.rows)
    notes = list(draft.notes)
    if options.mines is None and options.mines_left is None and not options.no_total:
        total = stated_total(draft.counts, flags)
        if any(count.left for count in draft.counts):
            notes.append(f"the total is {total}: the mines left and {flags} flagged")
    else:
        total = options.mines if options.mines_left is None else options.mines_left + flags
        instead = "no total is used" if total is None else f"the total is {total}"
        differing = [count for count in draft.counts if count.number is None or _total(count, flags) != total]
        notes += [f"{instead}, as asked, though the file says {quoted(count.text)}" for count in differing[:1]]
    return Reading(Board(draft.rows, total), tuple(notes), draft.caution)


def _total(count: Count, flags: int) -> int | None:
    return None if count.number is None else count.number + flags * count.left


def stated_total(counts: list[Count], flags: int) -> int | None:
    """The one total on which all of a file's statements agree."""
    readable = [count for count in counts if count.number is not None]
    total = _total(readable[0], flags) if readable else None
    for count in counts:
        said = quoted(count.text)
        if count.number is None:
            if total is not None and str(total) in re.findall(r"[0-9]+", count.text):
                continue  # a title that repeats the total
            cause = f"cannot read a count of mines in {said}: write `mines: N`, or pass --mines or --no-total"
        elif count.number < 0:
            cause = f"the count of mines cannot be negative, as in {said}"
        elif _total(count, flags) != total:
            cause = f"two totals: {said} disagrees with {quoted(readable[0].text)}; keep one, or pass --mines"
        else:
            continue
        raise BoardError(cause, line=count.line)
    return total
