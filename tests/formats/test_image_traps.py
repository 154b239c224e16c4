"""Drawn screenshots in which a line, a smudge or a cursor is easily taken for something else."""

from functools import partial
from pathlib import Path

import pytest
from support.skins import SKINS, marks, screenshot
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


def test_a_cursor_that_passes_for_a_question_mark_costs_only_its_own_cell():
    font = next(Path("/usr/share/fonts").rglob("FreeSansBold.*"), None)
    if font is None:
        pytest.skip("the picture is drawn in FreeSansBold")
    skin = SKINS["gaps"]._replace(digit=partial(marks.typed_digit, bold=0, path=str(font)))
    assert outcome(screenshot(7300173, {"gaps": skin})) == ("unsure", "1 hidden for doubt")
