"""exactmines batch"""

import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, BinaryIO

import click

from exactmines.analysis.solve.question import SolveOptions, check_solve_options
from exactmines.batch.ahead import Ahead
from exactmines.batch.keys import named_keys
from exactmines.batch.lines import BatchRequest
from exactmines.batch.resuming import Output, check_apart, open_output
from exactmines.batch.running import LocalWorkers, Workers, answers
from exactmines.batch.source import open_source
from exactmines.batch.tally import BatchTally
from exactmines.claims.coordinates import Coordinates
from exactmines.core.errors import UsageError
from exactmines.core.extras import needs_extra
from exactmines.core.limits import usable_cores
from exactmines.core.phrases import counted
from exactmines.formats import ReadOptions, check_options
from exactmines.questions import QUESTIONS, question_named

from .options import (
    backend_option,
    coordinate_options,
    level_option,
    odds_options,
    text_board_options,
    timeout_option,
    trust_flags_option,
    window_option,
    work_option,
)
from .output import EXIT_CODES, complain, progress

UNSOUND = 1
_FURTHER = {name: entry.in_batch for name, entry in QUESTIONS.items() if entry.in_batch}


def _further_questions(function: Callable[..., None]) -> Callable[..., None]:
    """A flag for each question that a batch can ask after `solve`."""
    for name, meaning in _FURTHER.items():
        function = click.option(f"--{name}", is_flag=True, help=meaning)(function)
    return function


def _options(kind: Any, given: dict[str, Any]) -> Any:
    """A question's options, from the command's own of the same names."""
    return kind(**{name: given[name] for name in kind._fields if name in given})


@click.command("batch")
@click.argument("file", metavar="IN.jsonl", type=click.File("rb"))
@click.option("--out", required=True, metavar="OUT.jsonl", help="Where the answers go; - for standard output.")
@click.option(
    "--key",
    "keys",
    multiple=True,
    metavar="ROLE=PATH",
    help="The key that holds the board, total or id; a move to judge; or claims: mines, safe, or claims for both.",
)
@coordinate_options
@odds_options
@_further_questions
@work_option
@trust_flags_option
@level_option
@window_option
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Local processes.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Use the Dask cluster at this address.")
@backend_option
@timeout_option
@text_board_options
def command(
    file: BinaryIO,
    out: str,
    keys: tuple[str, ...],
    coordinates: Coordinates,
    timeout: float | None,
    jobs: int | None,
    scheduler: str | None,
    read_options: ReadOptions,
    **given: Any,
) -> None:
    """Solve a file of positions, one JSON object a line.

    Each line of {"id", "board", "total_mines"} gets one line of answer, in the same order. Run the same command
    again to resume a run that was stopped. The exit code is 0 once every line has its answer or its error.

    For a data set, name its keys, as in --key board=question --key mines=answer. With claims, the exit code is 1 if
    one is unsound or a board is impossible, 2 if a line is bad, and 3 if one stopped at a limit.
    """
    further = tuple((name, _options(question_named(name).options, given)) for name in _FURTHER if given[name])
    named = named_keys(keys, read_options)
    asked = BatchRequest(_options(SolveOptions, given), read_options, named, coordinates, further, timeout)
    if asked.keys.has_claims:  # the flags are part of the task that the claims answer
        asked = asked.with_flags_trusted(True)
    check_solve_options(asked.options)
    check_options(read_options)
    if coordinates != Coordinates() and not (asked.keys.has_claims or asked.keys.move):
        raise UsageError("--coords, --base and --origin are for claims or moves: name those with --key")
    if given["work"] is not None and not given["guess"]:
        raise UsageError("--work is the budget of --guess, so it needs that option")
    if jobs is not None and scheduler is not None:
        raise UsageError("--jobs counts local processes, so it does not go with --scheduler")
    if not out or (out == "-" and sys.stdout is None):
        raise UsageError("--out needs the name of a file, or - for a standard output that is open")
    if out != "-":
        check_apart(file, Path(out))
    with ExitStack() as stack:
        source = stack.enter_context(open_source(file))
        workers = stack.enter_context(closing(_workers(jobs, scheduler)))
        lines = source.lines()
        if out == "-" or (Path(out).exists() and not Path(out).is_file()):  # a stream, which cannot be resumed
            stream, ahead = stack.enter_context(click.open_file(out, "wb")), stack.enter_context(closing(Ahead()))
            output = Output(stream, ahead, BatchTally())
        else:
            output, begun = stack.enter_context(open_output(Path(out), source.digest, asked, lines))
            if begun != asked:
                complain(f"{out} was begun by a release that took every flag as a mine, so the rest does that too")
            asked = begun
        tally, statuses = output.tally, output.tally.statuses
        if statuses:
            complain(f"resuming after {counted(statuses.total(), 'line')}")
        try:
            with progress("solving", source.length, hidden=out == "-" and sys.stdout.isatty()) as advance:
                advance(statuses.total())
                for start, answered in answers(output.unanswered(lines), asked, workers):
                    output.save(start, answered)
                    advance(answered.length)
        except KeyboardInterrupt:
            complain(f"interrupted after {statuses.total()} of {source.length} lines: the same command resumes")
            sys.exit(EXIT_CODES["incomplete"])
    for line in tally.summary(checked=asked.keys.has_claims):
        complain(line)
    if asked.keys.has_claims:  # a line that could not be checked must not pass for a sound one
        sys.exit(max([UNSOUND if tally.lines["unsound"] else 0, *(EXIT_CODES[status] for status in statuses)]))


def _workers(jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        return LocalWorkers(jobs or usable_cores())
    logging.disable()  # Dask logs a traceback for each broken connection, which we report in a sentence
    with needs_extra("cluster", "--scheduler"):
        from exactmines.batch.cluster import ClusterWorkers

    return ClusterWorkers(scheduler, complain)
