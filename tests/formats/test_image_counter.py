"""The mine counter, on displays and text drawn here: the right total or none."""

import io
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support.skins import scene

from exactmines.formats.image.counter import read_counter
from exactmines.formats.image.model import Lattice

# The symbols that light each segment, and the segment's ends in a box 1 wide and 2 high.
SEGMENTS = {
    "02356789": (0, 0, 1, 0),
    "2345689-": (0, 1, 1, 1),
    "0235689": (0, 2, 1, 2),
    "045689": (0, 0, 0, 1),
    "0268": (0, 1, 0, 2),
    "01234789": (1, 0, 1, 1),
    "013456789": (1, 1, 1, 2),
}


def draw_display(draw, left, text, lit, unlit, thickness, step):
    draw.rectangle((left, 40, left + step * len(text) + 8, 140), "black")
    half, width = thickness / 2, step - 10 - thickness
    for place, symbol in enumerate(text):
        for symbols, (x0, y0, x1, y1) in SEGMENTS.items():
            x, y, height = left + 9 + place * step + half, 47 + half, 43 - half
            x0, y0, x1, y1 = x + x0 * width, y + y0 * height, x + x1 * width, y + y1 * height
            if y0 == y1:
                side = [(x0 + 2 + half, -half), (x1 - 2 - half, -half), (x1 - 2, 0)]
                points = [(x0 + 2, y0), *((a, y0 + b) for a, b in side), *((a, y0 - b) for a, b in side[1::-1])]
            else:
                side = [(-half, y0 + 2 + half), (-half, y1 - 2 - half), (0, y1 - 2)]
                points = [(x0, y0 + 2), *((x0 + a, b) for a, b in side), *((x0 - a, b) for a, b in side[1::-1])]
            draw.polygon(points, (lit if symbol in symbols else unlit, 0, 0))


def window(
    text, pitch=16, lit=255, unlit=60, thickness=12, step=52, ground="silver", quality=None, right="001", rows=60
):
    """The head of a window over a board 16 cells wide, drawn at 64 pixels a cell. `text` is on the left display."""
    image = Image.new("RGB", (1152, 256), ground)
    for left, shown in ((84, text), (890, right)):
        if shown:
            draw_display(ImageDraw.Draw(image), left, shown, lit, unlit, thickness, step)
    return scaled(image, pitch / 64, quality), Lattice(pitch, 3 * pitch, pitch, pitch, 16, rows)


def scaled(image, scale, quality):
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.LANCZOS)
    if quality:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality)
        image = Image.open(file)
    return np.array(image)


def total(picture, lattice, flags=0, allows=None):
    count = read_counter(picture, lattice, flags, allows)
    return count and count.number


@pytest.mark.parametrize("text", ["010", "099", "123", "345", "256", "078", "111", "147", "200", "000", "-05", "-11"])
@pytest.mark.parametrize("unlit", [0, 70])
def test_the_flags_are_added_to_the_counter(text, unlit):
    assert total(*window(text, unlit=unlit, right="700", rows=90), flags=70) == int(text) + 70


@pytest.mark.parametrize("text", ["", "10", "1040", "0040", "999", "888", "0-5", "0 5", "000", "-05", "970"])
def test_what_is_no_plain_total_is_not_read(text):
    assert total(*window(text)) is None


def test_segments_in_doubt_are_not_read():
    assert total(*window("040", unlit=150)) is None


def test_a_counter_under_a_pointer_is_not_read():
    picture, lattice = window("099")
    picture[14:21, 35:40] = 255  # what is left of the first 9 is a 3
    assert total(picture, lattice) is None


def test_a_cut_off_board_has_no_total():
    picture, lattice = window("040")
    assert total(picture, replace(lattice, cut_off=frozenset({"bottom"}))) is None
    assert total(picture[48:], replace(lattice, top=0)) is None


def random_window(rng):
    text = f"{rng.choice([rng.randrange(100), rng.randrange(290)]):03}"
    look = {"lit": rng.randint(180, 255), "unlit": rng.randint(0, 80), "thickness": rng.randint(8, 14)}
    look |= {"step": rng.randint(48, 62), "ground": rng.choice(["silver", "#444c55", "black"])}
    return text, window(text, rng.uniform(12, 40), quality=rng.choice([None, None, 90, 60]), right="700", **look)


def test_any_display_is_read_rightly_or_not_at_all():
    rng, read = random.Random(1), 0
    for _ in range(80):
        text, drawn = random_window(rng)
        found = total(*drawn, flags=40)
        assert found in (None, int(text) + 40)
        read += found is not None
    assert read >= 56


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("035", "052", 40),  # the usual total for 16x16
        ("300", "035", 40),
        ("045", "300", 50),  # 305 mines would not fit
        ("045", "052", None),  # either could be the timer
        ("052", "035", None),  # the timer may give the usual total by chance
        ("300", "045", None),
        ("035", "", None),
    ],
)
def test_a_red_display_is_not_the_counter_just_because_it_is_on_the_left(left, right, expected):
    assert total(*window(left, right=right, rows=16), flags=5) == expected


def test_the_clues_can_rule_out_the_timer_or_the_counter():
    drawn = window("045", right="020", rows=16)
    assert total(*drawn, allows=lambda mines: mines > 30) == 45
    assert total(*drawn, allows=lambda mines: mines > 50) is None


def lettered(left, right, side=16, font=None, pitch=32, colours=("black", "white"), below=False, quality=None):
    """A square board with text at both ends of a bar. F stands for a flag, and C for a clock."""
    ink, ground = colours
    image = Image.new("RGB", (64 * side + 128, 64 * side + 256), ground)
    draw, font = ImageDraw.Draw(image), ImageFont.truetype(font, 44) if font else ImageFont.load_default(44)
    draw.rectangle((64, 128, image.width - 65, image.height - 129), "gray")
    y = image.height - 64 if below else 64
    for x, text in ((70, left), (image.width - 330, right)):
        for word in text.split():
            if word == "F":
                draw.rectangle((x, y - 24, x + 5, y + 24), "#f23607")
                draw.polygon([(x, y - 24), (x + 38, y - 11), (x, y + 3)], "#f23607")
            elif word == "C":
                draw.ellipse((x, y - 20, x + 40, y + 20), None, ink, 4)
                draw.line((x + 20, y - 13, x + 20, y, x + 30, y + 6), ink, 4)
            else:
                draw.text((x, y), word, ink, font, "lm")
            x += 56 if word in "FC" else font.getlength(word + " ")
    return scaled(image, pitch / 64, quality), Lattice(pitch, 2 * pitch, pitch, pitch, side, side)


@pytest.mark.parametrize(
    ("counter", "timer", "flags", "expected"),
    [
        ("7/50", "0:33", 7, 50),
        ("Mines: 43 / 50", "0:33", 7, 50),
        ("8/50", "0:33", 7, None),  # a flag was missed
        ("F 50", "C 040", 0, 50),
        ("Bombs: 50", "Time: 40", 0, 50),
        ("50 mines", "40 sec", 0, 50),
        ("F 33", "C 052", 7, 40),
        ("Mines left: 33", "52", 7, 40),
        ("Mines: 43", "Time: 33", 7, None),  # 43 in all, or 50
        ("Mines: 40", "Time: 12", 7, None),
        ("Flags: 20", "Time: 12", 20, None),  # placed, or left
        ("Mines: 50", "Flags: 60", 0, None),
        ("33", "0:52", 7, 40),
        ("033", "152", 7, 40),
        ("033", "052", 7, None),
        ("43", "0:52", 7, None),
        ("", "40", 0, None),
        ("", "0:40", 0, None),
        ("Score: 0", "Time: 40", 0, None),
        ("Level 2", "Time left: 40", 0, None),
    ],
)
def test_text_gives_a_total_only_where_its_meaning_is_plain(counter, timer, flags, expected):
    assert total(*lettered(counter, timer), flags) == expected
    assert total(*lettered(timer, counter, below=True), flags) == expected


def test_the_clues_can_tell_the_mines_left_from_the_total():
    drawn = lettered("Mines: 23", "0:52")
    assert total(*drawn, flags=27, allows=lambda mines: mines > 30) == 50
    assert total(*drawn, flags=0, allows=lambda mines: mines > 30) is None


def test_a_number_that_is_covered_or_cut_is_not_read():
    picture, lattice = lettered("F 54", "0:52")
    assert total(picture, lattice) == 54
    covered = Image.fromarray(picture)
    scene.cursor(covered, 78, 23)
    assert total(np.array(covered), lattice) is None
    picture, lattice = lettered("125 mines", "0:52", side=24)
    assert total(picture, lattice) == 125
    assert total(picture[:, 48:], replace(lattice, left=0)) is None


def test_any_text_is_read_rightly_or_not_at_all():
    # The network was trained on none of these fonts.
    names = ("Lato-Regular", "Lato-Bold", "FreeSans", "FreeSerifBold", "FreeMonoBold")
    fonts = [None, *(path for name in names for path in sorted(Path("/usr/share/fonts").rglob(f"{name}.ttf")))]
    colours = [("black", "silver"), ("white", "#4a752c"), ("#e0e0e0", "#202428"), ("#203070", "white")]
    rng, read = random.Random(1), 0
    for _ in range(80):
        mines, flags = rng.choice([(40, rng.randrange(20)), (rng.randrange(20, 80), 0)])
        counter = rng.choice(["F {0}", "Mines: {0}", "FLAGS: {0:03}", "{1}/{2}"]).format(mines - flags, flags, mines)
        timer = rng.choice(["C {:03}", "Time: {}", "{}", "1:{:02}"]).format(rng.randrange(60))
        look = {"font": rng.choice(fonts), "pitch": rng.uniform(18, 40), "colours": rng.choice(colours)}
        look |= {"below": rng.random() < 0.5, "quality": rng.choice([None, None, 90, 60])}
        found = total(*lettered(*rng.sample([counter, timer], 2), **look), flags)
        assert found in (None, mines)
        read += found is not None
    assert read >= 60
