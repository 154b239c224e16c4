"""The answer drawn on a picture: each mark on its own cell."""

import numpy as np

import exactmines as em
from exactmines.formats.image.model import Lattice, Seen
from exactmines.formats.image.overlay import overlay

GREEN, RED, AMBER = (0, 121, 76), (196, 22, 28), (255, 176, 0)
PICTURE = np.full((64, 112, 3), 128, np.uint8)
ROWS = ["??????", "??1???", "??1???"]


def cells_with(image, colour):
    """The cells in sight that have a colour, in a picture that was doubled."""
    ys, xs = np.nonzero((np.asarray(image)[:128, :224] == colour).all(axis=2))
    inside = (ys % 32 > 0) & (xs % 32 > 0)
    return set(zip(ys[inside] // 32 - 1, xs[inside] // 32 - 1, strict=True))


def drawn(odds=None):
    seen = Seen(Lattice(16, 16, 16, 16, 6, 2, frozenset({"top"})), ROWS, (1, 0), [(2, 5)], None)
    return overlay(PICTURE, seen, em.Result(em.Board(ROWS), {(0, 0), (1, 1)}, {(2, 3)}, set(), set()), odds)


def test_marks_fall_on_their_cells_and_not_on_unseen_ones():
    image = drawn()
    assert [cells_with(image, colour) for colour in (GREEN, RED, AMBER)] == [{(0, 1)}, {(1, 3)}, {(1, 5)}]
    assert (PICTURE == 128).all()


def test_a_near_certainty_does_not_look_like_a_certainty():
    assert drawn({(1, 4): 0.001}).tobytes() != drawn({(1, 4): 0}).tobytes()
    assert cells_with(drawn({(1, 4): 0.001}), GREEN) == {(0, 1)}
