"""Everything that exactmines raises on purpose, and the status that each error gives a piece of work.

Details are keyword arguments with defaults, which lets every error cross a process boundary by pickle.
"""

from collections.abc import Callable, Sequence, Set
from typing import Any, Literal, NamedTuple

from .shell import shell_word


class ExactMinesError(Exception):
    """The base of all our errors."""


class Choice(NamedTuple):
    """One way to settle an input that is in doubt: a reading option and its value, and what that says in words."""

    label: str
    option: str
    value: str | int | bool

    def as_keyword(self) -> str:
        return f"{self.option}={self.value!r}"

    def as_flag(self) -> str:
        flag = self.option.replace("_", "-")
        if isinstance(self.value, bool):
            return f"--{flag}" if self.value else f"--no-{flag}"
        return f"--{flag} {shell_word(str(self.value))}"


class BoardError(ExactMinesError, ValueError):
    """Input that cannot be read. `line` and `column` count from 1, and are None where no place is at fault."""

    def __init__(
        self, cause: str, *, line: int | None = None, column: int | None = None, choices: Sequence[Choice] = ()
    ) -> None:
        super().__init__(cause)
        self.line = line
        self.column = column
        self._choices = tuple(choices)

    def __str__(self) -> str:
        return worded(self, Choice.as_keyword)


def choices_of(error: BaseException) -> tuple[Choice, ...]:
    """The options that would settle what `error` is about."""
    return error._choices if isinstance(error, BoardError) else ()


def worded(error: BaseException, spell: Callable[[Choice], str] | None) -> str:
    """An error's message, with its choices spelled as keywords or as flags. None leaves them out, for buttons."""
    if not isinstance(error, BoardError):
        return str(error)
    place = "" if error.line is None else f"line {error.line}, column {error.column or 1}: "
    advice = " or ".join(map(spell, error._choices)) if spell else ""
    return f"{place}{error.args[0]}: pass {advice}" if advice else f"{place}{error.args[0]}"


class UsageError(ExactMinesError, ValueError):
    """An argument that makes no sense, such as an unknown level or a cell off the board."""


class Contradiction(ExactMinesError):
    """No layout fits: `clues`, with the total if `uses_total`, cannot hold together.

    `flags` are the flags that those clues touch. Without any one of the clues the rest can hold, unless a
    limit ended the search for such a set, which leaves `minimal` False.

    If it `uses_total`, `allowed_totals` has the totals that the clues allow, as runs (first, last).
    Unless `allowed_totals_exact`, the runs may be too wide.
    """

    def __init__(
        self,
        message: str,
        *,
        clues: Set[Any] = frozenset(),
        uses_total: bool = False,
        flags: Set[tuple[int, int]] = frozenset(),
        minimal: bool = True,
        allowed_totals: Sequence[tuple[int, int]] = (),
        allowed_totals_exact: bool = False,
    ) -> None:
        super().__init__(message)
        self.clues = clues
        self.uses_total = uses_total
        self.flags = flags
        self.minimal = minimal
        self.allowed_totals = tuple(allowed_totals)
        self.allowed_totals_exact = allowed_totals_exact


Limit = Literal["time", "interrupt", "memory", "work"]
"""What ended a search. Ctrl-C is an interrupt, and work stands for any limit on steps, attempts or size."""


class TooHard(ExactMinesError):
    """A limit was reached: `limit` is "time", "interrupt", "memory" or "work".

    `partial` is a result with what had been proved, if there is one.
    """

    def __init__(self, message: str, *, limit: Limit = "work", partial: Any = None) -> None:
        super().__init__(message)
        self.limit = limit
        self.partial = partial


Status = Literal["solved", "contradiction", "incomplete", "error"]
"""How a piece of work ended, as the one word that JSON, exit codes and summaries all use."""


def status_of(stop: BaseException | None) -> Status:
    """The status of work that `stop` ended, or that ran to its end if there is none."""
    if stop is None:
        return "solved"
    if isinstance(stop, Contradiction):
        return "contradiction"
    return "incomplete" if isinstance(stop, TooHard | MemoryError) else "error"
