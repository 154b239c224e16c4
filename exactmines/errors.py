"""Everything that exactmines raises on purpose.

Details are keyword arguments with defaults, which lets every error cross a process boundary by pickle.
"""

from collections.abc import Set
from typing import Any


class ExactMinesError(Exception):
    """The base of all our errors."""


class BoardError(ExactMinesError, ValueError):
    """Input that cannot be read. `line` and `column` count from 1, and are None where no place is at fault."""

    def __init__(self, cause: str, *, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.line = line
        self.column = column

    def __str__(self) -> str:
        if self.line is None:
            return super().__str__()
        return f"line {self.line}, column {self.column or 1}: {super().__str__()}"


class UsageError(ExactMinesError, ValueError):
    """An argument that makes no sense, such as an unknown level or a cell off the board."""


class Contradiction(ExactMinesError):
    """No layout fits: `clues`, with the total if `uses_total`, cannot hold together.

    `flags` are the flags that those clues touch. Without any one of the clues the rest can hold, unless a
    limit ended the search for such a set, which leaves `minimal` False.
    """

    def __init__(
        self,
        message: str,
        *,
        clues: Set[Any] = frozenset(),
        uses_total: bool = False,
        flags: Set[tuple[int, int]] = frozenset(),
        minimal: bool = True,
    ) -> None:
        super().__init__(message)
        self.clues = clues
        self.uses_total = uses_total
        self.flags = flags
        self.minimal = minimal


class TooHard(ExactMinesError):
    """A time or memory limit was reached. `partial` is a result with what had been proved, if there is one."""

    def __init__(self, message: str, *, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
