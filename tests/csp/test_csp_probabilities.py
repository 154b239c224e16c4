"""The total and the probabilities of bare constraints, beside brute force and beside boards."""

import json
from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest
from support import oracles
from support.running import run_command

import exactmines as em
from exactmines.core.limits import Deadline
from exactmines.csp import Constraint, Solver, forced_values, solver_for
from exactmines.engine.backends import BACKENDS
from exactmines.formats.problems import StatedProblem, parse_problem


def random_problem(random):
    size = random.randint(0, 9)
    truth = [random.random() < 0.4 for _ in range(size)]
    scopes = [random.sample(range(size), random.randint(0, size)) for _ in range(random.randint(0, 3))]
    constraints = tuple((sum(truth[v] for v in scope) + (random.random() < 0.05), tuple(scope)) for scope in scopes)
    return StatedProblem(size, constraints, tuple((v, truth[v]) for v in range(size) if random.random() < 0.1))


@pytest.mark.parametrize("seed", range(120))
def test_every_total_gives_what_brute_force_does(seed):
    problem, backend = random_problem(Random(seed)), list(BACKENDS)[seed % 3 if seed < 30 else 0]
    free = [
        values
        for values in product((0, 1), repeat=problem.size)
        if all(sum(values[v] for v in scope) == count for count, scope in problem.constraints)
        and all(values[v] == value for v, value in problem.given)
    ]
    solver = solver_for(problem, backend, Deadline())
    for total in (*range(problem.size + 2), None):
        fitting = [values for values in free if total in (None, sum(values))]
        if not fitting:
            with pytest.raises(em.Contradiction):
                solver.probabilities(total)
            with pytest.raises(em.Contradiction):
                forced_values(problem._replace(total=total), backend=backend)
            continue
        chances = [Fraction(sum(column), len(fitting)) for column in zip(*fitting)]
        assert solver.probabilities(total) == chances
        forced = [(v, p == 1) for v, p in enumerate(chances) if p in (0, 1) and v not in dict(problem.given)]
        assert forced_values(problem._replace(total=total), backend=backend) == forced


@pytest.mark.parametrize("family", ["expert", "endgame", "scattered20"])
def test_a_board_as_bare_constraints_has_the_boards_probabilities(family):
    for board, _ in oracles.positions(family)[:3]:
        hidden = oracles.cells(board, "?")
        number, solver = {cell: at for at, cell in enumerate(hidden)}, Solver(len(hidden))
        for need, around in oracles.demands(board):
            solver.add(Constraint(need, [number[cell] for cell in around]))
        chances = solver.probabilities(board.total_mines - len(oracles.cells(board, "F")))
        assert dict(zip(hidden, chances)) == dict(em.probabilities(board))


@pytest.mark.parametrize("side", [26, 200])
def test_constraints_far_wider_than_a_clue(side):
    """Two overlap in half their variables, and the sea is as large as one."""
    half, need, solver = side // 2, side // 3, Solver(5 * side // 2)
    solver.add(Constraint(need, range(side)))
    solver.add(Constraint(need, range(half, half + side)))
    ways = [comb(half, k) * comb(half, need - k) ** 2 * comb(side, side - 2 * need + k) for k in range(need + 1)]
    assert solver.probabilities(side)[half] == Fraction(sum(k * way for k, way in enumerate(ways)), half * sum(ways))


def test_a_count_past_its_limit_gives_no_answer_but_what_was_proved():
    solver = Solver(4)
    solver.add(Constraint(0, [0]))
    solver.add(Constraint(1, [1, 2]))
    with pytest.raises(em.TooHard) as caught:
        solver.probabilities(memory=1)
    assert caught.value.partial == ((0, False),)
    assert solver.solve() == (0, False)


def test_a_total_in_a_file():
    assert [parse_problem(f"3 vars: {text} 1 of {{0}}").total for text in ("total 2", "Total: 2,", "")] == [2, 2, None]
    for text, cause in ("total 1 total 2", "both 1 and 2"), ("total -1", "negative"), ("total", "expected"):
        with pytest.raises(em.BoardError, match=cause):
            parse_problem(f"3 vars: {text}")


def test_the_command():
    def said(*options):
        return run_command("csp", "-", *options, typed="4 vars: 1 of {0 1 2}, total 1")

    assert said().stdout == "3 = false\n"
    assert said("--total", 2, "--probabilities").stdout.splitlines()[:2] == ["3 = true", "P(0) = 33.3%"]
    record = json.loads(said("--exact", "--json").stdout)
    assert (record["probabilities"], record["fractions"]) == ([1 / 3] * 3 + [0], ["1/3"] * 3 + ["0"])
    wrong = said("--total", 3)
    assert (wrong.returncode, "not with a total of 3" in wrong.stderr) == (1, True)
