"""Counting and bounding a large front give the answers of the search, and spare it the pigeonholes."""

from itertools import product
from random import Random
from unittest.mock import patch

import pytest
from support.lattices import lattice, verdicts
from support.routes import taking
from support.systems import with_minicard

import exactmines as em
from exactmines.analysis import conflicts
from exactmines.core.limits import Deadline
from exactmines.engine import counted
from exactmines.engine.backends.sat import SatSearch
from exactmines.engine.constraints import numbered, split
from exactmines.engine.front import Front


def random_front(rng):
    """A connected front of at most ten variables that has a model."""
    true = {v for v in range(10) if rng.random() < 0.4}
    scopes = [tuple(sorted(rng.sample(range(10), rng.randint(2, 5)))) for _ in range(4)]
    return Front(numbered(split([(len(true & set(scope)), scope) for scope in scopes], Deadline())[0], Deadline()))


@pytest.mark.parametrize("route", ["as shipped", "tree"])
def test_each_count_allows_the_literals_of_brute_force(route):
    rng = Random(0)
    for _ in range(40):
        front = random_front(rng)
        pairs = [(v, -v) for v in range(1, len(front.names) + 1)]
        shown = {}
        for model in product(*pairs):
            if all(sum(model[v - 1] > 0 for v in variables) == k for k, variables in front.constraints):
                shown.setdefault(sum(model[v - 1] > 0 for v in front.loose), set()).update(model)
        with taking(route):
            known = counted.counted_within(front, 10_000, Deadline())
        assert known.known_counts() == known.unrefuted() == shown.keys()
        for count in range(len(front.loose) + 1):
            assert known.unseen({count}) == set().union(*pairs) - shown.get(count, set())


def test_a_count_that_runs_out_of_memory_leaves_the_front_and_one_out_of_time_stops(monkeypatch):
    front = random_front(Random(1))
    monkeypatch.setattr(counted, "STATE_BYTES", 0)
    with taking("tree"):
        assert counted.counted_within(front, 10_000, Deadline()) is front
        with pytest.raises(em.TooHard, match="time limit"):
            counted.counted_within(front, 10_000, Deadline(0))


@pytest.mark.parametrize("seed", range(4))
def test_every_total_of_a_small_lattice_gets_the_answer_of_the_search_alone(seed):
    rows, _ = lattice(5, 11, seed, wall=4 if seed % 2 else None, density=0.25)
    with taking("large fronts"):
        expected = [verdicts(rows, mines) for mines in range(25)]
    assert len({repr(each) for each in expected}) > 2
    with taking("counted fronts"):
        assert [verdicts(rows, mines) for mines in range(25)] == expected


@pytest.fixture
def no_hard_search():
    with patch.object(SatSearch, "_persevere", side_effect=AssertionError):
        yield


@pytest.mark.usefixtures("no_hard_search")
def test_a_sparse_lattice_with_the_fewest_mines_needs_no_hard_search():
    rows, _ = lattice(21, 21, seed=5, density=0.12)
    with pytest.raises(em.Contradiction) as caught:
        em.solve(em.Board.from_rows(rows, 0))
    fewest = caught.value.allowed_totals[0][0]
    for mines in (fewest, fewest + 1):
        board = em.Board.from_rows(rows, mines)
        odds = em.probabilities(board)
        assert verdicts(rows, mines) == tuple({c for c in board.hidden if odds[c] == p} for p in (0, 1))
    assert verdicts(rows, fewest) != verdicts(rows, None)


@pytest.mark.usefixtures("no_hard_search")
@pytest.mark.parametrize(("size", "share", "words"), [(21, 0.7, "need at least"), (31, 1.3, "allow at most")])
@with_minicard
def test_a_bound_refutes_a_wrong_total_on_a_lattice_too_wide_to_count(size, share, words, monkeypatch):
    monkeypatch.setattr(conflicts, "SHRINKING_WORK", 0)
    rows, mines = lattice(size, size, seed=2)
    with pytest.raises(em.Contradiction, match=words):
        em.solve(em.Board.from_rows(rows, int(mines * share)))
