"""Drawn screenshots in which a line, a smudge or a cursor is easily taken for something else."""

from functools import partial
from pathlib import Path

import pytest
from support.skins import SKINS, invented_screenshot, marks, screenshot
from support.skins.judge import outcome


@pytest.mark.parametrize(
    ("skin", "seed"),
    [
        pytest.param("gaps", 7300054, id="the only 0s fill an outer line, beside tinted clues"),
        pytest.param("chessboard", 7300067, id="JPEG leaves a faint 1 on a hidden tile"),
        pytest.param("night", 8000006, id="an outer line of 1s is as striped as a texture"),
        pytest.param("dark bevelled", 8000041, id="a strip of the frame has the hidden tiles' colour"),
    ],
)
def test_a_trap_is_read_exactly(skin, seed):
    assert outcome(screenshot(seed, [skin])) == ("exact", "")


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(186, id="the header has the colour of open cells"),
        pytest.param(190, id="the frame is one cell thick"),
        pytest.param(193, id="merged cells are cut off"),
        pytest.param(309, id="all the open rows lie beyond the covered ones"),
        pytest.param(341, id="counters reach into the row above"),
        pytest.param(474, id="two columns of bare floor end the board"),
        pytest.param(893, id="a frame beside cells without sides"),
    ],
)
def test_a_trap_in_an_invented_skin_is_read_exactly(seed):
    assert outcome(invented_screenshot(seed)) == ("exact", "")


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(6099, id="unread flags leave room for an opening"),
        pytest.param(61000708, id="a heavy 6 lies beside a 5"),
        pytest.param(62000798, id="heavy digits pass for the line that closes the board"),
    ],
)
def test_a_trap_that_cannot_be_read_is_a_doubt_or_a_refusal(seed):
    kind, cause = outcome(invented_screenshot(seed))
    assert kind != "misread", cause


def test_a_cursor_that_passes_for_a_question_mark_costs_nothing():
    font = next(Path("/usr/share/fonts").rglob("FreeSansBold.*"), None)
    if font is None:
        pytest.skip("the picture is drawn in FreeSansBold")
    skin = SKINS["gaps"]._replace(digit=partial(marks.typed_digit, bold=0, path=str(font)))
    assert outcome(screenshot(7300173, {"gaps": skin})) == ("exact", "")
