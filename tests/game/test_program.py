"""Agents that are programs: the Python example, and every way to misbehave.

The referee's clock is a file here, and moves only when an agent calls `spend`. So no test waits for a time limit, and
none runs into one on a busy machine.
"""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest
from support.agents import AGENTS, games_of
from support.processes import gone, until
from support.systems import posix

from exactmines import Layout, UsageError
from exactmines.game import play, table
from exactmines.game.player import Failure, PlayerFailed, Turn
from exactmines.game.program_player import START_SECONDS, ProgramPlayer
from exactmines.game.state import View
from exactmines.process import programs
from exactmines.process.programs import split_command

VIEW = View(3, 4, 2)
LAYOUT = Layout(height=3, width=4, mines={(0, 0), (2, 3)}, start=(1, 1))
MOVE_SECONDS = 1
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when a program has read its input")


PRELUDE = """
import os, subprocess, sys, time
def say(*words): print(*words, flush=True)
def spend(seconds):
    with open("clock", "ab") as clock: clock.write(bytes(seconds))
def hang():
    while True: spend(1); time.sleep(0.01)
def keep_the_referee_waiting():
    enough = os.path.getsize("looks") + 10
    while os.path.getsize("looks") < enough: time.sleep(0.001)
def start_a_child():
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)"])
"""


def script(move="say('stop')", *, first="", over="pass"):
    return f"""
print("a word on stderr", file=sys.stderr, flush=True)
{first}
for line in sys.stdin:
    if line == "move\\n":
        {move}
    if line.startswith("over"):
        {over}
"""


def command_of(source):
    return [sys.executable, "-c", PRELUDE + source]


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes a player of Python source. The file `clock` has a byte for each second, and `looks` for each look at it."""
    monkeypatch.chdir(tmp_path)
    (clock := tmp_path / "clock").touch()
    with ExitStack() as stack:
        looks = stack.enter_context((tmp_path / "looks").open("wb", buffering=0))

        def now():
            looks.write(b".")
            return clock.stat().st_size

        monkeypatch.setattr(programs, "monotonic", now)
        monkeypatch.setattr(table, "perf_counter", now)
        yield lambda source: stack.enter_context(closing(ProgramPlayer(command_of(source), move_timeout=MOVE_SECONDS)))


@pytest.fixture
def agent(program):
    """As `program`, and starts the player's first game."""

    def started(source):
        player = program(source)
        player.start(VIEW)
        return player

    return started


def failure_of(player, opened=()):
    with pytest.raises(PlayerFailed) as caught:
        player.move(VIEW, opened)
    return Failure(str(caught.value), player.failure_details())


def test_the_python_example_wins_without_a_guess_but_with_needless_hints():
    games = games_of([sys.executable, str(AGENTS / "agent.py")])
    assert {(game.outcome, game.guesses) for game in games} == {("won", 0)}
    assert sum(game.needless_hints for game in games) > 0


def test_one_process_hears_exactly_the_protocol(agent, tmp_path):
    player = agent(
        "import sys\nwith open('heard', 'w') as file:\n for line in sys.stdin:\n  file.write(line)\n"
        "  if line == 'move\\n': print('flag 2 3', flush=True)"
    )
    assert player.move(VIEW, [((0, 1), 2)]) == [Turn("flag", (2, 3))]
    player.finish("won")
    player.start(View(5, 6, 7))
    player.finish("stopped")
    player.close()
    assert (tmp_path / "heard").read_text() == "game 3 4 2\nclue 0 1 2\nmove\nover won\ngame 5 6 7\nover stopped\n"


@pytest.mark.parametrize(
    "noise", [b"open the file...", b"open 1", b"open 0 0 first", b"hints", b"stop here", b"> stop", b"", b"caf\xe9"]
)
def test_other_lines_are_debug_output(agent, noise):
    player = agent(script(f"os.write(1, {noise!r} + b'\\n open  1\\t2 \\r\\n')"))
    assert player.move(VIEW, []) == [Turn("open", (1, 2))]


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("sys.exit(7)", "ended with exit code 7"),
        pytest.param("os.kill(os.getpid(), 9)", "was ended by signal 9", marks=posix),
        ("start_a_child(); os._exit(3)", "exit code 3"),
        ("os.close(1); hang()", "closed its standard output"),
        ("while True: say('thinking\\n' * 999)", "flooded its standard output"),
        ("while True: os.write(1, b'x' * 9999)", "flooded its standard output"),
    ],
)
def test_a_failure_is_named_with_the_end_of_standard_error(agent, move, message):
    failure = failure_of(agent(script(move)))
    assert message in failure.message
    assert failure.details == "a word on stderr"


@linux_only
@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("hang()", "it is slow or stuck, or does not flush its output"),
        ("os.write(1, b'hint'); hang()", 'it printed "hint" without a line end'),
        ("say('OPEN (1, 2)'); hang()", 'its last line, "OPEN (1, 2)", is not open ROW COL, flag ROW COL, hint or stop'),
        ("os.write(1, b'\\xff\\x1b\\n'); hang()", 'its last line, "\\xff\\x1b", is not UTF-8'),
    ],
)
def test_a_time_out_names_its_likely_cause(agent, move, cause):
    assert failure_of(agent(script(move))).message == f"the agent gave no answer in 1 s: {cause}"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("open 3 0", "open (3, 0), which is off the board"),
        ("flag 0 -1", "flag (0, -1), which is off the board"),
        ("open 1 1", "open (1, 1), which is already open"),
        ("flag 0 0", "flag (0, 0), which is already flagged"),
    ],
)
def test_an_illegal_move_is_refused_with_the_end_of_standard_error(program, answer, message):
    failure = play(LAYOUT, player=program(script(f"say({answer!r})"))).failure
    assert message in failure.message
    assert failure.details == "a word on stderr"


def test_a_flood_of_errors_is_cut_and_made_printable(agent):
    failure = failure_of(agent(script("while True: os.write(2, b'\\x1b\\xff' * 999)")))
    assert "flooded its standard error" in failure.message
    assert failure.details.isprintable()
    assert 0 < len(failure.details) < 20_000


def test_a_program_that_is_not_there_fails():
    with pytest.raises(PlayerFailed, match="could not be started: no-such-agent: "):
        ProgramPlayer(["no-such-agent"], move_timeout=1).start(VIEW)


LARGE_OPENING = [((row, col), 0) for row in range(200) for col in range(200)]


def test_a_large_opening_does_not_jam_an_agent_that_stops_reading(agent):
    player = agent("input(); hang()")
    assert "does not read its input" in failure_of(player, LARGE_OPENING).message


def test_a_large_opening_does_not_jam_an_agent_that_echoes_it(agent):
    player = agent("while True: line = input(); print('hint' if line == 'move' else line, flush=True)")
    assert player.move(VIEW, LARGE_OPENING) == [Turn("hint")]


@linux_only
def test_an_agent_that_never_reads_fails_at_its_start(agent):
    with pytest.raises(PlayerFailed, match="did not read its input"):
        agent("hang()")


SLOW_START = f"keep_the_referee_waiting(); spend({START_SECONDS - 1:.0f}); keep_the_referee_waiting()"


@linux_only
def test_a_slow_start_is_no_part_of_the_first_move(agent):
    assert agent(script(first=SLOW_START)).move(VIEW, []) == [Turn("stop")]


@linux_only
def test_a_slow_start_is_no_part_of_the_games_time(program):
    game = play(LAYOUT, player=program(script("spend(1); say('stop')", first=SLOW_START)))
    assert (game.outcome, game.seconds) == ("stopped", 1)


@linux_only
@pytest.mark.parametrize("over", ["keep_the_referee_waiting(); say('open 0 0')", "sys.exit(1)", "hang()"])
def test_nothing_of_one_game_reaches_the_next(agent, over):
    player = agent(script("say('hint\\nstop')", over=over))
    for _ in range(2):
        assert player.move(VIEW, []) == [Turn("hint")]
        player.finish("lost")
        player.start(VIEW)


def test_a_failed_agent_is_started_again(agent):
    player = agent(script("say('hint') if os.path.exists('again') else (open('again', 'w'), 1 / 0)"))
    assert failure_of(player).details.endswith("ZeroDivisionError: division by zero")
    player.finish("failed")
    player.start(VIEW)
    assert player.move(VIEW, []) == [Turn("hint")]


WITH_A_CHILD = script(
    "hang()",
    first="child = start_a_child()\n"
    "with open('new', 'w') as file: print(os.getpid(), child.pid, file=file)\nos.rename('new', 'pids')",
)


def family(folder):
    until((folder / "pids").exists)
    pids = [int(word) for word in (folder / "pids").read_text().split()]
    assert not any(map(gone, pids))
    return pids


@pytest.mark.parametrize("end", [failure_of, ProgramPlayer.close])
def test_children_end_with_the_agent(agent, tmp_path, end):
    before = set(psutil.Process().children())
    player = agent(WITH_A_CHILD)
    pids = family(tmp_path)
    end(player)
    until(lambda: all(map(gone, pids)))
    assert set(psutil.Process().children()) <= before


@linux_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_agent_ends_with_the_referee(tmp_path, name):
    """The signal goes to the referee's whole group, as from a terminal, or from a pool to its worker."""
    source = f"""
import signal
from exactmines.game import play_random
from exactmines.game.program_player import ProgramPlayer
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background would pass on "ignore"
player = ProgramPlayer({command_of(WITH_A_CHILD)!r}, move_timeout=99)
play_random(width=9, height=9, mines=10, player=player)
"""
    with subprocess.Popen([sys.executable, "-c", source], cwd=tmp_path, start_new_session=True) as referee:
        pids = family(tmp_path)
        os.killpg(referee.pid, getattr(signal, name))
    assert referee.returncode == -getattr(signal, name)
    until(lambda: all(map(gone, pids)))


def test_the_agent_ends_with_a_referee_that_is_killed_alone(tmp_path):
    command = " ".join(f'"{word}"' for word in (sys.executable, tmp_path / "agent.py"))
    (tmp_path / "agent.py").write_text(command_of(WITH_A_CHILD)[-1])
    arguments = "play", "--agent", command, "--size", "9x9", "--mines", "10", "--move-timeout", "99"
    with subprocess.Popen([sys.executable, "-m", "exactmines", *arguments], cwd=tmp_path) as referee:
        pids = family(tmp_path)
        referee.kill()
    until(lambda: all(map(gone, pids)))


def test_a_command_is_split_but_not_expanded():
    assert split_command("""java -cp "my classes" A#1 $HOME * '|'""") == [
        *("java", "-cp", "my classes", "A#1", "$HOME", "*", "|")
    ]


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("a 'b", "quotation"), ("cd x && a", "without a shell")])
def test_a_bad_command_is_refused(text, cause):
    with pytest.raises(UsageError, match=cause):
        split_command(text)
