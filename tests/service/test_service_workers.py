"""The real server in trouble: hard boards, lost workers, crowds and signals."""

import json
import signal
import sys
from contextlib import ExitStack

import psutil
import pytest
from support.controlled import HARD_ROW, HUNGRY_ROW, TIMEOUT, controlled_server
from support.processes import until
from support.raw_http import SAFE, catch_up, line_to, request
from support.serving import HANG

from exactmines.service.pool import SHORT_TRY
from exactmines.service.settings import Settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests count on Linux's signals and memory cap")

EASY = {"board": ["1??", "???"], "total_mines": 1}
HARD_BOARD = {"board": ["1??????", "???????", HARD_ROW], "total_mines": 5}
HARD = HARD_BOARD | {"probabilities": True}
HUNGRY = {"board": ["1??????", "???????", HUNGRY_ROW], "total_mines": 5}


@pytest.fixture
def send():
    """Sends a request on a new connection, and returns that without waiting for the reply."""
    with ExitStack() as stack:

        def send(server, body, route="solve"):
            line = stack.enter_context(line_to(server.url))
            line.send(request(json.dumps(body).encode(), start=f"POST /v1/{route}"))
            return line

        yield send


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def freeze(worker):
    worker.suspend()
    until(lambda: worker.status() == psutil.STATUS_STOPPED)


def message_of(line, status):
    reply = line.reply()
    assert reply[0] == status, reply
    return reply[1]["message"]


def incomplete_answer(line):
    status, answer = line.reply()
    assert (status, answer["status"], "safe" in answer) == (200, "incomplete", True)
    return answer


def test_hard_boards_do_not_starve_easy_ones_and_end_with_their_clients(send):
    with controlled_server("--workers", 2) as server:
        before = server.workers()
        hard = [send(server, HARD) for _ in range(6)]  # more than there are workers, the spare ones included
        allowed = []
        for _ in hard:
            search = server.next_search()
            allowed.append(search.seconds)
            if search.seconds == SHORT_TRY:
                search.run_out_of_time()
        assert sorted(allowed) == [SHORT_TRY] * 4 + [TIMEOUT] * 2
        assert [send(server, EASY).reply()[1]["safe"] for _ in range(10)] == [SAFE] * 10
        catch_up(server.url)  # /healthz answers too
        assert server.is_searching()
        assert not any(line.is_readable() for line in hard)
        for line in hard:
            line.close()
        until(lambda: not server.is_searching())
        easy = [send(server, EASY) for _ in range(24)]
        assert [line.reply()[1]["safe"] for line in easy] == [SAFE] * 24
        assert (server.workers(), server.errors()) == (before, "")
        server.process.terminate()
        assert server.process.wait(HANG) == 0  # so no request was left, or it would wait for that


def test_an_abandoned_guess_gives_the_only_turn_back(send):
    with controlled_server("--workers", 1) as server:
        before = server.workers()
        abandoned = send(server, HARD_BOARD, "guess")
        assert server.next_search().seconds == TIMEOUT
        abandoned.close()
        until(lambda: not server.is_searching())
        line, search = send(server, HARD), server.next_search()
        assert search.seconds == TIMEOUT  # without the turn, it would get a short try
        search.run_out_of_time()
        assert f"limit of {TIMEOUT} s" in message_of(line, 200)
        assert (server.workers(), server.errors()) == (before, "")


def test_a_lost_worker_costs_its_own_request_at_most(send):
    with controlled_server("--workers", 1) as server:
        # The server hands this job to a worker that dies before it can read it.
        idle = server.workers()
        for worker in idle:
            freeze(worker)
        line = send(server, EASY)
        catch_up(server.url)
        for worker in idle:
            worker.kill()
        assert line.reply()[1]["safe"] == SAFE

        line = send(server, HARD)
        server.next_search().worker.kill()
        assert send(server, EASY).reply()[1]["safe"] == SAFE
        assert "died" in message_of(line, 503)

        line = send(server, HARD)
        freeze(server.next_search().worker)
        assert send(server, EASY).reply()[1]["safe"] == SAFE
        server.advance(Settings(timeout=TIMEOUT).kill_after)
        assert "time limit" in message_of(line, 503)
        until(lambda: len(server.workers()) == len(idle))


def test_a_crowd_gets_what_was_proved_or_is_turned_away(send):
    greedy = HARD | {"timeout": 2 * TIMEOUT}
    with controlled_server("--workers", 1, "--queue", 1) as server:
        # The first holds the turn, the next two have the spare workers, and the fourth fills the queue.
        first, long_search = send(server, greedy), server.next_search()
        second, second_try = send(server, greedy), server.next_search()
        third, third_try = send(server, greedy), server.next_search()
        fourth = send(server, greedy)
        catch_up(server.url)
        fifth = send(server, greedy)
        assert "busy" in message_of(fifth, 503)
        assert fifth.headers["retry-after"] == "1"

        # The second now waits for the turn. Only one may, so the other two get what their short tries proved.
        second_try.run_out_of_time()
        server.next_search().run_out_of_time()
        third_try.run_out_of_time()
        for line in third, fourth:
            assert "too busy" in incomplete_answer(line)["notes"][-1]

        long_search.run_out_of_time()
        server.next_search().run_out_of_time()
        for line in first, second:
            assert f"limit of {TIMEOUT} s" in incomplete_answer(line)["message"]
        assert send(server, EASY).reply()[1]["safe"] == SAFE


def test_memory_is_capped(send):
    with controlled_server("--workers", 1, "--memory", 1024) as server:
        before = server.workers()
        assert {worker.rlimit(psutil.RLIMIT_DATA)[0] for worker in before} == {2**30}
        assert "memory limit of 1024 MiB" in message_of(send(server, HUNGRY), 413)
        assert send(server, EASY).reply()[1]["safe"] == SAFE
        assert (server.workers(), server.errors()) == (before, "")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_what_is_running(send, number):
    with controlled_server("--workers", 1) as server:
        line, search, workers = send(server, HARD), server.next_search(), server.workers()
        if number == signal.SIGTERM:  # a service manager sends it to every process
            for worker in workers:
                worker.terminate()
        server.begin_to_stop(number)
        search.run_out_of_time()
        assert f"limit of {TIMEOUT} s" in message_of(line, 200)
        assert (server.process.wait(HANG), all(map(has_ended, workers)), server.errors()) == (0, True, "")


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"], ids=["SIGKILL", "a second SIGINT"])
def test_no_worker_outlives_a_sudden_end(send, name):
    with controlled_server("--workers", 1) as server:
        line, workers = send(server, HARD), server.workers()
        server.next_search()
        if name == "SIGINT":
            server.begin_to_stop(signal.SIGINT)
        server.process.send_signal(signal.Signals[name])
        until(lambda: all(map(has_ended, workers)))
        assert line.is_closed()
        assert server.errors() == ""
