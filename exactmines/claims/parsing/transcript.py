"""A file as numbered lines of plain text, and the account of what became of each.

The text is freed of what terminals and libraries wrap around values. A line that states nothing is recorded as noise,
as not understood, or as a report that the program crashed.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from typing import Any, NamedTuple

from ...core.errors import BoardError
from ...core.limits import Deadline
from ...core.phrases import counted
from ...formats.limits import TooLarge
from ...formats.reading import quoted
from ...formats.source import decode
from .dialect import shape

MOST_LINES = 500_000

_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]*+[A-Za-z]|\(B)")
_NUMPY = re.compile(r"np\.u?int\d{1,2}\((-?\d{1,9})\)")
_ENUM = re.compile(r"(<)?\b[A-Z][a-z]{2}[A-Za-z]{0,30}\.([A-Z_]{4,20})\b(?(1): [^<>\n]{1,20}>)")  # <State.MINE: 2>
_TO_ASCII = {
    **dict.fromkeys(map(ord, "\ufeff\u200b\ufe0f\u20e3"), ""),
    **dict.fromkeys(map(ord, "\xa0\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\u201c\u201d"), '"'),
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
    **dict.fromkeys(map(ord, "\u2192\u21d2"), "->"),
    0x2212: "-",
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},
}
# Signs of source code. They count only at the margin: a stack trace quotes code too, but indents it.
_CODE = re.compile(
    r"\n(?:def \w+\(|import [\w.]+(?:;|\n| as )|from [\w.]+ import |#include ?[<\"]|(?:public )?class \w+ ?[:({\n]"
    r"|function \w+\(|fn \w+\()"
)

# The lines by which a program's runtime, or its shell, says that it died.
_CRASH = re.compile(
    r"""
      Traceback\ \(most\ recent\ call\ last\) | ^KeyboardInterrupt | ^\s*+File\ "[^"]++",\ line\ \d        # Python
    | Exception\ in\ thread | ^Error:\ (?:Could\ not\ find\ or\ load|Main\ method|Unable\ to\ access)     # Java
    | ^(?:Caused\ by:\ )?[\w.$]{1,99}(?:Error|Exception)(?::|\s*+$|\ \[)                                  # most
    | ^\s++at\ (?:[^\s(]++\ ?\([^)]*(?::\d+|Source|Method)\)|\S+:\d+:\d+\s*+$)                            # Java, JS
    | ^Uncaught\b | Unhandled\ [Ee]xception | UnhandledPromiseRejection | ^FATAL\ ERROR                   # JS, C#
    | Segmentation\ fault | core\ dumped | Bus\ error | Floating\ point\ exception | Illegal\ instruction  # C, C++
    | ^Abort(?:ed\s*+$|\ trap) | terminate\ called | terminating\ (?:with|due\ to) | stack\ smashing | double\ free
    | Assertion\ (?:failed|.{1,200}\ failed) | AddressSanitizer | \bSIG(?:SEGV|ABRT|KILL|FPE|BUS)\b
    | panicked\ at | has\ overflowed\ its\ stack | ^panic: | ^[Ff]atal\ error:                            # Rust, Go
    | \*\*\*\ Exception: | \.rb:\d+:in\ | ^Execution\ halted | ^ERROR:\ LoadError                         # others
    | \.(?:java|c|cc|cpp|cs):\d+(?::\d+)?:\ error                                                         # compilers
    | (?:^|\d\ )(?:Killed|Terminated)(?::\ \d+)?(?:\s*+$|\ \ ) | ^(?i:time\ limit\ exceeded)              # shells
    | (?:exit\ (?:code|status|value)|exited\ with\ (?:code|status)):?\ -?[1-9]
    """,
    re.VERBOSE,
)
# Nearly every line lacks these, and they are quicker to look for.
_MAYBE_CRASH = re.compile(r"[A-Z][A-Za-z]|\bat |error|exit|panic|dumped|terminat|stack|double free|\.rb:|time limit")
_LONGEST_SEARCHED = 400
_PYTHON_FRAME = re.compile(r'\s*+File "[^"]++", line \d')
_PYTHON_ERROR = re.compile(r"(?:[\w<>]++\.)*+[A-Z_]\w*+(?::|\s*+$)")

MOST_IGNORED, MOST_NOT_UNDERSTOOD, LONGEST_IGNORED = 30, 30, 120

Line = tuple[int, str]

_COMMENT = re.compile(r"\s*+(?:#(?!\d)|//)")
_TWO_NUMBERS = re.compile(
    r"\d[ ,;|\t]{1,20}-?\d|\d\W{1,4}(?:y|col|true|false)"
    r"|\d, ?\w{1,20} ?[=:] ?-?\d{1,9} ?[)\]}]"  # the fields of an object
    r"|^ {0,20}(?:- ){1,3}(?:\w{1,20}: )?\d{1,9}$",  # YAML puts each number on a line of its own
    re.IGNORECASE,
)
_THING = r"(?:safes?|mines?|moves?|cells?|squares?|variables?|assignments?|claims?|deductions?)"
_NONE_OF = rf"(?:(?:no|0|zero) (?:(?:known|forced|certain|new|more|safe) )?{_THING}|{_THING}(?: cells)? 0|none|nothing)"
_NOTHING = re.compile(
    rf"(?:(?:found|there|are|is) )*{_NONE_OF}(?: (?:{_NONE_OF}|{_THING}|and|or|is|are|was|were|can|could|be|to|do"
    r"|found|forced|known|deduced|decided|determined|proved|made|possible|available))*"
)


class Ignored(NamedTuple):
    """A line of a file by its number, cut short if it is long."""

    line: int
    text: str


class NotUnderstood(NamedTuple):
    """A line that is neither a statement nor known noise. Lines that differ only in their numbers share a `shape`."""

    line: int
    text: str
    shape: str
    names_cell: bool


class NoAnswer(BoardError):
    """A file in which no answer was found. An entry in the rubric may teach us its lines that were `not_understood`."""

    def __init__(self, cause: str, *, line: int | None = None, not_understood: Sequence[NotUnderstood] = ()) -> None:
        super().__init__(cause, line=line)
        self.not_understood = not_understood


@dataclass(frozen=True, kw_only=True)
class Read:
    """How a file was read. It is `empty` if it says, by being blank or in words, that there is nothing to say.

    `ignored` are the lines that stated nothing, be they noise or not understood. `crash` is the line of an error
    report that names the error.
    """

    notes: Sequence[str]
    ignored: Sequence[Ignored]  # the first of `ignored_count`
    ignored_count: int
    empty: bool
    not_understood: Sequence[NotUnderstood] = ()  # the first of `not_understood_count`, those that name a cell first
    not_understood_count: int = 0
    crash: Ignored | None = None


class Labels(NamedTuple):
    """What a line such as "mines: ..." lists. "safe: (2, 5)" is not `surely_a_list`: each cell may have such a line."""

    meanings: Set[str]
    surely_a_list: bool

    def joined(self, other: "Labels | None") -> "Labels":
        return Labels({*self.meanings, *other.meanings}, True) if other else self


class CellEntry(NamedTuple):
    """Cells that came as numbers, from JSON, a table or a dialect's pattern. `text` is how the entry is quoted.

    What is said of the cells is in the file's own words: its `keys`, as in "result: safe:", and its `verdict`.
    `axis` is the file's name for the first number of each pair, if it has one.
    """

    text: str
    keys: str
    pairs: Sequence[tuple[int, int]]
    axis: str | None = None
    verdict: str = ""
    uncertain: bool = False  # a probability beside it is neither 0 nor 1


class VariableEntry(NamedTuple):
    """As a CellEntry, for a variable and its value."""

    text: str
    keys: str
    variable: int
    value: bool


Entry = CellEntry | VariableEntry


class Doubt(NamedTuple):
    """A line that was not understood. Sorting puts first those that a person should see first."""

    names_no_cell: bool
    line: int
    text: str


class Transcript:
    """A file while it is read. Each stage of a reader takes from `lines` what it understands, and leaves the rest."""

    def __init__(self, data: bytes | str, deadline: Deadline | None = None) -> None:
        self.deadline = deadline or Deadline()
        self.text = _plain_text(data)
        self.printed = Printed(self.text)
        self.lines: list[Line] = list(enumerate(self.text.split("\n"), 1))
        self.entries: dict[Line, Entry] = {}  # the values of those `lines` that only quote an entry
        self.skipped: set[int] = set()  # the numbers of lines that were blanked as noise
        self.says_nothing = False  # as an empty list does, or a board without a mark
        self.announces_safe_cells = False  # by their count, so it cannot be an empty answer
        self.lists: dict[int, Labels] = {}  # by the number of the line on which they begin
        self.items: set[int] = set()  # the numbers of lines that go on with a list
        self._notes: dict[str, None] = {}
        self._ignored: list[Line] = []
        self._noise_with_cells: set[int] = set()
        self._doubts: list[Doubt] = []
        self._crash: Ignored | None = None
        self._comments = 0

    def line_for(self, number: int, content: str | Entry) -> Line:
        """A line to put among `lines`. An entry's values are kept, so that its text need not be read."""
        if isinstance(content, str):
            return number, content
        self.entries[number, content.text] = content
        return number, content.text

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None

    def pass_over(self, number: int, text: str, *, understood: bool = True, names_cell: bool = False) -> None:
        """Account for a line that states nothing."""
        if is_comment(text):
            self._comments += 1
        elif text.strip() in ("[]", "{}") or (not names_cell and _says_nothing(text)):
            self.says_nothing = True
        elif text.strip(" \t[]{}(),;-=+|"):
            self._ignored.append((number, text))
            if self._notice_crash(number, text):
                return
            if not understood:
                self.doubt(number, text, names_cell=names_cell)
            elif names_cell:
                self._noise_with_cells.add(number)

    def skip(self, at: int, *, may_crash: bool = True) -> None:
        """Blank `lines[at]`, which is known to be noise."""
        number, text = self.lines[at]
        self.lines[at] = number, ""
        self.skipped.add(number)
        self._ignored.append((number, text))
        if may_crash:
            self._notice_crash(number, text)

    def doubt(self, number: int, text: str, *, names_cell: bool) -> None:
        self._doubts.append(Doubt(not names_cell, number, text))

    def _notice_crash(self, number: int, text: str) -> bool:
        crashed = _is_crash(text)
        if crashed and (self._crash is None or number < self._crash.line):
            self._crash = Ignored(number, _cut(text))
        return crashed

    def begin_list(self, number: int, labels: Labels) -> None:
        """All the lists of a JSON value have the number of its first line."""
        self.lists[number] = labels.joined(self.lists.get(number))

    def unignore_heading(self, number: int) -> None:
        """Line `number`, if it was the last to be passed over, has turned out to head a list."""
        if self._ignored and self._ignored[-1][0] == number:
            self._ignored.pop()

    def account(self, found: bool, what: str, example: str) -> dict[str, Any]:
        """The fields of a `Read`. Raises NoAnswer if nothing was `found`, unless the file clearly means that."""
        self._ignored.sort(key=lambda line: line[0])
        if self._crash:
            self._crash = _named_error(self.text.split("\n"), self._crash)
        if not found and (error := self._unreadable(what, example)):
            raise error
        if self._crash:
            self.note("The file holds an error report, so the program may have stopped early.")
        if self._comments:
            self.note(f"Skipped {counted(self._comments, 'comment')}.")
        return {
            "notes": tuple(self._notes),
            "ignored": tuple(Ignored(number, _cut(text)) for number, text in self._ignored[:MOST_IGNORED]),
            "ignored_count": len(self._ignored),
            "empty": not found,
            "not_understood": self._not_understood(),
            "not_understood_count": len(self._doubts),
            "crash": self._crash,
        }

    def refusal(self, cause: str, line: int | None) -> NoAnswer:
        return NoAnswer(cause, line=line, not_understood=self._not_understood())

    def _not_understood(self) -> tuple[NotUnderstood, ...]:
        return tuple(
            NotUnderstood(number, _cut(text), shape(text), not names_no_cell)
            for names_no_cell, number, text in nsmallest(MOST_NOT_UNDERSTOOD, self._doubts)
        )

    def _unreadable(self, what: str, example: str) -> NoAnswer | None:
        """Why a file that states nothing cannot be taken to mean that. It quotes the likeliest try at an answer."""
        if self._crash:
            cause = f"the program crashed with {self._crash.text!r}"
            return self.refusal(f"found no {what}: {cause}", self._crash.line)
        unread = [line for line in self._ignored if line[0] not in self.skipped]
        suspects = [(number, text) for no_cell, number, text in sorted(self._doubts) if not no_cell]
        suspects += [line for line in unread if line[0] not in self._noise_with_cells and has_two_numbers(line[1])]
        if not suspects and self.says_nothing and not self.announces_safe_cells:
            return None
        # A banner comes first and seldom has cells, a label or a number.
        suspects += [line for line in unread if line[0] in self._noise_with_cells]
        suspects += [(number, text) for _, number, text in self._doubts]
        suspects += [line for line in reversed(unread) if re.search(r"\d", line[1])]
        if not (suspects := suspects or unread[-1:] or self._ignored):
            return None
        number, text = suspects[0]
        return self.refusal(f"found no {what}: {quoted(text.strip())} is nothing like '{example}'", number)


class Printed:
    """The file as its author knows it, before JSON, tables and patterns were taken apart."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def quote(self, number: int, entry: str = "") -> Ignored:
        """A JSON value is numbered by its first line, which may be a mere bracket. Then it is quoted as `entry`."""
        text = self._lines[number - 1]
        return Ignored(number, _cut(entry if entry and text.strip() in ("{", "[") else text))


def has_two_numbers(text: str) -> bool:
    return _TWO_NUMBERS.search(text) is not None


def is_comment(text: str) -> bool:
    return _COMMENT.match(text) is not None


def _plain_text(data: bytes | str) -> str:
    try:
        text = decode(data if isinstance(data, bytes) else data.encode(errors="replace"))
    except BoardError:
        raise BoardError("this is not plain text: save the program's output as a text file in UTF-8") from None
    if text.startswith("%PDF"):
        raise BoardError("this is a PDF document: save the program's output as plain text")
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MOST_LINES:
        raise TooLarge(f"the file is past the limit of {MOST_LINES:,} lines")
    text = _NUMPY.sub(r"\1", _ESCAPE.sub("", text))
    if "." in text:
        text = _ENUM.sub(r"\2", text)
    if code := _CODE.search(f"\n{text}\n"):
        raise BoardError("this is a program, and not its output", line=text.count("\n", 0, code.start()) + 1)
    return text


def error_line(text: str) -> Ignored | None:
    """The line that names the error, if `text` holds an error report."""
    lines = text.split("\n")
    first = next((Ignored(number, _cut(line)) for number, line in enumerate(lines, 1) if _is_crash(line)), None)
    return first and _named_error(lines, first)


def _named_error(lines: Sequence[str], first: Ignored) -> Ignored:
    """Most reports name the error in their `first` line: Python's do below the frames, and Java's in the last cause."""
    named, below_frame = first, False
    for number, line in enumerate(lines[first.line - 1 :], first.line):
        if _PYTHON_FRAME.match(line):
            below_frame = True
        elif line.startswith("Caused by: ") or (below_frame and _PYTHON_ERROR.match(line)):
            named, below_frame = Ignored(number, _cut(line)), False
    return named


def _is_crash(line: str) -> bool:
    """A crash report may follow a long line that was left unfinished, so both ends are searched."""
    ends = (line,) if len(line) <= _LONGEST_SEARCHED else (line[:_LONGEST_SEARCHED], line[-_LONGEST_SEARCHED:])
    return any(_MAYBE_CRASH.search(end) and _CRASH.search(end) for end in ends)


def _says_nothing(text: str) -> bool:
    if len(text) >= LONGEST_IGNORED or "?" in text:
        return False
    return _NOTHING.fullmatch(" ".join(re.findall(r"[^\W_]+", text.lower()))) is not None


def _cut(text: str) -> str:
    text = text.strip()
    return text if len(text) <= LONGEST_IGNORED else text[: LONGEST_IGNORED - 3] + "..."
