"""The real server, on a free loopback port."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

from support.running import ENV

HANG = 120  # seconds after which a wait is taken to be endless


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: Path

    def errors(self):
        """What it has written to standard error so far."""
        return self.log.read_text(encoding="utf-8")


@contextmanager
def running_server(*cli_args, setup=None, **env):
    """`exactmines serve` with these arguments and variables, from when it answers until the block ends.

    `setup` is Python code that the server's process runs first.
    """
    program = [Path(sys.executable).with_name("exactmines")]
    if setup is not None:
        program = [sys.executable, "-P", "-c", f"{setup}\nfrom exactmines_cli.main import main; main()"]
    command = [*program, "serve", "--port", "0", *map(str, cli_args)]
    env = {name: value for name, value in ENV.items() if name != "EXACTMINES_TOKEN"} | env
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "errors")
        with log.open("wb") as errors:
            process = subprocess.Popen(command, env=env, stdin=PIPE, stdout=PIPE, stderr=errors, text=True)
        with process:
            try:
                line = process.stdout.readline()
                assert line.startswith("Serving on "), log.read_text(encoding="utf-8")
                yield Server(line.split()[-1], process, log)
            finally:
                process.terminate()
                try:
                    process.wait(HANG)
                finally:
                    process.kill()
