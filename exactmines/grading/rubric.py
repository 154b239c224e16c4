"""The instructor's rubric: terms for the class, for each board, and for single students."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from ..claims.coordinates import Coordinates
from ..claims.parsing import Dialect
from ..core.errors import UsageError
from ..core.phrases import name_list
from ..core.result import DEFAULT_WINDOW
from ..formats import decode
from .dialect_keys import LISTS, checked, merged
from .key_depth import check_key_depth
from .model import Student
from .rubric_keys import KEYS, meaning_of

Settings = Mapping[str, Any]
NOTHING: Settings = MappingProxyType({})


class Terms(NamedTuple):
    """How one student is marked on one board. Each field but `level_stated` is a key of the rubric."""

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
        return merged([self.settings, self.boards.get(board or "", {})])

    def for_boards(self, boards: Collection[str]) -> "Sheet":
        spelled = {name.casefold(): name for name in boards}
        own: dict[str, Settings] = {}
        for name, settings in self.boards.items():
            if (board := spelled.get(name.casefold())) is None:
                raise UsageError(f"the rubric names a board {name!r} that is not among the boards{_hint(name, boards)}")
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
        settings = merged(sheet.on(board) for sheet in (self.everyone, *own))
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


def parse_rubric(data: bytes) -> Rubric:
    try:
        text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
        check_key_depth(text)
        table = tomllib.loads(text, parse_float=Decimal)
    except UsageError:
        raise
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the rubric is not TOML: {error}") from None
    table = _lower_keys(table, "")
    students = _tables(table.pop("students", {}), "students")
    return Rubric(_sheet(table, ""), {name: _sheet(own, f"students.{name}.") for name, own in students.items()})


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
        if key in LISTS:
            settings[key] = checked(key, value, where)
            continue
        if key not in KEYS:
            quotes = ": a name with a dot needs quotes" if where and isinstance(value, dict) else ""
            known = [*KEYS, *LISTS, "boards", "students"]
            raise UsageError(f"the rubric has an unknown key {where}{key}{quotes or _hint(key, known)}")
        wanted, fits = KEYS[key]
        if isinstance(value, str) and not fits(value) and fits(meant := meaning_of(value)):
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


def _hint(word: str, known: Collection[str]) -> str:
    return "".join(f" (did you mean {close}?)" for close in get_close_matches(word, list(known), 1))
