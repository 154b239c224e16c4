"""How large an input may be. Each limit is a `SizeLimit`, which checks a count and words the error.

The limits that several readers share are here. One that belongs to a single reader stands in that reader's module.
"""

from typing import NamedTuple

from ..core.board import MAX_CELLS
from ..core.errors import BoardError


class TooLarge(BoardError):
    """Input past a size limit."""


class SizeLimit(NamedTuple):
    """`subject` may have at most `most` of `unit`, as in ("the file", 100, "lines"). `advice` ends the error."""

    subject: str
    most: int
    unit: str
    advice: str = ""

    def check(self, count: int, *, line: int | None = None) -> None:
        if count > self.most:
            raise self.error(line=line)

    def check_area(self, height: int, width: int, *, line: int | None = None) -> None:
        """For a limit on cells or pixels. The error gives the size, as in `the board of 30x16`."""
        if height * width > self.most:
            raise self._replace(subject=f"{self.subject} of {width}x{height}").error(line=line)

    def error(self, *, line: int | None = None, column: int | None = None) -> TooLarge:
        """For a reader that can tell that the limit is passed before it has an exact count."""
        amount = f"{self.most >> 20} MiB" if self.unit == "bytes" else f"{self.most:,} {self.unit}"
        cause = f"{self.subject} is past the limit of {amount}"
        return TooLarge(f"{cause}; {self.advice}" if self.advice else cause, line=line, column=column)


FILE_BYTES = SizeLimit("the file", 64 << 20, "bytes")
BOARDS = SizeLimit("the file", 10_000, "boards", "`exactmines batch` takes any number")
CELLS = SizeLimit("the board", MAX_CELLS, "cells")


def cell_limit(most: int) -> SizeLimit:
    """`CELLS` with another number, such as the service's lower one."""
    return CELLS._replace(most=most)
