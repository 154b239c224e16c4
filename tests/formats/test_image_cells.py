"""Settling cells, given the lattice and the glyphs' probabilities: no grid is searched for and no glyph is read."""

from random import Random

import numpy as np
import pytest
from support.skins import position

from exactmines import BoardError
from exactmines.formats.image import cells_choice, read_picture
from exactmines.formats.image.cells import read_cells
from exactmines.formats.image.glyphs import GLYPHS
from exactmines.formats.image.model import Lattice

PITCH = 16
NAMES = {"0": "blank", "?": "blank", "F": "flag", "*": "mine", "Q": "question"}
ROWS = ["0001????", "0001????", "0012????", "001F????", "1122????", "????????"]


def drawn(rows, *, margin=32, hidden=120, tint=0, slope=0):
    """A flat skin: its picture, its lattice, and the probabilities of a reader that is never in doubt."""
    picture = np.full((len(rows) * PITCH + 2 * margin, len(rows[0]) * PITCH + 2 * margin, 3), 250, dtype=np.uint8)
    lattice = Lattice(margin, margin, PITCH, PITCH, len(rows[0]), len(rows))
    noise = np.random.default_rng(0)
    odds = np.zeros((len(rows), len(rows[0]), len(GLYPHS)), dtype=np.float32)
    for (row, col), symbol in np.ndenumerate([list(row) for row in rows]):
        shade = hidden + slope * col if symbol in "?FQ" else 210
        paint(picture, lattice, (row, col), (shade, shade, shade - (tint if symbol in "12345678" else 0)))
        if symbol not in "0?":
            # A mark for each cell, so that no two tiles vote together.
            left, top = lattice.box(row, col)[:2]
            picture[top + 4 : top + 12, left + 5 : left + 11][noise.random((8, 6)) < 0.5] = 0
        odds[row, col, GLYPHS.index(NAMES.get(symbol, symbol))] = 1
    return picture, lattice, odds


def paint(picture, lattice, cell, colour):
    left, top, right, bottom = lattice.box(*cell)
    picture[top:bottom, left:right] = colour


def read_as(odds, cell, shares):
    odds[cell] = [shares.get(glyph, 0) for glyph in GLYPHS]


def changed(rows, row, col, symbol):
    return [*rows[:row], rows[row][:col] + symbol + rows[row][col + 1 :], *rows[row + 1 :]]


@pytest.mark.parametrize("look", [{}, {"hidden": 240}, {"tint": 150}, {"hidden": 40, "slope": 7}])
def test_blank_tiles_are_split_in_any_look(look):
    for seed in range(15):
        rows = position(Random(seed), 16, 16, 40)
        assert read_cells(*drawn(rows, **look)).seen.rows == rows


def test_a_pressed_cell_is_hidden_and_unsure():
    picture, lattice, odds = drawn(ROWS)
    paint(picture, lattice, (2, 6), 210)
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (ROWS, [(2, 6)])


def test_a_question_mark_is_hidden_and_not_unsure():
    seen = read_cells(*drawn(changed(ROWS, 2, 6, "Q"))).seen
    assert (seen.rows, seen.unsure) == (ROWS, [])


def test_the_clues_settle_a_doubt_only_if_one_digit_fits():
    picture, lattice, odds = drawn(ROWS)
    read_as(odds, (1, 3), {"1": 0.4, "4": 0.6})
    read_as(odds, (4, 3), {"2": 0.5, "3": 0.5})
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (changed(ROWS, 4, 3, "?"), [(4, 3)])


def test_a_cursor_in_an_opening_hides_nothing():
    picture, lattice, odds = drawn(ROWS)
    picture[53:59, 53:59] = 0
    read_as(odds, (1, 1), {"other": 1})
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


@pytest.mark.parametrize("rows", [changed(ROWS, 2, 4, "F"), changed(ROWS, 0, 0, "F"), changed(ROWS, 1, 3, "3")])
def test_a_clear_tile_stays_though_it_cannot_be_right(rows):
    assert read_cells(*drawn(rows)).seen.rows == rows


def test_clues_that_lack_room_show_a_cut():
    rows = ["0001??", "0001??", "0012??", "001F??", "1122??"]
    picture, lattice, odds = drawn(rows)
    seen = read_cells(picture[: 32 + 5 * PITCH + 4], lattice, odds).seen
    assert (seen.rows, seen.lattice.cut_off) == ([*rows, "??????"], {"bottom"})


def test_a_cut_given_by_hand_shifts_the_cells():
    picture, lattice, odds = drawn(ROWS)
    picture[69:75, 133:139] = 0
    read_as(odds, (2, 6), {"other": 1})
    seen = read_cells(picture, lattice, odds, {"top", "left"}).seen
    assert seen.rows == ["?" * 9, *("?" + row for row in ROWS)]
    assert (seen.offset, seen.unsure) == ((1, 1), [(3, 7)])


def test_a_line_of_frame_is_dropped():
    picture, lattice, odds = drawn(["????????", *ROWS])
    picture[: 32 + PITCH] = (250, 30, 30)
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


@pytest.mark.parametrize(
    ("rows", "ended"),
    [
        (ROWS, None),
        (changed(changed(ROWS, 0, 4, "*"), 5, 7, "*"), "lost"),
        (["0000", "0111", "01?1", "0111"], "won"),
    ],
)
def test_how_a_game_ended(rows, ended):
    assert read_cells(*drawn(rows)).seen.ended == ended


def test_a_table_of_digits_is_no_board():
    assert read_cells(*drawn(ROWS)).is_board
    assert not read_cells(*drawn(ROWS, hidden=210)).is_board
    assert not read_cells(*drawn(["1234567", "8123456", "7812345", "6781234"])).is_board


def test_two_different_boards_are_refused(monkeypatch):
    (one, lattice, odds), (other, _, other_odds) = drawn(ROWS), drawn(ROWS[::-1])
    beside = Lattice(lattice.left + one.shape[1], lattice.top, PITCH, PITCH, lattice.columns, lattice.rows)
    monkeypatch.setattr(cells_choice, "find_lattices", lambda *_, **__: [(lattice, 48), (beside, 48)])
    monkeypatch.setattr(
        cells_choice, "read_glyphs", lambda _, which, _deadline: odds if which == lattice else other_odds
    )
    with pytest.raises(BoardError, match="two boards"):
        read_picture(np.hstack([one, other]))


def test_a_chessboard_is_refused():
    squares = np.indices((8, 8)).sum(axis=0) % 2 * 110 + 110
    grey = np.pad(np.kron(squares, np.ones((40, 40))), 50, constant_values=30).astype(np.uint8)
    with pytest.raises(BoardError, match=r"Minesweeper board|no grid"):
        read_picture(np.dstack([grey] * 3))


def test_a_flag_with_no_ink_is_blank():
    picture, lattice, odds = drawn(ROWS)
    read_as(odds, (1, 1), {"flag": 1})
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


def test_a_line_in_the_frames_shadow_is_kept():
    picture, lattice, odds = drawn(["????????", "????????", *ROWS[::-1]])
    picture[:34] = 0
    assert read_cells(picture, lattice, odds).seen.lattice == lattice


def test_tiles_that_look_alike_vote_together():
    picture, lattice, odds = drawn(ROWS)
    picture[96:112, 80:96] = picture[96:112, 64:80] = picture[64:80, 80:96]  # the three 2s
    read_as(odds, (4, 3), {"2": 0.5, "3": 0.5})
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


def test_a_digit_on_a_hidden_tile_is_a_doubt():
    picture, lattice, odds = drawn(changed(ROWS, 2, 6, "Q"))
    read_as(odds, (2, 6), {"1": 1})
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (ROWS, [(2, 6)])


def test_a_line_that_the_grid_missed_is_taken_in(monkeypatch):
    rows = ["1?11?11?1", "111111111", "000000000", "111111111", "1?11?11?1"]
    picture, lattice, odds = drawn(rows)
    short = Lattice(lattice.left, lattice.top, PITCH, PITCH, lattice.columns, lattice.rows - 1)
    monkeypatch.setattr(cells_choice, "find_lattices", lambda *_, **__: [(short, 36)])
    wide = np.pad(odds, ((2, 2), (2, 2), (0, 0)))
    wide[..., GLYPHS.index("blank")] += wide.sum(axis=-1) == 0

    def glyphs(_, which, _deadline):
        row, col = round(which.top / PITCH), round(which.left / PITCH)
        return wide[row : row + which.rows, col : col + which.columns]

    monkeypatch.setattr(cells_choice, "read_glyphs", glyphs)
    assert read_picture(picture).rows == rows


@pytest.mark.parametrize("shares", [{"1": 1}, {"1": 0.7, "4": 0.15, "other": 0.15}], ids=["clear", "doubtful"])
@pytest.mark.parametrize("cells", [[(0, 4)], [(0, 4), (5, 3)]], ids=["one", "two"])
def test_smudges_beside_the_clues_are_doubts(cells, shares):
    rows = ROWS
    for cell in cells:
        rows = changed(rows, *cell, "Q")
    picture, lattice, odds = drawn(rows)
    for cell in cells:
        read_as(odds, cell, shares)
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (ROWS, cells)


@pytest.mark.parametrize("glyph", ["question", "flag"])
@pytest.mark.parametrize("cells", [[(1, 3)], [(0, 3), (1, 3)]], ids=["one", "two"])
def test_clues_taken_for_marks_do_not_hide_the_opening_beside_them(cells, glyph):
    picture, lattice, odds = drawn(ROWS, tint=150)
    rows = ROWS
    for cell in cells:
        read_as(odds, cell, {glyph: 1})
        rows = changed(rows, *cell, "?")
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (rows, cells)


def test_a_wrong_flag_does_not_hide_an_opening_among_tinted_clues():
    rows = changed(ROWS, 0, 0, "F")
    assert read_cells(*drawn(rows, tint=150)).seen.rows == rows
