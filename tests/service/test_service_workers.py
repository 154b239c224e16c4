"""The real server in trouble: hard boards, lost workers, crowds and signals."""

import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx
import pytest
from support import serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the workers are watched through /proc")

EASY = {"board": ["1??", "???"], "total_mines": 1}
STALLING = {"board": ["1??????", "???????", "??2??1?"], "total_mines": 5, "probabilities": True}

# A stand-in for a hard board, which no faster solver or machine can make easy. Every worker loads it as it starts.
STALL = """
import sys

if "exactmines.process" in " ".join(sys.orig_argv):
    from exactmines.core.limits import Deadline
    from exactmines.service import worker

    check, answer = Deadline.check, worker.answer

    def search_until_stopped(deadline):
        while True:
            check(deadline)

    def answer_or_stall(route, body, *rest):
        Deadline.check = search_until_stopped if b"??2??1?" in body else check
        return answer(route, body, *rest)

    worker.answer = answer_or_stall
"""


@pytest.fixture
def running_server(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(STALL)
    return partial(serving.running_server, PYTHONPATH=str(tmp_path))


@pytest.fixture
def threads():
    with ThreadPoolExecutor(12) as pool:
        yield pool


def solve(server, body, timeout=60):
    return httpx.post(f"{server.url}/v1/solve", json=body, timeout=timeout, verify=False)


def state(pid):
    """R while it computes, S while it waits, and Z or nothing when it has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def workers(server, states="RSDT"):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    return [pid for pid, parent in parents.items() if parent == server.process.pid and state(pid) in set(states)]


def until(condition, patience=20):
    end = time.monotonic() + patience
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return found


def searching(server):
    """The workers that are well into a job."""
    before = workers(server, "R")
    time.sleep(0.1)
    return [pid for pid in before if state(pid) == "R"]


def gone(pids):
    return all(state(pid) in (None, "Z") for pid in pids)


def test_stalling_boards_do_not_starve_easy_ones_and_end_with_their_clients(running_server, threads):
    with running_server("--workers", 2, "--timeout", 600) as server:
        before = workers(server)
        # More of them than there are workers, the spare ones included.
        stalling = [threads.submit(solve, server, STALLING, 4) for _ in range(6)]
        until(lambda: len(searching(server)) >= 2)
        assert all(solve(server, EASY).json()["safe"] == [[0, 2], [1, 2]] for _ in range(10))
        assert httpx.get(f"{server.url}/healthz").status_code == 200
        assert not any(request.done() for request in stalling)
        assert all(isinstance(request.exception(), httpx.ReadTimeout) for request in stalling)
        until(lambda: not workers(server, "R"), patience=3)
        assert all(reply.json()["status"] == "solved" for reply in threads.map(solve, [server] * 24, [EASY] * 24))
        assert (workers(server), server.errors()) == (before, "")


def test_an_abandoned_guess_gives_the_only_turn_back(running_server):
    with running_server("--workers", 1, "--timeout", 600) as server:
        before = workers(server)
        with pytest.raises(httpx.ReadTimeout):
            httpx.post(
                f"{server.url}/v1/guess", json={key: STALLING[key] for key in ("board", "total_mines")}, timeout=0.5
            )
        until(lambda: not workers(server, "R"), patience=3)
        # Only a request that holds the turn may search for longer than the short try.
        assert "limit of 0.5 s" in solve(server, STALLING | {"timeout": 0.5}, 10).json()["message"]
        assert (workers(server), server.errors()) == (before, "")


def test_a_lost_worker_costs_its_own_request_at_most(running_server, threads):
    with running_server("--workers", 1, "--timeout", 1) as server:
        for fate, cause in (signal.SIGKILL, "died"), (signal.SIGSTOP, "time limit"):
            until(lambda: len(workers(server, "S")) == 3)
            request = threads.submit(solve, server, STALLING)
            os.kill(until(lambda: searching(server))[0], fate)
            assert solve(server, EASY).status_code == 200
            assert (request.result().status_code, cause in request.result().json()["message"]) == (503, True)
        # Stopped first, so that the server hands a job to a worker that will never read it.
        until(lambda: len(workers(server, "S")) == 3)
        idle = workers(server)
        for pid in idle:
            os.kill(pid, signal.SIGSTOP)
        request = threads.submit(solve, server, EASY)
        time.sleep(0.3)
        for pid in idle:
            os.kill(pid, signal.SIGKILL)
        assert request.result().json()["status"] == "solved"
        until(lambda: len(workers(server, "S")) == 3)


def test_a_crowd_gets_what_was_proved_or_is_turned_away(running_server, threads):
    with running_server("--workers", 1, "--queue", 1, "--timeout", 1) as server:
        replies = list(threads.map(solve, [server] * 12, [STALLING | {"timeout": 1000}] * 12))
        assert {(r.status_code, r.headers.get("retry-after")) for r in replies} == {(200, None), (503, "1")}
        answers = [reply.json() for reply in replies if reply.status_code == 200]
        assert all(answer["status"] == "incomplete" and "safe" in answer for answer in answers)
        assert any("limit of 1 s" in answer["message"] for answer in answers)
        assert any("too busy" in answer["notes"][-1] for answer in answers)
        assert solve(server, EASY).status_code == 200


def test_memory_is_capped(running_server):
    import resource

    with running_server("--workers", 1, "--memory", 1024) as server:
        for pid in workers(server):
            soft, hard = resource.prlimit(pid, resource.RLIMIT_DATA)
            assert soft == 2**30
            resource.prlimit(pid, resource.RLIMIT_DATA, (2**20, hard))  # to fill a real GiB would take long
        reply = solve(server, {"board": ["?" * 500] * 500, "total_mines": 0})
        assert (reply.status_code, "memory" in reply.json()["message"]) in [(413, True), (503, True)]
        assert solve(server, EASY).status_code == 200


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_what_is_running(running_server, threads, number):
    with running_server("--workers", 1, "--timeout", 1) as server:
        request, pids = threads.submit(solve, server, STALLING), workers(server)
        until(lambda: searching(server))
        for pid in [server.process.pid, *pids * (number == signal.SIGTERM)]:  # as a service manager does
            os.kill(pid, number)
        assert "limit of 1 s" in request.result().json()["message"]
        assert (server.process.wait(20), gone(pids), server.errors()) == (0, True, "")


@pytest.mark.parametrize("numbers", [["SIGKILL"], ["SIGINT", "SIGINT"]], ids="+".join)
def test_no_worker_outlives_a_sudden_end(running_server, threads, numbers):
    with running_server("--workers", 1, "--timeout", 600) as server:
        request, pids = threads.submit(solve, server, STALLING), workers(server)
        until(lambda: searching(server))
        for number in numbers:
            server.process.send_signal(signal.Signals[number])
            time.sleep(0.2)
        until(lambda: gone(pids), patience=5)
        assert isinstance(request.exception(), httpx.TransportError)
        assert server.errors() == ""
