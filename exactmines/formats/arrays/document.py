"""A text, cut into the literals that it holds and the lines around them."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from ...core.errors import BoardError, Choice
from ..grid import plain, split_lines
from ..limits import BOARDS, SizeLimit, TooLarge
from ..reading import Source, quoted
from ..statements import COMMENT_MARKS, NumberedLine, count_kind
from .cells import are_packed_boards, spelling
from .literals import ADVICE, LiteralParser, load, unescaped

_OTHER_LINES = SizeLimit("the file", 10 * BOARDS.most, "lines outside its lists")
_START = re.compile(
    r"""(?:(?P<name>[^\n=]{1,120}=|[^\n=:{"']{1,120}:|[A-Za-z][\w ]{0,120}\ (?=\[\s*+\[))\s*+)??(?:
      (?:(?:textwrap\.)?dedent\()?r?(?P<quote>"{3}|'{3}|`(?!`)|["'](?=[^\n"'\\]*+\\n))
    | (?=(?:new\s++\w*+(?:\[[\d,]*+\])++\s*+|vec!|[\w.]{1,40}\(\s*+)?[\[{]|\(\s*+[("']|\w++Of\(|array2d\()
    )""",
    re.VERBOSE,
)
_TITLE = re.compile(r"\[(?!(?i:true|false|none|null|nan|np)\b)[^\[\]\n,'\"]*?[^\W\d]{2}[^\[\]\n]*+\][^\[\n]*+$|\{\s*+$")
_HARMLESS_END = re.compile(r"""(?:\.(?:[lr]?strip|splitlines|split|trim|tolist)\((?:["']\\n["'])?\)|[ \t;,)])*+""")
_CHANGE = re.compile(r"[\w.]++(?:(?:\[[^\]]*+\])++\s*+=|\s*+[+*]=\s*+\[)")
_SPACE = re.compile(r"\s*+")


class Literal(NamedTuple):
    """A value, the `name` that it is given, and the lines between the literal before and this one."""

    value: Any
    kind: str
    line: int = 1
    name: str = ""
    above: tuple[NumberedLine, ...] = ()


def literals_in(source: Source) -> tuple[list[Literal], list[NumberedLine]]:
    """The literals of a text, and the lines below the last."""
    text = source.text
    if text.lstrip()[:1] in ("[", "{"):
        try:
            return [Literal(load(text, source.limit.most), "JSON")], []
        except TooLarge:
            raise
        except BoardError:
            pass  # the parser of looser lists reads it, or finds the fault
    text = "\n".join(split_lines(text)) if "\r" in text else text
    return _Scanner(source._replace(text=text if '"' in text else plain(text))).scan()


class _Scanner:
    def __init__(self, source: Source) -> None:
        self._source, self._text = source, source.text
        self._parser = LiteralParser(source.text, source.limit)
        self._at, self._line = 0, 1
        self._last_line = 0  # where the last literal ends
        self._literals: list[Literal] = []
        self._remarks: list[NumberedLine] = []
        self._rows: list[Any] | None = None  # the last literal, if it is rows that stand a line each

    def scan(self) -> tuple[list[Literal], list[NumberedLine]]:
        for _ in range(_OTHER_LINES.most):
            self._move(self._end_of(_SPACE, self._at))
            if self._at == len(self._text):
                return self._literals, self._remarks
            self._take_line()
            BOARDS.check(len(self._literals))
        raise _OTHER_LINES.error()

    def _end_of(self, pattern: re.Pattern[str], at: int) -> int:
        found = pattern.match(self._text, at)
        return found.end() if found else at

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _rest_of_line(self, at: int) -> str:
        end = self._text.find("\n", at)
        return self._text[at:] if end < 0 else self._text[at:end]

    def _take_line(self) -> None:
        head = self._text[self._at : self._at + 200].partition("\n")[0]
        if self._literals and _CHANGE.match(head):
            raise BoardError(f"this line may change the list, and code is not run; {ADVICE}", line=self._line)
        start = None if head.startswith(COMMENT_MARKS) else _START.match(self._text, self._at)
        if start and not start["name"] and (start["quote"] or self._is_title(head)):
            start = None
        if start is None:
            line = self._rest_of_line(self._at)
            if not re.fullmatch(r"```\w*+\s*+", line):
                self._remarks.append((self._line, plain(line).strip()))
            self._move(self._at + len(line))
            return
        name = start["name"] or ""
        if re.search(r"[0-9]", name) and any(map(count_kind, re.findall(r"\w+", name))):
            self._remarks.append((self._line, name.strip(" :=")))  # as in `With 10 mines: [[`
        self._move(start.end())
        self._finish_line(self._string(start["quote"], name) if start["quote"] else self._lists(name))

    def _is_title(self, head: str) -> bool:
        if head.strip() == "{":  # a block of code, unless a key or a row follows
            return not re.compile(r"""\{\s*+(?:["'{\[/]|\w++\s*+:)""").match(self._text, self._at)
        return bool(_TITLE.match(head))

    def _add(self, value: Any, kind: str, name: str) -> None:
        self._literals.append(Literal(value, kind, self._line, name, tuple(self._remarks)))
        self._remarks, self._rows = [], None

    def _string(self, quote: str, name: str) -> int:
        end = self._text.find(quote, self._at)
        if end < 0:
            raise BoardError("this string is never closed", line=self._line)
        body = self._text[self._at : end]
        self._add(unescaped(body[1:] if body.startswith("\\\n") else body), "a string", name)
        return end + len(quote)

    def _lists(self, name: str) -> int:
        if self._text.startswith("{", self._at):
            with suppress(BoardError):  # a line of JSON lines, which the standard library reads faster
                line = self._text[self._at : self._at + 100_000].partition("\n")[0]
                self._add(load(line, self._source.limit.most), "JSON", name)
                return self._at + len(line)
        values = self._parser.values_at(self._at)
        first = values[0]
        is_flat = isinstance(first, list) and not (first and isinstance(first[0], list | dict))
        if is_flat:
            self._check_no_row_is_cut_off(first, name)
        if is_flat and self._are_rows(values, name):
            self._add_rows(values, name)
        else:
            for value in values[: BOARDS.most + 1]:
                self._add(value, "JSON" if isinstance(value, dict) else "a list", name)
        self._take_inner_comments()
        return self._parser.at

    def _check_no_row_is_cut_off(self, row: list[Any], name: str) -> None:
        """Where each row is a list on its own line, words beside one of them must not split the board in two."""
        has_words = name or not self._has_only_comments()
        if has_words and self._rows and self._line == self._last_line + 1 and abs(len(row) - len(self._rows[-1])) < 2:
            cause = "words stand between this row and the one above; remove them, or part two boards by a blank line"
            raise BoardError(cause, line=self._line)

    def _has_only_comments(self) -> bool:
        return all(text.startswith(COMMENT_MARKS) for _, text in self._remarks)

    def _are_rows(self, lists: list[Any], name: str) -> bool:
        """Whether flat lists are rows of cells. One that stands alone and holds words holds a board's rows."""
        if len(lists) > 1:
            return not are_packed_boards(lists, self._source.options)
        return not name and not all(isinstance(item, str) and len(spelling(item)) > 1 for item in lists[0])

    def _take_inner_comments(self) -> None:
        comments, self._parser.comments = self._parser.comments, []
        inner = []
        for at, comment in comments:
            self._move(at)
            inner.append((self._line, comment.strip()))
        if inner:
            self._literals[-1] = self._literals[-1]._replace(above=(*self._literals[-1].above, *inner))

    def _add_rows(self, rows: list[Any], name: str) -> None:
        """Add rows that are each a list on its own line. After blank lines or comments, they may continue a board."""
        above, split = self._rows, self._source.options.split
        if above and not name and self._has_only_comments():
            if split is False or (split is None and len(rows) == 1 and len(above[-1]) == len(rows[0])):
                above += rows
                return
            if split is None and len(above[-1]) == len(rows[0]):
                choices = Choice("Several boards", "split", True), Choice("One board", "split", False)
                raise BoardError("these rows may begin a second board", line=self._line, choices=choices)
        self._add(rows, "a list", name)
        self._rows = rows

    def _finish_line(self, end: int) -> None:
        """Refuse what could change the literal, such as `.T` or `* 3`."""
        after = self._end_of(_HARMLESS_END, end)
        rest, parted = self._text[after : after + 40].partition("\n")[0], self._text[end:after]
        self._move(after)
        self._last_line = self._line
        goes_on = ";" in parted or "," in parted or (parted and rest[:1] in "[{") or rest.startswith(("{", "[["))
        if rest.strip() and not (goes_on or rest.startswith((*COMMENT_MARKS[:3], "```", "mines"))):
            raise BoardError(f"{quoted(rest)} follows the list, and code is not run; {ADVICE}", line=self._line)
