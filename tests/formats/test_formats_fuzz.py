"""The readers on random input. They give a board or a BoardError, and never another exception.

Refusing everything would meet that rule, so each test also says what must be read.
"""

import contextlib
import json
import random
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from exactmines import Board, BoardError, Layout
from exactmines.core.errors import choices_of
from exactmines.formats import ReadOptions, parse_layout, read_board
from exactmines.formats.plain import is_plain
from exactmines.formats.reading import Source

quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)
SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parents[1] / "support" / "files").glob("[b-df-z]*.*"))]
PIECES = [
    *'0123459?Fx.-#*|+=,;\t \n\n\n"[]{}:',
    "mines: ",
    "start: ",
    "0 1 2 3",
    "2x2x1",
    "---",
    "[view]",
    "é",
]
OPTIONS = [
    ReadOptions(header=header, symbols=symbols)
    for header in (None, True, False)
    for symbols in (None, "hidden=empty", "border=# zero=-")
]


def is_read(data, options):
    """Whether `data` gives a board or a layout."""
    found = False
    with contextlib.suppress(BoardError):
        found |= isinstance(read_board(data, options).board, Board)
    with contextlib.suppress(BoardError):
        found |= isinstance(parse_layout(data), Layout)
    return found


def test_arbitrary_input():
    outcomes = set()

    @quick
    @given(st.binary(max_size=60) | st.text(max_size=60), st.sampled_from(OPTIONS))
    @example(b"1?", ReadOptions())
    def attempt(data, options):
        outcomes.add(is_read(data, options))

    attempt()
    assert outcomes == {True, False}


def test_scraps_of_boards():
    rng = random.Random(0)
    scraps = ["".join(rng.choices(PIECES, k=rng.randint(0, 30))) for _ in range(1000)]
    read = sum(is_read(scrap, rng.choice(OPTIONS)) for scrap in scraps)
    assert 30 < read < 300


def mutated(sample, rng):
    data = bytearray(sample)
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(data))
        data[at : at + rng.randint(0, 3)] = rng.choice(["", *PIECES]).encode()
    return bytes(data)


def test_mutated_files():
    rng = random.Random(0)
    read = sum(is_read(mutated(rng.choice(SAMPLES), rng), rng.choice(OPTIONS)) for _ in range(1000))
    assert 50 < read < 400


def random_board(rng, *, smallest=1):
    height, width = rng.randint(smallest, 12), rng.randint(smallest, 12)
    rows = ["".join(rng.choices("012345678FS?", [3] * 4 + [1] * 7 + [12], k=width)) for _ in range(height)]
    return Board(rows, rng.choice([None, rng.randint(0, 99)]))


def restyled(board, rng):
    """The board as someone else might have saved it."""
    table = str.maketrans({"?": rng.choice("?HhUu_#⬜"), "F": rng.choice("FfmM🚩")})
    grid = [list(row.translate(table)) for row in board.rows]
    separator = rng.choice(["", " ", "  ", "\t", ",", ";", ", ", "|", " | "])
    if separator and rng.random() < 0.3:
        base = rng.randint(0, 1)
        ruler = [" ", *map(str, range(base, board.width + base))]
        grid = [ruler, *([str(index), *row] for index, row in enumerate(grid, base))]
    lines = [separator.join(row) for row in grid]
    if "|" in separator and rng.random() < 0.5:
        lines = ["+--+", *(f"|{line}|" for line in lines), "+--+"]
    if rng.random() < 0.2:
        lines.insert(0, f"{board.height} {board.width}")
    if board.total_mines is not None:
        total = rng.choice(["mines: {}", "Bombs = {}", "# mines: {}", "mines,{}"]).format(board.total_mines)
        lines.insert(rng.choice([0, len(lines)]), total)
    lines.insert(0, rng.choice(["", "Tuesday's game", "# saved by hand"]))
    return rng.choice(["\n", "\r\n", "\r", "\n\n"]).join(lines).encode(rng.choice(["utf-8", "utf-16"]))


def test_restyled_boards_read_back_or_are_ambiguous():
    rng, ambiguous = random.Random(0), 0
    for _ in range(500):
        board = random_board(rng, smallest=2)
        data = restyled(board, rng)
        try:
            found = read_board(data).board
        except BoardError as error:
            found = error
        if found != board:
            assert "header" in [choice.option for choice in choices_of(found)], data
            ambiguous += 1
    assert ambiguous < 25


@quick
@given(st.integers(0, 10**9))
def test_our_own_output_reads_back(seed):
    rng = random.Random(seed)
    board = random_board(rng)
    assert Board.parse(str(board), header=False) == board
    assert Board.parse(json.dumps({"board": board.rows, "total_mines": board.total_mines})) == board
    cells = [(r, c) for r in range(board.height) for c in range(board.width)]
    mines = rng.sample(cells, rng.randint(0, len(cells)))
    layout = Layout(height=board.height, width=board.width, mines=mines, start=rng.choice([None, cells[-1]]))
    assert parse_layout(str(layout)) == layout


def test_the_plain_reader_agrees_with_the_general_one():
    rng, taken = random.Random(0), 0
    comments = ["# Only a sentence.\n", "# The 1 needs 2 mines.\n", "# Mines = 5.\n", "# A 1?? row.\n", "# A.\n"]
    for _ in range(3000):
        symbols, width = rng.choice(["012345678?FS", "01?", "F?", "0123?"]), rng.randint(1, 7)
        rows = ["".join(rng.choices(symbols, k=width)) for _ in range(rng.randint(1, 5))]
        text = "".join(rng.sample(comments, rng.randint(0, 2))) + rng.choice(["", "mines: 3\n"]) + "\n".join(rows)
        if is_plain(Source(text)):
            assert read_board(text) == read_board(text, ReadOptions(format="text")), text
            taken += 1
    assert taken > 1000


@quick
@given(st.integers(0, 10**9))
def test_a_damaged_row_is_never_skipped(seed):
    rng = random.Random(seed)
    board = random_board(rng, smallest=4)
    grid = [list(row) for row in board.rows]
    row = rng.choice([grid[0], grid[-1], rng.choice(grid)])
    at = rng.randrange(len(row))
    row[at : at + 1] = rng.choice([[], ["?", "?"], *([typo] for typo in "9ZOol/!")])
    separator = rng.choice(["", " ", ","])
    assert Board.parse("\n".join(map(separator.join, board.rows)), header=False).rows == board.rows
    with contextlib.suppress(BoardError):
        misread = Board.parse("\n".join(map(separator.join, grid)))
        raise AssertionError(f"{grid} was read as {misread!r}")
