"""The counter in the solver's place, and the budget of work."""

from itertools import product
from pathlib import Path
from random import Random

import pytest
from support.systems import with_minicard

import exactmines as em
from exactmines.analysis.explain import reasons
from exactmines.analysis.explain.effort import by_counting
from exactmines.core.limits import Deadline
from exactmines.engine.backends import CountRange, Problem
from exactmines.engine.constraints import System
from exactmines.engine.front import Front

HARD = Path(__file__).parents[2] / "benchmarks" / "positions" / "hard-reason.txt"


@pytest.mark.parametrize("seed", range(20))
def test_counting_finds_a_model_just_where_brute_force_does(seed):
    random, names = Random(seed), list(range(1, 10))
    constraints = [(random.randint(1, 2), tuple(names[start : start + 3])) for start in (0, 2, 4, 6)]
    loose = Front(System(names, constraints)).loose
    models = [
        list(model)
        for model in product(*[(name, -name) for name in names])
        if all(sum(v in model for v in variables) == count for count, variables in constraints)
    ]
    for count in range(len(loose) + 1):
        fitting = [model for model in models if sum(v in model for v in loose) == count]
        found = by_counting(Problem(9, constraints, CountRange(loose, count, count)), Deadline())
        assert found in (fitting or [None])


@with_minicard
def test_a_spent_budget_leaves_a_true_reason_that_repeats(monkeypatch):
    monkeypatch.setattr(reasons, "SHRINKING_WORK", 30)
    board = em.read(HARD)
    why = em.explain(board, (4, 1))
    assert (why.verdict, why.uses_total, why.minimal) == ("mine", True, False)
    assert why.clues == em.explain(board, (4, 1)).clues
    rows = [
        "".join("S" if symbol.isdigit() and (r, c) not in why.clues else symbol for c, symbol in enumerate(row))
        for r, row in enumerate(board.rows)
    ]
    assert em.probabilities(em.Board(rows, mines=board.total_mines))[4, 1] == 1
