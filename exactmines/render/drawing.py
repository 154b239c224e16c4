"""Boards in SVG: a window of a board with its rulers, and layers of signs on top.

    base = ground(board, overview(board, cell), STANDALONE)
    picture(base, {"focus": [cell]}, "The next move").svg

This file has the colours and signs, then the pens, then the drawing itself. A pen decides whether the markup stands
alone, or is kept short by using the style sheet of one of our pages. The unit is one cell, and cell (row, col) has its
centre at x = col, y = row. Only numbers, our own names and an escaped label enter the markup.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape
from typing import NamedTuple, Protocol

from ..core.board import Board, Cell, on_grid, span_around

OPEN, COVERED, FLAG_FILL, MUTED = "#f2f2f2", "#c8ccd2", "#6b7280", "#595959"
# Blue and black lie off the heat scale for every kind of colour vision.
SAFE_FILL, MINE_FILL, OUTLINE = "#8ecdf2", "#111111", "#0050a0"
FONT = "Helvetica, Arial, sans-serif"

# A run of cells is one thick line, which the dashes cut into tiles.
_RUN = {"fill": "none", "stroke-width": ".92", "stroke-dasharray": ".92 .08", "transform": "translate(-.46px)"}
STYLES = {
    "open": {**_RUN, "stroke": OPEN},
    "covered": {**_RUN, "stroke": COVERED},
    "ruler": {"transform": "scale(.1)", "fill": MUTED, "font-size": "4.8px", "font-family": FONT},
    "sign": {"font-size": "12px", "font-family": FONT, "text-anchor": "middle"},
}


def tile(fill: str) -> str:
    return f'<path d="M-9.2-9.2H9.2V9.2H-9.2z" fill="{fill}"/>'


def _mine(ink: str) -> str:
    spikes = f'<path d="M-7 0H7M0-7V7M-5-5 5 5M-5 5 5-5" stroke="{ink}" stroke-width="1.4"/>'
    return f'<circle r="4.6" fill="{ink}"/>{spikes}'


def _frame(half: float, colour: str, width: float, more: str = "") -> str:
    square = f"M-{half}-{half}H{half}V{half}H-{half}z"
    return f'<path d="{square}" fill="none" stroke="{colour}" stroke-width="{width}"{more}/>'


SIGNS = {
    # b and a symbol of the board; t and a letter to write on a cell
    **{f"b{clue}": f'<text y="4" fill="#333">{clue}</text>' for clue in "012345678"},
    "bF": tile(FLAG_FILL) + '<path d="M-3.5 6V-6L5-2.5-2 .5V6z" fill="#fff"/>',
    "bS": '<text y="3.5" fill="#333">s</text>',
    **{f"t{letter}": f'<text y="4" font-weight="bold">{letter}</text>' for letter in "ABCDEFGHMS"},
    "both": '<text y="3" font-size="8" font-weight="bold">SM</text>',
    # verdicts on claims
    "correct": tile(SAFE_FILL),
    "beyond": tile(SAFE_FILL) + f'<path d="M0-9.2 9.2 0 0 9.2-9.2 0z" fill="#fff" stroke="{OUTLINE}"/>',
    "unproven": '<circle r="8.4" fill="#ffd966" stroke="#6b4a00" stroke-width="1.5"/>',
    "wrong": tile("#a11212")
    + '<path d="M-10-10 10 10M-10 10 10-10" stroke="#a11212" stroke-width="4"/><circle r="6.6" fill="#ffe3df"/>',
    "missed": '<path d="M-8-8H8V8H-8z" fill="#fff" stroke="#5b2a9d" stroke-width="2" stroke-dasharray="4 4" '
    'stroke-dashoffset="2"/>',
    # moves of a game
    "proved": f'<path d="M-9.2-9.2h8l-8 8z" fill="{OUTLINE}"/>',
    "guess": '<circle r="8.4" fill="#ffc400" fill-opacity=".35" stroke="#6b4a00" stroke-width="1.5"/>',
    "fatal": tile("#a11212") + _mine("#fff"),
    "left": '<circle r="2.4" fill="#fff" stroke="#5b2a9d"/>',
    # pointers
    "lit": f'<circle r="8.2" fill="#39a7ec" fill-opacity=".25" stroke="{OUTLINE}" stroke-width="1.2"/>',
    "mine": _mine("#111"),
    "focus": _frame(9.5, "#c2410c", 3),
    "outline": _frame(8.7, OUTLINE, 1.3),
    "dashed": _frame(7.4, OUTLINE, 1.3, ' stroke-dasharray="2 1.3"'),
}
"""Each fills a box from -10 to 10, and has a shape of its own, so that none needs its colour."""


class Pen(Hashable, Protocol):
    def style(self, name: str) -> str:
        """The attributes that give an element one of the STYLES."""

    def stamp(self, sign: str, cells: Sequence[Cell]) -> str:
        """The elements that put one of the SIGNS on each of `cells`."""


class PagePen:
    """So few bytes that a page can hold a hundred boards. The page must include `css()` and `definitions()`.

    All cells that bear a sign are the corners of one invisible line, and the browser puts a marker on each.
    """

    def style(self, name: str) -> str:
        return f'class="{name}"'

    def stamp(self, sign: str, cells: Sequence[Cell]) -> str:
        points = [f"{col},{row}" for row, col in cells]
        # A line needs two points to be drawn at all.
        return f'<polyline class="{sign}" points="{" ".join(points * 2 if len(points) == 1 else points)}"/>'

    def css(self) -> str:
        rules = {f".{name}": style for name, style in STYLES.items()}
        rules["marker"], rules["polyline"] = rules.pop(".sign"), {"fill": "none"}
        rules |= {f".{sign}": {"marker": f"url(#{sign})"} for sign in SIGNS}
        return "\n".join(f"{selector}{{{';'.join(map(':'.join, rule.items()))}}}" for selector, rule in rules.items())

    def definitions(self) -> str:
        box = 'viewBox="-10 -10 20 20" markerWidth="1" markerHeight="1" overflow="visible"'
        return "\n".join(f'<marker id="{sign}" {box}>{shape}</marker>' for sign, shape in SIGNS.items())


class StandalonePen:
    """No style sheet and no id, so a picture can be a file, or stand in anyone's page without changing it."""

    def style(self, name: str) -> str:
        # CSS demands the unit, and the attribute `transform` forbids it.
        return " ".join(f'{key}="{value.replace("px", "")}"' for key, value in STYLES[name].items())

    def stamp(self, sign: str, cells: Sequence[Cell]) -> str:
        return f"<g {self.style('sign')}>{''.join(self.on_cell(cell, SIGNS[sign]) for cell in cells)}</g>"

    def on_cell(self, cell: Cell, shape: str) -> str:
        """Any `shape` in a sign's box, such as a tile with a label of its own."""
        return f'<g transform="translate({cell[1]} {cell[0]})scale(.05)">{shape}</g>'


PAGE, STANDALONE = PagePen(), StandalonePen()


MOST_SIDE = 50  # a larger picture is no longer read cell by cell
NAMESPACE = ' xmlns="http://www.w3.org/2000/svg"'

_PIXELS, _WIDE = 26, 20
_COVERED, _SIGNED = re.compile("[?FS]+"), re.compile("[1-8FS]")

Layers = Mapping[str, Iterable[Cell]]
"""The cells that bear each sign, the lowest sign first."""


class Window(NamedTuple):
    """The part of a board that is drawn."""

    rows: range
    cols: range

    def inside(self, cells: Iterable[Cell]) -> list[Cell]:
        rows, cols = self
        return sorted([cell for cell in cells if cell[0] in rows and cell[1] in cols])

    def __str__(self) -> str:
        return f"rows {self.rows[0]} to {self.rows[-1]}, columns {self.cols[0]} to {self.cols[-1]}"


class Ground(NamedTuple):
    """A window of a board, with its rulers. A page can define it once, and draw on it many times."""

    window: Window
    cropped: bool
    markup: str
    id: str
    pen: Pen


class Picture(NamedTuple):
    """`signs` are those that can be seen in it."""

    svg: str
    ground: Ground
    signs: Collection[str]


def overview(board: Board, centre: Cell) -> Window:
    """The whole board, or as much as can be drawn around `centre`."""
    return Window(span_around(centre[0], MOST_SIDE, board.height), span_around(centre[1], MOST_SIDE, board.width))


def close_up(board: Board, cell: Cell, others: Collection[Cell], *, margin: int) -> Window:
    """`cell` with a margin, and `others` with their neighbours, as far as they can be drawn."""

    def span(centre: int, others: list[int], size: int) -> range:
        most = span_around(centre, MOST_SIDE, size)
        first, last = min([centre - margin + 1, *others]) - 1, max([centre + margin - 1, *others]) + 1
        return range(max(first, most.start), min(last + 1, most.stop))

    rows, cols = [row for row, _ in others], [col for _, col in others]
    return Window(span(cell[0], rows, board.height), span(cell[1], cols, board.width))


def on_board(board: Board, cell: Cell) -> bool:
    return on_grid(cell, board.height, board.width)


def ground(board: Board, window: Window, pen: Pen = PAGE) -> Ground:
    rows, cols = window
    covered, signed = [], defaultdict(list)
    for r in rows:
        row = board.rows[r]
        covered += [f"M{run.start()} {r}h{len(run[0])}" for run in _COVERED.finditer(row, cols.start, cols.stop)]
        for symbol in _SIGNED.finditer(row, cols.start, cols.stop):
            signed[symbol[0]].append((r, symbol.start()))
    stamps = "".join(pen.stamp(f"b{symbol}", cells) for symbol, cells in signed.items())
    blank = (_kept_blank if pen is PAGE else _blank)(window, pen)
    markup = f'{blank}<path {pen.style("covered")} d="{"".join(covered)}"/>{stamps}'
    cropped = (len(rows), len(cols)) != (board.height, board.width)
    return Ground(window, cropped, markup, "g" + sha256(markup.encode()).hexdigest()[:12], pen)


def picture(base: Ground, layers: Layers, label: str, *, shared: bool = False) -> Picture:
    """`layers` on `base`. If that is `shared`, the picture only refers to it, and the page must define it."""
    rows, cols = base.window
    seen = {sign: inside for sign, cells in layers.items() if (inside := base.window.inside(cells))}
    stamps = "".join(base.pen.stamp(sign, cells) for sign, cells in seen.items())
    ruler = ruler_width(base.window)
    across, down = len(cols) + ruler + 0.2, len(rows) + 1
    wide = ' class="wide"' if len(cols) > _WIDE else ""
    below = f'<use href="#{base.id}"/>' if shared else base.markup
    svg = (
        f'<svg{wide if base.pen is PAGE else NAMESPACE} role="img" aria-label="{escape(label)}" '
        f'width="{across * _PIXELS:.0f}" '
        f'viewBox="{cols.start - 0.5 - ruler:.1f} {rows.start - 1.3:.1f} {across:.1f} {down}">{below}{stamps}</svg>'
    )
    return Picture(svg, base, tuple(seen))


def ruler_width(window: Window) -> float:
    """The room that the row numbers take, in cells."""
    return 0.3 * len(str(window.rows[-1])) + 0.4


def _blank(window: Window, pen: Pen) -> str:
    """The empty tiles and the two rulers. These are in tenths of a cell, and place each digit by itself."""
    rows, cols = window
    numbered = cols if cols[-1] < 100 else [col for col in cols if col % 5 == 0]
    top = [(10 * c + 3 * at - 3 * len(str(c)) // 2, digit) for c in numbered for at, digit in enumerate(str(c))]
    left = [
        (10 * cols.start - 7 - 3 * (len(str(r)) - at), 10 * r + 2, digit)
        for r in rows
        for at, digit in enumerate(str(r))
    ]

    def listed(items: Iterable[object]) -> str:
        return " ".join(map(str, items))

    tiles = "".join(f"M{cols.start} {r}h{len(cols)}" for r in rows)
    return (
        f'<g {pen.style("ruler")}><text x="{listed(x for x, _ in top)}" y="{10 * rows.start - 7}">'
        f"{''.join(digit for _, digit in top)}</text>"
        f'<text x="{listed(x for x, _, _ in left)}" y="{listed(y for _, y, _ in left)}">'
        f'{"".join(digit for _, _, digit in left)}</text></g><path {pen.style("open")} d="{tiles}"/>'
    )


# Pages draw the same small windows over and over. A standalone one can be too large to keep.
_kept_blank = lru_cache(maxsize=4096)(_blank)
