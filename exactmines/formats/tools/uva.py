"""The input of UVa problem 10189: `ROWS COLS` and rows of `*` and `.`, again and again, until `0 0`."""

import re
from collections.abc import Iterator
from itertools import islice

from ...core.errors import BoardError
from ..grid import Grid, split_lines
from ..reading import Draft, LayoutReading, Source, layout_error, quoted
from ..symbols import read_mines
from .fields import check_size, from_symbols


def boards(source: Source) -> Iterator[Draft]:
    raise layout_error()


def layouts(source: Source) -> Iterator[LayoutReading]:
    lines = ((number, line.strip()) for number, line in enumerate(split_lines(source.text), 1) if line.strip())
    for number, line in lines:
        size = re.fullmatch(r"([0-9]{1,9})\s+([0-9]{1,9})", line)
        if size is None:
            raise BoardError(f"expected the next layout's `ROWS COLS`, or `0 0`, not {quoted(line)}", line=number)
        height, width = map(int, size.groups())
        if height == width == 0:
            if extra := next(lines, None):
                raise BoardError("the file goes on after `0 0`, which should end it", line=extra[0])
            return
        check_size(height, width, source.limit, number)
        rows = dict(islice(lines, height))
        if len(rows) < height or any(len(row) != width for row in rows.values()):
            raise BoardError(f"the header says {height} rows of {width} cells, but they do not follow", line=number)
        yield LayoutReading(read_mines(from_symbols(Grid(list(rows.values()), numbers=list(rows)), ".")))
