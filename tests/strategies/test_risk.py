"""The forecast of a sampler's errors, against brute force, plain fractions and runs of the samplers."""

from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from itertools import product
from math import comb, sqrt
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.oracles import cells, clue_cells, demands, distance, layouts, positions, scattered, small_boards
from support.running import BOARDS

import exactmines as em
from exactmines import strategies
from exactmines.core.errors import UsageError
from exactmines.strategies.risk.forecast import forecast, least_samples
from exactmines.strategies.risk.measuring import FEWEST_RUNS, measurements
from exactmines.strategies.risk.models import LogNumber, derive_rule_model, endgame_model
from exactmines.strategies.risk.report import number_text

COIN_TOSS = em.read(BOARDS / "fifty-fifty.txt")
MIXED = em.Board.from_rows(["?????", "?2???", "?1???", "??10?"], 3)


def fraction(number):
    return Fraction(int(number.numerator), int(number.denominator))


def by_cell(model):
    return {cell: (fraction(kind.acceptance), fraction(kind.share)) for kind in model.kinds for cell in kind.cells}


def plain_bound(model, n):
    """The textbook formula in fractions, a cell at a time."""
    chances = list(by_cell(model).values())
    false = sum((1 - a * p) ** n + (1 - a + a * p) ** n - 2 * (1 - a) ** n for a, p in chances if 0 < p < 1)
    series = chances if model.window else chances[:1]
    return false + sum((1 - a) ** n for a, _ in series)


def models(board):
    return [derive_rule_model(board), derive_rule_model(board, window=7, density=0.4), endgame_model(board)]


@settings(max_examples=60)
@given(small_boards(possible=True, most_hidden=7), st.sampled_from([5, 7, 9]), st.sampled_from(["1/2", "1/5"]))
def test_derive_rule_counts_are_those_of_brute_force(board, window, density):
    prior, hidden = Fraction(density), cells(board, "?")
    expected = {}
    for cell in hidden:
        near = [clue for clue in clue_cells(board) if distance(clue, cell) < window // 2]
        fitting = layouts(board, near, use_total=False)
        weights = [prior ** len(mines) * (1 - prior) ** (len(hidden) - len(mines)) for mines in fitting]
        expected[cell] = sum(weights), sum(w for w, mines in zip(weights, fitting) if cell in mines) / sum(weights)
    assert by_cell(derive_rule_model(board, window=window, density=density)) == expected


@pytest.mark.parametrize("window", [5, 7, 9])
def test_forced_cells_are_those_of_the_exact_twin(window):
    board = em.read(BOARDS / "expert.txt")
    shares = {cell: share for cell, (_, share) in by_cell(derive_rule_model(board, window=window)).items()}
    twin = strategies.derive_rule(board, window=window)
    assert {cell for cell in shares if shares[cell] == 0} == twin.safe
    assert {cell for cell in shares if shares[cell] == 1} == twin.mines


@given(small_boards(possible=True).filter(lambda board: board.total_mines is not None))
def test_endgame_counts_are_those_of_brute_force(board):
    hidden, fitting = cells(board, "?"), layouts(board)
    acceptance = Fraction(len(fitting), comb(len(hidden), board.total_mines - len(cells(board, "F"))))
    shares = {cell: Fraction(sum(cell in mines for mines in fitting), len(fitting)) for cell in hidden}
    assert by_cell(endgame_model(board)) == {cell: (acceptance, shares[cell]) for cell in hidden}


def test_chances_are_those_of_every_possible_series_of_draws():
    board = em.read(BOARDS / "open-sea.txt")
    ((_, around),) = demands(board)
    kept = [around.intersection(series) for series in product(cells(board, "?"), repeat=3)]
    for outlook in forecast(endgame_model(board), 3).outlooks:
        cell, undecided = outlook.kind.cells[0], outlook.kind.cells[0] in around
        assert float(outlook.no_draw) == pytest.approx(fmean(not mines for mines in kept))
        assert float(outlook.false_mine) == pytest.approx(fmean(mines == {cell} for mines in kept))
        called_safe = fmean(bool(mines) and cell not in mines for mines in kept)
        assert float(outlook.false_safe) == pytest.approx(called_safe * undecided)


@pytest.mark.parametrize("seed", range(12))
def test_least_samples_is_that_of_a_plain_scan(seed):
    for model in models(scattered(seed, 2, 3, density=0.3)):
        last = int(least_samples(model, 0.01).samples) + 20
        bounds = {n: plain_bound(model, n) for n in range(1, last)}
        assert [float(forecast(model, n).bound) for n in (1, 2, 9)] == pytest.approx([bounds[n] for n in (1, 2, 9)])
        for risk in "0.999", "0.5", "0.01":
            over = [n for n, bound in bounds.items() if bound > Fraction(risk)]
            assert least_samples(model, float(risk)) == (max(over, default=0) + 1, True)


def test_the_bound_of_endgame_rises_before_it_falls():
    model = endgame_model(MIXED)
    least = int(least_samples(model, 0.999).samples)
    assert 1 < plain_bound(model, 1) < plain_bound(model, 3)
    assert plain_bound(model, least) <= Fraction("0.999") < plain_bound(model, least - 1)


@pytest.mark.parametrize("n", range(3, 20))
def test_a_tie_with_the_risk_is_decided_exactly(n):
    model, bound = endgame_model(COIN_TOSS), 2.0 ** (2 - n)
    assert least_samples(model, bound).samples == n
    assert least_samples(model, bound * (1 - 1e-15)).samples == n + 1


def test_figures_far_past_the_range_of_floats():
    rows = ["?0S?1S" * 100, "S" * 600] * 100  # each hidden cell is forced, so one scattering fits
    model, ways = endgame_model(em.Board.from_rows(rows, 10000)), comb(20000, 10000)
    assert number_text(LogNumber.of(model.lowest_acceptance)) == f"{1 / Decimal(ways):.2e}"
    least = least_samples(model, 0.01)
    with localcontext(prec=4, rounding="ROUND_CEILING"):
        assert least == (ways * Decimal("4.605170185988091368"), False)  # log(100) / acceptance
    assert float(forecast(model, least.samples).bound) == pytest.approx(0.01, rel=0.01)
    with localcontext(prec=60, Emin=MIN_EMIN):
        tiny = f"{4 * Decimal(2) ** -(10**18):.5e}"
    assert number_text(forecast(endgame_model(COIN_TOSS), 10**18).bound, 6) == tiny


def test_a_tiny_false_claim_does_not_cancel_to_nothing():
    model = endgame_model(positions("50x50")[0][0])
    undecided = sum(len(kind.cells) for kind in model.kinds if not kind.forced)
    assert model.lowest_acceptance < 1e-30
    expected = number_text(LogNumber.of(model.lowest_acceptance * 1000 * undecided), 9)
    assert number_text(forecast(model, 1000).false_claims, 9) == expected


def assert_close(counts, predicted):
    assert stdev(counts) > 0
    assert abs(fmean(counts) - float(predicted)) < 4 * stdev(counts) / sqrt(len(counts))


@pytest.mark.parametrize(("window", "density", "samples"), [(5, 0.5, 30), (7, 0.3, 100), (9, 0.2, 1000)])
def test_derive_rule_errs_as_predicted(window, density, samples):
    board, options = em.read(BOARDS / "beginner.txt"), {"window": window, "density": density}
    runs = [strategies.sampled_derive_rule(board, samples=samples, seed=seed, **options) for seed in range(300)]
    checks = [em.crosscheck(board, claims, level="window", window=window) for claims in runs]
    expected = forecast(derive_rule_model(board, **options), samples)
    assert_close([len(check.unproven | check.wrong | check.beyond) for check in checks], expected.false_claims)
    twin = strategies.derive_rule(board, window=window)
    assert_close([len(twin.safe - run.safe) + len(twin.mines - run.mines) for run in runs], expected.missed)


@pytest.mark.parametrize("samples", [10, 60])
def test_endgame_errs_as_predicted_on_each_cell(samples):
    runs = [strategies.sampled_endgame(MIXED, samples=samples, seed=seed) for seed in range(800)]
    false = [check.unproven | check.wrong | check.beyond for check in (em.crosscheck(MIXED, run) for run in runs)]
    expected = forecast(endgame_model(MIXED), samples)
    assert_close(list(map(len, false)), expected.false_claims)
    assert_close([int(not run.accepted) for run in runs], expected.no_draws)
    for outlook in expected.outlooks:
        for cell in outlook.kind.cells:
            chance = float(outlook.false_claim)
            assert abs(fmean(cell in cells for cells in false) - chance) <= 4 * sqrt(chance * (1 - chance) / len(runs))


def test_measurements_are_seeded_and_agree_with_the_forecast():
    model = endgame_model(MIXED)
    measured = list(measurements(model, 30, seed=1))
    assert [point.samples for point in measured] == [1, 3, 10, 30]
    assert measured[:2] == list(measurements(model, 3, seed=1)) != list(measurements(model, 3, seed=2))
    for point in measured:
        expected = forecast(model, point.samples)
        assert abs(point.false_claims.value - float(expected.false_claims)) < 4 * point.false_claims.error
        assert abs(point.missed.value - float(expected.missed)) < 4 * point.missed.error


def test_measuring_ends_where_its_effort_does(monkeypatch):
    monkeypatch.setattr("exactmines.strategies.risk.measuring.EFFORT", 4e6)
    measured = list(measurements(endgame_model(MIXED), float("inf")))
    assert 1 < measured[-1].samples < 10**6
    assert measured[0].runs > measured[-1].runs >= FEWEST_RUNS


@pytest.mark.parametrize("risk", [0, 1, -0.1, float("nan"), float("inf")])
def test_a_risk_is_a_chance(risk):
    with pytest.raises(UsageError, match="risk"):
        least_samples(endgame_model(COIN_TOSS), risk)
