"""Assignments and move logs, our own output, and whatever else a file may hold."""

import json
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from support.running import BOARDS

import exactmines as em
from exactmines.claims.coordinates import Coordinates
from exactmines.claims.parsing import locate, read_assignments, read_claims, read_moves
from exactmines_cli.main import main


def printed(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments))).stdout


@pytest.mark.parametrize(
    "text",
    [
        *["2 = true\n10 = false", "10 -> False 2 -> True", "2=T,10=F", "x2 is true and x_10 is false", "2 = 1; 10 = 0"],
        *["{2: True, 10: False}", "[(2, True), (10, False)]", "true: [2] false: [10]", "True vars: 2\nFalse vars: 10"],
        *["var,val\n2,1\n10,0", "value;variable\ntrue;2\nfalse;10", "2\ttrue\n10\tfalse", '{"2": true, "10": false}'],
        "Assignment(var=2, val=True)\nAssignment { var: 10, val: false }",
        "Step 1: 2 = true because 3 = false\nforced 10 = false  # 4 = true",
        json.dumps({"answer": [{"val": True, "var": 2}, {"val": False, "var": 10}]}, indent=1),
        json.dumps({"true": [2], "false": [10]}, indent=1),
        json.dumps({"forced": [{"var": 2, "val": 1}, {"var": "x10", "val": 0}]}),
    ],
)
def test_assignments(text):
    read = read_assignments(text)
    assert (read.true, read.false, read.ignored_count, read.empty) == ({2}, {10}, 0, False)


@pytest.mark.parametrize(
    "line",
    ["trying 3 = true", "3 = true?", "3 is not true", "3 != true", "Constraint 3: true", "x0 + x1 = 1", "-3 = true"],
)
def test_what_assigns_nothing_is_listed(line):
    read = read_assignments(f"4 vars: 1 of {{0 1}}\n{line}\n2 = true\n2 = false")
    assert (read.true, read.false, [number for number, _ in read.ignored]) == ({2}, {2}, [1, 2])


@pytest.mark.parametrize(
    ("line", "action"),
    [
        *[(line, "open") for line in ["UNCOVER (4,7)", "EXECUTING: Action[OPEN|4,7]", "o 4 7", "4,7,open"]],
        *[(line, "open") for line in ["open (4, 7) -> mine, BOOM", "guess (4, 7) p=0.12", "open (4, 7)  # hint"]],
        *[(line, "open") for line in ["No known safe moves, making random move (4, 7)", "Safe move: (4, 7)"]],
        *[(line, "flag") for line in ["Move 3: FLAG (4, 7)", "Marking (4, 7) as a mine", "right-click 4 7"]],
        *[(line, "unflag") for line in ["unflag (4, 7)", "Removing flag from (4, 7)"]],
        *[(line, "hint") for line in ["Hint #1: (4, 7)", "hint: open (4, 7)", "open (4, 7) [hint]"]],
        ('{"moves": [{"action": "open", "cell": [4, 7]}]}', "open"),
        ('[["flag", 4, 7]]', "flag"),
    ],
)
def test_a_move(line, action):
    read = read_moves(line)
    assert (read.moves, read.ours) == ([(1, action, (4, 7))], False)


def test_a_log_with_noise():
    noise = ["(1, 1) is safe", "Marking (1, 1) as safe", "cannot open (1, 1)", "no hint needed", "hint count: 2"]
    read = read_moves("\n".join(["Taking a hint", "open x=4 y=7", *noise, "seed 3: solved in 41 ms, hints = 2"]))
    assert [move[:2] for move in read.moves] == [(1, "hint"), (2, "open")]
    assert (read.moves[0].pair, read.ignored_count) == (None, 6)
    assert {locate(read.moves[1].pair, Coordinates(order), 9) for order in ("row,col", "x,y")} == {(7, 4)}


@pytest.mark.parametrize("read", [read_assignments, read_moves])
def test_empty_is_not_unreadable(read):
    assert all(read(text).empty for text in ["", "# none", "no moves", "Nothing is forced.", "[]"])
    with pytest.raises(em.BoardError, match=r"line 2.*found no"):
        read("\nhello")


@pytest.mark.parametrize("command", ["play", "explore"])
def test_our_own_logs(command):
    arguments = command, BOARDS / "layouts/coin-toss.txt", "--moves"
    text, record = read_moves(printed(*arguments)), read_moves(printed(*arguments, "--json"))
    assert len(text.moves) > 30
    assert [move[1:] for move in text.moves] == [move[1:] for move in record.moves]
    assert (text.ours, record.ours, text.ignored_count, record.ignored_count) == (False, True, 0, 0)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_our_own_answers(form):
    for name in "expert.txt", "endgame.txt", "fifty-fifty.txt", "spreadsheet.csv":
        board = em.read(BOARDS / name)
        truth, read = em.solve(board), read_claims(printed("solve", BOARDS / name, *form), board)
        assert read.claims(Coordinates("x,y", 1)) == em.Claims(safe=truth.safe, mines=truth.mines)
        assert (read.ignored_count, read.empty) == (0, not (truth.safe or truth.mines))
    read = read_assignments(printed("csp", BOARDS / "problems/chain.txt", *form))
    assert (read.true, read.false, read.ignored_count) == ({1, 3}, {2}, 0)
    with pytest.raises(em.BoardError, match="several games"):
        read_moves(printed("play", "--size", "5x5", "--games", 2, "--moves", *form))


WORDS = "safe mine mines flag open hint unflag not if is because row col x y cell verdict status board total_mines file"
WORDS += " moves mean_hints action forced var val true false none 1? S? ?M 11 S M X # // 0 1 2 -3 0.5 (1,2) [1,2] İ ²"
PIECES = st.sampled_from([*WORDS.split(), *" \n\n\t,;:=|()[]{}\"'.-?%", "9" * 5000])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | PIECES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PIECES, inner, max_size=4),
    max_leaves=8,
)
OURS = st.fixed_dictionaries(
    {"status": VALUES, "total_mines": VALUES, "file": VALUES, "mean_hints": VALUES},
    optional={"board": st.just(["1?", "??"]) | VALUES, "safe": VALUES, "moves": VALUES, "forced": VALUES},
)
TEXTS = st.builds(str.join, st.sampled_from(["", " "]), st.lists(PIECES, max_size=30))


def read_every_way(data):
    for read in read_assignments, read_moves, lambda data: read_claims(data, em.Board(["1?", "??"])):
        with suppress(em.BoardError):
            result = read(data)
            assert len(result.ignored) == min(result.ignored_count, 30)
            assert all(line >= 1 and len(text) <= 120 for line, text in result.ignored)


@settings(max_examples=500)
@given(TEXTS | st.text() | st.binary() | (VALUES | OURS).map(json.dumps))
def test_any_file_gives_a_result_or_a_board_error(data):
    read_every_way(data)


@pytest.mark.parametrize("piece", ["[", '{"a":', "9", " ", "(1,", "safe ", "safe (1,2) ", "1 ", "S?\n", '{"\n', "-"])
def test_long_repeats(piece):
    read_every_way(piece * 20_000)
