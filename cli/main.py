"""The command group, and the one place where errors become exit codes."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from exactmines import __version__, kernel
from exactmines.core.errors import ExactMinesError, status_of
from exactmines.questions import QUESTIONS

from .output import EXIT_CODES, complain, print_json, tolerate_any_encoding, with_flags

# Each name is a module of this package that defines `command`. It is imported only when it is run.
COMMANDS = [
    *QUESTIONS,
    "explore",
    "samples",
    "csp",
    "play",
    "review",
    "generate",
    "grade",
    "batch",
    "serve",
    "hunt",
]

_KERNEL_NOTE = (
    "" if kernel.COMPILED else " (the compiled kernel is missing: install again with a C compiler, for speed)"
)

# What a shell reports after SIGINT and SIGPIPE. Click would exit 1, which here means a contradiction.
ABORTED, PIPE_CLOSED = 130, 141


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f".{cmd_name}", __package__).command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _ending_quietly():  # --help and --version print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        tolerate_any_encoding()
        # Searching every imported module for garbage on the way out takes longer than solving a board.
        atexit.register(gc.freeze)
        with _ending_quietly():
            return self._invoke_reporting_errors(ctx)

    def _invoke_reporting_errors(self, ctx: click.Context) -> Any:
        # Taken from the raw arguments, because a script wants its JSON line even if they do not parse.
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (click.UsageError, ExactMinesError, MemoryError, OSError) as error:
            status, message = status_of(error), describe(error)
            if as_json:
                print_json({"status": status, "message": message})
            if isinstance(error, click.UsageError | OSError):
                raise
            complain(message)
            sys.exit(EXIT_CODES[status])


@contextmanager
def _ending_quietly() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        complain("interrupted")
        sys.exit(ABORTED)
    except BrokenPipeError:
        _discard_output()
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        complain(describe(error))
        _discard_output()
        sys.exit(EXIT_CODES["error"])


def describe(error: Exception) -> str:
    if isinstance(error, click.UsageError):
        return error.format_message()
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else with_flags(error)


def _discard_output() -> None:
    """Python flushes standard output at exit, and would report the same failure a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="exactmines", message=f"%(prog)s %(version)s{_KERNEL_NOTE}")
def main() -> None:
    """The exact Minesweeper solver. Cells are (row, col), from 0, with the origin at the top left."""
