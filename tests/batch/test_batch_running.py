"""How lines are shared out and timed, with workers and a clock that the tests control."""

import json
import random
from concurrent.futures import Future

import pytest
from support.batches import ASKED

from exactmines.analysis.guess.question import GuessOptions
from exactmines.batch import labels, lines, running
from exactmines.batch.keys import Keys
from exactmines.batch.lines import InputLine, line_record
from exactmines.core import limits
from exactmines.process.protocol import WorkerDied


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(limits, "monotonic", clock)
    monkeypatch.setattr(running, "monotonic", clock)
    return clock


class Scripted:
    """Workers on which a line takes the seconds that it states, and dies if that is None."""

    size = 2

    def __init__(self, clock, monkeypatch, seconds):
        self.clock, self.seconds = clock, seconds
        self.jobs, self.read, self.most_held = [], 0, 0
        monkeypatch.setattr(running, "line_record", self.record)

    def record(self, line, asked):
        seconds, timeout = self.seconds[line.number], asked.timeout
        if seconds is None:
            raise WorkerDied
        self.clock.now += min(seconds, timeout)
        return {"id": line.number, "status": "solved"} if seconds < timeout else {"status": "incomplete", "of": timeout}

    def submit(self, lines, asked):
        future, began = Future(), self.clock.now
        try:
            future.set_result(running.answer_chunk(lines, asked))
        except WorkerDied as death:
            future.set_exception(death)
        self.jobs.append((len(lines), self.clock.now - began))
        return future

    def result(self, future):
        return future.result()

    def check(self):
        pass

    def lines(self, places):
        for place in places:
            self.read += 1
            yield place, InputLine(place, "{}")

    def run(self, timeout=60, places=None):
        """The records by place."""
        found, asked = {}, ASKED._replace(timeout=timeout)
        for start, answered in running.answers(self.lines(places or range(len(self.seconds))), asked, self):
            self.most_held = max(self.most_held, self.read - len(found))
            for place, answer in enumerate(answered.data.splitlines(), start):
                assert place not in found
                found[place] = json.loads(answer)
        return found


@pytest.mark.parametrize("timeout", [0.1, 0.4, 60])
@pytest.mark.parametrize("share", [0.002, 0.1, 1])
def test_chunks_are_short_and_leave_no_trace_in_the_answers(clock, monkeypatch, share, timeout):
    rng = random.Random(0)
    seconds = [rng.choice([0.05, 0.3, 2, 100]) if rng.random() < share else 0.0003 for _ in range(3000)]
    workers = Scripted(clock, monkeypatch, seconds)
    places = [place for place in range(3000) if rng.random() < 0.99]  # as after a resume
    found = workers.run(timeout, places)
    asked = ASKED._replace(timeout=timeout)
    spent, clock.now = clock.now, 0
    assert found == {place: workers.record(InputLine(place, ""), asked) for place in places}
    assert max((took for length, took in workers.jobs if length > 1), default=0) <= running.CHUNK_SECONDS + 1e-6
    assert spent < 1.25 * clock.now  # little is begun twice


def test_fast_lines_go_in_full_chunks_and_only_so_many_are_held(clock, monkeypatch):
    workers = Scripted(clock, monkeypatch, [0.0003] * 20_000)
    assert len(workers.run()) == 20_000
    assert len(workers.jobs) < 20_000 / running.CHUNK_LINES + 20
    assert workers.most_held <= (running.UNDER_WAY * workers.size + 1) * running.CHUNK_LINES + 1


def test_a_line_that_kills_its_worker_costs_only_itself(clock, monkeypatch):
    poisons = [0, 123, 124, 499]
    found = Scripted(clock, monkeypatch, [None if n in poisons else 0 for n in range(500)]).run()
    assert sorted(found) == list(range(500))
    assert sorted(place for place, record in found.items() if record["status"] != "solved") == poisons


def taking(seconds, clock, function):
    def slowly(*arguments, **options):
        result = function(*arguments, **options)
        clock.now += seconds
        return result

    return slowly


def test_a_guess_has_only_what_is_left_of_the_lines_time(clock, monkeypatch):
    monkeypatch.setattr(lines, "ask_solve", taking(6, clock, lines.ask_solve))
    line = InputLine(1, '{"board": ["1??", "???"], "total_mines": 2}')
    in_time, late = (
        line_record(line, ASKED._replace(timeout=timeout, further=(("guess", GuessOptions()),))) for timeout in (7, 5)
    )
    assert (in_time["status"], late["status"]) == ("solved", "incomplete")
    assert late["message"] == "the time limit of 5 s was reached before any move was found"


def test_claims_are_read_within_the_lines_time(clock, monkeypatch):
    given, read_claims = [], labels.read_claims
    monkeypatch.setattr(lines, "ask_solve", taking(6, clock, lines.ask_solve))
    monkeypatch.setattr(
        labels,
        "read_claims",
        lambda *a, deadline: given.append(deadline.remaining()) or read_claims(*a, deadline=deadline),
    )
    line = InputLine(1, json.dumps({"board": ["1?"], "said": "(0, 1) is a mine\n" * 3000}))
    in_time, late = (line_record(line, ASKED._replace(timeout=timeout, keys=Keys(claims="said"))) for timeout in (7, 5))
    assert given == [1, 0]
    assert (in_time["correct"], late["status"], "correct" in late) == (1, "incomplete", False)
