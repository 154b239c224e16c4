"""Predicted against measured error over N. It needs matplotlib, which is the extra `plot`.

Both axes hold powers of ten as plain numbers, because N can be far past the largest float.
"""

import warnings
from collections.abc import Sequence
from decimal import Decimal
from io import BytesIO
from math import log, log10

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ...core.files import SIGNATURE
from ...core.phrases import printable
from .forecast import forecast
from .measuring import Curve, Mean
from .report import least_text, sampler_name

_PANELS = {"false_claims": "false claims a run", "missed": "forced cells missed a run"}
_STYLES = [("#0072b2", "o", "-"), ("#d55e00", "s", "--"), ("#009e73", "D", "-."), ("#cc79a7", "P", ":")]
_KEY = (
    "Lines: predicted. Marks: mean of seeded runs, with two standard errors; a triangle on the floor where no run "
    "had any.\nThin lines: the risk, and the least N at which the union bound meets it. Grey: N too large to measure."
)


def risk_plot(boards: Sequence[tuple[str, Sequence[Curve]]], risk: float, format: str) -> bytes:
    """A row for each named board, with its false claims on the left and its missed cells on the right."""
    picture = BytesIO()
    with rc_context({"font.size": 9, "svg.hashsalt": "exactmines"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # in a file's name
        figure = Figure(figsize=(10, 0.5 + 3.2 * len(boards)), layout="constrained")
        for row, (name, curves) in zip(figure.subplots(len(boards), 2, squeeze=False), boards):
            _draw_board(row, name, curves, risk)
        figure.supxlabel(_KEY, fontsize=8)
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
        figure.savefig(picture, format=format, dpi=90, metadata={"Creator": SIGNATURE, **undated.get(format, {})})
    return picture.getvalue()


def _draw_board(row: Sequence[Axes], name: str, curves: Sequence[Curve], risk: float) -> None:
    ends = [float(curve.advice.least.samples.log10()) for curve in curves]
    right, floor = 1.03 * max(ends) + 0.4, min(log10(risk) - 1, -3)
    for index, (curve, end) in enumerate(zip(curves, ends)):
        colour, marker, line = _STYLES[index % len(_STYLES)]
        model, _, least = curve.advice
        # A curve ends within a few powers of ten, however many there are before them.
        powers = np.union1d(np.linspace(0, right, 60), np.linspace(max(0, end - 4), min(right, end + 1), 60))
        forecasts = [forecast(model, _ten_to(power)) for power in powers.tolist()]
        label = f"{sampler_name(model)}: {least_text(least)}"
        for axes, panel in zip(row, _PANELS):
            heights = [max(floor - 9, float(getattr(expected, panel).log) / log(10)) for expected in forecasts]
            axes.plot(powers, heights, color=colour, linestyle=line, label=label)
            axes.axvline(end, color=colour, linestyle=line, linewidth=0.7)
            for point in curve.measured:
                _draw_mean(axes, log10(point.samples), getattr(point, panel), floor, colour, marker)
    reach = max((log10(curve.measured[-1].samples) + 0.25 for curve in curves if curve.measured), default=0)
    for axes, label in zip(row, _PANELS.values()):
        _frame(axes, label, right, floor)
        axes.axhline(log10(risk), color="black", linewidth=0.7)
        if reach < max(ends):
            axes.axvspan(reach, right, color="0.92", zorder=0)
    if not any(curve.advice.model.forced for curve in curves):
        row[1].text(0.5, 0.6, "no cell is forced, so none is missed", ha="center", transform=row[1].transAxes)
    sampler = "EndGame" if (density := curves[0].advice.model.density) is None else f"DeriveRule at density {density}"
    row[0].set_title(f"{printable(name)}: {sampler}", loc="left", parse_math=False)
    row[1].legend(title="least N", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=8)


def _ten_to(power: float) -> Decimal:
    return Decimal(f"{10 ** (power % 1)}e{int(power)}")


def _draw_mean(axes: Axes, x: float, mean: Mean, floor: float, colour: str, marker: str) -> None:
    if not mean.value:
        axes.plot(x, floor, "v", color=colour, markerfacecolor="none", markersize=5, clip_on=False)
        return
    low, high = mean.value - 2 * mean.error, mean.value + 2 * mean.error
    axes.vlines(x, log10(low) if low > 0 else floor, log10(high), color=colour, linewidth=1)
    axes.plot(x, log10(mean.value), marker, color=colour, markersize=4)


def _frame(axes: Axes, label: str, right: float, floor: float) -> None:
    top = max(0, axes.dataLim.y1) + 0.4
    axes.set(xlim=(-0.02 * right, right), ylim=(floor, top), xlabel="samples, N", ylabel=label)
    axes.spines[["top", "right"]].set_visible(False)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{round(power)}}}$"))
