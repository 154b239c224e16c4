"""A board as one self-contained SVG picture, with its forced cells and, if they were counted, its probabilities.

drawing.py draws the board. This module adds what a figure needs: shaded cells, tooltips, a key and captions.
There is no script and no style sheet, so a picture can stand inside a page or a notebook without changing it.
"""

import struct
import textwrap
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from html import escape
from typing import NamedTuple

from ..core.board import FLAG, HIDDEN, MINE, SAFE, Board, Cell, redrawn
from ..core.phrases import percent, printable
from ..core.result import Result
from .drawing import (
    COVERED,
    FLAG_FILL,
    FONT,
    MINE_FILL,
    MUTED,
    NAMESPACE,
    OPEN,
    SAFE_FILL,
    SIGNS,
    STANDALONE,
    Window,
    ground,
    ruler_width,
    tile,
)
from .shading import BLACK, RISK, WHITE, Measure, Shading, channels, ink

# Past this, a browser labours over the elements, and nobody reads the labels: each cell becomes a pixel.
MAX_LABELLED_CELLS = 10_000

_CELL, _PAD, _LINE = 32, 12, 20
_LETTER = 7  # a generous width for one letter of the text
_LEAST_WIDTH, _BITMAP_SIDE = 400, 1200
_FILLS = {SAFE: SAFE_FILL, MINE: MINE_FILL, FLAG: FLAG_FILL, HIDDEN: COVERED}
_MEANINGS = {SAFE: "safe", MINE: "mine", FLAG: "flag", HIDDEN: "undecided"}
_OUTLINES = ("outline", "dashed")
_CLEAR_TILE = '<path d="M-10-10H10V10H-10z" fill-opacity="0"/>'  # to point at, for a tooltip


class _Figure(NamedTuple):
    """What to draw. `rows` are the board's with the answer marked, and `outlined` maps a meaning to its cells."""

    board: Board
    rows: Sequence[str]
    chances: Sequence[Sequence[float | None]] | None
    outlined: Mapping[str, Set[Cell]]
    captions: Sequence[str]
    meanings: Mapping[str, str] = _MEANINGS
    measure: Measure = RISK

    def cells(self, row: int) -> Iterator[tuple[str, float | None]]:
        symbols = self.rows[row]
        return zip(symbols, self.chances[row] if self.chances else [None] * len(symbols))


def board_svg(board: Board) -> str | None:
    """The position alone, or None past MAX_LABELLED_CELLS: a notebook then shows its text."""
    if not _is_labelled(board):
        return None
    captions = [] if board.total_mines is None else [f"Mines in all: {board.total_mines}."]
    return marked_svg(board, captions=captions)


def result_svg(result: Result) -> str | None:
    """The board with its forced cells, or None past MAX_LABELLED_CELLS. Unresolved cells are outlined."""
    if not _is_labelled(result.board):
        return None
    return marked_svg(
        result.board,
        marks={SAFE: result.safe, MINE: result.mines},
        outlined={"unresolved": result.unresolved},
        hidden="undecided or unresolved" if result.unresolved else "undecided",
    )


def marked_svg(
    board: Board,
    *,
    marks: Mapping[str, Set[Cell]] | None = None,
    outlined: Mapping[str, Set[Cell]] | None = None,
    captions: Sequence[str] = (),
    hidden: str = "hidden",
) -> str:
    """The position, with each symbol of `marks` over its cells. The key explains a `?` as `hidden`.

    `outlined` maps what an outline means to the cells that get it.
    """
    rows = redrawn(board, marks) if marks else board.rows
    return _svg(_Figure(board, rows, None, outlined or {}, captions, {**_MEANINGS, HIDDEN: hidden}))


def shading_svg(shading: Shading, captions: Sequence[str], outlined: Mapping[str, Set[Cell]] | None = None) -> str:
    """A heat map, with an outline on its best cells and on any others that are `outlined`."""
    board, rows, chances, best, measure = shading
    return _svg(_Figure(board, rows, chances, {measure.best: best, **(outlined or {})}, captions, measure=measure))


def _is_labelled(board: Board) -> bool:
    return board.height * board.width <= MAX_LABELLED_CELLS


def _svg(figure: _Figure) -> str:
    height, width = figure.board.height, figure.board.width
    window, labelled = Window(range(height), range(width)), _is_labelled(figure.board)
    if labelled:
        across, down = width * _CELL, height * _CELL
        body = _tiled(figure, window)
    else:
        side = min(8, _BITMAP_SIDE / max(height, width))
        across, down = max(round(width * side), 8), max(round(height * side), 8)
        body = _pixelated(figure, across, down)
        remark = f"Colours only: labels and outlines are drawn up to {MAX_LABELLED_CELLS:,} cells."
        figure = figure._replace(outlined={}, captions=[*figure.captions, remark])
    left, top = _PAD + round(_CELL * ruler_width(window)), _PAD + _LINE
    room = max(across, _LEAST_WIDTH)
    footer = list(_footer(figure, room, labelled))
    wide, high = left + room + 2 * _PAD, top + down + _PAD + (_LINE + 2) * len(footer) + _PAD // 2
    parts = [
        f'<svg{NAMESPACE} width="{wide}" height="{high}" viewBox="0 0 {wide} {high}" '
        f'role="img" font-family="{FONT}" font-size="12">',
        f"<title>Minesweeper board, {width}x{height}</title>",
        _rect(0, 0, wide, high, WHITE),
        f'<g transform="translate({left} {top})">',
        *body,
        "</g>",
        *(
            f'<g transform="translate({left} {top + down + _PAD + (_LINE + 2) * index})">{line}</g>'
            for index, line in enumerate(footer)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _rect(x: int, y: int, width: int, height: int, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>'


def _text(x: float, y: float, text: str, fill: str = BLACK, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{fill}"{more}>{escape(printable(text))}</text>'


def _fill(symbol: str, chance: float | None, measure: Measure) -> str:
    return measure.shade(chance) or _FILLS.get(measure.label(symbol, chance), OPEN)


def _tiled(figure: _Figure, window: Window) -> Iterator[str]:
    yield f'<g transform="scale({_CELL})translate(.5 .5)">'
    yield ground(figure.board, window, STANDALONE).markup
    yield f"<g {STANDALONE.style('sign')}>"
    for r in window.rows:
        for c, (symbol, chance) in enumerate(figure.cells(r)):
            text = figure.measure.label(symbol, chance)
            tip = figure.meanings.get(text, f"clue {text}")
            if chance and figure.measure.shade(chance):
                tip = f"{percent(chance, 2)} {figure.measure.name}"
            shape = _labelled_tile(symbol, chance, figure.measure) if symbol in (HIDDEN, SAFE, MINE) else _CLEAR_TILE
            yield STANDALONE.on_cell((r, c), f"<title>({r}, {c}): {escape(tip)}</title>{shape}")
    yield "</g>"
    yield from (STANDALONE.stamp(sign, sorted(figure.outlined[meaning])) for sign, meaning in _outlines(figure))
    yield "</g>"


def _labelled_tile(symbol: str, chance: float | None, measure: Measure) -> str:
    text, fill = measure.label(symbol, chance), _fill(symbol, chance, measure)
    if measure.shade(chance):
        return tile(fill) + _text(0, 2, text, ink(fill), ' font-size="6.8"')
    return tile(fill) + _text(0, 3, text, ink(fill), ' font-size="9.4" font-weight="bold"')


def _outlines(figure: _Figure) -> Iterator[tuple[str, str]]:
    """The sign for each meaning that has cells."""
    return zip(_OUTLINES, [meaning for meaning, cells in figure.outlined.items() if cells])


def _pixelated(figure: _Figure, across: int, down: int) -> Iterator[str]:
    height, width = figure.board.height, figure.board.width
    for col, x in _ticks(width, across, _LETTER * (len(str(width - 1)) + 1)):
        yield _text(x, -7, str(col), MUTED, ' text-anchor="middle"')
    for row, y in _ticks(height, down, _LINE):
        yield _text(-6, y + 4, str(row), MUTED, ' text-anchor="end"')
    pixel = cache(lambda cell: channels(_fill(cell[0], cell[1], figure.measure)))
    yield _bitmap((b"".join(map(pixel, figure.cells(r))) for r in range(height)), height, width, across, down)


def _footer(figure: _Figure, room: int, labelled: bool) -> Iterator[str]:
    """The lines below the board: the scale, the keys and the captions."""
    if figure.chances:
        scale = (_rect(110 + 2 * p, 2, 2, 16, figure.measure.colour(p)) for p in range(101))
        yield _text(0, 13, figure.measure.name) + "".join(scale)
        middle = ' text-anchor="middle" font-size="11"'
        yield "".join(_text(111 + 2 * p, 9, f"{p}%", MUTED, middle) for p in range(0, 101, 25))
    line, x = "", 0
    for swatch, meaning in _keys(figure, labelled):
        length = 36 + _LETTER * len(meaning)
        if x + length > room:
            yield line
            line, x = "", 0
        line += f'<g transform="translate({x} 0)">{swatch}{_text(23, 13, meaning)}</g>'
        x += length
    if line:
        yield line
    for caption in figure.captions:
        yield from (_text(0, 13, part) for part in textwrap.wrap(caption, room // (_LETTER - 1)))


def _keys(figure: _Figure, labelled: bool) -> Iterator[tuple[str, str]]:
    cells = {cell for r in range(len(figure.rows)) for cell in figure.cells(r)}
    shown = {figure.measure.label(*cell) for cell in cells}
    for symbol, meaning in figure.meanings.items():
        if symbol in shown:
            shape = SIGNS["bF"] if symbol == FLAG else _labelled_tile(symbol, None, figure.measure)
            yield _swatch(shape if labelled else tile(_FILLS[symbol])), meaning
    yield from ((_swatch(SIGNS[sign]), meaning) for sign, meaning in _outlines(figure))


def _swatch(shape: str) -> str:
    return f'<g transform="translate(9 9)" text-anchor="middle">{shape}</g>'


# A board that is too large for tiles is an embedded PNG, with one pixel for each cell.
def _bitmap(rows: Iterable[bytes], height: int, width: int, across: int, down: int) -> str:
    """An SVG image of `across` by `down` pixels. Each of `rows` has three bytes a cell: red, green and blue."""
    lines = b"".join(b"\0" + row for row in rows)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # eight bits a channel, RGB
    png = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(lines)) + _chunk(b"IEND", b"")
    return (
        f'<image width="{across}" height="{down}" preserveAspectRatio="none" image-rendering="pixelated" '
        f'href="data:image/png;base64,{b64encode(png).decode()}"/>'
    )


def _ticks(count: int, length: int, apart: int) -> Iterator[tuple[int, float]]:
    """Round numbers below `count`, each with its position along `length`, and at least `apart` from the next."""
    steps = (lead * 10**power for power in range(9) for lead in (1, 2, 5))
    step = next(step for step in steps if step * length >= apart * count)
    return ((number, (number + 0.5) * length / count) for number in range(0, count, step))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
