"""Walking supplies real models only, and enough of them that a total with no sea needs no hard search."""

from unittest.mock import patch

import pytest
from support.lattices import lattice, verdicts
from support.routes import taking
from support.small_cases import cases

import exactmines as em
from exactmines.engine import total
from exactmines.engine.backends import BACKENDS
from exactmines.engine.front import Front
from exactmines.engine.walk import Walk


@pytest.fixture
def walked(monkeypatch):
    """The counts that walks arrive at. Each model that a front is given is checked against its constraints."""
    counts, keep, steer = [], Front.keep, Walk._steer

    def checked_keep(front, model):
        assert [abs(literal) for literal in model] == list(range(1, len(front.names) + 1))
        assert all(sum(model[v - 1] > 0 for v in variables) == k for k, variables in front.constraints)
        keep(front, model)

    def checked_steer(walk, wanted, pinned):
        arrived = steer(walk, wanted, pinned)
        assert walk.count == sum(walk.model[v - 1] > 0 for v in walk._loose)
        if arrived:
            counts.append(walk.count)
        return arrived

    monkeypatch.setattr(Front, "keep", checked_keep)
    monkeypatch.setattr(Walk, "_steer", checked_steer)
    return counts


@pytest.mark.parametrize("backend", BACKENDS)
def test_walks_agree_with_brute_force(walked, backend, monkeypatch):
    seek = Front.seek_literals

    def only_if_complete(front, counts, context, *, complete):  # quick searches would do the walks' work
        if complete:
            seek(front, counts, context, complete=True)

    monkeypatch.setattr(Front, "seek_literals", only_if_complete)
    with taking("walks"):
        for case in cases(3 if backend == "cpsat" else 40):
            if case.layouts:
                result = em.solve(case.board, backend=backend)
                assert (result.safe, result.mines, result.undecided) == case.verdicts(), case.board
    assert walked


@pytest.mark.parametrize("seed", range(4))
def test_every_total_of_a_small_lattice_gets_the_answer_of_the_search_alone(walked, seed):
    rows, _ = lattice(5, 9, seed, wall=4 if seed % 2 else None)
    expected = [verdicts(rows, mines) for mines in range(30)]
    assert None in expected
    assert len([each for each in expected if each]) > 3
    assert not walked
    with taking("walks"):
        assert [verdicts(rows, mines) for mines in range(30)] == expected
    assert walked


@pytest.mark.parametrize("wall", [None, 20])
def test_a_large_lattice_needs_no_complete_search_for_counts(walked, wall):
    rows, mines = lattice(35, 41, seed=1, wall=wall)
    with patch.object(total, "count_or_settle", side_effect=AssertionError):
        assert verdicts(rows, mines) == verdicts(rows, None)
    assert walked
