"""Screenshots as a family of files: from the bytes to a board, its total, and notes on all that is in doubt."""

from collections.abc import Iterator

import numpy as np

from ...core.board import FLAG
from ...core.errors import BoardError, Choice
from ...core.limits import Deadline
from ...core.phrases import counted
from ..reading import SIDES, Count, Draft, Framing, LayoutReading, ReadOptions, Screenshot, Source, framing
from ..source import picture_kind
from .counter import read_counter
from .finding import find_board
from .loading import load_picture
from .model import Picture, Seen
from .rules import has_layout

_MOST_NAMED = 12
_NO_TOTAL = "no total was read from the picture: give the number of mines if you know it"
_ENDINGS = {"lost": "the game in the picture is lost", "won": "the game in the picture is won"}

MANY_PIXELS = 2_100_000  # up to 1920x1080, a picture is read whatever the time limit


def boards(source: Source) -> Iterator[Draft]:
    asked = framing(source.options)
    if asked.size is not None:
        source.limit.check_area(asked.size[1], asked.size[0])
    picture = load_picture(source.data)
    _check_fits(asked, width=picture.shape[1], height=picture.shape[0])
    is_large = picture.shape[0] * picture.shape[1] > MANY_PIXELS
    deadline = Deadline.of(source.deadline if is_large else None)
    seen = find_board(picture, asked, deadline, has_total=_has_total(source.options))
    source.limit.check_area(len(seen.rows), len(seen.rows[0]))
    _check_total(seen, source.options)
    counts = _counts(picture, seen)
    notes = list(_remarks(seen))
    if not (source.options.no_total or _has_total(source.options) or _cut_sides(seen)):
        notes += [f"the total is {count.number}: {count.text}" for count in counts] or [_NO_TOTAL]
    kind, grid = f"a {picture_kind(source.data)} picture", f"with a grid of {seen.lattice.columns}x{seen.lattice.rows}"
    yield Draft(list(seen.rows), counts, notes, kind, grid, screenshot=Screenshot(source.data, seen))


def layouts(source: Source) -> Iterator[LayoutReading]:
    raise BoardError("this is a picture, which is read as a board and not as a layout; `exactmines solve` takes it")


def _check_fits(asked: Framing, *, width: int, height: int) -> None:
    _, _, right, bottom = asked.box or (0, 0, width, height)
    if right > width or bottom > height:
        raise BoardError(f"the box reaches beyond the picture, which has {width}x{height} pixels")


def _has_total(options: ReadOptions) -> bool:
    return options.mines is not None or options.mines_left is not None


def _cut_sides(seen: Seen) -> list[str]:
    return [side for side in SIDES if side in seen.lattice.cut_off]


def _check_total(seen: Seen, options: ReadOptions) -> None:
    """Refuse a total of the user's that would make false deductions on this picture."""
    if _has_total(options) and (sides := _cut_sides(seen)):
        raise BoardError(
            f"the picture cuts the board off ({', '.join(sides)}), so the total, which counts unseen cells too, "
            "must be left out. If the board is whole",
            choices=[Choice("The board is whole", "cut_off", "none")],
        )
    if options.mines_left is not None and seen.unsure:
        raise BoardError(
            f"the picture has {counted(len(seen.unsure), 'unsure cell')}, where there may be flags, so the mines left "
            "do not give the total: give the total itself"
        )


def _counts(picture: Picture, seen: Seen) -> list[Count]:
    """The counter shows the mines less the flags, so it gives the total only if every flag is known."""
    if seen.unsure or seen.ended == "lost" or _cut_sides(seen):
        return []
    symbols = np.array([list(row) for row in seen.rows])
    flags = int((symbols == FLAG).sum())
    count = read_counter(picture, seen.lattice, flags, allows=lambda total: has_layout(symbols, total) is not False)
    return [] if count is None else [count]


def _remarks(seen: Seen) -> Iterator[str]:
    if seen.ended:
        yield _ENDINGS[seen.ended]
    if sides := _cut_sides(seen):
        yield (
            f"the picture cuts the board off ({', '.join(sides)}): hidden cells stand for what lies beyond, no total "
            f"is used, and the first cell in the picture is {tuple(seen.offset)}"
        )
    if unsure := sorted(seen.unsure):
        named = ", ".join(f"({row}, {col})" for row, col in unsure[:_MOST_NAMED])
        more = f" and {len(unsure) - _MOST_NAMED} more" if len(unsure) > _MOST_NAMED else ""
        yield f"unsure of {counted(len(unsure), 'cell')}, read as hidden: {named}{more}"
