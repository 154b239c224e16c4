"""The answer, drawn on the user's own picture. Each kind of mark has a shape of its own as well as a colour."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil, sqrt

from PIL import Image, ImageDraw, ImageFont

from ...core.board import Cell
from ...core.phrases import percent
from ...core.result import Result
from .loading import PIXELS
from .model import Box, Lattice, Picture, Seen

_LEGIBLE_PITCH = 32
_SAFE, _MINE, _UNSURE, _INK, _PAPER = "#00794c", "#c4161c", "#ffb000", "#111111", "#ffffff"
_KEY_LINE = 28  # pixels


def overlay(picture: Picture, seen: Seen, result: Result, odds: Mapping[Cell, Fraction] | None = None) -> Image.Image:
    """The picture with `result` marked on it, enlarged if its cells are small, and with a key below.

    With `odds`, the other hidden cells show their probability of a mine. Cells that the picture cuts off get no mark.
    """
    lattice = seen.lattice
    zoom = _zoom(picture, lattice)
    image = Image.fromarray(picture)
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    pen = _MarkPainter(image, zoom * min(lattice.pitch_x, lattice.pitch_y))
    unsure, used = set(seen.unsure), set()
    for row in range(lattice.rows):
        for col in range(lattice.columns):
            cell = (row + seen.offset[0], col + seen.offset[1])
            left, top, right, bottom = (zoom * edge for edge in lattice.box(row, col))
            mark = _mark(cell, result, odds)
            pen.mark((left, top, right, bottom), mark)
            used.add(mark)
            if cell in unsure:
                pen.mark((left, top, right, bottom), "unsure")
                used.add("unsure")
    return _with_key(image, used - {""}, has_total=result.board.total_mines is not None)


def _zoom(picture: Picture, lattice: Lattice) -> int:
    """A whole number, which keeps pixels sharp, and never one that makes a huge picture."""
    wanted = ceil(_LEGIBLE_PITCH / min(lattice.pitch_x, lattice.pitch_y) - 0.1)
    return max(1, min(wanted, int(sqrt(4 * PIXELS.most / (picture.shape[0] * picture.shape[1])))))


def _mark(cell: Cell, result: Result, odds: Mapping[Cell, Fraction] | None) -> str:
    """The name of a shape, or a text to write, or nothing."""
    if cell in result.safe:
        return "safe"
    if cell in result.mines:
        return "mine"
    if odds is not None and cell in odds:
        return percent(odds[cell]).removesuffix("%")
    return "..." if cell in result.unresolved else ""


class _MarkPainter:
    """Draws marks for cells of `side` pixels. Each has a light and a dark part, to stand out on any skin."""

    def __init__(self, image: Image.Image, side: float) -> None:
        self.draw = ImageDraw.Draw(image, "RGBA")
        self.side = side
        self.stroke = max(1, round(side / 16))
        self.font = ImageFont.load_default(max(6, round(side * 0.44)))

    def mark(self, box: Box, mark: str) -> None:
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        if mark == "safe":
            self.draw.circle((x, y), 0.38 * self.side, _SAFE, _PAPER, self.stroke)
            self._line(x, y, (-0.18, 0), (-0.05, 0.14), (0.18, -0.14))
        elif mark == "mine":
            self.draw.polygon(self._at(x, y, (-0.47, 0), (0, -0.47), (0.47, 0), (0, 0.47)), _MINE, _PAPER)
            self._line(x, y, (-0.13, -0.13), (0.13, 0.13))
            self._line(x, y, (-0.13, 0.13), (0.13, -0.13))
        elif mark == "unsure":
            self.draw.rectangle(box, outline=_INK, width=self.stroke + 2)
            self.draw.rectangle(box, outline=_UNSURE, width=self.stroke + 1)
        elif mark:
            self.draw.rounded_rectangle(self._at(x, y, (-0.42, -0.27), (0.42, 0.27)), self.stroke, _PAPER + "e0")
            self.draw.text((x, y), mark, _INK, self.font, anchor="mm")

    def _at(self, x: float, y: float, *steps: tuple[float, float]) -> list[tuple[float, float]]:
        return [(x + across * self.side, y + down * self.side) for across, down in steps]

    def _line(self, x: float, y: float, *steps: tuple[float, float]) -> None:
        self.draw.line(self._at(x, y, *steps), _PAPER, self.stroke + 1, joint="curve")


def _with_key(image: Image.Image, used: set[str], *, has_total: bool) -> Image.Image:
    """`image` above a line for each kind of mark that it has."""
    meanings = {"safe": "safe", "mine": "mine", "unsure": "unsure: read as hidden", "...": "not settled in time"}
    key = [(mark, meaning) for mark, meaning in meanings.items() if mark in used]
    if used - set(meanings):
        key.append(("%", "probability of a mine, in percent"))
        if not has_total:
            key.append(("", "without the total, which would change it"))
    if not used & {"safe", "mine"}:
        key.append(("", "no cell in sight is proved safe or a mine"))
    line = max(_KEY_LINE, image.width // 60)
    page = Image.new("RGB", (max(image.width, 12 * line), image.height + line * len(key) + 8), _PAPER)
    page.paste(image)
    pen, font = _MarkPainter(page, line - 4), ImageFont.load_default(line // 2)
    for place, (mark, meaning) in enumerate(key):
        top = image.height + 6 + place * line
        pen.mark((6, top, line + 2, top + line - 4), mark)
        pen.draw.text((line + 10, top + line / 2 - 2), meaning, _INK, font, anchor="lm")
    return page
