"""Stop the work at each successive deadline check, and hold whatever is delivered to brute force."""

import json
from fractions import Fraction
from itertools import count, product

import pytest
from click.testing import CliRunner
from support import oracles
from support.clocks import ticking_clock
from support.routes import COUNTING_ROUTES, SOLVING_ROUTES, taking
from support.small_cases import cases

import exactmines as em
from exactmines.core.result import LEVELS
from exactmines.engine.backends import BACKENDS
from exactmines_cli.main import main


def possible_cases(grids):
    return [case for case in cases(grids) if case.layouts]


def stopped_at_each_check(question, board, **options):
    """Every partial result, and then the answer that comes when there is time enough."""
    partials = []
    for checks in count(1):
        try:
            with ticking_clock():
                return partials, question(board, timeout=checks, **options)
        except em.TooHard as stop:
            partials.append(stop.partial)


def assert_claims_only_what_is_true(partial, safe, mines, undecided):
    assert partial.safe <= safe, partial.board
    assert partial.mines <= mines, partial.board
    assert partial.undecided <= undecided, partial.board
    listed = [*partial.safe, *partial.mines, *partial.undecided, *partial.unresolved]
    assert sorted(listed) == oracles.cells(partial.board, "?")


# A walk asks hundreds of questions, and each restart repeats them: too slow for CP-SAT, which starts afresh for each.
@pytest.mark.parametrize(
    ("backend", "route"), [pair for pair in product(BACKENDS, SOLVING_ROUTES) if pair != ("cpsat", "walks")]
)
def test_solving_stopped_at_any_check(backend, route):
    stops = []
    with taking(route, backend):
        for case in possible_cases(1 if backend == "cpsat" else 6):
            partials, result = stopped_at_each_check(em.solve, case.board, backend=backend)
            for partial in partials:
                assert_claims_only_what_is_true(partial, *case.verdicts())
            assert (result.safe, result.mines, result.undecided) == case.verdicts()
            stops += partials
    assert any(partial.unresolved for partial in stops)


@pytest.mark.parametrize("route", ["as shipped", "front by front"])
@pytest.mark.parametrize("level", [level for level in LEVELS if level != "total"])
def test_a_lower_level_stopped_at_any_check(level, route):
    stops = 0
    for board in [case.board for case in cases(10) if case.board.total_mines is None]:
        safe, mines = oracles.forced_at(board, level)
        with taking(route):
            partials, result = stopped_at_each_check(em.solve, board, level=level)
        stops += len(partials)
        for partial in partials:
            assert_claims_only_what_is_true(partial, safe, mines, set(oracles.cells(board, "?")) - safe - mines)
        assert (result.safe, result.mines) == (safe, mines)
    assert stops


def test_a_finished_front_survives_the_stop():
    board = em.Board.from_rows(["?2?1?S?1?1?S?1?1?"])
    with taking("front by front"):
        partials, _ = stopped_at_each_check(em.solve, board)
    assert any(partial.undecided and partial.unresolved for partial in partials)
    assert any(partial.mines and partial.unresolved for partial in partials)


@pytest.mark.parametrize("route", COUNTING_ROUTES)
def test_counting_stopped_at_any_check(route):
    stops = 0
    with taking(route):
        for case in possible_cases(5):
            partials, odds = stopped_at_each_check(em.probabilities, case.board)
            stops += len(partials)
            for partial in partials:
                assert_claims_only_what_is_true(partial, *case.verdicts())
            assert {cell: odds[cell] for cell in case.chances()} == case.chances()
    assert stops


def command_stopped_at_each_check(board, *options):
    """What `exactmines solve` prints under ever longer time limits, up to the first that is enough."""
    text = "\n".join(board.rows) + ("" if board.total_mines is None else f"\nmines: {board.total_mines}")
    for checks in count(1):
        with ticking_clock():
            arguments = ["solve", "-", "--timeout", str(checks), *options]
            done = CliRunner().invoke(main, arguments, input=text, catch_exceptions=False)
        assert done.exit_code in (0, 3), done.output
        yield done
        if done.exit_code == 0:
            assert checks > 1
            return


@pytest.mark.parametrize(("route", "options"), [("as shipped", ["--exact"]), ("front by front", [])])
def test_the_json_of_a_stopped_command(route, options):
    for case in possible_cases(2):
        safe, mines, undecided = case.verdicts()
        with taking(route):
            runs = list(command_stopped_at_each_check(case.board, "--json", *options))
        for done in runs:
            record = json.loads(done.stdout)
            assert record["status"] == ("incomplete" if done.exit_code else "solved")
            assert set(map(tuple, record["safe"])) <= safe
            assert set(map(tuple, record["mines"])) <= mines
            assert record["undecided"] <= len(undecided)
            listed = len(record["safe"]) + len(record["mines"]) + record["undecided"] + record.get("unresolved", 0)
            assert listed == len(safe | mines | undecided)
            if "fractions" in record:
                assert {(r, c): Fraction(record["fractions"][r][c]) for r, c in case.chances()} == case.chances()
        assert "unresolved" not in record
        assert ("fractions" in record) == bool(options)


def test_the_grid_of_a_stopped_command():
    for case in possible_cases(1):
        safe, mines, _ = case.verdicts()
        with taking("front by front"):
            runs = list(command_stopped_at_each_check(case.board))
        for done in runs:
            grid = done.stdout.splitlines()[-case.board.height :]
            marks = {(r, c): grid[r][c] for r, c in oracles.cells(case.board, "?")}
            assert all(mark in "?" + "S" * (cell in safe) + "M" * (cell in mines) for cell, mark in marks.items())
            assert ("incomplete" in done.stdout) == bool(done.exit_code)
