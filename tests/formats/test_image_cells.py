"""Reading and checking cells, given the lattice and the glyphs' probabilities."""

from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from support.skins import position

from exactmines import BoardError
from exactmines.core.limits import Deadline
from exactmines.formats.image import finding
from exactmines.formats.image.edges import Extent
from exactmines.formats.image.glyphs import GLYPHS
from exactmines.formats.image.model import Lattice
from exactmines.formats.reading import SIDES, Framing

PITCH = 16
NAMES = {"0": "blank", "?": "blank", "F": "flag", "*": "mine", "Q": "question"}
ROWS = ["0001????", "0001????", "0012????", "001F????", "1122????", "????????"]


def drawn(rows, *, margin=32, hidden=120, tint=0, slope=0):
    """A flat skin: its picture, its lattice, and the probabilities of a reader that is never in doubt."""
    picture = np.full((len(rows) * PITCH + 2 * margin, len(rows[0]) * PITCH + 2 * margin, 3), 250, dtype=np.uint8)
    lattice = Lattice(margin, margin, PITCH, PITCH, len(rows[0]), len(rows))
    odds = np.zeros((len(rows), len(rows[0]), len(GLYPHS)), dtype=np.float32)
    for (row, col), symbol in np.ndenumerate([list(row) for row in rows]):
        shade = hidden + slope * col if symbol in "?FQ" else 210
        paint(picture, lattice, (row, col), (shade, shade, shade - (tint if symbol in "12345678" else 0)))
        if symbol not in "0?":
            mark(picture, lattice, (row, col), symbol)
        odds[row, col, GLYPHS.index(NAMES.get(symbol, symbol))] = 1
    return picture, lattice, odds


def mark(picture, lattice, cell, symbol):
    """Draw a pattern that is the same for each use of a symbol."""
    left, top = lattice.box(*cell)[:2]
    picture[top + 4 : top + 12, left + 5 : left + 11][np.random.default_rng(ord(symbol)).random((8, 6)) < 0.5] += 100


def read_cells(picture, lattice, odds, cut_off=None, **past):
    with patch.object(finding, "read_glyphs", return_value=odds):
        return finding.read_extent(picture, Extent(lattice, dict.fromkeys(SIDES, "frame") | past), cut_off, Deadline())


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
    rows = changed(ROWS, 4, 3, "4")
    picture, lattice, odds = drawn(rows)
    for cell in np.argwhere(odds[..., GLYPHS.index("1")]):
        read_as(odds, tuple(cell), {"1": 0.4, "5": 0.6})
    read_as(odds, (4, 3), {"3": 0.5, "4": 0.5})
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (changed(ROWS, 4, 3, "?"), [(4, 3)])


def test_a_cursor_in_an_opening_hides_nothing():
    picture, lattice, odds = drawn(ROWS)
    picture[53:59, 53:59] = 0
    read_as(odds, (1, 1), {"other": 1})
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


@pytest.mark.parametrize("rows", [changed(ROWS, 2, 4, "F"), changed(ROWS, 0, 0, "F")])
def test_a_wrong_flag_stays(rows):
    assert read_cells(*drawn(rows)).seen.rows == rows


def test_clues_that_cannot_hold_are_never_given_as_read():
    lone = read_cells(*drawn(changed(ROWS, 1, 3, "5"))).seen
    assert (lone.rows, lone.unsure) == (changed(ROWS, 1, 3, "?"), [(1, 3)])
    assert "no layout" in read_cells(*drawn(["0000", "0000", "2222", "0000", "1111", "????"])).fault


def test_clues_that_lack_room_show_a_cut():
    rows = ["0001??", "0001??", "0012??", "001F??", "1122??"]
    seen = read_cells(*drawn(rows), bottom="margin").seen
    assert (seen.rows, seen.lattice.cut_off) == ([*rows, "??????"], {"bottom"})


def test_a_cut_given_by_hand_shifts_the_cells():
    picture, lattice, odds = drawn(ROWS)
    picture[69:75, 133:139] = 0
    read_as(odds, (2, 6), {"other": 1})
    seen = read_cells(picture, lattice, odds, {"top", "left"}).seen
    assert seen.rows == ["?" * 9, *("?" + row for row in ROWS)]
    assert (seen.offset, seen.unsure) == ((1, 1), [(3, 7)])


def test_a_line_of_frame_is_no_line_of_ones():
    picture, lattice, odds = drawn([row + "?" for row in ROWS])
    picture[:, 32 + 8 * PITCH :] = 250
    picture[:, 38 + 8 * PITCH : 42 + 8 * PITCH] = 0
    read_as(odds, np.s_[:, 8], {"1": 1})
    assert "where its cells end" in read_cells(picture, lattice, odds).fault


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
    assert read_cells(*drawn(ROWS)).fault is None
    assert read_cells(*drawn(ROWS, hidden=210)).fault
    assert read_cells(*drawn(["1234567", "8123456", "7812345", "6781234"])).fault


def test_a_lattice_that_drifts_off_the_cells_is_no_board():
    picture, lattice, odds = drawn(["?" * 12, "1" * 12, "0" * 12])
    assert read_cells(picture, lattice, odds).fault is None
    assert read_cells(picture, Lattice(28, 32, PITCH + 0.7, PITCH, 12, 3), odds).fault


def test_a_chessboard_is_refused():
    squares = np.indices((8, 8)).sum(axis=0) % 2 * 110 + 110
    grey = np.pad(np.kron(squares, np.ones((40, 40))), 50, constant_values=30).astype(np.uint8)
    with pytest.raises(BoardError, match=r"Minesweeper board|no grid"):
        finding.find_board(np.dstack([grey] * 3), Framing(None, None, None), Deadline())


def test_a_flag_with_no_ink_is_blank():
    picture, lattice, odds = drawn(ROWS)
    read_as(odds, (1, 1), {"flag": 1})
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


def test_tiles_that_look_alike_vote_together():
    picture, lattice, odds = drawn(ROWS)
    read_as(odds, (4, 3), {"2": 0.7, "3": 0.3})
    assert read_cells(picture, lattice, odds).seen.rows == ROWS


def test_a_digit_that_is_unlike_the_others_of_its_name_is_a_doubt():
    picture, lattice, odds = drawn(changed(ROWS, 4, 3, "3"))
    read_as(odds, (4, 3), {"2": 1})  # the clues allow a 2 here, and the network is sure
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (changed(ROWS, 4, 3, "?"), [(4, 3)])


@pytest.mark.parametrize("shares", [{"other": 1}, {"1": 0.9, "flag": 0.1}], ids=["unknown", "like a digit"])
def test_unfamiliar_flags_are_named_together(shares):
    rows = ["111011100111", "1F101F1001F1", "111011100111", "000000000000", "111111111111", "????????????"]
    picture, lattice, odds = drawn(rows)
    for cell in (1, 1), (1, 5), (1, 10):
        read_as(odds, cell, shares)
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (rows, [])


def test_a_digit_on_a_hidden_tile_is_a_doubt():
    picture, lattice, odds = drawn(changed(ROWS, 2, 6, "Q"))
    read_as(odds, (2, 6), {"1": 1})
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (ROWS, [(2, 6)])


def test_unfamiliar_marks_on_open_tiles_are_no_flags():
    rows = ["111011100111", "1*101*1001*1", "111011100111", "000000000000", "111111111111", "????????????"]
    picture, lattice, odds = drawn(rows)
    mines = [(1, 1), (1, 5), (1, 10)]
    for cell in mines:
        read_as(odds, cell, {"other": 1})
    assert read_cells(picture, lattice, odds).seen.unsure == mines


def test_where_zeros_are_written_every_blank_is_hidden():
    rows = ["00??", "01??", "?11?", "????"]  # such games need not open a 0's neighbours
    picture, lattice, odds = drawn(rows)
    for cell in (0, 0), (0, 1), (1, 0):
        mark(picture, lattice, cell, "0")
        read_as(odds, cell, {"0": 1})
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (rows, [])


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
        mark(picture, lattice, cell, "x")
        read_as(odds, cell, {glyph: 1})
        rows = changed(rows, *cell, "?")
    seen = read_cells(picture, lattice, odds).seen
    assert (seen.rows, seen.unsure) == (rows, cells)


def test_a_wrong_flag_does_not_hide_an_opening_among_tinted_clues():
    rows = changed(ROWS, 0, 0, "F")
    assert read_cells(*drawn(rows, tint=150)).seen.rows == rows
