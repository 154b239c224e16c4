"""Finding, running and marking students' programs."""

import io
import shlex
import sys
import zipfile
from fractions import Fraction

import pytest
from support.grading import BOARD, Graded, write_files
from support.java import need_java
from support.running import ROOT, run_command
from support.systems import posix

import exactmines as em
from exactmines.formats import parse_layout
from exactmines.game import play
from exactmines.grading.programs import running

TWO = {"b1": BOARD, "b2": "mines: 1\n1???\n????\n"}
GAME = "start: 0,0\n....\n....\n...*\n*...\n"
PLAYER = "solver.py:solve"
RIGHT = "import exactmines\ndef solve(board):\n    return exactmines.solve(board)\n"
FIRST_ONLY = "import types\ndef solve(board):\n    return types.SimpleNamespace(safe=[(0, 2), (1, 2)], mines=[])\n"
AGENT = (ROOT / "examples/agents/agent.py").read_text()
PYTHON = shlex.quote(sys.executable)
SERIES = "games = 10\nwidth = 9\nheight = 9\nmines = 10\nseed = 3\nopening = true\n"


@pytest.fixture(params=[True, False], ids=["sandbox", "no sandbox"])
def sandboxed(request):
    return request.param


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def failing_on_b2(statement):
    return FIRST_ONLY.replace("    return", f"    if board.width == 4:\n        {statement}\n    return")


def test_a_function_answers_positions_and_plays_layouts(tmp_path, sandboxed):
    files = {"al/solver.py": RIGHT, "bo/solver.py": FIRST_ONLY}
    graded = Graded(tmp_path, files, {**TWO, "game": GAME}, player=PLAYER, sandboxed=sandboxed, jobs=2)
    assert graded.scores["al"] == 1
    assert [mark.score for mark in graded.marks("bo").values()] == [1, Fraction(1, 2), 0]


def test_a_program_is_found_wherever_it_lies(tmp_path):
    files = {
        "nested/project/src/solver.py": "from helper import solve",
        "nested/project/src/helper.py": FIRST_ONLY,
        "zip/work.zip": zipped({"work/solver.py": FIRST_ONLY, "__MACOSX/work/._solver.py": "\0"}),
        "outer/solver.py": FIRST_ONLY,
        "outer/old/solver.py": "",
        "renamed/Solver (1).py": FIRST_ONLY,
        "windows/solver.py": b"\xef\xbb\xbf" + FIRST_ONLY.replace("\n", "\r\n").encode(),
        "two/a/solver.py": FIRST_ONLY,
        "two/b/solver.py": RIGHT,
        "other/main.py": FIRST_ONLY,
    }
    graded = Graded(tmp_path, files, {"b1": BOARD}, player=PLAYER)
    assert graded.scores == dict.fromkeys(["nested", "zip", "outer", "renamed", "windows"], 1) | {
        "two": None,
        "other": None,
    }


def test_canvas_gives_the_latest_attempt_and_its_lateness(tmp_path):
    files = {
        "doejo_1_10_solver.py": "",
        "doejo_1_11_solver-1.py": FIRST_ONLY,
        "roeal_LATE_2_12_work.zip": zipped({"solver.py": FIRST_ONLY}),
    }
    graded = Graded(tmp_path, files, {"b1": BOARD}, "late_penalty = 0.25", player=PLAYER)
    assert list(graded.scores.values()) == [1, Fraction(3, 4)]


def test_the_courses_files_replace_the_students(tmp_path):
    write_files(tmp_path / "course", {"helper.py": FIRST_ONLY})
    files = {"al/solver.py": "from helper import solve", "bo/solver.py": "from helper import solve", "bo/helper.py": ""}
    without = Graded(tmp_path, files, {"b1": BOARD}, player=PLAYER)
    assert without.scores == {"al": None, "bo": None}
    assert "--with" in without.summary
    assert Graded(tmp_path, {}, {}, player=PLAYER, overlay=tmp_path / "course").scores == {"al": 1, "bo": 1}
    with pytest.raises(em.UsageError, match="would show"):
        Graded(tmp_path, {}, {}, player=PLAYER, overlay=tmp_path)


@pytest.mark.parametrize(
    ("statement", "told"),
    [
        ("return 1 / 0", ["ZeroDivisionError", "solver.py, line 4", "return 1 / 0"]),
        ("while True: pass", ["time limit of 1 s", "solver.py, line 4", "while True: pass"]),
        ("raise SystemExit(3)", ["SystemExit: 3", "solver.py, line 4"]),
        ("import os; os._exit(3)", ["exit code 3"]),
        ("return input()", ["EOFError", "solver.py, line 4"]),
        ("while True: print('noise' * 100_000)", ["flooded"]),
        ("return 7", ["no usable claims"]),
        ("while True:\n            try: __import__('time').sleep(9)\n            except: pass", ["time limit of 1 s"]),
    ],
)
def test_a_failure_costs_that_student_that_board(tmp_path, statement, told):
    files, boards = {"al/solver.py": failing_on_b2(statement), "bo/solver.py": FIRST_ONLY}, {**TWO, "b3": BOARD}
    seconds = 1 if "time limit" in told[0] else 60
    graded = Graded(tmp_path, files, boards, f"[boards.b2]\nseconds = {seconds}", player=PLAYER, sandboxed=True)
    assert [(mark.status, mark.score) for mark in graded.marks().values()] == [
        ("graded", 1),
        ("failed", 0),
        ("graded", 1),
    ]
    assert graded.scores["bo"] == Fraction(5, 6)
    for phrase in told:
        assert phrase in graded.page()


@posix
def test_a_loop_in_a_game_shows_its_line(tmp_path):
    files, rubric = {"al/solver.py": failing_on_b2("while True: pass")}, "[boards.game]\nseconds = 1"
    graded = Graded(tmp_path, files, {"b1": BOARD, "game": GAME}, rubric, player=PLAYER)
    assert "time limit of 1 s (solver.py, line 4, in solve)" in graded.marks()["game"].summary


def test_a_syntax_error_scores_0_and_shows_its_line(tmp_path):
    graded = Graded(tmp_path, {"al/solver.py": "x = 1\ndef solve(board)\n"}, TWO, player=PLAYER)
    assert graded.scores == {"al": 0}
    assert "solver.py, line 2" in graded.summary
    assert "def solve(board)" in graded.page()


def test_one_board_leaves_nothing_behind_for_the_next(tmp_path):
    code = "seen = []\n" + FIRST_ONLY.replace("    return", "    assert not seen\n    seen.append(board)\n    return")
    assert Graded(tmp_path, {"al/solver.py": code}, {"b1": BOARD, "b2": "1??\n"}, player=PLAYER).marks()["b2"].answered


def test_a_program_sees_neither_the_boards_nor_another_student(tmp_path):
    paths = [str(tmp_path / name) for name in ("boards/b1.txt", "rubric.toml", "in/bo/solver.py", "out")]
    files = {
        "al/solver.py": f"import os\nassert not any(map(os.path.exists, {paths}))\n{FIRST_ONLY}",
        "bo/solver.py": "",
    }
    scores = [Graded(tmp_path, files, {"b1": BOARD}, player=PLAYER, sandboxed=on).scores["al"] for on in (True, False)]
    assert scores == [1, 0]


def test_a_command_answers_files_and_plays_by_the_protocol(tmp_path, sandboxed):
    answers = """import sys
if sys.argv[1:]:
    print("1 = true" if "vars" in open(sys.argv[1]).read() else SAFE)
    sys.exit()
"""
    files = {"al/work/agent.in": answers + AGENT, "bo/agent.in": "raise KeyError('oops')", "cy/notes.txt": ""}
    boards = {"b1": BOARD, "game": GAME, "problem": "2 vars: 1 of {0 1}, given 0 = false"}
    text = "'SAFE = ' + repr('safe: (0,2) (1,2)') + chr(10) + open('agent.in').read()"
    build = f'"{sys.executable}" -c "print({text})" > agent.py'
    graded = Graded(
        tmp_path, files, boards, "hint_penalty = 0", agent=f"{PYTHON} agent.py", build=build, sandboxed=sandboxed
    )
    assert graded.scores == {"al": 1, "bo": None, "cy": None}
    assert "KeyError: 'oops'" in graded.page("bo")
    assert "was not built" in graded.page("cy")


def test_an_agent_that_does_not_flush_is_told_so(tmp_path):
    files = {"al/agent.py": "import os\nwhile os.read(0, 999):\n    pass"}
    graded = Graded(tmp_path, files, {"game": GAME}, "seconds = 1", agent=f"{PYTHON} agent.py")
    assert "does not flush its output" in graded.marks()["game"].summary


def test_a_java_class(tmp_path):
    need_java()
    source = (ROOT / "examples/agents/CspAgent.java").read_text()
    crashing = source.replace("this.rows = rows;", "this.rows = rows / (rows - 4);")
    files = {
        "al/work.zip": zipped({"project/src/CspAgent.java": source}),
        "bo/CspAgent.java": crashing,
        "cy/CspAgent.java": source.replace("this.rows = rows;", "this.rows = rows"),
    }
    boards, rubric = {"game": GAME, "many.task": f"{SERIES}hints = true"}, "max_hints = 3\nhint_penalty = 0"
    graded = Graded(
        tmp_path, files, boards, rubric, agent="java CspAgent", build="javac *.java", sandboxed=True, jobs=2
    )
    assert (graded.scores["al"], graded.marks("bo")["game"].score, graded.scores["cy"]) == (1, 0, None)
    assert "ArithmeticException" in graded.page("bo")
    assert "';' expected" in graded.page("cy")
    assert "JAVA_TOOL_OPTIONS" not in graded.page("bo") + graded.page("cy")


def counting(log):
    """A program that notes each of its runs in `log`, which it can do only without a sandbox."""
    return FIRST_ONLY.replace("    return", f"    open({str(log)!r}, 'a').write(str(board.width))\n    return")


def test_only_what_has_changed_is_run_again(tmp_path):
    log = tmp_path / "log"
    assert Graded(tmp_path, {"al/solver.py": counting(log)}, TWO, player=PLAYER).scores == {"al": Fraction(3, 4)}
    assert Graded(tmp_path, {}, {}, "missed_penalty = 2", player=PLAYER).scores == {"al": Fraction(1, 2)}
    assert log.read_text() == "34"
    Graded(tmp_path, {}, {"b3": "1????\n"}, player=PLAYER)
    assert log.read_text() == "345"
    Graded(tmp_path, {"al/solver.py": counting(log) + "# mended"}, {}, player=PLAYER)
    assert log.read_text() == "345345"
    (tmp_path / "out/.exactmines-runs.sqlite").write_text("damaged")
    Graded(tmp_path, {}, {}, player=PLAYER)
    assert log.read_text() == "345345345"


def test_a_run_that_was_stopped_goes_on_where_it_was(tmp_path, monkeypatch):
    log, put = tmp_path / "log", running.RunStore.put

    def put_and_stop(store, runs):
        put(store, runs)
        raise KeyboardInterrupt

    files = {f"{name}/solver.py": counting(log) + f"# {name}" for name in ("al", "bo", "cy")}
    monkeypatch.setattr(running.RunStore, "put", put_and_stop)
    with pytest.raises(KeyboardInterrupt):
        Graded(tmp_path, files, {"b1": BOARD}, player=PLAYER)
    monkeypatch.undo()
    graded = Graded(tmp_path, {}, {}, player=PLAYER)
    assert set(graded.scores.values()) == {1}
    assert "ran 2 programs; 1 needed no run" in graded.notes


def test_a_time_out_is_tried_again_alone(tmp_path):
    log = tmp_path / "log"
    slow_at_first = f"while len(open({str(log)!r}).read()) < 2: pass"
    code = counting(log).replace("    return", f"    {slow_at_first}\n    return")
    assert Graded(tmp_path, {"al/solver.py": code}, {"b1": BOARD}, "seconds = 2", player=PLAYER).scores == {"al": 1}


def test_random_numbers_are_the_same_in_a_fresh_run(tmp_path):
    code = """import random, numpy
def solve(board):
    random.seed()
    draws = random.random(), random.Random().random(), numpy.random.rand(), numpy.random.default_rng().random()
    raise ValueError(draws, list({"a", "b", "c", "d"}))"""
    runs = [Graded(tmp_path / name, {"al/solver.py": code}, TWO, player=PLAYER, sandboxed=True) for name in "ab"]
    first, second = ([mark.summary for mark in graded.marks().values()] for graded in runs)
    assert first == second
    assert first[0] != first[1]


def test_a_series_is_marked_on_the_share_won_beside_our_agent(tmp_path):
    layouts = {
        f"worlds/{number}.txt": f"start: 0,0\n{row}\n" for number, row in enumerate(["..*.", "..*.", "..**.", ".*.*"])
    }
    files = {"al/solver.py": "def solve(board):\n    return max(board.hidden)"}
    rubric = "min_wins = 0.8"
    graded = Graded(tmp_path, files, {"many.task": 'layouts = "worlds"', **layouts}, rubric, player=PLAYER)
    ours = sum(play(parse_layout(text), guess=True).won for text in layouts.values())
    assert graded.scores == {"al": Fraction(3, 4) / Fraction(4, 5)}
    assert f"Games won3 of 4{ours} of 4at least 80%" in graded.page()


def test_a_series_is_marked_on_hints_and_time(tmp_path):
    files, boards = {"al/solver.py": "def solve(board):\n    return 'hint'"}, {"many.task": f"{SERIES}hints = true"}
    mark = Graded(tmp_path, files, boards, "max_hints = 2", player=PLAYER).marks()["many"]
    hints = mark.kind.counts(mark)["mean_hints"]
    assert hints > 2
    assert float(mark.score) == pytest.approx(2 / hints)
    assert Graded(tmp_path, {}, {}, "max_hints = 81\nmax_ms = 1000000", player=PLAYER).scores == {"al": 1}
    assert Graded(tmp_path, {}, {}, "max_hints = 81\nmax_ms = 0", player=PLAYER).scores == {"al": 0}


def test_a_series_is_given_up_after_three_time_outs_in_a_row(tmp_path):
    code = counting(tmp_path / "log").replace("    return", "    while board.width == 9: pass\n    return")
    boards, rubric = {"b1": BOARD, "many.task": SERIES}, "[boards.many]\nseconds = 0.5"
    assert Graded(tmp_path, {"al/solver.py": code}, boards, rubric, player=PLAYER).scores == {"al": Fraction(1, 2)}
    assert (tmp_path / "log").read_text() == "3" + "999" * 2  # and each once more, alone


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("games = 5", "needs width"),
        (f"{SERIES}hint = true", "unknown key 'hint'"),
        (SERIES.replace("10\nwidth", "0\nwidth"), "number of games"),
        ('layouts = "nowhere"', "must name a folder"),
        ('check = "cs50"', "cs50-sentence"),
        ("games: 5", "not TOML"),
    ],
)
def test_a_bad_task_is_refused_before_anything_runs(tmp_path, text, cause):
    with pytest.raises(em.UsageError, match=f"many.task: .*{cause}"):
        Graded(tmp_path, {"al/solver.py": RIGHT}, {"many.task": text}, player=PLAYER)
    assert not (tmp_path / "out").exists()


def test_without_the_options_nothing_is_run_and_the_command_says_what_to_pass(tmp_path):
    write_files(tmp_path, {"in/al/solver.py": f"open({str(tmp_path / 'ran')!r}, 'w')", "boards/b1.txt": BOARD})
    done = run_command("grade", tmp_path / "in", "--boards", tmp_path / "boards", "--out", tmp_path / "out")
    assert (done.returncode, "--player" in done.stderr, "--agent" in done.stderr) == (2, True, True)
    assert not (tmp_path / "ran").exists()


def test_an_autograder_gives_a_result_though_only_a_program_was_uploaded(tmp_path):
    write_files(tmp_path, {"in/main.py": "print()", "boards/b1.txt": BOARD, "rubric.toml": ""})
    options = "--single", "--results", "gradescope", "--out", tmp_path / "out"
    done = run_command("grade", tmp_path / "in", "--boards", tmp_path / "boards", *options)
    assert (done.returncode, "rubric.toml is not used" in done.stderr) == (0, True)
    assert "main.py" in (tmp_path / "out/results.json").read_text()


def test_where_there_is_no_sandbox_it_refuses(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(em.UsageError, match=r"--no-sandbox.*Without a sandbox"):
        running.how_to_run(PLAYER, None, None, sandboxed=True, secrets=[])
    assert "### Without a sandbox" in (ROOT / "docs/teach/programs.md").read_text(encoding="utf-8")
