"""JSON, printed arrays, lists in source code, and `Board.from_array`."""

import contextlib
import json
import pprint
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactmines import Board, BoardError, Layout, read_all
from exactmines.formats import IsLayout, ReadOptions, TooLarge, board_from_json, parse_layout, read_board, read_boards
from exactmines.formats.arrays import plain_reading

ROWS = ("01??", "01??", "01??")
CELLS = [[0, 1, -1, -1]] * 3
LIST = str(CELLS)
BRACES = LIST.replace("[", "{").replace("]", "}")
MASK = [[1, 0, 0], [0, 0, 0]]
LAYOUT = Layout(height=2, width=3, mines={(0, 0)})


@pytest.mark.parametrize(
    "value",
    [
        {"board": ["1?", "SF"], "total_mines": 2},
        {"board": "mines: 2\n1?\nSF"},
        {"rows": [[1, 10], [12, 11]], "mines": 2, "width": 2},
        {"board": [["1", "?"], ["S", "F"]], "mines_left": 1, "rows": 2},
        {"board": ["1?", "SF"], "total_mines": 2, "mines": [[0, 1]], "safe": [], "status": "solved"},
        {"board": ["1 ?", "S F"], "grid": ["??"], "minecount": 2},
        {"grid": ["1?", "SF"], "state": "playing", "config": {"numMines": 2}},
        {"game": {"field": ["1?", "SF"]}, "num_mines": 2},
        {"rows": 2, "cols": 2, "mines": 2, "mask": [["1", "?"], ["S", "F"]], "unflags": 0, "response": []},
        [{"board": ["1?", "SF"], "mines": 2}],
    ],
)
def test_records(value):
    board = Board(["1?", "SF"], 2)
    assert board_from_json(value).board == Board.parse(json.dumps(value)) == Board.parse(repr(value)) == board


@pytest.mark.parametrize(
    "text",
    [
        *["{}", "[]", "[[]]", '[""]', "[1]", "[[true]]", "[[1.5]]", "[[1], [1, 1]]", "[" * 100_000],
        *["[[1,, 10]]", "[[1, 10 10]]", "[['1', '?'], ['?'", "[[1 10]]\n[[1 10]]", "[[1, 10), (1, 10]]"],
        '{"board": ["1?"], "total_mines": true}',
        '{"board": ["1?"], "total_mines": 1, "mines": 2}',
        '{"board": "mines: 1\\n1?", "mines": 2}',
        '{"board": ["1?"], "mines": 1, "mines": 2}',
        '{"board": ["1?"], "rows": ["2?"]}',
        '{"grid": ["1?"], "view": ["??"]}',
        '{"board": ["1?"], "width": 3}',
        '{"board": ["1?"], "hidden_mines": 1}',
        *[f"b = np.array({LIST}).T", f"b = {LIST} * 2", f"b = np.flipud({LIST})", f"b = {LIST}[::-1]"],
        *[
            f"board = {LIST}\nboard[0][2] = 1",
            f"{LIST}\n0 1 ? ?",
            f"Expert, 99 mines or so\n{LIST}",
            f"rows = 2\n{LIST}",
        ],
    ],
    ids=lambda text: text[:50],
)
def test_refusals(text):
    with pytest.raises(BoardError):
        Board.parse(text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (str(np.full((40, 40), -1)), "tolist"),
        ("game = [| -1, -1\n | 1, 1 |];", "one a line"),
        ("game = array2d(1..2, 1..2, [X,X,\n1,1]);", "one a line"),
        ('{"board": [1,\n 2', "line 2, column 3: not valid JSON"),
        ('# mine\n\nboard = """\n01??\n01?\n01??"""', "line 5"),
        (f"mines: 1\n{LIST}\n{LIST}", "which board"),
        ("[1, 10]\n[1, 10]\n\n[1, 10]\n[1, 10]", "split=True"),
    ],
)
def test_a_refusal_names_its_cause(text, advice):
    with pytest.raises(BoardError, match=advice):
        read_boards(text)


@pytest.mark.parametrize(
    "text",
    [
        str(np.array(CELLS)),
        repr(np.array(CELLS, dtype=np.float32)),
        str(np.where(np.array(CELLS) < 0, np.nan, CELLS)),
        str(np.array(CELLS)[..., None]),
        str(np.array([list(row) for row in ROWS])),
        str([list(row) for row in np.array(CELLS)]),
        str(list(np.array(CELLS))),
        f"tensor([{LIST}], device='cuda:0')",
        f"import numpy as np\nDIRS = [(0, 1), (1, 0)]\nboard = np.array({LIST})  # from the game\nprint(board)",
        f"int[][] b = new int[][] {BRACES};",
        f"int b[3][4] = {BRACES};",
        f"const board: number[][] = {LIST};",
        f"letting clues be {LIST}",
        f"board = {tuple(map(tuple, CELLS))}",
        "[[0, 1, #, #], [0, 1, #, #], [0, 1, #, #]]",
        "[[ , 1, #, #], [ , 1, #, #], [ , 1, #, #]]",
        "[0, 1, '?', '?']\n" * 3,
        "[0, 1, ?, ?]\n\n" * 3,
        'board = [\n  "01??",  # top\n  "01??",\n  "01??",\n]',
        'board = """\\\n01??\n01??\n01??\n""".strip()',
        'board = "01??\\n01??\\n01??"',
        f"[Level 1]\n```json\n{json.dumps(ROWS)}\n```",
        f"// saved\n{json.dumps(ROWS)}",
        json.dumps({"id": 1, "question": [[0, 1, -2, -2]] * 3, "answer": [[1, 2]]}),
        "safe: [[0, 2], [2, 2]]\n01??\n01??\n01??",
    ],
)
def test_ways_to_write_an_array(text):
    assert Board.parse(text) == Board(ROWS)
    assert Board.parse(f"mines = 2\n{text}") == Board.parse(f"{text}\nmines: 2") == Board(ROWS, 2)


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        ({"grid": [[-1, 1, 0], [1, 1, 0]]}, 1),
        ({"board": ["x10", "110"]}, 1),
        ({"is_mine": MASK}, 1),
        ({"board": [[2, 1, 0], [0, 1, 0]]}, None),
        ({"board": ["?10", "?10"]}, None),
    ],
)
def test_only_what_a_mask_reveals_is_shown(cells, total):
    masks = {"revealed": [[False, True, True]] * 2, "flags": [[0, 0, 0], [1, 0, 0]]}
    reading = board_from_json(cells | masks)
    assert (reading.board, reading.flags) == (Board(["?10", "F10"], total), {(1, 0)})
    with pytest.raises(BoardError):
        board_from_json(cells | {"revealed": [[False, True, True]]})


def test_counts_above_a_list():
    assert Board.parse(f"Flags: 0/2\n{LIST}").total_mines == 2
    with pytest.raises(BoardError, match="mines=2"):
        Board.parse(f"remaining: 2\n{LIST}")


def test_a_row_of_codes_in_quotes_is_not_a_board_of_packed_rows():
    assert Board.parse('[["10", "11"]]').rows == ("?F",)


def test_a_line_that_is_left_out_is_noted():
    assert read_board(f"Tuesday\nconst int MINES = 2;\n{LIST}").notes[1:] == ("skipped line 1: 'Tuesday'",)


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        (f"[{LIST}, {LIST}]", [None, None]),
        (json.dumps([ROWS, ROWS]), [None, None]),
        (f"{json.dumps(ROWS)}\n" * 2, [None, None]),
        (f"{np.array(CELLS)}\n" * 2, [None, None]),
        ("\n".join(json.dumps({"board": ROWS, "mines": mines}) for mines in (1, 2)), [1, 2]),
        (f"mines: 1\n{LIST}\nmines: 2\n{LIST}", [1, 2]),
        (f"{LIST}\nmines: 1\n{LIST}\nmines: 2", [1, 2]),
    ],
)
def test_several_boards(text, totals, tmp_path):
    (tmp_path / "boards").write_text(text)
    assert read_all(tmp_path / "boards") == [Board(ROWS, total) for total in totals]


@pytest.mark.parametrize(
    "text",
    [
        str(MASK),
        str(np.array(MASK, dtype=bool)),
        "field = [[9, 1, 0], [1, 1, 0]]",
        '{"layout": [[-1, 1, 0], [1, 1, 0]], "mines": 1}',
        '{"height": 2, "width": 3, "mines": [[0, 0]]}',
        '["*..", "..."]',
        json.dumps({"n_mines": 1, "board_mine": MASK}),
    ],
)
def test_layouts(text):
    assert parse_layout(text) == LAYOUT
    with pytest.raises(IsLayout):
        Board.parse(text)


@pytest.mark.parametrize("text", ['{"height": 3, "width": 3, "mines": [[0, 1]]}', f"mines = 2\n{MASK}"])
def test_bad_layouts(text):
    with pytest.raises(BoardError):
        parse_layout(text)


@pytest.mark.parametrize("text", [json.dumps(ROWS), LIST, str(np.array(CELLS)), "[1]\n" * 12, f"b = {BRACES}"])
def test_the_limit_on_cells(text):
    with pytest.raises(TooLarge, match="11 cells"):
        read_board(text, max_cells=11)


def test_a_board_at_the_limit_reads():
    for text in (LIST, "[\n" + "[0, 1, -1, -1, ],\n" * 3 + "]"):
        assert read_board(text, max_cells=12).board == Board(ROWS)


def position(rng):
    """A real game's cells, with -1 for hidden."""
    height, width = rng.randint(3, 9), rng.randint(3, 40)
    mines = np.array([[rng.random() < 0.2 for _ in range(width)] for _ in range(height)])
    padded = np.pad(mines.astype(int), 1)
    clues = sum(padded[r : r + height, c : c + width] for r in range(3) for c in range(3))
    covered = mines | np.array([[clue > 0 and rng.random() < 0.4 for clue in row] for row in clues])
    zeros = np.pad((clues == 0), 1)
    opened = sum(zeros[r : r + height, c : c + width] for r in range(3) for c in range(3)) > 0
    return np.where(covered & ~opened, -1, clues)


def test_real_positions_in_random_prints_are_never_misread():
    rng, read = random.Random(0), 0
    prints = [str, repr, lambda a: json.dumps(a.tolist()), lambda a: "b = " + pprint.pformat(a.tolist())]
    for _ in range(200):
        cells = position(rng)
        board = Board(["".join("?" if cell < 0 else str(cell) for cell in row) for row in cells])
        cells = cells.astype(rng.choice([np.int8, int, float]))
        assert Board.from_array(cells) == board
        with contextlib.suppress(IsLayout):  # only mines are covered
            assert Board.parse(rng.choice(prints)(cells)) == board
            read += 1
    assert read > 180


@pytest.mark.parametrize(
    "cells",
    [
        CELLS,
        ROWS,
        list(np.array(CELLS)),
        np.array(CELLS, dtype=np.float16)[None],
        np.array(CELLS)[..., None],
        np.array([list(row) for row in ROWS], dtype="S1"),
        np.ma.masked_less(CELLS, 0),
    ],
)
def test_from_array(cells):
    assert Board.from_array(cells, mines=2) == Board(ROWS, 2)


def test_from_array_takes_covered_mines_for_hidden_cells():
    assert Board.from_array([[-1, 1], [1, 1]]).rows == ("?1", "11")
    assert Board.from_array([[-1, 1], [1, 1]], symbols="mine=-1").rows == ("F1", "11")


@pytest.mark.parametrize("cells", [None, "1?", [], [1, -1], MASK, [[1], [1, -1]], np.zeros((2, 2, 2)), [[0.5, 1]]])
def test_bad_arrays(cells):
    with pytest.raises(BoardError):
        Board.from_array(cells)


quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)
PIECES = [*"[[]]{}(),,:=; \n\n01?#'\"", "-1", "b = ", "array(", '"""', '"board"', "mines", "[1, -1]"]


@quick
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(-1, 13) | st.floats() | st.sampled_from(PIECES),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["board", "rows", "mines", "grid"]), inner),
        max_leaves=8,
    )
)
def test_arbitrary_json(value):
    with contextlib.suppress(BoardError):
        assert isinstance(board_from_json(value).board, Board)


def test_scraps_of_lists():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 10)))
        with contextlib.suppress(BoardError):
            assert isinstance(read_board(text, ReadOptions(format="json")).board, Board)
        with contextlib.suppress(BoardError):
            assert isinstance(parse_layout(text, format="json"), Layout)


def test_the_short_cut_for_plain_rows_agrees_with_the_reader():
    rng, taken = random.Random(0), 0
    for _ in range(3000):
        symbols, width = rng.choice(["012345678?FS", "01?", "F?", "S?", "012", "1?f x"]), rng.randint(0, 5)
        given = {"board": ["".join(rng.choices(symbols, k=width)) for _ in range(rng.randint(0, 5))]}
        given["total_mines"] = rng.choice([None, 0, 3, 99, -1, True, 10**99])
        if plain := plain_reading(given, 20):
            assert plain == board_from_json(given, max_cells=20)
            taken += 1
    assert taken > 300


@pytest.mark.parametrize(
    "text",
    [
        "['1?F', '???']",
        "[['1', '?', 'F'], ['?', '?', '?'],]",
        "[1, '?', 'F']\n['?', '?', '?']\n",
        "[[ 1 10 11]\n [10 10 10]]",
        "[['1' '?' 'F']\n ['?' '?' '?']]",
    ],
)
def test_a_printed_list_is_read(text):
    assert Board.parse(text).rows == ("1?F", "???")
