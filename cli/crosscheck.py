"""exactmines crosscheck"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

import click
from click.core import ParameterSource

from exactmines.errors import BoardError
from exactmines.formats import ReadOptions
from exactmines.grading.coordinates import Coordinates
from exactmines.limits import graceful_interrupt, interrupted
from exactmines.render.checks import MOST_LINES, trial_record, trial_text, verdict
from exactmines.result import LEVELS
from exactmines.trials import Plan, Trial, make_plan, ready_made_plan, run_trial
from exactmines.wording import counted

from .inputs import load, read_file
from .options import board_options, coordinate_options, json_option, timeout_option
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view

FAILED = 1


@click.command("crosscheck", short_help="Hold a strategy's or a file's claims against the truth.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--strategy", metavar="NAME", help="A built-in such as sampled_endgame, or module:function.")
@click.option("--claims", metavar="FILE", help="What a program in any language printed about the board.")
@coordinate_options
@click.option("--level", type=click.Choice(LEVELS), help="What it should find.  [default: a built-in's own, or total]")
@click.option("--window", type=int, metavar="W", help="The side of the window.  [default: the strategy's own, or 5]")
@click.option("--samples", type=int, metavar="N", help="Draws to make.  [default: the strategy's own, or 1000]")
@click.option("--runs", default=1, show_default=True, metavar="R", help="Runs on each board.")
@click.option("--seed", default=0, show_default=True, metavar="S", help="The first run's seed; the rest count up.")
@timeout_option
@json_option
@board_options
def command(
    files: tuple[str, ...],
    read_options: ReadOptions,
    as_json: bool,
    strategy: str | None,
    claims: str | None,
    coordinates: Coordinates,
    **asked: Any,
) -> None:
    """Hold the claims of a strategy, or of a file, against the exact answer.

    Each unsound claim comes with a counterexample. Each FILE is a board, and - is standard input.
    The exit code is 1 if a claim was wrong or unproven, the strategy raised, or a board is impossible.
    """
    if claims is not None and strategy is None:
        _refuse(["samples", "runs", "seed"], "--strategy")
        if len(files) > 1 or files[0] == claims == "-":
            raise click.UsageError("--claims takes one board, and only one of the two can be standard input")
        judging = {name: asked[name] for name in ("level", "window", "timeout")}
        sys.exit(_check_claims(files[0], read_options, claims, coordinates, as_json, **judging))
    if strategy is None or claims is not None:
        raise click.UsageError("give either --strategy or --claims")
    _refuse(["coords", "base", "origin"], "--claims")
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
        return _unreadable(file, error, as_json), False
    with graceful_interrupt(), _output_diverted():
        trial, stop = run_trial(reading.board, plan), interrupted()
    _report(file, trial, reading.notes, as_json)
    return _exit_code(trial), stop


def _check_claims(
    file: str, options: ReadOptions, claims: str, coordinates: Coordinates, as_json: bool, **judging: Any
) -> int:
    from exactmines.grading.reading import better_fit, read_claims

    try:
        reading = read_file(file, options)
    except BoardError as error:
        return _unreadable(file, error, as_json)
    try:
        read = read_claims(load(claims), reading.board)
    except BoardError as error:
        return _unreadable(claims, error, as_json)
    with graceful_interrupt():
        trial = run_trial(reading.board, ready_made_plan(claims, read.claims(coordinates), **judging))
    better = trial.checker and better_fit(read, trial.checker, coordinates)
    notes = [*reading.notes, *read.notes, *["The file claims nothing."] * read.empty]
    if coordinates != Coordinates():
        notes.append(f"Pairs were read as {coordinates}; cells are shown as {Coordinates()}.")
    if better:
        notes.append("The claims fit far better with --coords {} --base {} --origin {}.".format(*better))
    if not as_json:
        notes += [f"Ignored line {line}: {text}" for line, text in read.ignored[:MOST_LINES]]
        if read.ignored_count > MOST_LINES:
            notes.append(f"Ignored {counted(read.ignored_count - MOST_LINES, 'other line')}.")
    ignored = [line._asdict() for line in read.ignored]
    more = {"better_fit": better and better._asdict(), "ignored": ignored, "ignored_count": read.ignored_count}
    _report(file, trial, notes, as_json, **more)
    return _exit_code(trial)


def _refuse(names: Sequence[str], owner: str) -> None:
    for name in names:
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} goes only with {owner}")


def _unreadable(file: str, error: BoardError, as_json: bool) -> int:
    if as_json:
        print_json({"file": file, "status": "error", "message": str(error)})
    complain(f"{file}: {error}")
    return EXIT_CODES["error"]


def _exit_code(trial: Trial) -> int:
    return max(EXIT_CODES[trial.status], FAILED if trial.failed else 0)


def _report(file: str, trial: Trial, notes: Sequence[str], as_json: bool, **more: Any) -> None:
    if as_json:
        print_json({"file": file, **trial_record(trial), **more, "notes": list(notes)})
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
    if sys.stdout is None:  # closed, so there is nothing to keep clean
        yield
        return
    stdout, saved = sys.stdout, os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
