"""The real server, but time passes in it only when the test says so, and the test decides when a hard search ends.

`controlled_process.py` is the half of this that runs in the server and its workers.
"""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from support.processes import until
from support.raw_http import catch_up, line_to
from support.running import ROOT
from support.serving import running_server

# Seconds. A worker also sets a real alarm just after its time limit, so this is longer than any test may take.
TIMEOUT = 600
# Stand-ins, which no faster solver or machine can make easy. The search of a board with the first row lasts until the
# test ends it. With the second, it asks for 1 GiB of memory.
HARD_ROW, HUNGRY_ROW = "??2??1?", "??3??1?"


@contextmanager
def controlled_server(*cli_args):
    setup = "from support.controlled_process import install; install()"
    with tempfile.TemporaryDirectory() as searches:
        env = {"PYTHONPATH": str(ROOT / "tests"), "SEARCHES": searches, "HARD_ROW": HARD_ROW, "HUNGRY_ROW": HUNGRY_ROW}
        with running_server("--timeout", TIMEOUT, *cli_args, setup=setup, **env) as server:
            yield ControlledServer(server, Path(searches))


class ControlledServer:
    def __init__(self, server, searches):
        self.url, self.process, self.errors = server.url, server.process, server.errors
        self._searches, self._seen = searches, set()

    def advance(self, seconds):
        """Move the server's clock, and wait until the timers that are due have run, or the server has exited."""
        print(seconds, file=self.process.stdin, flush=True)
        self.process.stdout.readline()

    def next_search(self):
        """Wait for a search of the hard board that this has not returned before."""
        until(lambda: set(self._searches.iterdir()) - self._seen)
        file = min(set(self._searches.iterdir()) - self._seen)
        self._seen.add(file)
        return Search(file)

    def is_searching(self):
        return any(self._searches.iterdir())

    def workers(self):
        return set(psutil.Process(self.process.pid).children())

    def begin_to_stop(self, signal_number):
        """Send the signal, and wait until the server acts on it, which it does by closing idle connections."""
        with line_to(self.url) as idle:
            catch_up(self.url)
            self.process.send_signal(signal_number)
            assert idle.is_closed()


class Search:
    """A search of the hard board: the `worker` that runs it, and the `seconds` that it may take."""

    def __init__(self, file):
        pid, seconds, _ = file.name.split()
        self.worker, self.seconds, self._file = psutil.Process(int(pid)), float(seconds), file

    def run_out_of_time(self):
        self._file.unlink()
