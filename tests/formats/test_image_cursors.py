"""Digits that a cursor partly covers, in drawn skins."""

import numpy as np
import pytest
from PIL import ImageDraw
from support.skins import SKINS, scene
from support.skins.marks import SIDE

from exactmines.formats.image.cells import read_cells
from exactmines.formats.image.glyphs import GLYPHS, read_glyphs
from exactmines.formats.image.model import Lattice

ROWS = ["0001????", "0001????", "0012????", "001???1?", "1122????", "????????"]
ALONE = (3, 6)  # no other clue says anything about this one


def pointed_at(skin, tip, size):
    """The picture and its lattice, with a cursor whose `tip` is so far into the cell ALONE."""
    image, (left, top) = scene.window(None, SKINS[skin], ROWS, None, framed=False)
    x, y = left + ALONE[1] * SIDE + tip[0], top + ALONE[0] * SIDE + tip[1]
    ImageDraw.Draw(image).polygon([(x + size * dx, y + size * dy) for dx, dy in scene.ARROW], "white", "black")
    return np.asarray(image.reduce(2)), Lattice(left / 2, top / 2, SIDE / 2, SIDE / 2, len(ROWS[0]), len(ROWS))


def read_with_doubt(picture, lattice, shares):
    odds = read_glyphs(picture, lattice)
    odds[ALONE] = [shares.get(glyph, 0) for glyph in GLYPHS]
    return read_cells(picture, lattice, odds).seen


@pytest.mark.parametrize("skin", ["bevelled", "chessboard", "glossy", "gaps"])
def test_a_covered_digit_is_known_by_its_likeness_to_the_others(skin):
    seen = read_with_doubt(*pointed_at(skin, (24, 24), 1), {"1": 0.6, "2": 0.4})
    assert (seen.rows, seen.unsure) == (ROWS, [])


@pytest.mark.parametrize(
    ("tip", "size", "shares"),
    [
        pytest.param((24, 24), 1, {"1": 0.6, "4": 0.4}, id="the picture has no 4 to compare"),
        pytest.param((24, 24), 1, {"2": 0.6, "4": 0.4}, id="it is most like neither"),
        pytest.param((24, 24), 1, {"1": 0.15, "2": 0.75, "other": 0.1}, id="the network disagrees"),
        pytest.param((12, -6), 3, {"1": 0.6, "2": 0.4}, id="too little of it shows"),
    ],
)
def test_the_doubt_stays(tip, size, shares):
    seen = read_with_doubt(*pointed_at("bevelled", tip, size), shares)
    assert seen.unsure == [ALONE]


@pytest.mark.parametrize("skin", ["bevelled", "chessboard", "glossy"])
def test_a_cursor_on_a_one_is_no_flag(skin):
    picture, lattice = pointed_at(skin, (22, 16), 1)
    seen = read_cells(picture, lattice, read_glyphs(picture, lattice)).seen
    assert seen.rows == ROWS or seen.unsure == [ALONE]
