"""The Gymnasium environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import exactmines as em

NAME = "exactmines.learning:exactmines/Minesweeper-v0"


def board_of(cells, mines):
    return em.Board(["".join("?" if value < 0 else str(value) for value in row) for row in cells], mines)


def safest(info):
    return np.where(info["action_mask"], info["probabilities"].reshape(info["action_mask"].shape), 2).argmin(-1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"no_guess": True}, {"judge": False, "width": 7, "height": 3, "mines": 4}])
def test_it_passes_gymnasiums_checker(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


def test_info_has_the_probabilities_and_verdicts_that_the_library_gives():
    env, random, kinds = gymnasium.make(NAME, width=6, height=4, mines=5), np.random.default_rng(0), set()
    for seed in range(60):
        (cells, info), over = env.reset(seed=seed), False
        while not over:
            board, action = board_of(cells, 5), safest(info) if random.random() < 0.6 else random.integers(24)
            assert all(info["probabilities"][cell] == pytest.approx(p) for cell, p in em.probabilities(board).items())
            assert (info["action_mask"] == (cells.ravel() < 0)).all()
            is_first = (cells < 0).all()
            cells, earned, over, _, info = env.step(action)
            assert info["kind"] == em.judge(board, divmod(action, 6)).kind
            assert earned > 0 or not is_first
            kinds.add(info["kind"])
    assert kinds == {"proved", "forced guess", "needless guess", "fatal", "illegal"}


def test_without_a_guess_reasoning_wins_and_earns_one():
    env = gymnasium.make(NAME, width=9, height=7, mines=14, no_guess=True)
    for seed in range(10):
        env.reset(seed=seed)
        _, total, over, _, info = env.step(seed * 6)
        while not over:
            _, earned, over, _, info = env.step(safest(info))
            total += earned
            assert info["kind"] == "proved"
        assert (info["won"], total) == (True, pytest.approx(1))
    with pytest.raises(ValueError, match="call reset"):
        env.step(0)


def test_repeating_a_move_costs_and_ends_the_game():
    env = gymnasium.make(NAME, width=4, height=4, mines=8, judge=False)
    env.reset(seed=0)
    steps = [env.step(5) for _ in range(32)]
    assert [step[1:4] for step in steps[1:]] == [(-0.1, False, False)] * 30 + [(-0.1, False, True)]
    assert steps[-1][4].keys() == {"action_mask", "won"}


def test_both_vector_environments_play_the_same_games():
    def played(mode):
        envs = gymnasium.make_vec(NAME, 2, mode, **({"vector_kwargs": {"context": "spawn"}} if mode == "async" else {}))
        _, info = envs.reset(seed=3)
        rewards = []
        for _ in range(80):
            _, earned, _, _, info = envs.step(safest(info))
            rewards.append(earned.tolist())
        envs.close()
        return rewards

    rewards = played("sync")
    assert rewards == played("async")
    assert np.sum(rewards) > 2


def test_it_renders():
    text, picture = (gymnasium.make(NAME, width=5, height=3, mines=4, render_mode=m) for m in ("ansi", "rgb_array"))
    for env in text, picture:
        env.reset(seed=1)
        cells = env.step(7)[0]
    assert text.render().split() == list(board_of(cells, 4).rows)
    tiles = picture.render().reshape(3, 16, 5, 16, 3)
    assert [[(tiles[r, :, c] == tiles[1, :, 2]).all() for c in range(5)] for r in range(3)] == (
        cells == cells[1, 2]
    ).tolist()


@pytest.mark.parametrize("options", [{"mines": 81}, {"width": 0}, {"mines": 73, "no_guess": True}, {"mines": 1.5}])
def test_an_impossible_game_is_refused_at_once(options):
    with pytest.raises(ValueError, match=r"mines|one row"):
        gymnasium.make(NAME, **options)
