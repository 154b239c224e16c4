"""What the lines of a file say about cells, with lists that run over several lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from ...core.board import Cell
from ..coordinates import Coordinates
from .dialect import Dialect
from .grammar import Parse, parse
from .tokens import NUMERAL, LineShape, Run
from .transcript import CellEntry, Labels, Line, Transcript, is_comment
from .words import AXES, Vocabulary, with_words

Pair = tuple[int, int]

# "Found 1,200 safe cells" has a count, whereas "safe: 1,200 mines: 3,4" has two pairs.
_THOUSANDS = re.compile(
    r"\A((?:(?:found|deduced|proved|there are) )?\d{1,3}),(?=\d{3} (?:safe )?(?:cells|squares|mines|bombs|flags)\b)",
    re.IGNORECASE,
)
_WHOLE_FLOATS = re.compile(r"(?<![\d.])(\d{1,9})\.0{1,9}+((?:[,;\t ] ?)(?:[a-z]{1,3}=)?\d{1,9})\.0{1,9}+(?![\d%])")
_FIGURE = re.compile(r"\d*\.?\d+")


class Named(NamedTuple):
    """A pair whose axes the file names, so that only its base and origin are left to be declared."""

    row: int
    col: int


class Statement(NamedTuple):
    """What a line says of some cells, such as "safe" or "open". Only a hint has no pairs."""

    line: Line
    meaning: str
    pairs: Sequence[Pair]


@dataclass
class _List:
    """A list that may go on in the next line. `announced` is the length that its heading gives."""

    heading: Line
    meaning: str
    legend: str | None
    depth: int
    begun: bool
    announced: int | None = None
    length: int = 0


def locate(pair: Pair, coordinates: Coordinates, height: int) -> Cell:
    """The cell of a pair that was read. Axes that the file names come before the declared order."""
    if isinstance(pair, Named) and coordinates.order != "row,col":
        pair = pair[::-1]
    return coordinates.cell(pair, height)


def statements(transcript: Transcript, vocabulary: Vocabulary, dialect: Dialect) -> list[Statement]:
    """Read every line that is left in the transcript: as statements, as noise, or as not understood."""
    reader = _Reader(transcript, with_words(vocabulary, dialect.safe_words, dialect.mine_words), dialect.axes)
    for line in transcript.deadline.paced(transcript.lines):
        reader.read(line)
    return reader.finish()


class _Reader:
    def __init__(self, transcript: Transcript, vocabulary: Vocabulary, axes: str) -> None:
        self.transcript, self.vocabulary = transcript, vocabulary
        self.axes = AXES | {"x": "row", "y": "col"} if axes == "x=row" else AXES
        self.found: list[Statement] = []
        self.list: _List | None = None
        self.certain_tallies: list[tuple[Line, Pair]] = []

    def read(self, line: Line) -> None:
        number, text = line
        if not text or text.isspace():
            if self.list and self.list.begun and self.list.depth <= 0 and number not in self.transcript.skipped:
                self._end_list()
            return
        entry = self.transcript.entries.get(line)
        parsed, numbers = self._parse_entry(entry) if isinstance(entry, CellEntry) else self._parse_text(text)
        if ("#" in text or "//" in text) and is_comment(text):  # it may be a heading in Markdown
            self._begin_list(line, Parse() if parsed.names_cell else parsed, numbers)
            self.transcript.pass_over(*line)
        elif self.list and parsed.items:
            self._go_on(self.list, line, parsed, numbers)
        elif self.list and not self.list.begun and not text.strip(" \t-=[{"):  # an underline, or the list's bracket
            self.list.depth += parsed.depth
        else:
            if self.list or parsed.heading is not None:
                self._begin_list(line, parsed, numbers)
            self.transcript.says_nothing |= parsed.says_nothing
            if parsed.labels and (parsed.said or parsed.says_nothing):
                self.transcript.begin_list(number, parsed.labels)
            if parsed.said:
                self._state(line, parsed.said, numbers)
            else:
                self._pass_over(line, parsed, numbers)

    def finish(self) -> list[Statement]:
        self._end_list()
        # "A mine in 0 of 500 samples" is debug output if the cell is claimed elsewhere. Else it may be the answer.
        stated = {pair for statement in self.found for pair in statement.pairs} if self.certain_tallies else set()
        for line, pair in self.certain_tallies:
            if pair not in stated:
                self.transcript.doubt(*line, names_cell=True)
        return self.found

    def _parse_text(self, text: str) -> tuple[Parse, list[int]]:
        """What a line says, and the numbers that its runs of pairs refer to."""
        plain = _with_plain_numbers(text)
        return parse(LineShape(NUMERAL.sub("0", plain)), self.vocabulary, self.transcript.deadline), _numbers(plain)

    def _parse_entry(self, entry: CellEntry) -> tuple[Parse, list[int]]:
        """The same for an entry. Its keys and verdict may be any words, so the grammar says what they mean."""
        if entry.uncertain:
            return Parse(understood=False, names_cell=True), []
        shape = LineShape(NUMERAL.sub("0", entry.keys), len(entry.pairs), entry.axis, NUMERAL.sub("0", entry.verdict))
        numbers = [*_numbers(entry.keys), *chain.from_iterable(entry.pairs), *_numbers(entry.verdict)]
        return parse(shape, self.vocabulary, self.transcript.deadline), numbers

    def _state(self, line: Line, said: Sequence[tuple[str, Run | None]], numbers: list[int]) -> None:
        for meaning, run in self.transcript.deadline.paced(said):
            self.found.append(Statement(line, meaning, self._pairs(run, numbers) if run else ()))

    def _pairs(self, run: Run, numbers: list[int]) -> Sequence[Pair]:
        starts = self.transcript.deadline.paced(range(run.start, run.stop, 2))
        pairs = [(numbers[at], numbers[at + 1]) for at in starts]
        if run.axis is None:
            return pairs
        x, y = ("row", "column") if self.axes["x"] == "row" else ("column", "row")
        self.transcript.note(f"Where the file names its axes they were followed: x is the {x}, and y the {y}.")
        return [Named(a, b) if self.axes[run.axis] == "row" else Named(b, a) for a, b in pairs]

    def _pass_over(self, line: Line, parsed: Parse, numbers: list[int]) -> None:
        if not parsed.understood or parsed.items:
            self.transcript.pass_over(*line, understood=False, names_cell=parsed.names_cell)
        elif parsed.counts and not parsed.names_cell and not any(numbers):
            self.transcript.says_nothing = True
            if self.vocabulary.rule == "moves":  # "open 00" may be a move without its space
                self.transcript.pass_over(*line)
        elif parsed.names_cell or not parsed.says_nothing:
            self.transcript.pass_over(*line, names_cell=parsed.names_cell)
            self.transcript.announces_safe_cells |= parsed.counts and parsed.heading == "safe"
            if parsed.tallied and _is_certain(_with_plain_numbers(line[1]), parsed.tallied):
                self.certain_tallies.append((line, self._pairs(parsed.tallied, numbers)[0]))

    def _begin_list(self, line: Line, parsed: Parse, numbers: list[int]) -> None:
        self._end_list()
        if parsed.heading is not None:
            announced = numbers[-1] if parsed.counts else None
            self.list = _List(line, parsed.heading, parsed.legend, parsed.depth, parsed.names_cell, announced)

    def _go_on(self, open_list: _List, line: Line, parsed: Parse, numbers: list[int]) -> None:
        if open_list.meaning:
            self.transcript.unignore_heading(open_list.heading[0])
            self.transcript.items.add(line[0])
            self.transcript.begin_list(open_list.heading[0], Labels({open_list.meaning}, True))
            runs = [
                run._replace(axis=run.axis or open_list.legend) for run in self.transcript.deadline.paced(parsed.items)
            ]
            self._state(line, [(open_list.meaning, run) for run in runs], numbers)
            open_list.length += sum(run.stop - run.start for run in runs) // 2
        else:
            self.transcript.pass_over(*line, names_cell=True)
        open_list.depth += parsed.depth
        open_list.begun = True
        if parsed.depth < 0 and open_list.depth <= 0:
            self._end_list()

    def _end_list(self) -> None:
        """If the length is not the one announced, "mines: 10" may have been the board's total and no heading."""
        if self.list and self.list.length and self.list.announced not in (None, self.list.length):
            self.transcript.doubt(*self.list.heading, names_cell=True)
        self.list = None


def _is_certain(text: str, cell: Run) -> bool:
    """Whether the count or probability that `text` gives for `cell` may mean never or always: 0, 1.0 or 500 of 500."""
    numerals = list(NUMERAL.finditer(text))
    rest = f"{text[: numerals[cell.start].start()]} {text[numerals[cell.stop - 1].end() :]}"
    figures = list(map(float, _FIGURE.findall(rest)))
    return not {0, 1, 100}.isdisjoint(figures) or len(set(figures)) < len(figures)


def _with_plain_numbers(text: str) -> str:
    """`text` with `2.0, 5.0` as `2, 5`, and a count such as `1,200` as `1200`."""
    plain = _WHOLE_FLOATS.sub(r"\1\2", text) if ".0" in text else text
    count = _THOUSANDS.match(plain)
    return count[1] + plain[count.end() :] if count else plain


def _numbers(text: str) -> list[int]:
    return list(map(int, NUMERAL.findall(text)))
