"""The time limit holds outside the search too: in reading, dealing and replaying."""

import io
import json
from functools import partial

import pytest
from PIL import Image
from support.clocks import ticking_clock
from support.running import run_command
from support.shots import drawn

from exactmines import Board, TooHard
from exactmines.claims import question as printed
from exactmines.claims.parsing import grammar, read_assignments, read_claims, read_moves
from exactmines.core import limits
from exactmines.core.layout import Layout
from exactmines.core.limits import Deadline
from exactmines.formats import Reading
from exactmines.formats.problems import parse_problem
from exactmines.game import play_random, random_layouts
from exactmines.game.generate.series import generate_layouts
from exactmines.game.review.replaying import RecordedStep, Replay
from exactmines.service.handlers import reply_to
from exactmines.service.settings import Settings
from exactmines.service.wire import Job

LINES = "(0, 1) is safe\n" * 5000


@pytest.mark.parametrize("text", [LINES, json.dumps([{"row": 0, "col": 1, "safe": True}] * 5000)], ids=["text", "json"])
def test_reading_stops(text):
    with pytest.raises(TooHard):
        read_claims(text, Board(["1?"]), deadline=Deadline(0))


def test_claims_that_were_not_read_are_not_judged(tmp_path):
    (tmp_path / "claims").write_text(LINES)
    done = run_command("crosscheck", "-", "--claims", str(tmp_path / "claims"), "--timeout", "0", typed="1?\n")
    assert done.returncode == 3
    assert "while the claims were read" in done.stdout
    assert "no unsound claim" not in done.stdout


def test_the_service_says_that_reading_was_stopped():
    body = json.dumps({"board": ["1?"], "claims": LINES, "timeout": 0}).encode()
    record = json.loads(reply_to(Job("crosscheck", body, b"", 5), Settings()).body)
    assert record["status"] == "incomplete"
    assert "while the claims were read" in record["message"]


def test_dealing_stops():
    with pytest.raises(TooHard) as caught:
        play_random(width=2000, height=2000, mines=800_000, timeout=0)
    assert caught.value.partial is None


@pytest.mark.parametrize("mines", [10, 900])
def test_a_watched_deal_is_the_same_deal(monkeypatch, mines):
    monkeypatch.setattr(random_layouts, "MANY_MINES", 0)
    assert random_layouts.deal(40, 40, mines, 7, deadline=Deadline()) == random_layouts.deal(40, 40, mines, 7)


@pytest.mark.parametrize(
    "text",
    [
        "(0, 1) is safe. " * 5000,
        json.dumps({"safe": [[0, 1]] * 5000}),
        "safe: " + "(0, 1), " * 5000,
    ],
    ids=["sentences", "json", "list"],
)
def test_one_long_line_is_read_with_checks(text):
    with ticking_clock(), pytest.raises(TooHard):
        read_claims(text, Board(["1?"]), deadline=Deadline(3))
    assert read_claims(text, Board(["1?"])).safe_pairs == ((0, 1),)


def test_the_grammar_itself_stops_on_a_long_line():
    kinds = ("CELL", "IS", "LABEL", "STOP") * 1000
    assert len(grammar._match("claims", kinds, Deadline())) == 1000
    with ticking_clock(), pytest.raises(TooHard):
        grammar._match("claims", kinds, Deadline(3000))


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (partial(read_moves, deadline=Deadline(0)), "open (0, 1)\n" * 5000),
        (partial(read_assignments, deadline=Deadline(0)), "1 = true\n" * 5000),
        (partial(parse_problem, timeout=0), "2 vars:\n" + "1 of {0 1}\n" * 5000),
    ],
    ids=["moves", "assignments", "problem"],
)
def test_the_other_readers_stop(read, text):
    with pytest.raises(TooHard):
        read(text)


def test_all_stages_of_checking_claims_share_one_time_limit():
    reading = Reading(Board(["1???", "????", "??2?", "????"], mines=4))
    asked = printed.CrosscheckOptions({"safe": list(reading.board.hidden)})

    def check(deadline):
        return printed.ask_crosscheck(reading, asked, deadline).findings

    with ticking_clock():
        start = limits.monotonic()
        assert check(Deadline(10**6)).stop is None
        needed = limits.monotonic() - start
        for timeout in range(1, needed, 3):
            start = limits.monotonic()
            message = check(Deadline(timeout)).message
            assert limits.monotonic() - start <= timeout + 10  # each look at the clock on the way out takes a second
            assert "limit" not in message or f"limit of {timeout} s" in message
    assert needed > 30


def test_a_look_for_better_coordinates_that_was_stopped_is_owned_up_to(monkeypatch):
    reading = Reading(Board(["1?"]))
    asked = printed.CrosscheckOptions({"mines": [(0, 1)] * 5000})
    assert not printed.ask_crosscheck(reading, asked, Deadline()).notes
    look = printed.better_fit
    monkeypatch.setattr(printed, "better_fit", lambda *given: look(*given[:-1], Deadline(0)))
    done = printed.ask_crosscheck(reading, asked, Deadline())
    assert done.findings.status == "solved"
    assert done.notes == ["There was no time to see whether the claims fit other coordinates better."]


@pytest.mark.parametrize("kind", [{}, {"opening": True}, {"stuck": True}, {"no_guess": True}], ids=str)
def test_generating_stops_while_it_deals(kind):
    with ticking_clock(), pytest.raises(TooHard):
        next(generate_layouts(width=2000, height=2000, mines=800_000, timeout=5, **kind))


def test_only_a_large_picture_is_read_against_the_clock(tmp_path):
    small, large = tmp_path / "small.png", tmp_path / "large.png"
    small.write_bytes(drawn()[0])
    Image.open(io.BytesIO(drawn()[0])).resize((1500, 1500)).save(large)
    done = run_command("solve", str(large), str(small), "--timeout", "0", "--json")
    stopped, read = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 3
    assert (stopped["status"], "board" in stopped, "board" in read) == ("incomplete", False, True)
    assert "while the picture was read" in stopped["message"]


def test_a_replay_stops_in_a_large_opening():
    replay = Replay(Layout(height=100, width=100, mines=frozenset()), Deadline(0))
    with pytest.raises(TooHard):
        list(replay.play([RecordedStep("open", (0, 0))]))
