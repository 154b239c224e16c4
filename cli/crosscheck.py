"""exactmines crosscheck"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

import click

from exactmines.errors import BoardError
from exactmines.formats import ReadOptions
from exactmines.limits import graceful_interrupt, interrupted
from exactmines.render.checks import trial_record, trial_text, verdict
from exactmines.result import LEVELS
from exactmines.trials import Plan, Trial, make_plan, run_trial
from exactmines.wording import counted

from .inputs import read_file
from .options import board_options, json_option, timeout_option
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view

FAILED = 1


@click.command("crosscheck")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--strategy", required=True, metavar="NAME", help="A built-in such as sampled_endgame, or module:function."
)
@click.option("--level", type=click.Choice(LEVELS), help="What it should find.  [default: a built-in's own, or total]")
@click.option("--window", type=int, metavar="W", help="The side of the window.  [default: the strategy's own, or 5]")
@click.option("--samples", type=int, metavar="N", help="Draws to make.  [default: the strategy's own, or 1000]")
@click.option("--runs", default=1, show_default=True, metavar="R", help="Runs on each board.")
@click.option("--seed", default=0, show_default=True, metavar="S", help="The first run's seed; the rest count up.")
@timeout_option
@json_option
@board_options
def command(files: tuple[str, ...], read_options: ReadOptions, as_json: bool, strategy: str, **asked: Any) -> None:
    """Hold a strategy's claims against the exact answer.

    Each unsound claim comes with its seed and a counterexample. Each FILE is a board, and - is standard input.
    The exit code is 1 if a claim was wrong or unproven, the strategy raised, or a board is impossible.
    """
    with _output_diverted():
        plan = make_plan(strategy, **asked)
    if asked["samples"] is not None and "samples" not in plan.options:
        complain(f"{strategy} declares no samples, so --samples has no effect")
    code = 0
    for done, file in enumerate(files, 1):
        if done > 1 and not as_json:
            click.echo()
        outcome, stop = _check_file(file, read_options, plan, as_json)
        code = max(code, outcome)
        if stop and done < len(files):
            complain(f"interrupted with {counted(len(files) - done, 'file')} to go")
            sys.exit(EXIT_CODES["incomplete"])
    sys.exit(code)


def _check_file(file: str, options: ReadOptions, plan: Plan, as_json: bool) -> tuple[int, bool]:
    """The exit code, and whether Ctrl-C was pressed."""
    try:
        reading = read_file(file, options)
    except BoardError as error:
        if as_json:
            print_json({"file": file, "status": "error", "message": str(error)})
        complain(f"{file}: {error}")
        return EXIT_CODES["error"], False
    with graceful_interrupt(), _output_diverted():
        trial, stop = run_trial(reading.board, plan), interrupted()
    _report(file, trial, reading.notes, as_json)
    return max(EXIT_CODES[trial.status], FAILED if trial.failed else 0), stop


def _report(file: str, trial: Trial, notes: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json({"file": file, **trial_record(trial), "notes": list(notes)})
    elif on_terminal():
        from exactmines.render.checks_view import trial_view

        print_view(trial_view(file, trial, notes))
        return
    else:
        click.echo(trial_text(file, trial, notes))
    # Output that goes to a file or a script would hide the trouble from the person watching.
    if trial.failed or trial.stop is not None:
        complain(f"{file}: {verdict(trial)}")


@contextmanager
def _output_diverted() -> Iterator[None]:
    """Send what a strategy prints to standard error. The descriptor moves too, for the programs that it starts."""
    stdout, saved = sys.stdout, os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
