"""What is painted on a tile or a counter: digits in three hands, flags and seven-segment numbers."""

from functools import cache

from PIL import ImageDraw, ImageFont

SIDE = 48  # tiles are drawn this large, and the finished window is scaled

# Five dots wide and five high, a row a word.
DOTS = {
    "1": "..##. .###. ..##. ..##. .####",
    "2": "####. ...## .###. ##... #####",
    "3": "####. ...## .###. ...## ####.",
    "4": "##.## ##.## ##### ...## ...##",
    "5": "##### ##... ####. ...## ####.",
    "6": ".###. ##... ####. ##.## .###.",
    "7": "##### ...## ..##. .##.. .##..",
    "8": ".###. ##.## .###. ##.## .###.",
}
# The path of a pen over a square of ten by ten, each point as two digits.
STROKES = {
    "1": "32 50 59",
    "2": "22 31 40 60 71 73 29 89",
    "3": "21 40 60 71 73 54 44 54 75 77 69 39 28",
    "4": "69 60 16 86",
    "5": "70 30 24 54 75 77 69 39 28",
    "6": "70 50 32 25 27 39 69 77 75 54 25",
    "7": "20 80 49",
    "8": "44 33 31 40 60 71 73 64 44 26 28 39 79 88 86 64",
}
# Each segment's box in a digit of 30 by 56, and the digits that light it.
SEGMENTS = [
    ((5, 0, 25, 5), "02356789"),
    ((0, 4, 5, 26), "045689"),
    ((25, 4, 30, 26), "01234789"),
    ((5, 25, 25, 30), "2345689"),
    ((0, 29, 5, 51), "0268"),
    ((25, 29, 30, 51), "013456789"),
    ((5, 50, 25, 55), "0235689"),
]


@cache
def font(size, path=None):
    """The font in a file, or else the one inside Pillow, which every machine has."""
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


def dotted_digit(pen, digit, colour):
    for y, row in enumerate(DOTS[digit].split()):
        for x, dot in enumerate(row):
            if dot == "#":
                pen.rectangle((10 + 6 * x, 10 + 6 * y, 15 + 6 * x, 15 + 6 * y), colour)


def stroked_digit(pen, digit, colour, width=4):
    points = [(11 + 2.7 * int(x), 11 + 2.9 * int(y)) for x, y in STROKES[digit].split()]
    pen.line(points, colour, width, joint="curve")


def typed_digit(pen, digit, colour, size=34, bold=1, path=None):
    pen.text((SIDE / 2, SIDE / 2), digit, colour, font(size, path), anchor="mm", stroke_width=bold)


def standing_flag(pen, cloth, pole):
    pen.rectangle((24, 10, 26, 34), pole)
    pen.rectangle((18, 30, 30, 33), pole)
    pen.rectangle((12, 33, 35, 38), pole)
    pen.polygon([(26, 8), (26, 24), (11, 16)], cloth)


def pennant(pen, cloth, pole):
    pen.rectangle((14, 9, 17, 38), pole)
    pen.rounded_rectangle((11, 36, 21, 40), 2, pole)
    pen.polygon([(17, 9), (37, 17), (17, 25)], cloth)


def banner(pen, cloth, pole):
    pen.rectangle((13, 10, 15, 38), pole)
    pen.polygon([(16, 11), (24, 10), (28, 13), (36, 12), (36, 26), (28, 27), (24, 24), (16, 25)], cloth)


def leaning_flag(pen, cloth, pole):
    pen.line((23, 40, 12, 10), pole, 3)
    pen.polygon([(14, 10), (33, 7), (38, 21), (19, 25)], cloth)


def swallowtail(pen, cloth, pole):
    pen.rectangle((11, 8, 13, 40), pole)
    pen.polygon([(14, 9), (39, 9), (30, 17), (39, 25), (14, 25)], cloth)


def outlined_flag(pen, cloth, pole):
    pen.line([(14, 40), (14, 10), (36, 10), (31, 18), (36, 26), (14, 26)], cloth, 3, joint="curve")


def racing_flag(pen, cloth, pole):
    pen.rectangle((11, 9, 13, 40), pole)
    pen.rectangle((14, 9, 37, 26), outline=cloth)
    for x, y in [(14, 9), (26, 9), (20, 15), (32, 15), (14, 21), (26, 21)]:
        pen.rectangle((x, y, x + 5, y + 5), cloth)


def map_pin(pen, cloth, pole):
    pen.polygon([(15, 24), (33, 24), (24, 41)], cloth)
    pen.ellipse((13, 7, 35, 29), pole, cloth, 7)


def segment_number(pen: ImageDraw.ImageDraw, left, top, number):
    """Three red digits on black, 120 by 68, with the unlit segments faintly there."""
    pen.rectangle((left, top, left + 119, top + 67), "black")
    for place, digit in enumerate(f"{number:03}"):
        x, y = left + 5 + 39 * place, top + 6
        for (x0, y0, x1, y1), lit_by in SEGMENTS:
            pen.rounded_rectangle((x + x0, y + y0, x + x1, y + y1), 2, "#f01010" if digit in lit_by else "#380000")
