"""Problem files: `4 vars: 1 of {0 1}, 2 of {0 2 3}, given 0 = false, total 2`, on one line or many."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.errors import BoardError
from ..core.limits import Deadline, Timeout
from .grid import plain
from .limits import FILE_BYTES, SizeLimit, TooLarge
from .reading import quoted
from .source import decode

MAX_VARIABLES = 1_000_000

WORDS = SizeLimit("the problem", 4_000_000, "words and lines")
"""Numbers, keywords and brackets in a file. Each costs far more memory than the bytes that spell it."""

_HEADS = ("vars", "var", "variables", "variable")
_VALUES = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}

_LINE_END = r"\r{0,2}\n|[\r\x85\u2028\u2029]"
# Commas, semicolons and the quotes that a spreadsheet puts around them are white space.
_WORD = re.compile(rf'(?P<end>{_LINE_END})|(?P<comment>(?:#|//)[^\r\n\x85\u2028\u2029]*)|[{{}}:=]|[^\s,;"{{}}:=#/]+|/')
_NUMBER = re.compile(r"-?[0-9]+")
_TELLTALE = re.compile(
    r'(?:^|(?<=\r))[ \t,;"]*+[0-9]++[ \t,;]*+(?:var(?:iable)?s?\b|of[ \t,;]*+\{)', re.IGNORECASE | re.MULTILINE
)
_GLANCE = 1 << 16  # characters


class StatedProblem(NamedTuple):
    """The variables 0..`size` - 1, constraints as (count, variables), values as (variable, value), and a total."""

    size: int
    constraints: tuple[tuple[int, tuple[int, ...]], ...] = ()
    given: tuple[tuple[int, bool], ...] = ()
    total: int | None = None


def looks_like_problem(text: str) -> bool:
    """Whether a line near the top starts as only a problem's do. It may still have mistakes."""
    return _TELLTALE.search(plain(text[:_GLANCE])) is not None


def parse_problem(source: str | bytes, *, timeout: Timeout = None) -> StatedProblem:
    """The problem in a text, or in a file's bytes.

    Raises BoardError, with the line and column at fault, and TooHard if a long one takes more than `timeout` seconds.
    """
    FILE_BYTES.check(len(source))
    words = _Words(source if isinstance(source, str) else decode(source), Deadline.of(timeout))
    size = _header(words)
    constraints, given, total = [], [], None
    while words.next:
        if words.next == "total":
            total = _total(words, total)
        elif words.skip("given"):
            words.skip(":")
            given.append(_given(words, size))
        elif given and words.after_next == "=":  # given 0 = false, 2 = true
            given.append(_given(words, size))
        else:
            constraints.append(_constraint(words, size))
    return StatedProblem(size, tuple(constraints), tuple(given), total)


class _Word(NamedTuple):
    text: str
    line: int
    column: int

    def fault(self, cause: str, kind: type[BoardError] = BoardError) -> BoardError:
        return kind(cause, line=self.line, column=self.column)


def _scan(text: str, deadline: Deadline) -> Iterator[_Word]:
    """The words, and then for ever an empty one that stands just behind the last."""
    line, line_start, last = 1, 0, _Word("", 1, 1)
    for seen, match in enumerate(deadline.paced_stream(_WORD.finditer(plain(text)))):
        WORDS.check(seen, line=line)
        if match.lastgroup == "end":
            line, line_start = line + 1, match.end()
        elif match.lastgroup != "comment":
            yield (last := _Word(match[0], line, match.start() - line_start + 1))
    while True:
        yield _Word("", last.line, last.column + len(last.text))


class _Words:
    """A cursor that sees two words ahead. `here` is the first of them."""

    def __init__(self, text: str, deadline: Deadline) -> None:
        self._rest = _scan(text, deadline)
        self.here, self._second = next(self._rest), next(self._rest)

    @property
    def next(self) -> str:
        return self.here.text.lower()

    @property
    def after_next(self) -> str:
        return self._second.text.lower()

    def skip(self, *choices: str) -> bool:
        """Move on if the next word is one of these."""
        found = self.next in choices
        if found:
            self._advance()
        return found

    def expect(self, word: str) -> None:
        if not self.skip(word):
            raise self.unexpected(repr(word))

    def number(self, wanted: str) -> int:
        text = self.here.text
        if not _NUMBER.fullmatch(text):
            raise self.unexpected(wanted)
        if len(text) > 18:
            raise self.here.fault(f"the number {quoted(text)} is too long", TooLarge)
        self._advance()
        return int(text)

    def unexpected(self, wanted: str) -> BoardError:
        found = quoted(self.here.text) if self.here.text else "the end of the file"
        return self.here.fault(f"expected {wanted}, but found {found}")

    def _advance(self) -> None:
        self.here, self._second = self._second, next(self._rest)


def _header(words: _Words) -> int:
    wanted, start = "the number of variables first, as in '4 vars:'", words.here
    if words.after_next not in _HEADS:
        raise words.unexpected(f"{wanted} (a title needs a # before it)" if start.text[:1].isalpha() else wanted)
    size = words.number(wanted)
    if size < 0:
        raise start.fault("the number of variables cannot be negative")
    if size > MAX_VARIABLES:
        raise start.fault(f"{size:,} variables are past the limit of {MAX_VARIABLES:,}", TooLarge)
    words.skip(*_HEADS)
    words.skip(":")
    return size


def _constraint(words: _Words, size: int) -> tuple[int, tuple[int, ...]]:
    if words.after_next in _HEADS:
        raise words.here.fault("a second problem starts here, but a file holds only one")
    count = words.number("a constraint such as '1 of {0 1}', or a value such as 'given 0 = false'")
    words.expect("of")
    opening = words.here
    words.expect("{")
    variables: dict[int, None] = {}
    while not words.skip("}"):
        if not words.next or words.after_next == "of":
            raise opening.fault("this '{' is never closed")
        word = words.here
        variable = _variable(words, size, "a variable's number or '}'")
        if variable in variables:
            raise word.fault(f"variable {variable} stands twice in one constraint")
        variables[variable] = None
    return count, tuple(variables)


def _total(words: _Words, earlier: int | None) -> int:
    start = words.here
    words.expect("total")
    words.skip(":", "=")
    total = words.number("the number of true variables")
    if total < 0:
        raise start.fault("the total cannot be negative")
    if earlier not in (None, total):
        raise start.fault(f"the total is stated as both {earlier} and {total}")
    return total


def _given(words: _Words, size: int) -> tuple[int, bool]:
    variable = _variable(words, size, "a variable's number")
    words.expect("=")
    spelt = words.next
    if not words.skip(*_VALUES):
        raise words.unexpected("true or false")
    return variable, _VALUES[spelt]


def _variable(words: _Words, size: int, wanted: str) -> int:
    word = words.here
    variable = words.number(wanted)
    if not 0 <= variable < size:
        raise word.fault(no_such_variable(variable, size))
    return variable


def no_such_variable(variable: int, size: int) -> str:
    known = f"they run from 0 to {size - 1}" if size else "the problem has none"
    return f"there is no variable {variable}: {known}"
