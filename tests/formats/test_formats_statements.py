"""A line about the total means the same, whatever kind of board stands below it."""

import pytest

from exactmines import Board, BoardError
from exactmines.core.errors import Choice, choices_of
from exactmines.formats import parse_layout, read_board

ROWS = ["1???????????", "????????????", "????????????"]
CELLS = str([[1 if cell == "1" else -1 for cell in row] for row in ROWS])
BOARDS = {
    "grid": "\n".join(ROWS),
    "list": CELLS,
    "named list": f"board = {CELLS}",
    "link": "https://puzz.link/p?mines/12/3/1zu",
}
TOTALS = [
    *["mines: 2", "Mines = 2", "mines,2", "2 mines", "mines (2)", "mines: 2.0", "total: 2", "totalmines = 2", "💣 2"],
    *["There are 2 mines.", "The number of mines is 2", "Flags: 0/2", "mines left: 2", "flags left: 2", "n = 2"],
    *["# mines: 2", "// mines: 2", "% mines: 2", "/* mines: 2 */", "- mines: 2", "**Mines:** 2"],
    *["const mines = 2;", "int numMines = 2;", "self.mines = 2", "mines: int = 2", "#define MINES 2"],
    *["rows: 3, mines: 2", "rows = 3; cols = 12; mines = 2;", "mines = 2  # all of them", "mines = 2; // in all"],
]
HINTS = [
    *["remaining: 1", "left = 1", "unflagged: 1", "Remaining 1", "m = 2", "地雷: 2", "Known mines: lots"],
    *["# 2 mines", "// 2 mines", "# ten mines", "# total: 2", "# remaining: 1", "rows = 3  # 2 mines"],
    *["n = 3", "n = 12"],  # the height and the width
]
LIKELY_TOTALS = [
    "ten mines",
    "How many mines? 2",
    "mines: ten",
    "maxMines = 2",
    "mines = count(x)",
    "Expert 30x16/99",
    "Time 5, flags: 0/2",
]
OTHERS = ["Tuesday's game", "Level 3", "mines: none", "MINE = '*'", "# mines: 1,2 2,2", "# mine 3", "# rows: 5"]

every_board = pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)


@every_board
@pytest.mark.parametrize("line", TOTALS)
def test_a_stated_total_is_used(line, board):
    assert read_board(f"{line}\n{board}").board == Board(ROWS, 2)


@every_board
@pytest.mark.parametrize("line", HINTS + LIKELY_TOTALS)
def test_a_line_that_may_state_the_total_is_never_dropped(line, board):
    with pytest.raises(BoardError, match=r"line 1, .*cannot tell the total") as caught:
        read_board(f"{line}\n{board}")
    assert Choice("Use no total", "no_total", True) in choices_of(caught.value)


@every_board
@pytest.mark.parametrize("line", HINTS)
def test_a_stated_total_outweighs_a_hint(line, board):
    assert read_board(f"{line}\nmines: 5\n{board}").board == Board(ROWS, 5)


@every_board
@pytest.mark.parametrize("line", OTHERS)
def test_other_lines_give_no_total(line, board):
    assert read_board(f"{line}\n{board}").board == Board(ROWS)


@every_board
def test_a_stated_size_must_match(board):
    with pytest.raises(BoardError, match="the header says 5 rows, but the grid has 3"):
        read_board(f"rows: 5\n{board}")


@pytest.mark.parametrize("layout", ["*.*\n...", "[[1, 0, 1], [0, 0, 0]]", "?b=32&m=k0"])
def test_a_layout_is_held_to_the_same_lines(layout):
    read = parse_layout(f"mines: 2\nstart: 1,1\n{layout}")
    assert (read.mines, read.start) == ({(0, 0), (0, 2)}, (1, 1))
    with pytest.raises(BoardError, match="the file says 3 mines, but the layout has 2"):
        parse_layout(f"mines: 3\n{layout}")
