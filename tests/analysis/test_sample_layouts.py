"""Uniform layouts: the whole distribution exactly on small boards, and frequencies on large ones."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import sqrt
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from support import oracles
from support.routes import taking

import exactmines as em
from exactmines.analysis.sampling import draw_layouts
from exactmines.core.limits import Deadline
from exactmines.engine.counting import sweep
from exactmines.engine.counting.budget import Budget
from exactmines.engine.counting.drawing import Dice


class EveryChoice:
    """Dice that follow a `script`, then take first options, and note the scripts that they passed by."""

    def __init__(self, script):
        self.script, self.taken, self.passed, self.chance = script, [], [], Fraction(1)

    def weighted(self, options):
        options = [option for option in options if option[1]]
        return lambda: self._take(options)

    def subset(self, items, size):
        return self._take([(list(chosen), 1) for chosen in combinations(items, size)])

    def _take(self, options):
        if len(self.taken) < len(self.script):
            at = self.script[len(self.taken)]
        else:
            at = 0
            self.passed += [[*self.taken, other] for other in range(1, len(options))]
        self.taken.append(at)
        self.chance *= Fraction(options[at][1], sum(weight for _, weight in options))
        return options[at][0]


def assert_uniform(board):
    chances, scripts = Counter(), [[]]
    while scripts:
        dice = EveryChoice(scripts.pop())
        (layout,) = draw_layouts(board, 1, dice, Budget(Deadline()))
        chances[layout.mines] += dice.chance
        scripts += dice.passed
    fitting, flags = oracles.layouts(board), oracles.cells(board, "F")
    assert dict(chances) == {frozenset([*mines, *flags]): Fraction(1, len(fitting)) for mines in fitting}


@pytest.mark.parametrize("route", ["as shipped", "tree"])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(board=oracles.small_boards(possible=True, most_hidden=8))
def test_every_layout_has_exactly_the_same_chance(route, board):
    with taking(route):
        assert_uniform(board)


@pytest.mark.parametrize("route", ["as shipped", "tree"])
@pytest.mark.parametrize(
    ("rows", "total"),
    [
        *[(["?1?1?S?1?1?S?1?1?S??"], total) for total in (None, 4, 5, 6)],
        *[(["?????", "?2?2?", "???S?"], total) for total in (None, 3)],
        (["????", "?2??", "??3?", "1??F"], 6),
    ],
)
def test_fronts_and_sea_share_the_total_exactly(route, rows, total):
    with taking(route):
        assert_uniform(em.Board.from_rows(rows, total))


def test_a_die_gives_each_face_as_many_numbers_as_its_weight():
    dice = Dice(0)
    dice._random = Mock(**{"randrange.side_effect": range(6)})
    die = dice.weighted(zip("abcde", [0, 2, 0, 3, 1]))
    assert "".join(die() for _ in range(6)) == "bbddde"
    dice._random.randrange.assert_called_with(6)


@pytest.mark.parametrize("route", ["as shipped", "tree"])
@pytest.mark.parametrize("with_total", [True, False])
def test_frequencies_match_the_probabilities(route, with_total):
    board, draws = oracles.scattered(3, 12, 12, opened=0.3), 1500
    board = board if with_total else em.Board.from_rows(board.rows)
    with taking(route):
        layouts = em.sample_layouts(board, draws)
    assert all(oracles.fits(board, layout.mines) for layout in layouts[:10])
    seen = Counter(cell for layout in layouts for cell in layout.mines)
    for cell, p in em.probabilities(board).items():
        assert abs(seen[cell] - draws * p) <= (5 * sqrt(draws * p * (1 - p)) + 2 if 0 < p < 1 else 0)


def test_a_seed_repeats():
    board = oracles.scattered(1, 8, 8)
    assert em.sample_layouts(board, 5, seed=1) == em.sample_layouts(board, 5, seed=1) != em.sample_layouts(board, 5)
    assert em.sample_layouts(board, 0) == []


def test_refusals_name_their_cause():
    board = em.Board.from_rows(["?" * 30] * 16, 99)
    for count, seed, cause in [(-1, 0, "number of layouts"), (1, 0.5, "seed"), (10**5, 0, "20,833 layouts of 30x16")]:
        with pytest.raises(em.UsageError, match=cause):
            em.sample_layouts(board, count, seed=seed)
    with pytest.raises(em.Contradiction):
        em.sample_layouts(em.Board.from_rows(["?1?"], 2), 0)
    with pytest.raises(em.TooHard, match="time limit"):
        em.sample_layouts(board, 1, timeout=0)


def test_a_changed_board_sweeps_only_the_front_that_changed(monkeypatch):
    monkeypatch.setattr("exactmines.kernel.COMPILED", False)
    board = em.Board.from_rows(["????S?????", "?2??S?1?2?", "????S?????"], 6)
    changed = board.with_cells({(0, 0): "1"})
    sweep.forget_fronts()
    cold = dict(em.probabilities(changed))
    sweep.forget_fronts()
    em.probabilities(board)
    monkeypatch.setattr(sweep, "_forward", Mock(wraps=sweep._forward))
    assert dict(em.probabilities(changed)) == cold
    assert sweep._forward.call_count == 1
