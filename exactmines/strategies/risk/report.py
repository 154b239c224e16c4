"""A sampler's risk as text and as JSON. A number shows as 0 only if it is exactly 0."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ...core.phrases import aligned, cell_list, counted
from ...core.records import Record
from .advice import Query, SamplerAdvice
from .forecast import ROUNDED_DIGITS, Least, Outlook
from .models import LogNumber, Model

MOST_KINDS = 4
_TEXT_DIGITS, _JSON_DIGITS = 3, 12


def number_text(number: LogNumber, digits: int = _TEXT_DIGITS) -> str:
    """`0.0123`, `45.6` or `7.89e-4000`."""
    if not number or not number.log:
        return "1" if number else "0"
    mantissa, power = number.scientific(digits)
    return f"{Decimal(f'{mantissa}e{power}'):,f}" if -4 < power < _TEXT_DIGITS else f"{mantissa}e{power}"


def least_text(least: Least) -> str:
    return f"{least.samples:,f}" if least.exact else f"about {_rounded(least)}"


def sampler_name(model: Model) -> str:
    return "EndGame" if model.window is None else f"{model.window}x{model.window}"


def risk_text(query: Query, advices: Sequence[SamplerAdvice], *, all_cells: bool = False) -> str:
    """A line for each sampler, and then the cells of each, the riskiest first."""
    samples = f"N = {query.samples:,}"
    if query.windows:
        lines = [f"DeriveRule at density {query.density}, with {samples} draws for each hidden cell"]
    else:
        lines = [f"EndGame, with {samples} draws for the whole board"]
    rate = "lowest acceptance" if query.windows else "acceptance"
    header = ["sampler", "forced", rate, "false claims", "no draw", "union bound", f"least N for {query.risk}"]
    lines += ["", *aligned([header, *map(_summary, advices)])]
    for advice in advices:
        lines += _cell_lines(advice, all_cells)
    return "\n".join(lines)


def risk_record(query: Query, advices: Sequence[SamplerAdvice]) -> Record:
    """Chances are decimal strings, because a reader would turn the JSON number 1e-4000 into 0."""
    return {
        "strategy": "sampled_derive_rule" if query.windows else "sampled_endgame",
        "density": str(query.density) if query.windows else None,
        "samples": query.samples,
        "risk": query.risk,
        "results": list(map(_advice_record, advices)),
    }


def _chance(number: LogNumber) -> str:
    """Like `number_text`, but a chance below 1 is never rounded up to 1."""
    text = number_text(number)
    return ">0.999" if text == "1.00" else text


def _rounded(least: Least) -> str:
    return f"{least.samples:.{ROUNDED_DIGITS - 1}e}".replace("+", "")


def _summary(advice: SamplerAdvice) -> list[str]:
    model, expected, least = advice
    return [
        sampler_name(model),
        str(model.forced),
        _chance(LogNumber.of(model.lowest_acceptance)),
        number_text(expected.false_claims),
        (number_text if model.window else _chance)(expected.no_draws),
        number_text(expected.bound),
        least_text(least),
    ]


def _cell_lines(advice: SamplerAdvice, all_cells: bool) -> Iterator[str]:
    outlooks = sorted(advice.forecast.outlooks, key=_trouble, reverse=True)
    if not outlooks:
        return
    shown = outlooks if all_cells else outlooks[:MOST_KINDS]
    header = [f"{sampler_name(advice.model)}, for each of", "acceptance", "mine", "false claim", "no draw"]
    yield ""
    if all_cells:
        rows = [[str(cell), *_chances(outlook)] for outlook in shown for cell in outlook.kind.cells]
    else:
        rows = [[cell_list(outlook.kind.cells, 2), *_chances(outlook)] for outlook in shown]
    yield from aligned([header, *rows])
    if rest := sum(len(outlook.kind.cells) for outlook in outlooks[len(shown) :]):
        yield f"and {counted(rest, 'other cell')}, at no more risk: --all-cells lists them"


def _trouble(outlook: Outlook) -> LogNumber:
    return LogNumber.sum([(1, outlook.false_claim), (1, outlook.no_draw)])


def _chances(outlook: Outlook) -> list[str]:
    acceptance, share = LogNumber.of(outlook.kind.acceptance), LogNumber.of(outlook.kind.share)
    return [_chance(acceptance), _chance(share), number_text(outlook.false_claim), _chance(outlook.no_draw)]


def _advice_record(advice: SamplerAdvice) -> Record:
    model, expected, least = advice
    cells = []
    for outlook in expected.outlooks:
        chances = _strings(
            acceptance=LogNumber.of(outlook.kind.acceptance),
            mine=LogNumber.of(outlook.kind.share),
            false_safe=outlook.false_safe,
            false_mine=outlook.false_mine,
            false_claim=outlook.false_claim,
            no_draw=outlook.no_draw,
        )
        cells += [{"cell": list(cell), "forced": outlook.kind.forced, **chances} for cell in outlook.kind.cells]
    return {
        "window": model.window,
        "forced": model.forced,
        **_strings(
            acceptance=LogNumber.of(model.lowest_acceptance),
            false_claims=expected.false_claims,
            no_draw=expected.no_draws,
            missed=expected.missed,
            union_bound=expected.bound,
        ),
        "least_samples": f"{least.samples:f}" if least.exact else _rounded(least),
        "least_samples_exact": least.exact,
        "cells": sorted(cells, key=lambda record: record["cell"]),
    }


def _strings(**numbers: LogNumber) -> Record:
    return {name: number_text(number, _JSON_DIGITS) for name, number in numbers.items()}
