"""`exactmines solve` and what all commands share."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.running import BOARDS, ENV
from support.systems import posix

import exactmines as em
from exactmines import kernel
from exactmines.analysis.forced_cells import BACKENDS, solve_on
from exactmines.core.board import redrawn
from exactmines.core.extras import needs_extra
from exactmines_cli.main import main


@pytest.fixture(autouse=True)
def _among_the_examples(monkeypatch):
    monkeypatch.chdir(BOARDS)


def solve(*args, stdin=None):
    return CliRunner().invoke(main, ["solve", *map(str, args)], input=stdin, catch_exceptions=False)


def records(*args, stdin=None):
    done = solve(*args, "--json", stdin=stdin)
    return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]


def shell(command, **env):
    return subprocess.run(command, shell=True, env=ENV | env, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("backend", BACKENDS)
def test_json_answer(backend):
    code, [record] = records("open-sea.txt", "--backend", backend)
    assert code == 0
    assert record.pop("notes")
    assert record == {
        "file": "open-sea.txt",
        "status": "solved",
        "board": ["1??", "???"],
        "total_mines": 1,
        "safe": [[0, 2], [1, 2]],
        "mines": [],
        "undecided": 3,
        "wrong_flags": [],
        "unproven_flags": [],
    }


def test_every_file_is_answered_and_the_highest_code_wins():
    code, lines = records("impossible-total.txt", "absent.txt", ".", "zero.txt")
    assert code == 2
    assert [line["status"] for line in lines] == ["contradiction", "error", "error", "solved"]
    assert lines[0]["conflict"]["uses_total"]


def test_a_bad_file_gets_one_message_with_the_place():
    done = solve("-", stdin="1??\n?%?\n???\n")
    assert (done.exit_code, done.stdout) == (2, "")
    [message] = done.stderr.splitlines()
    assert "line 2, column 2" in message


@pytest.mark.parametrize(
    "options",
    [
        "--window 6",
        "--level deep",
        "--timeout nan",
        "--timeout -1",
        "--mines -1",
        "--mines 0 --no-total",
        "--symbols nonsense",
        "--unknown",
    ],
)
def test_bad_usage_still_prints_a_json_line(options):
    code, [record] = records("zero.txt", *options.split())
    assert (code, record["status"]) == (2, "error")
    assert record["message"]


@pytest.mark.parametrize(("options", "total"), [("--mines 11", 11), ("--mines-left 3", 11), ("--no-total", None)])
def test_options_replace_the_total(options, total):
    assert records("endgame.txt", *options.split())[1][0]["total_mines"] == total


def test_level_and_window():
    assert records("chain.txt", "--level", "window")[1][0]["mines"] == []
    assert records("chain.txt", "--level", "window", "--window", 9)[1][0]["mines"] == [[0, 3]]


def test_ignored_flags_are_judged():
    code, [record] = records("-", "--ignore-flags", stdin="FFF?\n11??\n")
    assert (code, record["board"]) == (0, ["????", "11??"])
    assert (record["wrong_flags"], record["unproven_flags"]) == ([[0, 2]], [[0, 0], [0, 1]])


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("beginner.txt", "No guess is needed"),
        ("fifty-fifty.txt", "A guess is needed:"),
        ("endgame.txt --no-total", "A guess is needed, unless the total"),
        ("corner.txt", "Nothing is left to open"),
    ],
)
def test_whether_a_guess_is_needed(args, words):
    assert words in solve(*args.split()).stdout


def test_a_lower_level_says_nothing_about_guessing():
    assert "guess" not in solve("endgame.txt", "--level", "clues").stdout


def test_a_cell_already_known_to_be_safe_spares_the_guess():
    assert "No guess is needed" in solve("-", stdin="mines: 1\n??S\n11S\n").stdout


def test_a_time_limit_is_not_an_answer():
    code, [record] = records("expert.txt", "--timeout", 0)
    assert (code, record["status"]) == (3, "incomplete")
    assert record["unresolved"] > 0
    text = solve("expert.txt", "--timeout", 0).stdout
    assert "incomplete" in text
    assert "guess" not in text


def test_ctrl_c_prints_what_was_proved_and_leaves_the_other_files(monkeypatch):
    def interrupted_solve(*args, **options):
        signal.raise_signal(signal.SIGINT)
        return solve_on(*args, **options)

    monkeypatch.setattr("exactmines.analysis.flags.solve_on", interrupted_solve)
    code, [record] = records("expert.txt", "zero.txt")
    assert (code, record["status"]) == (3, "incomplete")
    assert "interrupted" in record["message"]


@pytest.mark.parametrize("options", ["", "--ignore-flags", "--no-total", "--level window", "--timeout 0"])
@pytest.mark.parametrize("name", sorted(path.name for path in BOARDS.glob("*.*")))
def test_output_reads_back(name, options):
    args = name, *options.split()
    _, [record] = records(*args)
    marks = {"S": record.get("safe", []), "F": record.get("mines", [])}
    board = em.Board.from_rows(record["board"], record["total_mines"])
    expected = em.Board.from_rows(redrawn(board, marks), board.total_mines)
    assert em.Board.parse(solve(*args).stdout) == expected
    assert em.Board.parse(solve(*args, "--json").stdout) == board


@pytest.mark.parametrize("name", ["mines: 3", "99 mines", "a\nmines: 3", "a\u2028mines=3", "30x16x99", "\x1b[2J"])
@posix
def test_a_file_name_stays_a_comment(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text("???\n121\n")
    text = solve(name).stdout
    assert "\x1b" not in text
    assert em.Board.parse(text) == em.Board.from_rows(["FSF", "121"])


def test_a_terminal_that_is_not_utf8(tmp_path):
    (tmp_path / "雷.txt").write_text("???\n121\n")
    done = shell(f"exactmines solve {tmp_path}/雷.txt", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u96f7.txt" in done.stdout


@posix
def test_a_closed_pipe_is_quiet_and_not_a_contradiction():
    done = shell(f"(exactmines solve {'expert.txt ' * 400}; echo $? >&2) | head -1")
    assert done.stderr == "141\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_message():
    done = shell("exactmines solve zero.txt --json >/dev/full")
    assert (done.returncode, done.stderr) == (2, "exactmines: No space left on device\n")


def test_json_loads_nothing_that_it_does_not_need():
    script = (
        "import sys; from exactmines_cli.main import main, COMMANDS\n"
        "try: main(['solve', 'expert.txt', '--json'])\n"
        "finally: print(*sys.modules, file=sys.stderr); print(*COMMANDS, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded, commands = (set(line.split()) for line in done.stderr.splitlines())
    assert not loaded & {"rich", "importlib.metadata", "ortools", "numpy", "fastapi", "matplotlib"}
    assert {name for name in commands if f"exactmines_cli.{name}" in loaded} == {"solve"}


def test_version_and_help():
    version, _, note = CliRunner().invoke(main, ["--version"]).stdout.strip().partition(" (")
    assert (version, "kernel is missing" in note) == (f"exactmines {em.__version__}", not kernel.COMPILED)
    assert "solve" in CliRunner().invoke(main, ["--help"]).stdout
    assert CliRunner().invoke(main, ["output"]).exit_code == 2


def test_a_board_that_was_saved_as_rtf_is_called_that():
    code, [record] = records("-", stdin="{\\rtf1\\ansi\n{\\fonttbl}\n1??\\\n???}")
    assert (code, "RTF" in record["message"]) == (2, True)


def test_a_missing_package_names_its_extra():
    with pytest.raises(em.ExactMinesError, match=r"--plot needs not_installed.*\[plots\]"):  # noqa: SIM117
        with needs_extra("plots", "--plot"):
            __import__("not_installed")


def test_a_contradiction_says_how_a_doubtful_symbol_was_read():
    code, [record] = records("-", "--trust-flags", stdin="x1?\nx1?\n")
    assert code == 1
    assert "--symbols" in record["message"]


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (f"play layouts/coin-toss.txt --games {10**30}", 2, "--games"),
        (f"generate --size 3x3 --mines 1 --count {10**30} --out zero.txt", 2, "--count"),
        ('batch zero.txt --out ""', 2, "--out needs"),
        ("batch zero.txt --out - >&-", 2, "--out needs"),
        ("crosscheck zero.txt --strategy count >&-", 0, ""),
    ],
)
def test_absurd_counts_and_outputs_give_no_traceback(command, code, words):
    done = subprocess.run(f"exactmines {command}", shell=True, cwd=BOARDS, env=ENV, capture_output=True, text=True)
    assert done.returncode == code
    assert words in done.stderr
    assert "Traceback" not in done.stderr
