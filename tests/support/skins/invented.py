"""Skins made at random, so that a fresh seed gives a look on which nobody has debugged the reader."""

from colorsys import hls_to_rgb
from functools import partial
from random import Random

from PIL import ImageColor

from . import marks
from .looks import LAST, PALE, SOFT, STRONG, Skin, bevelled, flag
from .marks import SIDE

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
USUAL_FLAGS = [marks.standing_flag, marks.pennant, marks.banner]
UNUSUAL_FLAGS = [marks.leaning_flag, marks.swallowtail, marks.outlined_flag, marks.racing_flag, marks.map_pin]


def invented(seed) -> Skin:
    """A plausible look for a game: always the same one for the same seed."""
    rng = Random(f"skin {seed}")  # not Random(seed), or the look would be tied to the position drawn from that seed
    hidden, floor = tile_colours(rng)
    style = rng.choice(["bevels", "lines", "gaps", "rounded", "chessboard", "gradients", "blobs"])
    lineless = style == "blobs" or (style != "chessboard" and rng.random() < 0.25)
    window = rng.choice([floor, shifted(floor, 8), colour(rng), colour(rng)])
    if not differs(window, hidden, 30):  # covered cells must not melt into the window
        window = floor
    cloth = rng.choice([(230, 20, 20), (230, 20, 20), (250, 140, 0), BLACK, WHITE, colour(rng)])
    pole = rng.choice([cloth, BLACK, WHITE])
    long_side = round(SIDE * rng.uniform(1.05, 1.4))
    return Skin(
        ground(rng, style, hidden, floor, lineless),
        digit(rng),
        inks(rng, floor),
        flag(rng.choice(USUAL_FLAGS * 2 + UNUSUAL_FLAGS), apart(cloth, hidden, 55), apart(pole, hidden, 55)),
        window,
        apart(window, window, 120),
        segments=rng.random() < 0.4,
        cell=rng.choice([(SIDE, SIDE)] * 4 + [(long_side, SIDE), (SIDE, long_side)]),
        frame=frame(rng, hidden, floor),
        blob_radius=rng.randint(8, 20) if style == "blobs" else 0,
        lineless=lineless,
    )


def colour(rng, lightness=(0.08, 0.95)):
    """A grey, a tint or a strong colour."""
    saturation = rng.choice([0, rng.uniform(0.05, 0.3), rng.uniform(0.3, 0.7)])
    return tuple(round(255 * part) for part in hls_to_rgb(rng.random(), rng.uniform(*lightness), saturation))


def brightness(rgb):
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]


def differs(one, other, contrast):
    return abs(brightness(one) - brightness(other)) >= contrast


def mix(start, end, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end))


def shifted(rgb, step):
    """A light colour made darker by `step`, or a dark one made lighter."""
    step = -step if brightness(rgb) > 128 else step
    return tuple(min(255, max(0, part + step)) for part in rgb)


def apart(ink, paper, contrast):
    """The ink, made darker or lighter if need be until its brightness differs from the paper's by `contrast`."""
    extreme = BLACK if brightness(paper) > 128 else WHITE
    shades = (mix(ink, extreme, step / 20) for step in range(21))
    return next(shade for shade in shades if differs(shade, paper, contrast))


def tile_colours(rng):
    """The colours of a covered cell and of an open one, in a light or a dark theme."""
    floor = colour(rng, rng.choice([(0.72, 0.9), (0.88, 1), (0.06, 0.25)]))
    return apart(colour(rng, (0.3, 0.75)), floor, 45), floor


def ground(rng, style, hidden, floor, lineless):
    """Return a function that paints a tile under its mark."""
    lines = [shifted(floor, rng.randint(25, 80)), mix(hidden, BLACK, 0.6), mix(hidden, floor, 0.5)]
    line = rng.choice([line for line in lines if differs(line, hidden, 20) and differs(line, floor, 20)])
    line_width, gap, relief = rng.randint(1, 3), rng.randint(1, 3), rng.uniform(0.3, 0.7)
    radius = rng.randint(6, 14) if style == "rounded" else 0
    whole = (0, 0, LAST, LAST)

    def paint(pen, shown, odd):
        is_open = shown.isdigit()
        face = floor if is_open else hidden
        if style == "blobs" or (is_open and lineless):
            pen.rectangle(whole, face)
        elif style == "chessboard":
            pen.rectangle(whole, shifted(face, 12 * odd))
        elif style in ("gaps", "rounded"):
            pen.rectangle(whole, floor if lineless else line)
            pen.rounded_rectangle((gap, gap, LAST - gap, LAST - gap), radius, face)
        elif style == "bevels" and not is_open:
            bevelled(hidden, mix(hidden, WHITE, relief), mix(hidden, BLACK, relief), floor, pen, shown, odd)
        else:
            pen.rectangle(whole, face)
            if style == "gradients" and not is_open:
                top, bottom = mix(hidden, WHITE, relief / 2), mix(hidden, BLACK, relief / 2)
                for y in range(SIDE):
                    pen.line((0, y, LAST, y), mix(top, bottom, y / LAST))
            pen.rectangle(whole, outline=line, width=line_width)

    return paint


def digit(rng):
    size = rng.randint(28, 44)
    # With a thicker outline than this, a small 6 is hard to tell from an 8.
    typed = partial(marks.typed_digit, size=size, bold=rng.randint(0, size // 13))
    stroked = partial(marks.stroked_digit, width=rng.randint(2, 7))
    return rng.choice([typed, typed, typed, stroked, marks.dotted_digit])


def inks(rng, floor):
    """A colour for each digit: a usual set, a set of the game's own, or one ink for all."""
    usual = [ImageColor.getrgb(ink) for ink in (rng.choice([STRONG, SOFT]) if brightness(floor) > 128 else PALE)]
    chosen = rng.choice([usual, usual, rng.sample(usual, 8), [colour(rng) for _ in range(8)], [colour(rng)] * 8])
    return [apart(ink, floor, 90) for ink in chosen]


def frame(rng, hidden, floor):
    """Up to three stripes. None looks like a tile, or a person could take it for a line of cells."""
    stripes, wanted = [], rng.choice([0, 0, 1, 1, 2, 3])
    while len(stripes) < wanted:
        paint = colour(rng)
        if differs(paint, hidden, 25) and differs(paint, floor, 25):
            stripes.append((paint, rng.choice([rng.randint(2, 6), rng.randint(6, 20), rng.randint(42, 54)])))
    return tuple(stripes)
