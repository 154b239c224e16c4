"""Characters as masks: from installed fonts, and blocky ones as the classic game has."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont

# Lato and FreeFont stay out, so that the tests can report on fonts that the network never saw.
FAMILIES = (
    *("DejaVuSans*", "DejaVuSerif*", "LiberationSans*", "LiberationSerif*", "LiberationMono*", "Roboto*"),
    *("OpenSans*", "Cantarell*", "NotoSans-*", "NotoSerif-*", "Inter*", "NimbusSans*", "NimbusMono*"),
    *("URWGothic*", "URWBookman*", "C059*", "P052*"),
    *("LeagueSpartan*", "Quicksand*", "Comfortaa*", "Dosis*", "Manrope*", "Jura*", "Play-*", "FiraCode*"),
    *("*-Black.*", "*-ExtraBold.*", "BebasNeue*", "Reggae*"),  # heavy
    *("ComicNeue*", "Humor-Sans*", "Leckerli*", "Rufscript*"),  # handwriting
    *("unifont.otf", "DotGothic*"),  # pixels
)

# Each digit's variants, as strokes through points "xy" of a 10 x 10 grid, for a square pen.
STROKES = {
    "1": ("23 50 59, 09 99", "13 40 49, 09 89, 13 43", "22 50 59", "20 50 59, 19 99", "50 59", "20 60 69"),
    "2": ("02 01 10 80 91 93 07 09 99", "01 10 80 91 93 84 25 07 09 99", "00 90 94 04 09 99"),
    "3": (
        "00 80 91 93 74 96 98 89 09, 44 74",
        "00 90 99 09, 24 94",
        "00 90 44 84 95 98 89 19 08",
        "01 10 80 91 93 84 95 98 89 19 08, 44 84",
    ),
    "4": ("30 04 94, 70 79", "20 05 95, 80 89", "00 05 95, 90 99", "79 70 60 05 06 96", "20 04 94, 70 79"),
    "5": ("90 00 04 84 95 98 89 09", "90 00 04 94 99 09", "90 00 04 84 95 98 89 19 08"),
    "6": ("80 10 01 08 19 89 98 95 84 04", "90 00 09 99 94 04", "70 30 03 08 19 89 98 95 84 04"),
    "7": ("00 90 93 49", "00 90 92 59", "00 90 99", "00 90 92 46 49"),
    "8": ("10 80 91 93 84 14 03 01 10, 14 05 08 19 89 98 95 84", "00 90 99 09 00, 04 94"),
    "?": ("02 01 20 70 91 93 55 56, 59 59",),
}


@cache
def installed() -> list[Path]:
    """Every font file."""
    return sorted(Path("/usr/share/fonts").rglob("*.[ot]tf"))


@cache
def families() -> list[list[Path]]:
    """The upright font files of each installed family."""
    left_out = ("Ital", "Obli", "Thin", "Lato", "Free")
    upright = [path for path in installed() if not any(word in path.name for word in left_out)]
    found = [[path for path in upright if path.match(family)] for family in FAMILIES]
    if not any(found):
        raise SystemExit("No font to train on in /usr/share/fonts: see the list in training/train.py.")
    return [family for family in found if family]


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@cache
def _lettered(font: Path, text: str, stroke: int, size: int = 56, mode: str = "L") -> Image.Image:
    mask = Image.new(mode, (size * (len(text) + 1), 2 * size))
    ImageDraw.Draw(mask).text((size // 3, size // 9), text, 255, _font(font, size), stroke_width=stroke)
    return mask.crop(mask.getbbox()).convert("L")


def lettered(rng: Random, character: str) -> Image.Image:
    """The character in a random font, at times emboldened."""
    font = rng.choice(rng.choice(families()))
    heavy = any(word in font.name for word in ("Black", "Bold", "Reggae"))  # a thick stroke would fill its holes
    return _lettered(font, character, rng.choice((0, 0, 0, 1, 2) if heavy else (0, 0, 0, 1, 2, 4)))


def pixelated(rng: Random, character: str) -> Image.Image:
    """The character in a small font without smoothing, enlarged so that its pixels show."""
    mask = _lettered(rng.choice(rng.choice(families())), character, 0, rng.choice((13, 16)), "1")
    mask = mask.resize((mask.width * 4, mask.height * 4), Image.Resampling.NEAREST)
    bold = Image.new("L", (mask.width + rng.choice((0, 4)), mask.height))
    for x in (0, bold.width - mask.width):
        bold.paste(255, (x, 0), mask)
    return bold


def written(rng: Random, text: str) -> Image.Image:
    """Several characters in a random font, on one line."""
    font = rng.choice(rng.choice(families()))
    masks = [_lettered(font, character, 0) for character in text]
    line = Image.new("L", (sum(mask.width + 5 for mask in masks) - 5, max(mask.height for mask in masks)))
    x = 0
    for mask in masks:
        line.paste(mask, (x, line.height - mask.height))
        x += mask.width + 5
    return line


def blocky(rng: Random, character: str) -> Image.Image:
    """The character drawn with a square pen on a few pixels."""
    width, height = rng.choice((7, 8, 9, 10, 10, 10, 11)), rng.choice((9, 10, 10, 10, 11, 12))
    pen_x, pen_y = rng.choice(((3, 2), (3, 2), (3, 2), (3, 2), (4, 2), (2, 2), (2, 2), (2, 1), (1, 1)))
    width = rng.randint(5, 8) if character == "1" else max(width, 2 * pen_x + 2)
    mask = Image.new("L", (width, height))
    draw = ImageDraw.Draw(mask)
    for stroke in rng.choice(STROKES[character]).split(","):
        points = [
            (round(int(x) * (width - pen_x) / 9), round(int(y) * (height - pen_y) / 9)) for x, y in stroke.split()
        ]
        for dx in range(pen_x):
            for dy in range(pen_y):
                draw.line([(x + dx, y + dy) for x, y in points], 255)
    smoothing = rng.choice((Image.Resampling.NEAREST, Image.Resampling.NEAREST, Image.Resampling.BICUBIC))
    mask = mask.resize((width * 4, height * 4), smoothing)
    return mask if smoothing == Image.Resampling.NEAREST else mask.point([0] * 128 + [255] * 128)
