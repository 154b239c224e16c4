"""Generated layouts and exercises, and the files that hold them."""

import errno
import json
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.oracles import cells, distance, forced_at, textbook

import exactmines as em
from exactmines.core.errors import UsageError
from exactmines.core.files import write_new
from exactmines.core.result import LEVEL_BELOW, LEVELS
from exactmines.game import explore
from exactmines.game.generate import exercises
from exactmines.game.generate import layouts as repairing
from exactmines.game.generate.files import exercise_files
from exactmines.game.generate.series import generate_exercises, generate_layouts
from exactmines_cli.main import main

BEGINNER = ("--size", "9x9", "--mines", 10)
KINDS = [(), ("--no-guess",), ("--needs", "window")]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def generate(*args, out="out"):
    return run("generate", "--seed", 0, *args, "--out", out)  # a later --seed wins


def contents(folder="out"):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_seed_nobody_can_foresee_the_files(kind):
    said = run("generate", *BEGINNER, *kind, "--out", "a").stderr
    seed = json.loads(run("generate", *BEGINNER, *kind, "--out", "b", "--json").stdout)["seed"]
    generate(*BEGINNER, *kind, *said.split()[-2:], out="a again")
    generate(*BEGINNER, *kind, "--seed", seed, out="b again")
    assert contents("a again") == contents("a") != contents("b") == contents("b again")


def textbook_wins(layout):
    """Whether the first click solves the layout, for a player that shares no code with the agent."""
    opened, safe = set(), {layout.start}

    def shown(cell):
        return str(sum(distance(cell, mine) == 1 for mine in layout.mines)) if cell in opened else "?"

    while safe:
        assert not safe & layout.mines
        opened |= safe
        rows = ["".join(shown((r, c)) for c in range(layout.width)) for r in range(layout.height)]
        safe, _ = textbook(em.Board.from_rows(rows, len(layout.mines)))
    return len(opened) + len(layout.mines) == layout.width * layout.height


@pytest.mark.parametrize(
    ("width", "height", "mines"), [(6, 6, 7), (6, 6, 14), (5, 5, 21), (12, 1, 3), (2, 7, 4), (3, 3, 8), (3, 2, 0)]
)
def test_no_guess_layouts_are_won_by_the_textbook(width, height, mines):
    for layout in generate_layouts(width=width, height=height, mines=mines, no_guess=True, count=5):
        assert (layout.width, layout.height, len(layout.mines)) == (width, height, mines)
        assert textbook_wins(layout)


def test_the_textbook_loses_on_a_fifty_fifty():
    assert not textbook_wins(em.Layout(height=3, width=2, mines={(0, 0)}, start=(2, 0)))


@pytest.mark.parametrize(("size", "mines"), [("30x16", 99), ("30x16", 130), ("50x50", 500)])
def test_large_and_dense_layouts_need_no_guess(size, mines):
    assert generate("--size", size, "--mines", mines, "--no-guess", "--count", 2).exit_code == 0
    for name in "layout-0001.txt", "layout-0002.txt":
        layout = em.read_layout(f"out/{name}")
        assert (f"{layout.width}x{layout.height}", len(layout.mines)) == (size, mines)
        assert explore(layout).outcome == "solved"


@pytest.mark.parametrize("level", LEVELS)
def test_exercises_need_their_level_by_brute_force(level):
    made = generate_exercises(width=4, height=4, mines=3, needs=level, count=20)
    small = [exercise for exercise in made if len(cells(exercise.board, "?")) <= 12]
    assert len(small) >= 4
    for exercise in small:
        safe, mines = forced_at(exercise.board, level)
        assert (safe, mines) == (set(exercise.answer.safe), set(exercise.answer.mines))
        assert exercise.needed == safe | mines != set()
        if level != "zeros":
            assert forced_at(exercise.board, LEVEL_BELOW[level]) == (set(), set())


@pytest.mark.parametrize(("level", "window"), [*product(LEVELS, [5]), ("window", 7), ("clues", 7)])
def test_expert_boards_and_their_keys(level, window):
    done = generate("--size", "30x16", "--mines", 99, "--needs", level, "--window", window, "--count", 3)
    assert done.exit_code == 0
    assert "keep it back" in done.stderr
    files, names = contents(), [f"board-000{number}.txt" for number in (1, 2, 3)]
    assert sorted(files) == [*names, *(f"key/{name}" for name in names)]
    for name in names:
        board = em.read(f"out/{name}")
        assert (board.width, board.height, board.total_mines) == (30, 16, 99)
        assert files[name] == f"{board}\n"  # nothing but the position
        assert not cells(board, "S")
        answer = em.solve(board, level=level, window=window)
        assert answer.safe or answer.mines
        if level != "zeros":
            below = em.solve(board, level=LEVEL_BELOW[level], window=window)
            assert below.undecided == set(cells(board, "?"))
        needs, *key = files[f"key/{name}"].splitlines()
        assert needs.count("(") == len(answer.safe | answer.mines)
        assert all(str(cell) in needs for cell in answer.safe | answer.mines)
        solved = run("solve", f"out/{name}", "--level", level, "--window", window).stdout.splitlines()
        assert key == [f"# file: {name}", *(line for line in solved[1:] if not line.startswith("# note"))]
        assert set(cells(em.read(f"out/key/{name}"), "S")) == answer.safe


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 3), (1, 6), (6, 1), (2, 2), (2, 5), (3, 3), (4, 4), (5, 2)])
def test_files_of_odd_shapes_read_back(width, height, monkeypatch):
    monkeypatch.setattr(exercises, "GAMES", 20)
    field, file = {"width": width, "height": height}, Path("file")
    for mines in range(width * height + 1):
        for layout in generate_layouts(**field, mines=mines, count=3):
            file.write_text(str(layout))
            assert em.read_layout(file) == layout
    for mines, level in product(range(1, min(5, width * height - 1)), ("zeros", "count", "total")):
        with suppress(em.TooHard):
            for exercise in generate_exercises(**field, mines=mines, needs=level, count=8):
                assert em.Board.parse(str(exercise.board)) == exercise.board
                assert (
                    set(cells(em.Board.parse(next(exercise_files([exercise], "b")).key), "S")) == exercise.answer.safe
                )


@pytest.mark.parametrize("kind", KINDS)
def test_a_longer_series_only_adds_files_and_another_seed_differs(kind):
    generate(*BEGINNER, *kind, "--count", 2)
    two = contents()
    assert generate(*BEGINNER, *kind, "--count", 4).exit_code == 0
    assert two.items() < contents().items()
    assert len(set(contents().values())) == 2 * len(two)
    generate(*BEGINNER, *kind, "--count", 4, "--seed", 1, out="other")
    assert set(contents().values()).isdisjoint(contents("other").values())


def test_what_was_made_is_kept_when_distinct_positions_run_out(monkeypatch):
    monkeypatch.setattr(exercises, "GAMES", 200)
    done = generate("--size", "4x1", "--mines", 1, "--needs", "zeros", "--count", 50, "--json")
    record = json.loads(done.stdout)
    assert (done.exit_code, record["status"]) == (3, "incomplete")
    made = len(record["files"])
    assert len({em.read(file) for file in record["files"]}) == made > 2
    assert [Path(key).exists() for key in record["keys"]] == [True] * made
    assert f"made {made} of 50: no further position that needs level zeros came up in 200 games" in done.stderr


def test_repairs_are_bounded(monkeypatch):
    monkeypatch.setattr(repairing, "ROUNDS", 2)
    done = generate("--size", "30x16", "--mines", 200, "--no-guess")
    assert (done.exit_code, contents()) == (3, {})
    assert "in 10 attempts" in done.stderr


@pytest.mark.parametrize("kind", KINDS)
def test_the_time_limit(kind):
    done = generate(*BEGINNER, *kind, "--timeout", 0)
    assert (done.exit_code, contents()) == (3, {})
    assert "the time limit of 0 s" in done.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--size 3x3 --mines 10", "room for 9 mines"),
        ("--size 3x3 --mines 6 --no-guess", "room for 5 mines"),
        ("--size 3x3 --mines 8 --needs count", "two safe cells"),
        ("--size 3x3 --mines 0 --needs count", "without mines"),
        ("--size 4x4 --mines 3 --needs clues --window 9", "sees every clue"),
        ("--size 9x9 --mines 10 --stuck --no-guess", "--no-guess does not go with --stuck"),
    ],
)
def test_impossible_requests(args, cause):
    done = generate(*args.split())
    assert done.exit_code == 2
    assert cause in done.stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("wrong", [{"seed": -1}, {"count": 1.5}, {"timeout": -1}, {"mines": "9"}, {"needs": "luck"}])
def test_python_refuses_bad_arguments_at_the_call(wrong):
    with pytest.raises(UsageError):
        generate_exercises(**{"width": 9, "height": 9, "mines": 10, "needs": "count"} | wrong)


@pytest.mark.parametrize("name", ["board-0001.txt", "key/board-0001.txt", "key"])
def test_other_files_are_never_replaced(name):
    write_new({Path("out", name): b"my notes"})
    done = generate(*BEGINNER, "--needs", "count")
    assert (done.exit_code, contents()) == (2, {name: "my notes"})
    assert str(Path("out", name)) in done.stderr


def test_writing_works_without_hard_links_and_leaves_nothing_when_it_fails(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    write_new({Path("out/a"): b"a"})
    monkeypatch.setattr(Path, "rename", refuse)
    with pytest.raises(PermissionError, match=r"out\W+b"):
        write_new({Path("out/b"): b"b"})
    assert contents() == {"a": "a"}
