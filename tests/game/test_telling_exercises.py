"""Exercises that tell right from wrong: layouts by level, constraint problems, and boards that catch bugs."""

import json
import shutil
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner

import exactmines as em
from exactmines import strategies
from exactmines.core.board import neighbours
from exactmines.core.result import LEVEL_BELOW, LEVELS
from exactmines.formats.problems import parse_problem
from exactmines.game import explore, generate_layouts
from exactmines.game.generate import catching
from exactmines.strategies.faulty import FAULTS
from exactmines_cli.main import main


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def left_hidden(layout, level):
    """How many safe cells a plain loop over `solve` leaves."""
    board = em.Board(["?" * layout.width] * layout.height, len(layout.mines))
    safe, mines = {layout.start}, set()
    while safe or mines:
        clues = {cell: len(layout.mines.intersection(board.neighbours(cell))) for cell in safe}
        board = board.with_cells(clues | dict.fromkeys(mines, "F"))
        result = em.solve(board, level=level)
        safe, mines = result.safe, result.mines
    return len(set(board.hidden) - layout.mines)


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_finishes_its_layout_and_the_one_below_does_not(level):
    mines = 3 if level == "zeros" else 13
    for layout in generate_layouts(width=8, height=7, mines=mines, no_guess=True, needs=level, count=2):
        assert len(layout.mines) == mines
        assert left_hidden(layout, level) == 0
        assert level == "zeros" or left_hidden(layout, LEVEL_BELOW[level]) > 0


@pytest.mark.parametrize("level", [None, "count", "subset", "window"])
def test_stuck_layouts_have_something_to_deduce(level):
    for layout in generate_layouts(width=8, height=7, mines=11, stuck=True, needs=level, count=3):
        best = left_hidden(layout, "total")
        assert 0 < best < left_hidden(layout, LEVEL_BELOW.get(level, "zeros"))
        assert best == left_hidden(layout, level or "total")


@pytest.mark.parametrize("kind", ["opening", "no_guess", "stuck"])
def test_the_first_click_is_where_it_was_asked_and_shows_0(kind):
    for layout in generate_layouts(width=7, height=6, mines=8, start=(0, 2), count=5, **{kind: True}):
        assert layout.start == (0, 2)
        assert layout.mines.isdisjoint([(0, 2), *neighbours((0, 2), 6, 7)])


@pytest.mark.parametrize("level", ["count", "clues"])
def test_the_keys_of_problems_match_brute_force(level):
    assert run(f"generate --seed 0 --vars 9 --needs {level} --count 15 --out out").exit_code == 0
    for file in Path("out").glob("*.txt"):
        size, constraints, given, _total = parse_problem(file.read_text())
        fits = [
            values
            for values in product((False, True), repeat=size)
            if all(sum(values[v] for v in vs) == k for k, vs in constraints) and all(values[v] == x for v, x in given)
        ]
        forced = {v: fits[0][v] for v in range(size) if len({values[v] for values in fits}) == 1}
        key = [f"{v} = {str(value).lower()}" for v, value in forced.items() if v not in dict(given)]
        assert Path("out/key", file.name).read_text().splitlines() == key
        assert len(forced) < size
        known = dict(given)
        for k, vs in constraints * size:
            rest, need = [v for v in vs if v not in known], k - sum(known.get(v, 0) for v in vs)
            known |= dict.fromkeys(rest if need in (0, len(rest)) else [], need > 0)
        assert (known == forced) == (level == "count")


def test_kinds_share_a_folder_and_the_keys_of_problems_earn_full_marks():
    for kind in "--vars 12 --prefix hard", "--vars 6 --needs count --prefix easy":
        assert run(f"generate --seed 0 {kind} --count 2 --out exam").exit_code == 0
    shutil.copytree("exam/key", "class/ada")
    done = run("grade class --boards exam --out graded")
    assert (done.exit_code, done.stdout.count(": 1.000")) == (0, 4)


def test_every_fault_is_caught_and_real_samplers_fare_as_the_keys_say():
    assert run("generate --seed 0 --size 16x16 --mines 40 --catch --samples 1000 --out out").exit_code == 0
    keys = {file.name: file.read_text().splitlines()[0] for file in Path("out/key").iterdir()}
    assert len(keys) <= len(FAULTS) == 6
    assert all(fault.name in "".join(keys.values()) for fault in FAULTS)
    for name, catches in keys.items():
        board = em.read(Path("out", name))
        right = em.solve(board)
        runs = [strategies.sampled_endgame(board, seed=seed) for seed in range(40)]
        assert sum((run.safe, run.mines) != (set(right.safe), set(right.mines)) for run in runs) <= 2
        assert ("no accepted sample" in catches) == (sum(not run.accepted for run in runs) >= 38)
        assert ("the total ignored" in catches) == (em.solve(board, level="clues").undecided != right.undecided)


def test_a_fault_that_cannot_be_caught_fairly_is_named(monkeypatch):
    monkeypatch.setattr(catching, "GAMES", 20)
    done = run("generate --seed 0 --size 5x5 --mines 4 --catch --samples 1000 --out out")
    assert done.exit_code == 3
    assert 'correct sampler of 1,000 is safe: "no accepted sample as proof"' in done.stderr
    assert list(Path("out").glob("*.txt"))


def test_runs_add_up_single_games():
    done = run("explore --runs 4 --size 8x8 --mines 12 --window 5,7 --samples 20 --seed 3 --json")
    layouts = list(generate_layouts(width=8, height=8, mines=12, opening=True, count=4, seed=3))
    for window, line in zip((5, 7), done.stdout.splitlines(), strict=True):
        games = [explore(layout, window=window, samples=20, seed=3 + n) for n, layout in enumerate(layouts)]
        record = json.loads(line)
        assert record["mean_draws"] == sum(game.draws for game in games) / 4 > 0
        assert all(n == sum(game.outcome == end for game in games) for end, n in record["outcomes"].items())


def test_games_cut_short_are_counted_as_such():
    done = run("explore --runs 2 --size 8x8 --mines 12 --timeout 0")
    assert done.exit_code == 3
    assert "cut 2 games short" in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--vars 2", "5 to 1,000 variables"),
        ("--vars 9 --needs total", "count or clues"),
        ("--vars 9 --size 3x3", "--size does not go with --vars"),
        ("--vars 9 --prefix ../up", "--prefix takes"),
        ("--mines 3", "Missing option '--size'"),
        ("--size 5x5 --mines 3 --samples 9", "only with --catch"),
        ("--size 5x5 --mines 3 --catch --risk 1", "less than 1"),
        ("--size 5x5 --mines 3 --catch --level count --samples 9", "does not fit level count"),
        ("--size 5x5 --mines 3 --start 5,0", "(5, 0)"),
        ("--size 5x5 --mines 17 --no-guess --start 2,2", "room for 16 mines"),
        ("--size 5x5 --mines 0 --stuck", "without mines"),
    ],
)
def test_requests_that_make_no_sense(line, cause):
    done = run(f"generate --seed 0 {line} --out out")
    assert (done.exit_code, Path("out").exists()) == (2, False)
    assert cause in done.stderr
