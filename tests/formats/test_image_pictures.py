"""Whole pictures as users take them: cropped, with a size or a total given, with two boards, or with a cursor."""

import io
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.skins import SKINS, scene
from support.skins.marks import SIDE

import exactmines as em
from exactmines.formats import read_board

ROWS = ("0001????", "0001????", "0012????", "001???1?", "1122????", "????????")
ALONE = (3, 6)  # no other clue says anything about this one
PITCH = SIDE // 2


def window(rows=ROWS, skin="bevelled"):
    """A picture of the game's window, and the left, top, right and bottom of its cells."""
    image, (left, top) = scene.window(None, SKINS[skin], rows, None, framed=False)
    return image.reduce(2), (left // 2, top // 2, left // 2 + len(rows[0]) * PITCH, top // 2 + len(rows) * PITCH)


def saved(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(image, **options):
        image.save(tmp_path / "shot.png")
        return em.read(tmp_path / "shot.png", **options)

    return read


@pytest.mark.parametrize("skin", ["bevelled", "chessboard", "gaps"])
def test_a_crop_along_the_edges_is_whole(read, skin):
    image, box = window(skin=skin)
    assert read(image.crop(box)).rows == ROWS
    assert read(image.crop(box), mines=10) == em.Board(ROWS, 10)


def test_a_total_says_that_a_side_at_the_pictures_edge_is_whole(read):
    image, (_, _, right, _) = window()
    image = image.crop((0, 0, right, image.height))
    assert read(image).rows == tuple(row + "?" for row in ROWS)
    assert read(image, mines=10) == em.Board(ROWS, 10)


def test_a_total_does_not_hide_a_cut_that_shows(read):
    image, (_, _, right, _) = window()
    with pytest.raises(em.BoardError, match=r"cuts the board off \(right\)"):
        read(image.crop((0, 0, right - PITCH // 2, image.height)), mines=10)


@pytest.mark.parametrize("size", [(7, 6), (9, 6), (8, 5), (8, 7), (6, 8)])
def test_a_size_without_a_box_never_shifts_the_board(read, size):
    image, _ = window()
    assert read(image, grid=(8, 6)).rows == ROWS
    with pytest.raises(em.BoardError, match=r"8x6 cells in the box .* give its box too"):
        read(image, grid=size)


@pytest.mark.filterwarnings("error")
def test_a_box_may_hold_two_rows_but_one_is_too_few_to_check(read):
    image, (left, top, right, _) = window()
    assert read(image, grid=(8, 2), box=(left, top, right, top + 2 * PITCH)).rows == (*ROWS[:2], "?" * 8)
    with pytest.raises(em.BoardError, match="check the grid's size and box"):
        read(image, grid=(8, 1), box=(left, top, right, top + PITCH))


def test_two_boards_need_a_box_or_a_size(read):
    (one, box), (other, _) = window(), window(ROWS[::-1])
    both = Image.fromarray(np.hstack([one, np.full((one.height, 60, 3), 90, np.uint8), other]))
    with pytest.raises(em.BoardError, match="two boards"):
        read(both)
    assert read(both, box=box).rows == ROWS
    with pytest.raises(em.BoardError, match="reaches beyond"):
        read(one, box=(0, 0, 900, 100))


@pytest.mark.parametrize("skin", ["bevelled", "chessboard", "glossy"])
def test_a_cursor_on_a_clue_never_changes_it(skin):
    for tip in product((0.3, 0.5), (0.1, 0.4)):
        image, (left, top, _, _) = window(skin=skin)
        x, y = left + (ALONE[1] + tip[0]) * PITCH, top + (ALONE[0] + tip[1]) * PITCH
        ImageDraw.Draw(image).polygon([(x + dx / 2, y + dy / 2) for dx, dy in scene.ARROW], "white", "black")
        seen = read_board(saved(image)).screenshot.seen
        assert seen.rows == ["".join("?" if (r, c) in seen.unsure else ROWS[r][c] for c in range(8)) for r in range(6)]
        assert len(seen.unsure) <= 2
