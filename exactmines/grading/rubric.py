"""The instructor's rubric: terms for the class, for each board, and for single students.

A later setting replaces an earlier one, except for the keys that teach the reader a dialect. Those add up, so that a
student's extend the class's.
"""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from ..claims.coordinates import BASES, ORDERS, ORIGINS, Coordinates
from ..claims.parsing import Dialect
from ..claims.parsing.dialect import AXES_CHOICES, template_fault
from ..core.errors import UsageError
from ..core.phrases import name_list
from ..core.result import DEFAULT_WINDOW, LEVELS
from ..formats import decode
from .model import VISIBILITIES, Student


def _one_of(choices: Sequence[object]) -> tuple[str, Callable[[Any], bool]]:
    return " or ".join(map(repr, choices)), lambda value: type(value) is type(choices[0]) and value in choices


_AMOUNT = "a number from 0 to 1000000", lambda value: _between(value, 10**6)
_SHARE = "a number from 0 to 1", lambda value: _between(value, 1)
# For each key, what it must hold in words, and the test for that.
_KEYS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "points": _AMOUNT,
    "level": _one_of(LEVELS),
    "window": ("an odd number, 5 or more", lambda value: isinstance(value, int) and value >= 5 and value % 2 == 1),
    "missed_penalty": _AMOUNT,
    "unproven_penalty": _AMOUNT,
    "wrong_penalty": (f"'fatal' or {_AMOUNT[0]}", lambda value: value == "fatal" or _between(value, 10**6)),
    "guess_penalty": _SHARE,
    "hint_penalty": _SHARE,
    "late_penalty": _SHARE,
    "samples": ("a whole number, 1 or more", lambda value: isinstance(value, int) and value >= 1),
    "seconds": ("a number of seconds above 0, up to 86400", lambda value: _between(value, 86_400) and value != 0),
    "min_wins": ("a share above 0, up to 1", lambda value: _between(value, 1) and value != 0),
    "max_hints": _AMOUNT,
    "max_ms": _AMOUNT,
    "goal": _one_of(("win", "deduce")),
    "forgive": ("a probability above 0, such as 0.001", lambda value: _between(value, 1) and value != 0),
    "sampler": _one_of(("derive_rule", "endgame")),
    "density": ("a number between 0 and 1", lambda value: _between(value, 1) and value not in (0, 1)),
    "coords": _one_of(ORDERS),
    "base": _one_of(BASES),
    "axes": _one_of(AXES_CHOICES),
    "strict": ("true or false", lambda value: isinstance(value, bool)),
    "origin": _one_of(ORIGINS),
    "visibility": _one_of(VISIBILITIES),
    "score": _SHARE,
    "accept": ("true or false", lambda value: isinstance(value, bool)),
}
_DIALECT_KEYS = ("safe_words", "mine_words", "noise", "patterns")

_MOST_PARTS = 16  # the deepest key with a meaning, students.NAME.boards.NAME.KEY, has five

# Closing quotes are optional so that no text is scanned twice. The parser reports those that are missing.
_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"?+|'[^'\n]*+'?+)"""
_NEXT_PART = rf"(?:[ \t]*+\.[ \t]*+{_PART})"
_TOML_TOKEN = re.compile(
    r"#.*"
    r'|"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    rf"|{_PART}{_NEXT_PART}{{0,{_MOST_PARTS - 1}}}+(?P<excess>{_NEXT_PART})?"
)

Settings = Mapping[str, Any]
NOTHING: Settings = MappingProxyType({})


class Terms(NamedTuple):
    """How one student is marked on one board. Each field but `level_stated` and `untold` is a key of the rubric."""

    points: Fraction = Fraction(1)
    level: str = "total"
    level_stated: bool = False
    window: int = DEFAULT_WINDOW
    missed_penalty: Fraction = Fraction(1)
    unproven_penalty: Fraction = Fraction(2)
    wrong_penalty: Fraction | None = None  # None: any wrong claim costs the board
    guess_penalty: Fraction | None = None  # None: the cells that a needless guess opens earn nothing
    hint_penalty: Fraction | None = None  # None: the same for a needless hint
    late_penalty: Fraction = Fraction(0)
    goal: str | None = None  # None: "win", with a warning if that takes a guess
    seconds: Fraction | None = None  # for a program's answer or game
    min_wins: Fraction = Fraction(1)
    max_hints: Fraction | None = None
    max_ms: Fraction | None = None
    untold: str = ""  # the symbols that a CS50 class has no method to be told of
    samples: int | None = None
    forgive: Fraction | None = None
    sampler: str | None = None
    density: Fraction = Fraction(1, 2)
    coords: str = "row,col"
    base: int = 0
    origin: str = "top"
    visibility: str = "after_published"  # the feedback gives the answers away
    score: Fraction | None = None  # given by a person
    accept: bool = False  # a person has seen the doubts, and takes the marks as computed

    safe_words: tuple[str, ...] = ()
    mine_words: tuple[str, ...] = ()
    noise: tuple[str, ...] = ()
    patterns: tuple[tuple[str, str], ...] = ()
    axes: str = "x=col"
    strict: bool = False

    @property
    def settled(self) -> bool:
        """Whether a person has decided the score, so that no doubt withholds it."""
        return self.accept or self.score is not None

    @property
    def seconds_for_an_answer(self) -> float:
        return float(self.seconds or 10)

    @property
    def seconds_for_a_game(self) -> float:
        return float(self.seconds or 30)

    @property
    def dialect(self) -> Dialect:
        return Dialect(self.safe_words, self.mine_words, self.noise, self.patterns, self.axes, self.strict)

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates(self.coords, self.base, self.origin)


class Sheet(NamedTuple):
    """Settings for all boards, and on top of them those for single boards."""

    settings: Settings = NOTHING
    boards: Mapping[str, Settings] = NOTHING

    def on(self, board: str | None) -> Settings:
        return _merged([self.settings, self.boards.get(board or "", {})])

    def for_boards(self, boards: Collection[str]) -> "Sheet":
        spelled = {name.casefold(): name for name in boards}
        own: dict[str, Settings] = {}
        for name, settings in self.boards.items():
            if (board := spelled.get(name.casefold())) is None:
                raise UsageError(
                    f"the rubric names a board {name!r} that is not among the boards{_did_you_mean(name, boards)}"
                )
            if board in own:
                raise UsageError(f"the rubric names the board {board!r} twice, in different letter case")
            own[board] = settings
        return self._replace(boards=own)


class Rubric(NamedTuple):
    everyone: Sheet = Sheet()
    students: Mapping[str, Sheet] = NOTHING

    def with_defaults(self, settings: Settings) -> "Rubric":
        """With these in place of the rubric's top-level settings. Boards and students keep their own."""
        return self._replace(everyone=self.everyone._replace(settings={**self.everyone.settings, **settings}))

    def terms(self, board: str | None, own: Sequence[Sheet] = ()) -> Terms:
        settings = _merged(sheet.on(board) for sheet in (self.everyone, *own))
        return Terms(**settings, level_stated="level" in settings)

    @property
    def empty(self) -> bool:
        return not any(
            sheet.settings or any(sheet.boards.values()) for sheet in (self.everyone, *self.students.values())
        )

    def for_boards(self, boards: Collection[str]) -> "Rubric":
        """With each board spelled as in `boards`. Raises UsageError for one that is not among them."""
        students = {name: sheet.for_boards(boards) for name, sheet in self.students.items()}
        return Rubric(self.everyone.for_boards(boards), students)

    def sheets(self, students: Sequence[Student]) -> tuple[dict[str, list[Sheet]], list[str]]:
        """Each student's own sheets by key, and the names in the rubric that match nobody."""
        called: dict[str, set[str]] = {}
        for student in students:
            for name in student.name, *student.ids:
                called.setdefault(name, set()).add(student.key)
        called |= {student.key: {student.key} for student in students}
        for name in self.students.keys() - called.keys():  # another letter case will do, if it fits only one student
            alike = {key for known in called if known.casefold() == name.casefold() for key in called[known]}
            if len(alike) == 1:
                called[name] = alike
        own: dict[str, list[Sheet]] = {}
        for name, sheet in self.students.items():
            if len(keys := sorted(called.get(name, ()))) > 1:
                raise UsageError(
                    f"the rubric's student {name!r} could be {name_list(keys, len(keys))}: use one of these"
                )
            for key in keys:
                own.setdefault(key, []).append(sheet)
        return own, [name for name in self.students if name not in called]


def read_toml(data: bytes, subject: str) -> dict[str, Any]:
    """The table in a file that an instructor has typed. Raises UsageError, with `subject` as the file's name."""
    try:
        text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
        check_key_depth(text, subject)
        return tomllib.loads(text, parse_float=Decimal)
    except UsageError:
        raise
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{subject} is not TOML: {error}") from None


def parse_rubric(data: bytes) -> Rubric:
    table = _lower_keys(read_toml(data, "the rubric"), "")
    students = _tables(table.pop("students", {}), "students")
    return Rubric(_sheet(table, ""), {name: _sheet(own, f"students.{name}.") for name, own in students.items()})


def in_quotes(text: str) -> str:
    """`text` as a string or a key of TOML."""
    return json.dumps(text, ensure_ascii=False)


def check_key_depth(text: str, subject: str = "the rubric") -> None:
    """Raise UsageError if a key of this TOML has too many parts. Dots in strings and comments do not count.

    This comes before parsing, because `tomllib` takes memory in the square of a key's parts.
    """
    for token in _TOML_TOKEN.finditer(text):
        if token["excess"]:
            line = text.count("\n", 0, token.start()) + 1
            raise UsageError(f"line {line} of {subject} has a key of more than {_MOST_PARTS} dotted parts")


def _sheet(table: dict[str, Any], where: str) -> Sheet:
    table = _lower_keys(table, where)
    boards = _tables(table.pop("boards", {}), f"{where}boards")
    own = {name: _settings(settings, f"{where}boards.{name}.") for name, settings in boards.items()}
    return Sheet(_settings(table, where), own)


def _lower_keys(table: dict[str, Any], where: str) -> dict[str, Any]:
    spelled: dict[str, str] = {}
    for key in table:
        if (other := spelled.setdefault(key.lower(), key)) != key:
            raise UsageError(f"the rubric has both {where}{other} and {where}{key}: spell them alike, and keep one")
    return {lower: table[key] for lower, key in spelled.items()}


def _tables(value: Any, where: str) -> dict[str, dict[str, Any]]:
    if not isinstance(value, dict) or not all(isinstance(table, dict) for table in value.values()):
        raise UsageError(f'in the rubric, {where} must hold one table for each, as in [{where}."name"]')
    return value


def _settings(table: dict[str, Any], where: str) -> Settings:
    settings: dict[str, Any] = {}
    for key, value in _lower_keys(table, where).items():
        if key in _DIALECT_KEYS:
            settings[key] = _dialect_value(key, value, where)
            continue
        if key not in _KEYS:
            quotes = ": a name with a dot needs quotes" if where and isinstance(value, dict) else ""
            known = [*_KEYS, *_DIALECT_KEYS, "boards", "students"]
            raise UsageError(f"the rubric has an unknown key {where}{key}{quotes or _did_you_mean(key, known)}")
        wanted, fits = _KEYS[key]
        if isinstance(value, str) and not fits(value) and fits(meant := _unquoted(value)):
            value = meant
        if isinstance(value, bool) and wanted == "true or false":
            settings[key] = value
            continue
        if isinstance(value, bool) or not fits(value):
            shown = repr(value) if isinstance(value, str) else value
            raise UsageError(f"in the rubric, {where}{key} must be {wanted}, not {shown}")
        whole = key in ("window", "samples", "base")
        settings[key] = None if value == "fatal" else value if whole or isinstance(value, str) else Fraction(value)
    return settings


def _unquoted(text: str) -> Any:
    """The number, truth value or lower-case word in a quoted value."""
    word = text.strip().lower()
    if re.fullmatch(r"[0-9]{1,30}", word):
        return int(word)
    if re.fullmatch(r"[0-9]{0,30}\.?[0-9]{1,60}(e[+-]?[0-9]{1,3})?", word):
        return Decimal(word)
    return {"true": True, "false": False}.get(word, word.replace(", ", ","))


def _between(value: Any, most: int) -> bool:
    """Whether `value` is from 0 to `most`. One such as 1e-999999999 is refused: its fraction would be huge."""
    plain = isinstance(value, int) or (isinstance(value, Decimal) and value.is_finite() and value.adjusted() > -50)
    return plain and 0 <= value <= most


def _dialect_value(key: str, value: Any, where: str) -> tuple[Any, ...]:
    """The value of one of _DIALECT_KEYS, as a Dialect holds it. Raises UsageError if it will not do."""
    entries: list[tuple[Any, str | None]]
    if key == "patterns":
        if not (isinstance(value, dict) and all(isinstance(meaning, str | bool) for meaning in value.values())):
            raise UsageError(f'in the rubric, {where}{key} must be a table such as {{"{{row}} {{col}} OK" = "safe"}}')
        entries = [(template, str(meaning).lower()) for template, meaning in value.items()]
    else:
        entries = [(text, None) for text in (value if isinstance(value, list) else [value])]
    for text, meaning in entries:
        if problem := _dialect_fault(key, text, meaning):
            raise UsageError(f"in the rubric, {text!r} in {where}{key} {problem}")
    return tuple(entries) if key == "patterns" else tuple(text for text, _ in entries)


def _dialect_fault(key: str, text: Any, meaning: str | None) -> str | None:
    if not isinstance(text, str):
        return "must be text in quotes"
    if key in ("noise", "patterns"):
        return template_fault(text, meaning)
    return "must be a word or phrase without digits" if re.search(r"\d", text) or not text.strip() else None


def _merged(layers: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Later settings replace earlier ones, but for _DIALECT_KEYS, where they go in front."""
    settings: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            settings[key] = value + settings.get(key, ()) if key in _DIALECT_KEYS else value
    return settings


def _did_you_mean(word: str, known: Collection[str]) -> str:
    return "".join(f" (did you mean {close}?)" for close in get_close_matches(word, list(known), 1))
