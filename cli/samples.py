"""exactmines samples"""

import sys
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import click

from exactmines.errors import BoardError, Contradiction, TooHard, UsageError
from exactmines.formats import ReadOptions
from exactmines.limits import graceful_interrupt, interrupted
from exactmines.render.records import Record, board_record, contradiction_record
from exactmines.render.risk import risk_record, risk_text, sampler_name
from exactmines.render.words import printable
from exactmines.risk.advice import Advice, Query, advise
from exactmines.risk.forecast import checked_risk
from exactmines.risk.measuring import Measurement, measurements
from exactmines.solving import check_level
from exactmines.strategies.catalogue import built_in
from exactmines.strategies.sampled import MAX_SAMPLES
from exactmines.wording import counted

from .extras import needs_extra
from .inputs import read_file
from .options import Density, board_options, json_option, seed_option, timeout_option
from .output import EXIT_CODES, complain, print_json

MOST_PLOTTED = 12


class Outcome(NamedTuple):
    file: str
    record: Record
    advices: Sequence[Advice] = ()
    interrupted: bool = False


@click.command("samples")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--strategy", required=True, metavar="NAME", help="sampled_derive_rule or sampled_endgame.")
@click.option("--window", metavar="W,...", help="The sides of DeriveRule's windows.  [default: 5,7,9]")
@click.option("--density", type=Density(), metavar="P", help="DeriveRule's chance of drawing a mine.  [default: 0.5]")
@click.option("--risk", default=0.01, show_default=True, metavar="R", help="The chance of error to stay under.")
@click.option(
    "--samples",
    type=click.IntRange(1, MAX_SAMPLES),
    default=1000,
    metavar="N",
    help="The number of draws at which to give the chances.  [default: 1000]",
)
@click.option("--all-cells", is_flag=True, help="List every cell, and not only the riskiest.")
@click.option("--plot", metavar="FILE", help="Draw predicted and measured error in a .png, .svg or .pdf file.")
@seed_option
@timeout_option
@json_option
@board_options
def command(
    files: tuple[str, ...],
    read_options: ReadOptions,
    as_json: bool,
    all_cells: bool,
    plot: str | None,
    seed: int,
    **asked: Any,
) -> None:
    """Say how many samples a sampler needs, from exact counts.

    It gives the acceptance rate, each cell's chance of a false claim, the chance of no accepted draw, and the
    least N from which their sum, a union bound, stays under the risk. Each FILE is a board, and - is standard
    input.
    """
    query = _query(**asked)
    if plot is not None:
        _check_plot(plot, files)
    code, plotted = 0, []
    for done, file in enumerate(files, 1):
        outcome = _advise_on(file, read_options, query)
        _report(outcome, query, as_json, all_cells, first=done == 1)
        code = max(code, EXIT_CODES[outcome.record["status"]])
        if outcome.interrupted:
            if done < len(files):
                complain(f"interrupted with {counted(len(files) - done, 'file')} to go")
            sys.exit(EXIT_CODES["incomplete"])
        if plot is not None and outcome.advices:
            plotted.append(outcome)
    if plot is not None and not _draw(Path(plot), plotted, query, seed):
        code = EXIT_CODES["incomplete"]
    sys.exit(code)


def _query(strategy: str, window: str | None, density: Fraction | None, risk: float, **rest: Any) -> Query:
    checked_risk(risk)
    found = built_in(strategy)
    if found is None or found.level not in ("window", "total"):
        raise UsageError(f"{strategy!r} is not a sampler: choose sampled_derive_rule or sampled_endgame")
    if found.level == "window":
        query = Query(_windows("5,7,9" if window is None else window), risk=risk, **rest)
        return query if density is None else query._replace(density=density)
    if window is not None or density is not None:
        raise UsageError("--window and --density are for DeriveRule: EndGame scatters the total over the whole board")
    return Query((), risk=risk, **rest)


def _windows(text: str) -> list[int]:
    try:
        windows = sorted(set(map(int, text.split(","))))
    except ValueError:
        raise UsageError(f"--window takes numbers with commas between them, such as 5,7,9, not {text!r}") from None
    for window in windows:
        check_level("window", window)
    return windows


def _advise_on(file: str, options: ReadOptions, query: Query) -> Outcome:
    try:
        reading = read_file(file, options)
    except BoardError as error:
        return Outcome(file, {"status": "error", "message": str(error)})
    board, advices = reading.board, []
    record: Record = {"status": "solved", **board_record(board)}
    with graceful_interrupt():
        try:
            for advice in advise(board, query):
                advices.append(advice)
        except Contradiction as conflict:
            record |= contradiction_record(conflict, reading.cautioned(conflict))
        except TooHard as stop:
            record.update(status="incomplete", message=f"incomplete: {stop}")
        except UsageError as error:  # no total: the fault of this board alone
            record.update(status="error", message=str(error))
        return Outcome(file, record | {"notes": list(reading.notes)}, advices, interrupted())


def _report(outcome: Outcome, query: Query, as_json: bool, all_cells: bool, first: bool) -> None:
    file, record, advices, _ = outcome
    if as_json:
        print_json({"file": file, **record, **risk_record(query, advices)})
    elif advices:
        heading = [*([] if first else [""]), file, *record["notes"]]
        click.echo("\n".join([*map(printable, heading), risk_text(query, advices, all_cells=all_cells)]))
    if "message" in record:
        complain(f"{file}: {record['message']}")


def _check_plot(name: str, files: tuple[str, ...]) -> None:
    """Before the work, so that a slip costs neither the wait nor a file."""
    path = Path(name)
    if path.suffix.lower() not in (".png", ".svg", ".pdf") or path.is_dir():
        raise UsageError(f"--plot needs the name of a .png, .svg or .pdf file to write, not '{name}'")
    if not path.parent.is_dir():
        raise UsageError(f"--plot cannot write {name}: there is no folder {path.parent}")
    if path.resolve() in [Path(file).resolve() for file in files]:
        raise UsageError(f"--plot would overwrite the board {name}: name another file")
    if len(files) > MOST_PLOTTED:
        raise UsageError(f"--plot draws at most {MOST_PLOTTED} boards, but {len(files)} files were given")
    with needs_extra("plot", "--plot"):
        import matplotlib  # noqa: F401


def _draw(path: Path, outcomes: Sequence[Outcome], query: Query, seed: int) -> bool:
    """Write the plot, and say whether all its measuring finished."""
    from exactmines.render.plot import Curve, risk_plot

    if not outcomes:
        complain("no plot was written, since no board got an answer")
        return True
    boards, finished = [], True
    for file, _, advices, _ in outcomes:
        curves = []
        for advice in advices:
            measured, whole = _measure(file, advice, query, seed)
            curves.append(Curve(advice, measured))
            finished &= whole
        boards.append((file, curves))
    path.write_bytes(risk_plot(boards, query.risk, path.suffix[1:].lower()))
    return finished


def _measure(file: str, advice: Advice, query: Query, seed: int) -> tuple[list[Measurement], bool]:
    name, least, measured = f"{file}: {sampler_name(advice.model)}", float(advice.least.samples), []
    try:
        for point in measurements(advice.model, 2 * least, seed=seed, timeout=query.timeout):
            measured.append(point)
    except TooHard as stop:
        complain(f"{name}: measuring stopped: {stop}")
        return measured, False
    if not measured:
        complain(f"{name}: the board is too large to measure, so the plot has only the prediction")
    elif 3 * measured[-1].samples < least:
        complain(f"{name}: N past {measured[-1].samples:,} is too large to measure")
    return measured, True
