"""Real Dask schedulers and workers on loopback, each a process of its own, and the ways in which they fail."""

import json
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from distributed import Client
from support.batches import (
    COMMAND,
    OUT,
    assert_all_answered_once,
    batch,
    saved,
    started,
    under_way,
    write_input,
)
from support.network import proxy_to
from support.processes import until

from exactmines.batch import cluster
from exactmines.core.errors import UsageError

# Each is run in a process of the cluster, to make it like a machine that was set up otherwise.
WITHOUT_US = "import sys; sys.modules['exactmines'] = None"
OTHER_RELEASE = "import exactmines; exactmines.__version__ = '0.0.1'"
OTHER_DASK = """
from distributed import versions, worker
own = versions.get_versions()
other = own | {"packages": own["packages"] | {"distributed": "2025.1.0"}}
versions.get_versions = worker.get_versions = lambda packages=None: other
"""
OTHER_PROTOCOL = "scheduler.handlers['identity'] = lambda: {}"  # as Dask 2025.1 has it
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def dask(*arguments, cwd=None):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=cwd) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(address, *options):
    return dask("worker", address, "--nthreads", "1", "--no-nanny", *options)


@contextmanager
def scheduler(folder):
    file = folder / "cluster.json"
    with dask("scheduler", "--port", "0", "--scheduler-file", str(file), cwd=folder) as process:
        until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], process


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a scheduler without workers."""
    with scheduler(tmp_path_factory.mktemp("dask")) as (address, _):
        yield address


def test_a_run_outlives_a_worker_a_slow_line_and_a_lost_scheduler(tmp_path):
    write_input(2000)
    with scheduler(tmp_path) as (address, head), worker(address) as first, worker(address), worker(address):
        with Client(address, timeout=60) as client:
            client.wait_for_workers(3, timeout=60)
        with under_way("--scheduler", address) as process:
            first.kill()
            assert saved() < 2000
            assert process.wait(100) == 0
        assert_all_answered_once(2000)
        whole = OUT.read_bytes().splitlines()
        OUT.unlink()
        write_input(2000, slow={250})
        with started([*COMMAND, "--scheduler", address, "--timeout", "600"]) as process:
            until(lambda: saved() == 1999)
            head.kill()
            assert process.wait(60) == 2
            assert process.stderr.read().endswith("was lost: run the same command again to resume\n")
    assert batch("--timeout", "0").stderr.endswith("2000 lines: 1999 solved, 1 incomplete\n")
    resumed = OUT.read_bytes().splitlines()
    assert resumed[:250] + resumed[251:] == whole[:250] + whole[251:]


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        (WITHOUT_US, "cannot load exactmines"),
        (OTHER_RELEASE, "has exactmines 0.0.1"),
        (OTHER_DASK, "has Dask 2025.1.0"),
    ],
    ids=["no exactmines", "another release", "another Dask"],
)
def test_no_worker_is_a_notice_and_an_unfit_one_that_comes_late_is_an_error(address, setup, cause):
    write_input(2000)
    Path("setup.py").write_text(setup)
    with started([*COMMAND, "--scheduler", address]) as process:
        assert "has no workers: waiting for one" in process.stderr.readline()
        with worker(address, "--preload", "setup.py"):
            assert process.wait(60) == 2
        errors = process.stderr.read()
    assert "Traceback" not in errors
    assert errors.splitlines()[-1].startswith("exactmines: the Dask worker tcp://127.0.0.1:")
    assert cause in errors


def test_an_unfit_scheduler_is_refused(tmp_path):
    faults = [
        (OTHER_RELEASE, "has exactmines 0.0.1"),
        (WITHOUT_US, "cannot import exactmines"),
        (OTHER_DASK, "has Dask 2025.1.0"),
        (OTHER_PROTOCOL, "which needs Dask"),
    ]
    with scheduler(tmp_path) as (address, _), Client(address) as client:
        for setup, cause in faults:
            client.run_on_scheduler(lambda code, dask_scheduler: exec(code, {"scheduler": dask_scheduler}), setup)
            with pytest.raises(UsageError, match=f"scheduler at {address},? {cause}"):
                cluster.ClusterWorkers(address, print)


def test_a_stalled_scheduler_is_a_notice_and_then_an_error(address, monkeypatch):
    notices = [""]
    monkeypatch.setattr(cluster, "CLOSE_SECONDS", 0.1)
    with proxy_to(address) as proxy, closing(cluster.ClusterWorkers(proxy.url, notices.append)) as workers:
        monkeypatch.setattr(cluster, "QUIET_SECONDS", 1)
        for change, notice in (proxy.stall, "does not answer"), (proxy.resume, "has no workers"):
            change()
            until(lambda notice=notice: workers.check() or notice in notices[-1])
        proxy.stall()
        monkeypatch.setattr(cluster, "LOST_SECONDS", 0.5)
        with pytest.raises(UsageError, match="was lost"):
            until(workers.check)


@pytest.mark.parametrize("accepts", [False, True])
def test_no_scheduler_is_a_clear_error(monkeypatch, accepts):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if accepts:
            silent.listen()
        with pytest.raises(UsageError, match="no Dask scheduler answers"):
            cluster.ClusterWorkers(f"127.0.0.1:{silent.getsockname()[1]}", print)
