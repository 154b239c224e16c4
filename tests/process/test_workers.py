"""The pool, with real processes. The jobs are this module's functions, which the workers import."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path

import psutil
import pytest
from support.processes import gone, until
from support.systems import posix

from exactmines.core.errors import TooHard, UsageError
from exactmines.core.limits import Deadline
from exactmines.process import pool as pool_module
from exactmines.process.executor import AHEAD, ProcessPool
from exactmines.process.pool import AsyncPool
from exactmines.process.protocol import NoWorker, Options, Overran, WorkerDied


def square_unless_three(n):
    if n == 3:
        os._exit(1)
    return n * n


def start_a_program_and_hang(note):
    program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    Path(note).write_text(f"{os.getpid()} {program.pid}\n")
    program.wait()


def noted_pids(note):
    until(lambda: note.exists() and note.read_text().endswith("\n"))
    return [int(pid) for pid in note.read_text().split()]


def search_until_stopped(note):
    Path(note).write_text(f"{os.getpid()}\n")
    with suppress(TooHard):
        while True:
            Deadline().check()


class Awkward(Exception):
    def __init__(self, first, second):
        super().__init__(first + second)


def raise_awkward():
    raise Awkward("un", "picklable")


@pytest.fixture(scope="module")
def pool():
    with ProcessPool(2) as shared:
        yield shared


def test_results_keep_their_order_and_a_dead_worker_costs_only_its_item(pool):
    results = list(pool.map(square_unless_three, range(50)))
    assert isinstance(results.pop(3), WorkerDied)
    assert results == [n * n for n in range(50) if n != 3]


def test_the_input_is_read_only_so_far_ahead(pool):
    numbers = count()
    assert list(islice(pool.map(abs, numbers), 5)) == [0, 1, 2, 3, 4]
    assert next(numbers) == 4 + AHEAD * pool.size


def test_large_and_empty_values_pass(pool):
    assert list(pool.map(bytes.upper, [b"a" * 3_000_000, b""])) == [b"A" * 3_000_000, b""]


def test_an_error_is_raised_in_the_parent_with_its_traceback(pool):
    with pytest.raises(UsageError, match="0 or more") as raised:
        list(pool.map(Deadline, [-1]))
    assert "limits.py" in raised.value.__notes__[0]
    with pytest.raises(RuntimeError, match="Awkward: unpicklable"):
        pool.submit(raise_awkward).result()


def test_a_job_and_its_programs_cannot_touch_the_pipes(pool):
    command = [sys.executable, "-c", "import sys; print('noise'); sys.exit(len(sys.stdin.read()) + 7)"]
    assert pool.submit(partial(print, "noise", flush=True)).result() is None
    assert pool.submit(partial(subprocess.call, command)).result() == 7


@posix
def test_a_job_handed_to_a_worker_that_never_takes_it_goes_to_the_next():
    with ProcessPool(1) as pool:
        first = psutil.Process(pool.submit(os.getpid).result())
        first.suspend()
        until(lambda: first.status() == psutil.STATUS_STOPPED)
        future = pool.submit(os.getpid)
        until(lambda: not pool._pool.idle)
        first.kill()
        assert future.result() != first.pid


def test_a_job_that_overruns_is_killed():
    with ProcessPool(1, Options(kill_after=0.2)) as pool, pytest.raises(Overran):
        pool.submit(partial(time.sleep, 120)).result()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the cap")
def test_memory_is_capped():
    with ProcessPool(1, Options(memory=2**28)) as pool, pytest.raises(MemoryError):
        pool.submit(partial(bytearray, 2**29)).result()


def test_workers_that_cannot_start_are_an_error_and_no_hang(monkeypatch):
    monkeypatch.setattr(pool_module, "RESTART_PAUSE", 0)
    with ProcessPool(1, Options(prepare=partial(os._exit, 1))) as pool, pytest.raises(NoWorker, match="cannot start"):
        list(pool.map(abs, [1, 2]))


@posix
@pytest.mark.parametrize("taken", [True, False])
def test_a_cancelled_search_is_interrupted_and_its_worker_lives_on(tmp_path, taken):
    async def scenario():
        pool, note = AsyncPool(1, Options(interruptible=True)), tmp_path / "note"
        try:
            before = await pool.run(os.getpid)
            search = asyncio.create_task(pool.run(partial(search_until_stopped, note)))
            await asyncio.sleep(0)  # the job is sent, but the loop has not heard from the worker
            if taken:
                await asyncio.to_thread(noted_pids, note)
                with pytest.raises(NoWorker, match="free in time"):
                    await pool.run(os.getpid, max_wait=0.01)
            search.cancel()
            assert await pool.run(Deadline().check, max_wait=60) is None  # the interruption is not carried over
            assert await pool.run(os.getpid) == before
        finally:
            await pool.close()

    asyncio.run(scenario())


@pytest.mark.parametrize("end", ["close", "cancel", "death"])
def test_a_job_s_programs_end_with_its_worker(tmp_path, end):
    with ProcessPool(1) as pool:
        future = pool.submit(partial(start_a_program_and_hang, tmp_path / "note"))
        pids = noted_pids(tmp_path / "note")
        {"close": pool.close, "cancel": future.cancel, "death": psutil.Process(pids[0]).kill}[end]()
        until(lambda: all(map(gone, pids)))


PARENT = f"""
import signal, sys
from {__name__} import ProcessPool, start_a_program_and_hang

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with ProcessPool(1) as pool:
        list(pool.map(start_a_program_and_hang, sys.argv[1:] * 20))
except KeyboardInterrupt:
    sys.exit(3)
"""


@posix
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 3), ("SIGKILL", -9)])
def test_a_parent_that_is_stopped_leaves_nothing_and_prints_nothing(tmp_path, name, code):
    command = [sys.executable, "-X", "dev", "-c", PARENT, tmp_path / "note"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, start_new_session=True) as parent:
        try:
            pids = noted_pids(tmp_path / "note")
        finally:
            os.killpg(parent.pid, signal.Signals[name])  # the whole group, as a terminal does
        until(lambda: all(map(gone, pids)))
        assert (parent.wait(), parent.stderr.read()) == (code, b"")
