"""What a person sees."""

import io
import re

import pytest
from rich.console import Console
from support.running import BOARDS, on_terminal
from support.systems import posix

from exactmines import Board
from exactmines.render.terminal import BoardView


def drawn(view, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(view)
    return console.file.getvalue()


def test_marks_and_highlights_need_no_colour():
    view = BoardView(
        Board.from_rows(["???", "121"]),
        marks={"M": [(0, 0)]},
        highlighted={(0, 2), (1, 0), (1, 1)},
        meanings={"[ ]": "the reason"},
    )
    assert drawn(view).splitlines() == [
        "   0 1 2",
        "0  M ?[?]",
        "1 [1 2]1",
        "",
        "M mine   ? hidden   [ ] the reason",
    ]


@pytest.mark.parametrize("width", [30, 80, 400])
@pytest.mark.parametrize("cell", [(0, 0), (3, 9), (10, 37), (11, 100), (5, 129)])
def test_the_rulers_give_the_coordinates(cell, width):
    text = drawn(BoardView(Board.from_rows(["?" * 130] * 12), marks={"@": [cell]}, highlighted={cell}), width)
    assert max(map(len, text.splitlines())) <= width
    [band] = [band.splitlines() for band in text.split("\n\n") if "@" in band]
    [line] = [line for line in band if "@" in line]
    column = "".join(ruler[line.index("@")] for ruler in band[:-12])
    assert (int(line.split()[0]), int(column)) == cell


def test_a_huge_board_is_not_drawn():
    assert "too large" in drawn(BoardView(Board.from_rows(["?" * 1000] * 1000)))


def test_colour_only_adds_to_the_text():
    command = f"cd '{BOARDS}' && exactmines solve expert.txt wrong-flag.txt --trust-flags"
    coloured, plain = on_terminal(command), on_terminal(command, NO_COLOR="1")
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert "[F]" in plain


@posix
def test_a_file_name_is_not_markup(tmp_path):
    (tmp_path / "[red]:bomb:\x1b[2J").write_text("???\n121\n")
    assert on_terminal(f"cd '{tmp_path}' && exactmines solve *", NO_COLOR="1").startswith(r"[red]:bomb:\x1b[2J")
