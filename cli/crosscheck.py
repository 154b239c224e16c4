"""exactmines crosscheck"""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from exactmines.claims.coordinates import Coordinates
from exactmines.claims.report import findings_record, findings_text, mark_line, verdict
from exactmines.claims.strategy_runs import RunFindings, RunPlan, open_strategy, plan_runs, run_plan
from exactmines.core.errors import BoardError
from exactmines.core.limits import Deadline, graceful_interrupt
from exactmines.core.result import DEFAULT_WINDOW, LEVELS
from exactmines.formats import Reading, ReadOptions

from .boards import Place, answer_each, show
from .inputs import load, only_board_in
from .options import board_options, coordinate_options, json_option, timeout_option
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view, report_unreadable

FAILED = 1


@click.command("crosscheck", short_help="Hold a strategy's or a file's claims against the truth.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--strategy", metavar="NAME", help="A built-in such as sampled_endgame, or module:name of a function or CS50 class."
)
@click.option("--claims", metavar="FILE", help="What a program in any language printed about the board.")
@coordinate_options
@click.option(
    "--level", type=click.Choice(LEVELS), help="What it should find.  [default: the strategy's own, or total]"
)
@click.option("--complete-at", type=click.Choice(LEVELS), help="As --level, but a miss fails too. Ends with a tally.")
@click.option(
    "--window",
    type=int,
    metavar="W",
    help=f"The side of the window.  [default: the strategy's own, or {DEFAULT_WINDOW}]",
)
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
    complete_at: str | None,
    coordinates: Coordinates,
    **asked: Any,
) -> None:
    """Hold the claims of a strategy, or of a file, against the exact answer.

    Each unsound claim comes with a counterexample. Each FILE holds one board or several, and - is standard input.
    The exit code is 1 if a claim was wrong or unproven, your strategy raised, exited or ran past --timeout, a board is
    impossible, or a cell was missed under --complete-at.
    """
    if claims is not None and strategy is None:
        _refuse(["samples", "runs", "seed", "complete_at"], "--strategy")
        if len(files) > 1 or files[0] == claims == "-":
            raise click.UsageError("--claims takes one board, and only one of the two can be standard input")
        judging = {name: asked[name] for name in ("level", "window") if asked[name] is not None}
        sys.exit(_check_claims(files[0], read_options, claims, coordinates, as_json, asked["timeout"], **judging))
    if strategy is None or claims is not None:
        raise click.UsageError("give either --strategy or --claims")
    _refuse(["coords", "base", "origin"], "--claims")
    if complete_at is not None and asked["level"] is not None:
        raise click.UsageError("give either --level or --complete-at")
    asked["level"] = asked["level"] or complete_at
    with open_strategy(strategy, asked["timeout"]) as opened:
        plan = plan_runs(opened, complete=complete_at is not None, **asked)
        if asked["samples"] is not None and "samples" not in plan.options:
            complain(f"{strategy} declares no samples, so --samples has no effect")
        sys.exit(_check_strategy(files, read_options, plan, as_json))


def _check_strategy(files: Sequence[str], options: ReadOptions, plan: RunPlan, as_json: bool) -> int:
    tally = {"passed": 0, "failed": 0, "unjudged": 0}
    read: set[str] = set()

    def report(place: Place, reading: Reading, findings: RunFindings) -> int:
        read.add(place.file)
        tally["failed" if findings.failed else "passed" if findings.stop is None else "unjudged"] += 1
        if as_json:
            print_json({**place.record, **findings_record(findings), "notes": list(reading.notes)})
        return _conclude(place.name, findings, reading.notes, as_json)

    ending = answer_each(files, options, partial(run_plan, plan=plan), report, as_json=as_json)
    # A tally that left out an unreadable file, or the boards after Ctrl-C, would pass for a mark.
    if plan.complete and not as_json and not ending.interrupted and len(read) == len(set(files)):
        click.echo(f"\n{mark_line(**tally)}")
    return ending.code


def _check_claims(
    file: str,
    options: ReadOptions,
    claims: str,
    coordinates: Coordinates,
    as_json: bool,
    timeout: float | None,
    **judging: Any,
) -> int:
    from exactmines.claims.question import CrosscheckOptions, ask_crosscheck

    try:
        reading = only_board_in(file, options, "--claims")
    except BoardError as error:
        return report_unreadable(file, error, as_json)
    try:
        asked = CrosscheckOptions(
            load(claims),
            coords=coordinates.order,
            base=coordinates.base,
            origin=coordinates.origin,
            file=claims,
            **judging,
        )
        with graceful_interrupt():  # the time starts only now, as a program that is piped in may take long
            answer = ask_crosscheck(reading, asked, Deadline(timeout))
    except BoardError as error:
        return report_unreadable(claims, error, as_json)
    failed = answer.findings.failed
    return max(show(Place(file), answer, as_json, failed=failed), FAILED if failed else 0)


def _refuse(names: Sequence[str], owner: str) -> None:
    for name in names:
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} goes only with {owner}")


def _conclude(name: str, findings: RunFindings, notes: Sequence[str], as_json: bool) -> int:
    """Print what is meant for a person, and return the exit code."""
    drawn = not as_json and on_terminal()
    if drawn:
        from exactmines.claims.terminal import findings_view

        print_view(findings_view(name, findings, notes))
    elif not as_json:
        click.echo(findings_text(name, findings, notes))
    # Output that goes to a file or a script would hide the trouble from the person watching.
    if not drawn and (findings.failed or findings.stop is not None):
        complain(f"{name}: {verdict(findings)}")
    return max(EXIT_CODES[findings.status], FAILED if findings.failed else 0)
