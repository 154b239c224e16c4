"""The skins. The reader's model is trained on none of them, so they show how it does on a look that is new to it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw

from . import marks
from .marks import SIDE

LAST = SIDE - 1
STRONG = ["#0808f0", "#087808", "#e81010", "#080878", "#780808", "#087878", "#101010", "#787878"]
PALE = ["#78b8f8", "#68c068", "#f87888", "#e088f0", "#d8a828", "#68c8c8", "#a0a0a0", "#d0d8e0"]
SOFT = ["#2070c8", "#388840", "#d03030", "#7820a0", "#f08808", "#0890a0", "#484848", "#989898"]
TINTS = ["#d8f4c0", "#e8ecb8", "#ecd8b0", "#ecc088", "#f4a0a0", "#f8a880", "#f88060", "#f04840"]


class Skin(NamedTuple):
    """`ground(pen, shown, odd)` paints a tile under its mark; `odd` is its colour on a chessboard."""

    ground: Callable
    digit: Callable
    inks: list
    flag: Callable
    window: str
    text: str
    segments: bool = False  # whether the counter has seven-segment digits
    cell: tuple = (SIDE, SIDE)  # width and height, neither below SIDE
    frame: tuple = ()  # the colour and width of each stripe around the board, innermost first
    blob_radius: int = 0  # if set, covered cells merge into blobs, whose corners are this round
    lineless: bool = False  # whether open cells run together with nothing between them

    def tile(self, shown, odd):
        image = Image.new("RGB", (SIDE, SIDE), self.window)
        self.ground(ImageDraw.Draw(image), shown, odd)
        image = image.resize(self.cell, Image.Resampling.NEAREST)
        # The mark goes on a square in the middle, so that it keeps its shape in a cell that is not square.
        left, top = (image.width - SIDE) // 2, (image.height - SIDE) // 2
        middle = image.crop((left, top, left + SIDE, top + SIDE))
        pen = ImageDraw.Draw(middle)
        if shown == "F":
            self.flag(pen)
        elif shown not in "?0":
            self.digit(pen, shown, self.inks[int(shown) - 1])
        image.paste(middle, (left, top))
        return image


def bevelled(face, light, shade, floor, pen, shown, odd):
    if shown.isdigit():
        pen.rectangle((0, 0, LAST, LAST), shade)
        pen.rectangle((3, 3, LAST, LAST), floor)
    else:
        pen.rectangle((0, 0, LAST, LAST), shade)
        pen.polygon([(0, 0), (LAST, 0), (0, LAST)], light)
        pen.rectangle((6, 6, LAST - 6, LAST - 6), face)


def gapped(pen, shown, odd):
    colour = ["#dededa", *TINTS][int(shown)] if shown.isdigit() else "#b0b4ae"
    pen.rounded_rectangle((2, 2, LAST - 2, LAST - 2), 4, colour)


def chequered(pen, shown, odd):
    colours = ("#e4c8a4", "#d6ba98") if shown.isdigit() else ("#a4d45c", "#98ca50")
    pen.rectangle((0, 0, LAST, LAST), colours[odd])


def glossy(pen, shown, odd):
    ends = ("#c4d0e8", "#dce6f6") if shown.isdigit() else ("#98c4fc", "#3858c8")
    top, bottom = map(ImageColor.getrgb, ends)
    for y in range(SIDE):
        pen.line((0, y, LAST, y), tuple(a + (b - a) * y // LAST for a, b in zip(top, bottom)))
    if not shown.isdigit():
        pen.line([(4, LAST - 5), (4, 4), (LAST - 5, 4)], "#d0e4ff", 2)
    pen.rectangle((0, 0, LAST, LAST), outline="#283450", width=2)


def ruled(pen, shown, odd):
    pen.rectangle((0, 0, LAST, LAST), "#888888")
    pen.rectangle((2, 2, LAST, LAST), "#ffffff" if shown.isdigit() else "#ccd0d8")


def night(pen, shown, odd):
    pen.rounded_rectangle((1, 1, LAST - 2, LAST - 2), 7, "#24262c" if shown.isdigit() else "#c88838")


def flag(shape, cloth, pole):
    return partial(shape, cloth=cloth, pole=pole)


SKINS = {
    "bevelled": Skin(
        partial(bevelled, "#c0c0c0", "#ffffff", "#808080", "#c0c0c0"),
        marks.dotted_digit,
        STRONG,
        flag(marks.standing_flag, "#f00000", "black"),
        "#c0c0c0",
        "black",
        segments=True,
    ),
    "dark bevelled": Skin(
        partial(bevelled, "#4c545c", "#707880", "#20262c", "#384048"),
        partial(marks.typed_digit, size=38, bold=2),
        PALE,
        flag(marks.standing_flag, "#f85050", "#d8d8d8"),
        "#444c54",
        "white",
        segments=True,
    ),
    "gaps": Skin(
        gapped, marks.typed_digit, ["#303434"] * 8, flag(marks.banner, "#303434", "#303434"), "#f6f5f4", "black"
    ),
    "chessboard": Skin(
        chequered, marks.typed_digit, SOFT, flag(marks.pennant, "#e83810", "#d03008"), "#4c7830", "white"
    ),
    "glossy": Skin(
        glossy,
        partial(marks.typed_digit, size=38),
        STRONG,
        flag(marks.pennant, "#e01818", "#f0f0f0"),
        "#a8b8d0",
        "black",
    ),
    "thin lines": Skin(ruled, marks.stroked_digit, STRONG, flag(marks.banner, "#e02020", "black"), "#f0f0f0", "black"),
    "night": Skin(
        night,
        partial(marks.typed_digit, bold=0),
        ["#e8e8e8"] * 8,
        flag(marks.pennant, "#181818", "#181818"),
        "#141418",
        "white",
    ),
}
