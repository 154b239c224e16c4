"""The reward pays for reasoning, and for nothing else."""

import json
from random import Random
from statistics import mean

import numpy as np
import pytest
from support import oracles

import exactmines as em
from exactmines.learning import reward, reward_with

ROWS = ["1??", "???"]


def test_it_takes_what_trl_passes():
    chats = [[{"role": "assistant", "content": text}] for text in ("[0 2]", "[1 1]", "[0 0]", "pass")]
    others = {"prompts": ["[0 2]"] * 4, "completion_ids": [[1]] * 4, "trainer_state": None, "mines": [[[0, 1]]] * 4}
    rewards = reward(completions=chats, board=[ROWS] * 4, total_mines=[1] * 4, **others)
    assert rewards == [1, pytest.approx(-0.25 - 2 / 3), -1, -1]
    assert reward.__name__ == "reward"


@pytest.mark.parametrize(
    "columns",
    [
        {"board": em.Board(ROWS, 1)},
        {"board": "mines: 1\n1??\n???"},
        {"board": [{"board": ROWS, "total_mines": 1}]},
        {"board": np.array([[[1, -1, -1], [-1, -1, -1]]]), "total_mines": np.array([1])},
    ],
)
def test_a_board_may_come_in_any_shape(columns):
    assert reward_with(symbols=None if "total_mines" not in columns else "hidden=-1")(["[0 2]"], **columns) == [1]


def test_degenerate_policies_earn_less_than_nothing_and_reasoning_earns_most():
    random, boards = Random(0), [board for board, _ in oracles.positions("expert")[:40]]

    def pick(board, symbols):
        return "{} {}".format(*random.choice(oracles.cells(board, symbols)))

    degenerate = {
        "silent": lambda board: "",
        "always one cell": lambda board: "[0 0]",
        "opens what is open": lambda board: f"[{pick(board, '012345678')}]",
        "opens at random": lambda board: f"[{pick(board, '?')}]",
        "flags at random": lambda board: f"[flag {pick(board, '?')}]",
        "names every cell": lambda board: " ".join(f"[{row} {col}]" for row, col in oracles.cells(board, "?")),
    }
    for name, policy in degenerate.items():
        assert mean(reward([policy(board) for board in boards], board=boards)) < 0, name
    for board in boards[:5]:
        odds, hidden = em.probabilities(board), oracles.cells(board, "?")
        earned = dict(zip(hidden, reward([f"[{row} {col}]" for row, col in hidden], board=board)))
        assert {cell for cell in hidden if earned[cell] == max(earned.values())} == set(odds.safest)
        assert all(earned[cell] < 0 for cell in hidden if odds[cell] > 0 and odds[min(odds.safest)] == 0)


def test_the_scale_can_be_replaced():
    moves, board = ["[0 2]", "[1 1]", "?"], em.Board(ROWS, 1)
    assert reward_with({"unreadable": -5}, risk_weight=0)(moves, board=board) == [1, -0.25, -5]
    assert reward_with(lambda verdict: verdict.kind == "proved")(moves, board=board) == [1, 0, 0]
    with pytest.raises(ValueError, match="no move is of the kind 'safe'"):
        reward_with({"safe": 1})


def test_a_board_that_cannot_be_judged_is_an_error_with_its_index():
    with pytest.raises(em.Contradiction, match=r"board\[1\]"):
        reward(["[0 1]", "[0 1]"], board=[["1?"], ["2?"]])
    with pytest.raises(ValueError, match="2 completions"):
        reward(["[0 1]", "[0 1]"], board=[ROWS])
    with pytest.raises(ValueError, match="column `board`"):
        reward(["[0 1]"], grid=[json.dumps(ROWS)])
