"""ms-toollib's `.board`: `key: value` lines, then what the player sees in [view] and the mines in [real].

Its specification has readers ignore comments and unknown keys, so a number of mines in them is not taken for a total.
"""

import re
from collections.abc import Iterator

from ...core.board import CLUES, HIDDEN, MINE, SAFE
from ...core.errors import BoardError
from ...core.phrases import first_few
from ..grid import Grid, plain, split_lines
from ..reading import Draft, LayoutReading, Source, layout_error, quoted
from ..statements import SIDE_NAMES, Statements, count_kind
from ..symbols import Alphabet, read_mines, read_position
from ..text.cutting import cut
from .fields import from_symbols

# A lost game shows the mine that was hit (X), the others (@), and flags that were wrong (#).
_DIALECT = dict.fromkeys("U?⬜❓", HIDDEN) | dict.fromkeys("Xx@💥💣", MINE) | dict.fromkeys("#❌", SAFE)
_VIEW_CELLS = frozenset([*_DIALECT, *CLUES, *"F🚩"])
_DESCRIPTIONS = ("author", "comment", "game_mode")


def boards(source: Source) -> Iterator[Draft]:
    file = _BoardFile(source)
    if not file.sections.get("[view]"):
        raise (
            layout_error() if file.sections.get("[real]") else BoardError("no board: the file has no rows under [view]")
        )
    alphabet = Alphabet(source.options.symbols, dialect=_DIALECT)
    draft = read_position(file.grid("[view]"), alphabet, kind="ms-toollib's .board", may_be_layout=False)
    if file.ignored:
        draft.notes.append(f"ignored comments and unknown keys: line {first_few(list(map(str, file.ignored)), 5)}")
    yield file.statements.apply(draft)


def layouts(source: Source) -> Iterator[LayoutReading]:
    file = _BoardFile(source)
    if not file.sections.get("[real]"):
        raise BoardError("no layout: the file has no rows under [real]; `exactmines solve` takes its [view]")
    field = from_symbols(file.grid("[real]"), CLUES + ".", "*💣")
    yield file.statements.apply_to_layout(read_mines(field))


class _BoardFile:
    """The rows of each section by their line numbers, and what the other lines state."""

    def __init__(self, source: Source) -> None:
        self.sections: dict[str, dict[int, str]] = {}
        self.statements = Statements()
        self.ignored: list[int] = []
        self._limit = source.limit
        self._sides: dict[str, int] = {}
        self._section = ""
        for number, line in enumerate(split_lines(plain(source.text)), 1):
            if line := line.strip():
                self._take(number, line)

    def grid(self, section: str) -> Grid:
        rows = self.sections[section]
        grid = cut(list(rows.values()), list(rows)).grid
        self._limit.check_area(grid.height, grid.width)
        self.statements.check_size(grid.height, grid.width)
        return grid

    def _take(self, number: int, line: str) -> None:
        if line[0] == "[" and line[-1] == "]":
            self._section = line.lower()
            if self._section in self.sections:
                raise BoardError(f"a second section {quoted(line)}", line=number)
            self.sections[self._section] = {}
        elif line[0] == "#" and not self._begins_with_wrong_flag(line):
            if not re.match(r"#\s*(minesweeper-board|render:)", line, re.IGNORECASE):
                self.ignored.append(number)
        elif ":" in line:
            self._take_key(number, line)
        elif not self._section:
            raise BoardError("expected `key: value`, [view] or [real]", line=number)
        elif self._section not in ("[view]", "[real]"):
            self.ignored.append(number)
        else:
            rows = self.sections[self._section]
            rows[number] = line
            self._limit.check(len(rows))

    def _begins_with_wrong_flag(self, line: str) -> bool:
        """Whether a line that begins with `#` is a row of the view, and no comment."""
        cells = line.replace(" ", "")
        if self._section != "[view]" or not _VIEW_CELLS.issuperset(cells):
            return False
        rows = self.sections["[view]"]
        if "rows" not in self._sides:
            return cells != "#" or len(next(iter(rows.values()), "#")) == 1
        return len(rows) < self._sides["rows"] and len(cells) == self._sides.get("columns", len(cells))

    def _take_key(self, number: int, line: str) -> None:
        key, _, value = map(str.strip, line.partition(":"))
        if count_kind(key[:200]) or key in ("rows", "columns"):
            if not self.statements.take(number, line):
                raise BoardError(f"cannot read a number in {quoted(line)}", line=number)
            if key in SIDE_NAMES and re.fullmatch(r"[0-9]{1,9}", value):
                self._sides[key] = int(value)
                self._limit.check_area(self._sides.get("rows", 1), self._sides.get("columns", 1), line=number)
        elif key.lower() in (*SIDE_NAMES, "start") and re.fullmatch(r"[0-9(),; ]+", value):
            self.statements.take(number, line)
        elif key not in _DESCRIPTIONS:
            self.ignored.append(number)
