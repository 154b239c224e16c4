"""`probability_array`, against `probabilities`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.oracles import positions, scattered

import exactmines as em

EASY, IMPOSSIBLE = [[1, -1, -1], [-1, -1, -1]], [[4, -1, -1], [-1, -1, -1]]


def as_array(board):
    return np.array([[int(symbol) if symbol.isdigit() else -1 for symbol in row] for row in board.rows])


def expected(board):
    unflagged = em.Board([row.replace("F", "?").replace("S", "?") for row in board.rows], board.total_mines)
    return np.array(em.probabilities(unflagged).as_floats(), float)


@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 9), (9, 1), (5, 7)])
def test_it_is_what_probabilities_gives_to_the_last_bit(height, width):
    boards = [scattered(seed, height, width, opened=seed % 10 / 10) for seed in range(300)]
    found = em.probability_array(list(map(as_array, boards)), [board.total_mines for board in boards])
    assert found.dtype == np.float64
    np.testing.assert_array_equal(found, list(map(expected, boards)))


@pytest.mark.parametrize("family", ["expert", "scattered20"])
def test_also_on_positions_that_are_too_dear_for_the_kernel(family):
    for board, _ in positions(family)[:4]:
        np.testing.assert_array_equal(em.probability_array(as_array(board), board.total_mines), expected(board))


def test_and_on_a_board_that_is_too_large_for_it():
    assert (em.probability_array(np.full((130, 130), -1), 1690) == 0.1).all()


def test_any_kind_of_integer_array_will_do():
    cells = np.array([EASY, EASY])
    right = em.probability_array(cells, 1)
    assert right[1, 0].tolist()[1:] == [1 / 3, 0]
    for other in cells.astype(np.int8), cells.astype(">i4"), np.asfortranarray(cells), np.repeat(cells, 2, 0)[::2]:
        np.testing.assert_array_equal(em.probability_array(other, np.array([1, 1], np.uint8)), right)
    assert em.probability_array(cells[:0], []).shape == (0, 2, 3)


@pytest.mark.parametrize(
    ("cells", "mines", "error", "message"),
    [
        ([EASY, [[1, -1, -1], [-1, 9, -1]]], 1, em.BoardError, r"cells\[1, 1, 1\] is 9"),
        ([[255, -1]], 1, em.BoardError, r"cells\[0, 0\] is 255"),
        ([[0, -2]], 1, em.BoardError, r"cells\[0, 1\] is -2"),
        ([EASY, EASY], [1, -1], em.BoardError, r"mines\[1\] is -1"),
        (EASY, 2**32 + 1, em.BoardError, "mines is 4294967297"),
        ([EASY] * 300 + [IMPOSSIBLE], 1, em.Contradiction, r"cells\[300\]: "),
        ([EASY, EASY], [1, 4], em.Contradiction, r"cells\[1\]: "),
        ([EASY, EASY], [1, 1, 1], em.UsageError, "each of 2 positions"),
        ([[1.0, -1.0]], 1, em.UsageError, "integers, not float64"),
        (EASY, None, em.UsageError, "mines must hold integers"),
        ([[1, -1], [-1]], 1, em.UsageError, "rows of one length"),
        ([1, -1], 1, em.UsageError, "shape"),
        ([[]], 0, em.BoardError, "at least one row and one column"),
    ],
)
def test_bad_input_is_named(cells, mines, error, message):
    with pytest.raises(error, match=message):
        em.probability_array(cells, mines)


def test_it_heeds_the_time_limit():
    with pytest.raises(em.TooHard):
        em.probability_array([EASY] * 1000, 1, timeout=0)


def test_threads_get_the_same_answers():
    cells = np.array([as_array(board) for board, _ in positions("expert")[:40]])
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda _: em.probability_array(cells, 99), range(8)):
            np.testing.assert_array_equal(found, em.probability_array(cells, 99))
