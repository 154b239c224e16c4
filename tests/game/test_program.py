"""Agents that are programs: the examples, and every way to misbehave."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress

import psutil
import pytest
from support.java import need_java
from support.running import ROOT

from exactmines import UsageError
from exactmines.game import play_random
from exactmines.game import program_player as protocol
from exactmines.game.player import PlayerFailed, Turn
from exactmines.game.program_player import ProgramPlayer
from exactmines.game.state import View
from exactmines.process.programs import split_command

AGENTS = ROOT / "examples" / "agents"
VIEW = View(3, 4, 2)
PATIENT = 60
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when a program has read its input")


def script(move="say('stop')", *, first="", over="pass"):
    return f"""
import os, subprocess, sys, time
def say(*words): print(*words, flush=True)
print("a word on stderr", file=sys.stderr, flush=True)
{first}
for line in sys.stdin:
    if line == "move\\n":
        {move}
    if line.startswith("over"):
        {over}
"""


@pytest.fixture
def agent(tmp_path, monkeypatch):
    """Makes a player of Python source, and starts its first game."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def started(source, seconds=PATIENT):
            player = stack.enter_context(closing(ProgramPlayer([sys.executable, "-c", source], move_timeout=seconds)))
            player.start(VIEW)
            return player

        yield started


def failure_of(player, opened=(), view=VIEW):
    with pytest.raises(PlayerFailed) as caught:
        player.move(view, opened)
    return caught.value


def eventually(condition):
    end = time.monotonic() + PATIENT
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def games_of(command):
    with closing(ProgramPlayer(command, move_timeout=PATIENT)) as player:
        return [play_random(width=12, height=7, mines=16, seed=seed, player=player) for seed in range(10)]


def test_the_python_example_wins_without_a_guess_but_with_needless_hints():
    games = games_of([sys.executable, str(AGENTS / "agent.py")])
    assert {(game.outcome, game.guesses) for game in games} == {("won", 0)}
    assert sum(game.needless_hints for game in games) > 0


def test_the_java_example_wins_with_fewer_hints():
    need_java()
    games = games_of(["java", str(AGENTS / "CspAgent.java")])
    assert {(game.outcome, game.guesses) for game in games} == {("won", 0)}
    simpler = games_of([sys.executable, str(AGENTS / "agent.py")])
    assert sum(game.hints for game in games) < sum(game.hints for game in simpler)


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
        ("os.kill(os.getpid(), 9)", "was ended by signal 9"),
        ("subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)']); os._exit(3)", "exit code 3"),
        ("os.close(1); time.sleep(99)", "closed its standard output"),
        ("while True: say('thinking\\n' * 999)", "flooded its standard output"),
        ("while True: os.write(1, b'x' * 9999)", "flooded its standard output"),
        ("say('open 3 0')", '"open 3 0", but (3, 0) is off the board'),
        ("say('flag 0 -1')", "(0, -1) is off the board"),
    ],
)
def test_a_failure_is_named_with_the_end_of_standard_error(agent, move, message):
    failure = failure_of(agent(script(move)))
    assert message in str(failure)
    assert failure.details == "a word on stderr"


@linux_only
@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("time.sleep(99)", "it is slow or stuck, or does not flush its output"),
        ("os.write(1, b'hint')", 'it printed "hint" without a line end'),
        ("say('OPEN (1, 2)')", 'its last line, "OPEN (1, 2)", is not open ROW COL, flag ROW COL, hint or stop'),
        ("os.write(1, b'\\xff\\x1b\\n')", 'its last line, "\\xff\\x1b", is not UTF-8'),
    ],
)
def test_a_time_out_names_its_likely_cause(agent, move, cause):
    assert str(failure_of(agent(script(move), 0.5))) == f"the agent gave no answer in 0.5 s: {cause}"


def test_an_open_cell_is_refused(agent):
    view = View(3, 4, 2)
    view.symbols[view.index((1, 1))] = ord("1")
    assert "(1, 1) is already open" in str(failure_of(agent(script("say('open 1 1')")), view=view))


def test_a_flood_of_errors_is_cut_and_made_printable(agent):
    failure = failure_of(agent(script("while True: os.write(2, b'\\x1b\\xff' * 999)")))
    assert "flooded its standard error" in str(failure)
    assert failure.details.isprintable()
    assert 0 < len(failure.details) < 20_000


def test_a_program_that_is_not_there_fails():
    with pytest.raises(PlayerFailed, match="could not be started: no-such-agent: "):
        ProgramPlayer(["no-such-agent"], move_timeout=1).start(VIEW)


LARGE_OPENING = [((row, col), 0) for row in range(200) for col in range(200)]


def test_a_large_opening_does_not_jam_an_agent_that_stops_reading(agent):
    player = agent("import time; input(); time.sleep(99)", 0.3)
    assert "does not read its input" in str(failure_of(player, LARGE_OPENING))


def test_a_large_opening_does_not_jam_an_agent_that_echoes_it(agent):
    player = agent("while True: line = input(); print('hint' if line == 'move' else line, flush=True)")
    assert player.move(VIEW, LARGE_OPENING) == [Turn("hint")]


@linux_only
def test_an_agent_that_never_reads_fails_at_its_start(agent, monkeypatch):
    monkeypatch.setattr(protocol, "START_SECONDS", 0.2)
    with pytest.raises(PlayerFailed, match="did not read its input"):
        agent("import time; time.sleep(99)", 0.1)


@linux_only
def test_a_slow_start_is_no_part_of_the_first_move(agent):
    assert agent(script(first="time.sleep(1.5)"), 1).move(VIEW, []) == [Turn("stop")]


@linux_only
def test_a_slow_start_is_no_part_of_the_games_time():
    command = [sys.executable, "-c", script(first="time.sleep(1)")]
    with closing(ProgramPlayer(command, move_timeout=PATIENT)) as player:
        assert play_random(width=9, height=9, mines=10, player=player).seconds < 1


@linux_only
@pytest.mark.parametrize("over", ["time.sleep(0.2); say('open 0 0')", "sys.exit(1)", "time.sleep(99)"])
def test_nothing_of_one_game_reaches_the_next(agent, over):
    player = agent(script("say('hint\\nstop')", over=over), 1)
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
    "time.sleep(99)",
    first="child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
    "with open('new', 'w') as file: print(os.getpid(), child.pid, file=file)\nos.rename('new', 'pids')",
)


def family(folder):
    eventually((folder / "pids").exists)
    pids = [int(word) for word in (folder / "pids").read_text().split()]
    assert all(map(is_running, pids))
    return pids


@pytest.mark.parametrize("end", [failure_of, ProgramPlayer.close])
def test_children_end_with_the_agent(agent, tmp_path, end):
    before = set(psutil.Process().children())
    player = agent(WITH_A_CHILD, 0.2)
    pids = family(tmp_path)
    end(player)
    eventually(lambda: not any(map(is_running, pids)))
    assert set(psutil.Process().children()) <= before


@linux_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_agent_ends_with_the_referee(tmp_path, name):
    """The signal goes to the referee's whole group, as from a terminal, or from a pool to its worker."""
    source = f"""
from exactmines.game import play_random
from exactmines.game.program_player import ProgramPlayer
player = ProgramPlayer({[sys.executable, "-c", WITH_A_CHILD]!r}, move_timeout=99)
play_random(width=9, height=9, mines=10, player=player)
"""
    with subprocess.Popen([sys.executable, "-c", source], cwd=tmp_path, start_new_session=True) as referee:
        pids = family(tmp_path)
        os.killpg(referee.pid, getattr(signal, name))
    eventually(lambda: not any(map(is_running, pids)))


def test_a_command_is_split_but_not_expanded():
    assert split_command("""java -cp "my classes" A#1 $HOME * '|'""") == [
        *("java", "-cp", "my classes", "A#1", "$HOME", "*", "|")
    ]


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("a 'b", "quotation"), ("cd x && a", "without a shell")])
def test_a_bad_command_is_refused(text, cause):
    with pytest.raises(UsageError, match=cause):
        split_command(text)
