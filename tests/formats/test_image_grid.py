"""Finding a board's lattice in a picture, and where the board ends."""

from random import Random

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support.skins import position, scene

from exactmines.core.errors import BoardError
from exactmines.core.limits import Deadline
from exactmines.formats.image.edges import find_edges
from exactmines.formats.image.finding import find_board
from exactmines.formats.image.lattice import find_lattices, lattice_in
from exactmines.formats.image.model import Lattice, tiles
from exactmines.formats.reading import Framing


def chessboard(columns, rows, pitch, margin=0):
    squares = (np.indices((rows, columns)).sum(axis=0) % 2 * 10 + 180).astype(np.uint8)
    size = round(columns * pitch), round(rows * pitch)
    board = np.asarray(Image.fromarray(squares).resize(size, Image.Resampling.NEAREST).convert("RGB"))
    return np.pad(board, ((margin, margin), (margin, margin), (0, 0)), constant_values=60)


def extents(picture):
    sums = cv2.integral(picture)
    return [find_edges(picture, sums, lattice) for lattice in find_lattices(picture, sums, Deadline())]


def shapes(picture):
    """Each lattice's size, and the sides past which more cells are seen."""
    return [
        (lattice.columns, lattice.rows, {side for side in past if past[side] == "cells"})
        for lattice, past in extents(picture)
    ]


@pytest.mark.parametrize("pitch", [10.4, 12.5, 23.3, 61.7])
def test_a_fractional_pitch_is_found(pitch):
    ((grid, _),) = extents(chessboard(14, 11, pitch, margin=40))
    assert grid.bounds == pytest.approx((40, 40, 40 + 14 * pitch, 40 + 11 * pitch), abs=1)


@pytest.mark.parametrize(
    ("crop", "shape"),
    [
        (np.s_[:, :], (12, 10, set())),
        (np.s_[30:-30, 30:-30], (12, 10, set())),
        (np.s_[:, :-60], (10, 10, {"right"})),
        (np.s_[:-60, :], (12, 8, {"bottom"})),
        (np.s_[40:, 40:], (11, 9, {"top", "left"})),
    ],
)
def test_cut_off_sides(crop, shape):
    assert shapes(chessboard(12, 10, 20, margin=30)[crop]) == [shape]


@pytest.mark.parametrize(
    "patch",
    [Lattice(90, 90, 20, 20, 4, 4), Lattice(30, 30, 20, 20, 14, 12), Lattice(50, 30, 20, 20, 12, 10)],
    ids=["a small part", "with the frame", "a row too high"],
)
def test_the_board_ends_where_it_does_whatever_patch_was_found(patch):
    picture = chessboard(12, 10, 20, margin=50)
    picture[50:52] = 0  # the frame's shadow
    lattice, past = find_edges(picture, cv2.integral(picture), patch)
    assert lattice.bounds == pytest.approx((50, 50, 290, 250), abs=1.5)
    assert set(past.values()) == {"frame"}


def test_a_second_grid_is_a_second_candidate():
    picture = np.hstack([chessboard(8, 8, 25, margin=40), chessboard(12, 10, 20, margin=40)])
    assert shapes(picture) == [(12, 10, set()), (8, 8, set())]


@pytest.mark.parametrize("gap", [1, 0], ids=["covered cells have them", "covered cells are merged"])
def test_open_cells_need_no_sides(gap):
    image = Image.new("RGB", (480, 480), "#405060")
    pen = ImageDraw.Draw(image)
    pen.rectangle((40, 40, 439, 439), "white")
    for row, line in enumerate(position(Random(4), 16, 16, 40)):
        for col, shown in enumerate(line):
            x, y = 40 + 25 * col, 40 + 25 * row
            if not shown.isdigit():
                pen.rectangle((x + gap, y + gap, x + 24 - gap, y + 24 - gap), "orange")
            elif shown != "0":
                pen.text((x + 12, y + 12), shown, "black", ImageFont.load_default(17), anchor="mm")
    assert shapes(np.asarray(image)) == [(16, 16, set())]


def test_pictures_without_a_grid_are_refused():
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), dtype=np.uint8)
    desktop = np.asarray(scene.desktop(Random(0), (800, 600)))
    for picture in (noise, desktop, noise[:1, :1], noise[:30], noise[:, :25], noise * 0):
        with pytest.raises(BoardError, match=r"no grid|do not read as"):
            find_board(np.ascontiguousarray(picture), Framing(None, None, None), Deadline())


def test_a_size_and_a_box_are_taken_as_given():
    assert lattice_in((10, 20, 110, 100), 5, 4) == Lattice(10, 20, 20, 20, 5, 4)
    with pytest.raises(BoardError, match="too few"):
        lattice_in((0, 0, 100, 100), 90, 90)


def test_tiles_are_cut_in_reading_order():
    cut = tiles(chessboard(3, 2, 20, margin=5), Lattice(5, 5, 20, 20, 3, 2), 8)
    assert np.rint(cut[:, :, 4, 4, 0] * 255).tolist() == [[180, 190, 180], [190, 180, 190]]
