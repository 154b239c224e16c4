"""From the text of a list or an object to its value.

`load` reads strict JSON. `LiteralParser` reads what programs print and what source code spells, such as NumPy's
`[[1 2] [3 4]]` or Java's `{{1, 2}, {3, 4}}`, and gives the value that JSON would. Nothing is evaluated. A run of flat
rows is one token, and equal rows are parsed once, so that an array of a million rows is still quick to read.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from ...core.board import FLAG, HIDDEN, MAX_CELLS, Board
from ...core.errors import BoardError
from ...core.index import cells_in
from ..limits import SizeLimit, TooLarge, cell_limit
from ..reading import Reading, quoted

_PLAIN_NOTES = ("read as JSON, ? hidden",)

ADVICE = "copy the rows to a file of their own, one a line, with ? for a hidden cell"
_ELIDED = "the print leaves cells out, at `...`; print `array.tolist()` instead"
_TOKENS = SizeLimit("the file", 500_000, "parts of lists", "write them as JSON")
_DEEPEST = 30

_STRING = r"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_NUMPY_SCALAR = rf"np\.\w++\((?:[\w.+-]++|{_STRING})\)"
_BODY = rf"""(?:[^\[\](){{}}'":=]*+|(?:[\s,]++|{_STRING}|{_NUMPY_SCALAR}|[\w.?+-]++)*+)"""
_ROW = rf"(?>\[{_BODY}\]|\{{{_BODY}\}}|\({_BODY}\))"
_ROWS = re.compile(_ROW)
_CELL = re.compile(rf"{_STRING}|{_NUMPY_SCALAR}|[^\s,]++")
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<comment>(?:\#|//)[^\n]*+|/\*.*?(?:\*/|\Z))
    | (?P<rows>{_ROW}(?:[ \t]*+,?[ \t]*+\n?[ \t]*+{_ROW})*+)
    | (?P<cell>{_STRING}|{_NUMPY_SCALAR})
    | (?P<open>(?:new\s++\w*+(?:\[[\d,]*+\])++\s*+|vec!|(?:\[\d*+\])++\w++)?[\[{{]|[\w.]*+\()
    | (?P<close>[\]}})])
    | (?P<mark>[,:=])
    | (?P<word>[^\s\[\](){{}},:='"]++)
    )""",
    re.VERBOSE | re.DOTALL,
)
_WRAPPER = re.compile(r"(?i)(?:\w++\.)*+(?:\w*(?:array|tensor)|matrix)\(")
_LIST = re.compile(r"\(|(?:\w++\.)*+(?:\w*Of|of|asList)\(")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]*+)?(?:[eE][-+]?[0-9]{1,3})?")
_WORDS = {"true": True, "false": False, **dict.fromkeys(("none", "null", "nil", "nan", "undefined"))}
_COLON, _EQUALS = object(), object()


def load(text: str, max_cells: int) -> Any:
    """The value in strict JSON. Raises BoardError, with the place of the fault."""
    _check_commas(text, cell_limit(max_cells))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = "more follows the first value; a file holds one board" if error.msg == "Extra data" else error.msg
        raise BoardError(
            f"not valid JSON: {cause.removesuffix(' at')}", line=error.lineno, column=error.colno
        ) from None
    except BoardError:
        raise
    except (RecursionError, ValueError):
        raise BoardError("this JSON is nested too deeply, or has a number that is too long") from None


def plain_reading(value: dict[str, Any], max_cells: int) -> Reading | None:
    """The reading of `board` and `total_mines` if they are rows in our own symbols and a count; else None.

    Programs send just these, and the general reader would take a third of the time of solving an Expert board.
    """
    rows, total = value.get("board"), value.get("total_mines")
    if not (isinstance(rows, list) and (total is None or (type(total) is int and total <= MAX_CELLS))):
        return None
    try:
        board = Board(rows, total)
    except BoardError:
        return None
    if board.height * board.width > max_cells or HIDDEN not in "".join(rows):
        return None
    return Reading(board, _PLAIN_NOTES, flags=cells_in(rows, FLAG))


def unescaped(text: str) -> str:
    """What stands between a string's quotes, with its escapes undone."""
    if "\\" not in text:
        return text
    spelled = text.replace("\\\n", "").replace("\\'", "'").replace('\\"', '"').replace('"', '\\"')
    try:
        return str(json.loads(f'"{spelled}"', strict=False))
    except ValueError:
        return text


class LiteralParser:
    """Reads the lists and objects of one text, which share one size limit.

    `comments` gathers the offset and the text of each comment inside them.
    """

    def __init__(self, text: str, limit: SizeLimit) -> None:
        self.text, self.at = text, 0
        self.comments: list[tuple[int, str]] = []
        self._limit = limit
        self._room = 4 * limit.most + 10_000  # the values yet allowed: a record holds more than its board
        self._tokens = 0
        self._scalar: Callable[[str], Any] = cache(_scalar)

    def values_at(self, start: int) -> list[Any]:
        """The literal at `start`, or all of a run of flat ones. `at` moves past them."""
        self.at = start
        try:
            return self._values(self._next(), 0)
        except TooLarge:
            raise
        except BoardError as error:
            line, column = self.text.count("\n", 0, self.at) + 1, self.at - self.text.rfind("\n", 0, self.at)
            raise BoardError(str(error), line=line, column=column) from None

    def _next(self) -> re.Match[str]:
        while token := _TOKEN.match(self.text, self.at):
            self._tokens += 1
            _TOKENS.check(self._tokens)
            self.at = token.end()
            if token.lastgroup != "comment":
                return token
            self.comments.append((token.start("comment"), token["comment"]))
        raise BoardError("not valid JSON, nor a whole list: a bracket or quote is never closed")

    def _values(self, token: re.Match[str], depth: int) -> list[Any]:
        if token["rows"]:
            return self._rows(token)
        if token["open"]:
            return [self._nested(token["open"], depth + 1)]
        if token["mark"]:
            return [_COLON if token["mark"] == ":" else _EQUALS]
        return [self._scalar(token[0].strip())]

    def _nested(self, opener: str, depth: int) -> Any:
        if depth > _DEEPEST:
            raise BoardError("this JSON or list is nested too deeply")
        if opener[-1] == "(" and not (_WRAPPER.fullmatch(opener[-60:]) or _LIST.fullmatch(opener[-60:])):
            raise BoardError(f"cannot tell what {quoted(opener + '...)')} makes of its cells; {ADVICE}")
        items: list[Any] = []
        parted = True
        while not (token := self._next())["close"]:
            if token["mark"] != ",":
                items += self._values(token, depth)
            elif parted:
                raise BoardError("not valid JSON, nor a whole list: nothing stands before this comma")
            parted = token["mark"] == ","
        if opener[-1] + token["close"] not in ("[]", "()", "{}"):
            raise BoardError(f"not valid JSON, nor a whole list: {token['close']} closes {opener[-1]}")
        if items and _WRAPPER.fullmatch(opener[-60:]):
            return items[0]  # the rest are dtype= and the like
        if _COLON not in items and _EQUALS not in items:
            return items
        if len(items) % 3 or any((item is _COLON) != (index % 3 == 1) for index, item in enumerate(items)):
            raise BoardError("not valid JSON: an object is made of `key: value` pairs")
        return _without_repeats(list(zip(map(str, items[::3]), items[2::3])))

    def _rows(self, token: re.Match[str]) -> list[Any]:
        run = token["rows"]
        if run.count(run[0]) > self._limit.most + 10_000 * ('"' in run or "'" in run):
            raise self._limit.error()
        spelled = _ROWS.findall(run)
        try:
            rows = {row: self._row(row[1:-1]) for row in dict.fromkeys(spelled)}
        except BoardError:
            self.at = token.start("rows")
            raise
        return list(map(rows.__getitem__, spelled))

    def _row(self, body: str) -> list[Any]:
        self._limit.check(body.count(","))
        cells = _CELL.findall(body) if "'" in body or '"' in body else self._bare_cells(body)
        self._room -= len(cells)
        if self._room < 0 or len(cells) > self._limit.most:
            raise self._limit.error()
        return list(map(self._scalar, cells))

    def _bare_cells(self, body: str) -> list[str]:
        if body.lstrip().startswith("|") or ";" in body:
            raise BoardError(f"an array of a modelling language is not read; {ADVICE}")
        cells = body.replace(",", " ").split(None, self._limit.most)
        if "," not in body:
            return cells
        if "\n" not in body and (body.startswith(" ,") or body.endswith(",  ") or ",  ," in body):
            return body.split(", ")  # Java prints a blank cell bare
        if len(cells) != body.count(",") + 1 - body.rstrip().endswith(",") or re.search(r",\s*+,", body):
            raise BoardError(f"not valid JSON, nor a whole list: a comma or cell is missing in {quoted(body)}")
        return cells


def _check_commas(text: str, limit: SizeLimit) -> None:
    """Refuse too many cells before they are built."""
    commas = text.count(",")
    if commas < limit.most:
        return
    if commas > 4 * limit.most + 10_000:  # our own output has up to four commas a cell
        raise limit.error()
    matrix = re.match(r'\s*+(?:\{[^\[{]*?"(?:board|rows|grid)"\s*+:\s*+)?(\[[^{}:]*+)', text)
    cells = matrix[1][: matrix[1].rfind("]") + 1] if matrix else ""
    if cells.count(",") - len(re.findall(r",\s*+\]", cells)) >= limit.most:  # a cell follows each of these commas
        raise limit.error()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) is not value and members[key] != value:
            raise BoardError(f"the JSON gives {quoted(key)} twice, with different values")
    return members


def _scalar(token: str) -> Any:
    if token.startswith("np."):
        token = token.partition("(")[2][:-1] or token[3:-1]  # np.int8(1), np.True_
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return unescaped(token[1:-1])
    if token in ("...", "…"):
        raise BoardError(_ELIDED)
    if _NUMBER.fullmatch(token):
        return int(token) if token.lstrip("-").isdigit() else float(token)
    return _WORDS.get(token.lower(), token)
