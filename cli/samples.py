"""exactmines samples"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from exactmines.core.errors import UsageError
from exactmines.core.extras import needs_extra
from exactmines.core.files import check_output, check_own_picture, write_whole
from exactmines.formats import Reading, ReadOptions
from exactmines.strategies.risk.advice import BoardAdvice, Query, SamplerAdvice, advise_on, make_query
from exactmines.strategies.risk.measuring import measure_curves
from exactmines.strategies.risk.report import risk_record, risk_text
from exactmines.strategies.sampled import MAX_SAMPLES

from .boards import BoardLimit, Place, answer_each
from .options import Density, board_options, json_option, seed_option, timeout_option
from .output import EXIT_CODES, complain, print_heading, print_json

MOST_PLOTTED = 12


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
    window: str | None,
    **asked: Any,
) -> None:
    """Say how many samples a sampler needs, from exact counts.

    It gives the acceptance rate, each cell's chance of a false claim, the chance of no accepted draw, and the
    least N from which their sum, a union bound, stays under the risk. Each FILE holds one board or several, and
    - is standard input.
    """
    query = make_query(windows=None if window is None else _numbers(window), **asked)
    if plot is not None:
        _check_plot(plot, files)
    plotted: list[tuple[str, Sequence[SamplerAdvice]]] = []

    def report(place: Place, _: Reading, outcome: BoardAdvice) -> int:
        _report(place, outcome, query, as_json, all_cells)
        if plot is not None and outcome.advices:
            plotted.append((place.name, outcome.advices))
        return EXIT_CODES[outcome.record["status"]]

    limit = None if plot is None else BoardLimit(MOST_PLOTTED, f"--plot draws at most {MOST_PLOTTED} boards")
    search, no_advice = partial(advise_on, query=query), risk_record(query, ())
    ending = answer_each(files, read_options, search, report, as_json=as_json, limit=limit, error_keys=no_advice)
    if plot is not None and (ending.interrupted or not _draw(Path(plot), plotted, query, seed)):
        sys.exit(EXIT_CODES["incomplete"])
    sys.exit(ending.code)


def _numbers(text: str) -> list[int]:
    try:
        return list(map(int, text.split(",")))
    except ValueError:
        raise UsageError(f"--window takes numbers with commas between them, such as 5,7,9, not {text!r}") from None


def _report(place: Place, outcome: BoardAdvice, query: Query, as_json: bool, all_cells: bool) -> None:
    record, advices = outcome
    if as_json:
        print_json(place.record | record | risk_record(query, advices))
    else:
        print_heading(place.name, record["notes"])
        if advices:
            click.echo(risk_text(query, advices, all_cells=all_cells))
    if "message" in record:
        complain(f"{place.name}: {record['message']}")


def _check_plot(name: str, files: tuple[str, ...]) -> None:
    """Before the work, so that a slip costs neither the wait nor a file."""
    check_output("--plot", name, inputs=files, suffixes=[".png", ".svg", ".pdf"])
    check_own_picture("--plot", name)
    with needs_extra("plot", "--plot"):
        import matplotlib  # noqa: F401


def _draw(path: Path, plotted: Sequence[tuple[str, Sequence[SamplerAdvice]]], query: Query, seed: int) -> bool:
    """Write the plot, and say whether all its measuring finished."""
    from exactmines.strategies.risk.plot import risk_plot

    if not plotted:
        complain("no plot was written, since no board got an answer")
        return True
    curves, finished = measure_curves(plotted, query, seed, complain)
    write_whole(path, risk_plot(curves, query.risk, path.suffix[1:].lower()))
    return finished
