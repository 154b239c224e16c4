"""`explain` without a cell."""

import json

from hypothesis import given
from support import oracles
from support.running import run_command

from exactmines.analysis.explain.hints import next_step
from exactmines.core.limits import Deadline
from exactmines.core.result import NESTED_LEVELS


@given(oracles.small_boards(possible=True, most_hidden=7))
def test_the_hint_is_a_safe_cell_of_the_lowest_level_else_such_a_mine_else_a_guess(board):
    board = board.with_cells(dict.fromkeys(oracles.cells(board, "S")[:2], "?"))
    hint, (safe, mines) = next_step(board, 5, "sat", Deadline()), oracles.forced(board)
    if known := oracles.cells(board, "S"):
        assert (hint.kind, hint.cell in known) == ("safe", True)
    elif safe or mines:
        easiest = next(filter(None, (oracles.forced_at(board, level)[0 if safe else 1] for level in NESTED_LEVELS)))
        assert (hint.kind, hint.cell in easiest) == ("safe" if safe else "mine", True)
    else:
        hidden = oracles.cells(board, "?")
        assert (hint.kind, hint.cell in hidden) == ("guess", True) if hidden else hint[:2] == ("finished", None)


def hint_for(text):
    said = run_command("explain", "-", "--json", typed=text)
    return said.returncode, json.loads(said.stdout)


def test_a_hint_has_the_reason_of_its_cell():
    code, hint = hint_for("???\n121\n")
    reason = json.loads(run_command("explain", "-", 0, 1, "--json", typed="???\n121\n").stdout)
    assert (code, hint) == (0, reason | {"hint": "safe"})


def test_a_hint_does_not_lean_on_a_flag_that_may_be_wrong():
    code, hint = hint_for("mines: 1\n1F\n??\n")
    assert (code, hint["hint"], hint["verdict"]) == (0, "guess", "undecided")
    assert "a guess is needed" in hint["text"]


def test_an_impossible_board_has_no_hint():
    code, hint = hint_for("2?\n")
    assert (code, hint["status"], "hint" in hint) == (1, "contradiction", False)
