import json
import subprocess
import sys
from fractions import Fraction
from functools import partial
from itertools import product
from math import inf, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.running import ENV, run_command

from exactmines.hunt import Hunt, Rules, simulate


def plain_signal(rules, a, b):
    """The least s with steps * (1 - d / D) <= s, with both sides squared."""
    near, far = (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2, (rules.height - 1) ** 2 + (rules.width - 1) ** 2
    return next(s for s in range(rules.steps + 1) if (rules.steps - s) ** 2 * far <= rules.steps**2 * near)


run = partial(run_command, "hunt")


@pytest.mark.parametrize("rules", [Rules(), Rules(width=11, height=11), Rules(width=31, height=1, steps=7)])
def test_the_signal_is_the_formula_even_where_floats_would_slip(rules):
    assert all(rules.signal((0, 0), cell) == plain_signal(rules, (0, 0), cell) for cell in rules.cells())


def test_the_ends_of_the_bar():
    assert [Rules().signal((0, 0), mine) for mine in [(0, 0), (0, 1), (9, 8), (9, 9)]] == [10, 10, 1, 0]
    assert Hunt(rules=Rules(width=1, height=1)).click((0, 0)).signal == 10


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=2, max_size=7))
def test_the_chance_is_one_over_the_unclicked_cells_that_fit(cells):
    (mine, *clicks), rules = cells, Rules(width=5, height=4, steps=3)
    hunt = Hunt(rules=rules, mine=mine)
    for made, cell in enumerate(clicks[: clicks.index(mine) + 1] if mine in clicks else clicks):
        before = clicks[:made]
        fitting = {
            other
            for other in set(product(range(4), range(5))) - set(before)
            if all(plain_signal(rules, old, other) == plain_signal(rules, old, mine) for old in before)
        }
        assert hunt.possible == fitting
        assert hunt.click(cell).chance == (Fraction(1, len(fitting)) if cell in fitting else 0)
    assert hunt.won == (mine in clicks)


def test_over_all_mines_the_chances_add_up_to_the_hits():
    clicks = []
    for mine in Rules().cells():
        hunt = Hunt(mine=mine)
        while hunt.outcome is None:
            clicks.append(hunt.click(min(hunt.possible)))
    for number in range(1, 7):
        assert sum(c.chance for c in clicks if c.number == number) == sum(c.hit for c in clicks if c.number == number)


def test_measured_hit_rates_follow_the_exact_chance_and_not_the_rule_of_thumb():
    rates = simulate(2000, seed=1)
    assert {rate.player for rate in rates} == {"random", "reasoning"}
    for rate in rates:
        assert abs(rate.measured - rate.exact) <= 4 * sqrt(rate.exact * (1 - rate.exact) / rate.games)
    late = next(rate for rate in rates if (rate.player, rate.click) == ("random", 5))
    assert late.measured < Fraction(1, 20) < 1 == late.rule_of_thumb
    assert simulate(20, seed=1) == simulate(20, seed=1) != simulate(20, seed=2)


def test_the_rule_of_thumb():
    assert [100 * Rules().rule_of_thumb(click) for click in range(1, 7)] == [1, 4, 16, 64, 100, 100]
    assert Rules(width=4, height=2, factor=3).rule_of_thumb(2) == Fraction(3, 8)


def test_a_win_scores_its_chance_times_the_clicks_left():
    first, second = Hunt(mine=(9, 9)), Hunt(mine=(9, 9))
    first.click((9, 9))
    second.click((0, 0))  # only the opposite corner gives no signal
    assert (second.mine, second.score) == (None, 0)
    second.click((9, 9))
    assert (first.score, second.score, second.mine) == (6, 500, (9, 9))
    assert second.click((0, 0)) is None


def test_clicks_and_time_run_out():
    now = [0]
    slow, hasty = (Hunt(rules=Rules(clicks=2), mine=(5, 5), clock=lambda: now[0]) for _ in range(2))
    assert [hasty.click((0, 0)).chance for _ in range(2)] == [Fraction(1, 100), 0]
    now[0] = 60
    assert slow.click((5, 5)) is None
    assert [(hunt.outcome, hunt.score) for hunt in (slow, hasty)] == [("out of time", 0), ("out of clicks", 0)]


@pytest.mark.parametrize("setting", [{"width": 0}, {"clicks": 1.5}, {"seconds": 0}, {"seconds": -inf}, {"steps": True}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Rules(**setting)


def test_json_reads_clicks_and_ends_on_the_result():
    done = run("--json", "--mine", "9,9", typed="nonsense\n10,0\n\n(0, 0)\n9 9\n1,1\n")
    first, second, end = map(json.loads, done.stdout.splitlines())
    assert [(line["signal"], line["chance"]) for line in (first, second)] == [(0, 0.01), (10, 1)]
    assert (done.returncode, end["won"], end["chance"], end["score"], end["clicks"]) == (0, True, 1, 500, 2)
    assert [click["cell"] for click in end["review"]] == [[9, 9], [0, 0]]
    assert "nonsense" in done.stderr
    assert "off the board" in done.stderr


def test_json_ends_with_its_input_and_a_seed_hides_the_same_mine():
    ends = [json.loads(run("--json", "--seed", seed).stdout) for seed in (1, 1, 2)]
    assert ends[0] == ends[1] != ends[2]
    assert (ends[0]["won"], ends[0]["score"], ends[0]["clicks"]) == (False, 0, 0)


def test_the_clock_ends_a_game_that_waits_for_input():
    command = ["exactmines", "hunt", "--json", "--seconds", "0.2"]
    with subprocess.Popen(command, env=ENV, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.wait(60) == 0
        assert json.loads(process.stdout.read())["outcome"] == "out of time"


def test_the_solver_does_not_load_the_game_nor_the_game_the_server():
    for module, unwanted in ("exactmines.analysis.solve.question", "exactmines.hunt"), ("exactmines.hunt", "fastapi"):
        assert not subprocess.run(
            [sys.executable, "-c", f"import sys, {module}; sys.exit({unwanted!r} in sys.modules)"]
        ).returncode
