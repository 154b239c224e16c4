"""`judge` against brute force, and the reader of models' replies."""

import json
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import oracles
from support.running import run_command

import exactmines as em

BOARD = em.Board(["1??", "???"], 1)
BLANK = em.Board(["?" * 6] * 5, 3)


def naive_verdict(board, action, cell):
    """The kind, the risk and the least risk, with every flag taken for a hidden cell. None if no layout fits."""
    bare = em.Board([row.replace("F", "?") for row in board.rows], board.total_mines)
    if not (layouts := oracles.layouts(bare)):
        return None

    def risk_of(cells):
        return Fraction(sum(bool(mines & set(cells)) for mines in layouts), len(layouts))

    least = min((risk_of([other]) for other in oracles.cells(bare, "?S")), default=None)
    near = [other for other in oracles.cells(board, "?SF") if oracles.distance(cell, other) == 1]
    if action == "M":
        fits = board[cell] == str(sum(board[other] == "F" for other in near))
        cells = [other for other in near if fits and board[other] != "F"]
    else:
        cells = [cell] if board[cell] in ("?S" if action == "R" else "?SF") else []
    risk = risk_of(cells) if cells else None
    if risk is None:
        kind = "illegal"
    elif action == "R":
        kind = {0: "wrong flag", 1: "flag"}.get(risk, "unproven flag")
    else:
        kind = {0: "proved", 1: "fatal"}.get(risk, "needless guess" if least == 0 else "forced guess")
    return (kind, None, None) if board.total_mines is None else (kind, risk, least)


@settings(max_examples=120)
@given(oracles.small_boards(most_hidden=6).filter(lambda board: len(oracles.cells(board, "?F")) <= 9))
def test_every_move_gets_the_verdict_of_brute_force(board):
    for action, row, col in product("LRM", range(board.height), range(board.width)):
        if (expected := naive_verdict(board, action, (row, col))) is None:
            with pytest.raises(em.Contradiction):
                em.judge(board, f"{action}({row},{col})")
            return
        verdict = em.judge(board, f"{action}({row},{col})")
        assert (verdict.kind, verdict.risk, verdict.least_risk) == expected, (action, row, col)


def test_a_wrong_flag_proves_nothing_unless_it_is_trusted():
    board = em.Board(["1F", "??"], 1)
    assert em.judge(board, (1, 1)).kind == "forced guess"
    assert em.judge(board, (1, 1), trust_flags=True).kind == "proved"
    assert em.judge(board, ("flag", (0, 1))).kind == "illegal"


@pytest.mark.parametrize("cell", [(-1, 0), (0, -1), (2, 0), (0, 3), (10**30, 0)])
def test_a_cell_off_the_board_is_illegal(cell):
    assert em.judge(BOARD, cell).kind == em.judge(BOARD, f"L{cell}").kind == "illegal"


FORMS = [
    ('{"type": "reveal", "row": 2, "col": 3}', '```json\n{"col": 3, "row": 2,\n "type": "flag"}\n```'),
    ("Answer: uncover (2,3)", "**Answer:** `flag (2, 3)`."),
    ("[2 3]", "[flag 2 3]"),
    (r"\boxed{reveal 2 3}", r"$\boxed{\text{flag } 2\ 3}$"),
    ("ACTION: L(2,3)", "R(2, 3)"),
]


@pytest.mark.parametrize(("opening", "flag"), FORMS)
def test_the_last_action_counts_whatever_came_before(opening, flag):
    earlier = " ".join(text.replace("2", "4") for pair in FORMS for text in pair)
    for text, kind in (opening, "forced guess"), (flag, "unproven flag"):
        verdict = em.judge(BLANK, f"Let F = (1,1). {earlier}\n{text}\nThat leaves (0, 0) and [1, 1].")
        assert (verdict.kind, verdict.cell) == (kind, (2, 3))


@pytest.mark.parametrize(
    "reply", ["", None, [], "I would open the cell at (2,3).", "CELL(2,3)", "[2 3] Answer: unflag (2,3)", "[1 2 3]"]
)
def test_a_reply_without_a_last_move_is_unreadable(reply):
    assert em.judge(BLANK, reply) == em.MoveVerdict("unreadable", None, None, Fraction(1, 10))


def test_coordinates_apply_except_to_the_order_of_named_axes():
    assert em.judge(BLANK, "L(2,1)", coords="x,y", base=1, origin="bottom").cell == (4, 1)
    assert em.judge(BLANK, '{"type": "reveal", "row": 2, "col": 1}', coords="x,y", base=1).cell == (1, 0)


def test_of_a_chat_only_the_models_last_message_counts():
    said = [("user", "[0 0]"), ("assistant", "[1 1]"), ("assistant", [{"text": "[2 2]"}]), ("tool", "[3 3]")]
    chat = [{"role": role, "content": content} for role, content in said]
    assert em.judge(BLANK, chat).cell == (2, 2)
    assert em.judge(BLANK, chat[:1]).kind == "unreadable"


@pytest.mark.parametrize("move", [3, (1, 2, 3), (1.5, 0), (True, False), ("chord", (0, 0)), {1, 2}])
def test_what_is_neither_a_move_nor_a_reply_is_refused(move):
    with pytest.raises(ValueError, match="a move is"):
        em.judge(BOARD, move)


@pytest.mark.parametrize("unit", ["{", "[", "[1", "9", " ", "L(", "answer:", "\\boxed{", '{"row":', '"type"', "\ud800"])
def test_a_huge_reply_gets_a_verdict(unit):
    """A reader that took quadratic time would not come to an end."""
    filler = unit * (500_000 // len(unit))
    assert em.judge(BOARD, f"{filler} [0 2]").kind == "proved"
    assert em.judge(BOARD, f"{{L(1,{filler})}}").kind == ("illegal" if unit == "9" else "unreadable")


@given(st.lists(st.sampled_from([*'{}[](),: \n-07LM"ſİ٣', "Answer", "flag", "\\boxed"]) | st.text()).map("".join))
def test_any_text_gets_a_verdict(text):
    verdict = em.judge(BOARD, text)
    assert (verdict.kind == "unreadable") == (verdict.cell is None)


def test_the_command():
    said = run_command("judge", "-", "L(2,2)", "--base", 1, typed="mines: 1\n1??\n???\n")
    assert said.stdout.splitlines()[-1] == "needless guess at (1, 1): a risk of 33.3%, where the least is 0%"
    impossible = run_command("judge", "-", "0,1", "--json", typed="2?\n")
    assert (impossible.returncode, json.loads(impossible.stdout)["kind"]) == (1, None)
