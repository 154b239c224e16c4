"""A batch's totals. They are counted from the answers' records alone, so a resumed run can count them again."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, get_args

from ..analysis.question import COMMAND_LINE
from ..claims.coordinates import Coordinates, better_fits
from ..core.board import on_grid
from ..core.errors import Status
from ..core.phrases import aligned, counted, percent
from ..core.records import Record

VERDICTS = ("correct", "missed", "unproven", "wrong")
_FEWEST_LINES = 3


@dataclass
class BatchTally:
    """`cells` counts the cells of each verdict, and `lines` those with such a cell, (un)sound, or off the board.

    For other coordinates, `fit_far_better` counts the lines that name them as their `better_fit`. `fit_better` also
    counts those that would be sound with them, which on a single line may be chance.

    `kinds` counts the moves that were judged. `excess` has the number of `openings` that have a risk, and the `sum` of
    their risks beyond the least. That is a fraction, so that the order in which answers come makes no difference.
    """

    statuses: Counter[str] = field(default_factory=Counter)
    cells: Counter[str] = field(default_factory=Counter)
    lines: Counter[str] = field(default_factory=Counter)
    fit_far_better: Counter[Coordinates] = field(default_factory=Counter)
    fit_better: Counter[Coordinates] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    excess: Counter[Any] = field(default_factory=Counter)

    def count(self, record: Record, *, checked: bool) -> None:
        """Add a line, with its verdicts if the batch is one whose claims are `checked`."""
        self.statuses[record["status"]] += 1
        if checked and record["status"] == "solved":
            self.count_check(record)
        if record.get("kind"):
            self.count_move(record)

    def count_check(self, record: Record) -> None:
        """Add the verdicts of a line that was cross-checked."""
        for verdict in VERDICTS:
            self.cells[verdict] += record[verdict]
            self.lines[verdict] += record[verdict] > 0
        if record["wrong"] or record["unproven"]:
            self.lines["unsound"] += 1
        elif record["correct"]:
            self.lines["sound"] += 1
        far_better = {Coordinates(**record["better_fit"])} if record["better_fit"] else set()
        self.fit_far_better.update(far_better)
        self.fit_better.update(far_better | {Coordinates(**other) for other in record["sound_with"]})

    def count_move(self, record: Record) -> None:
        from ..game.judging.verdicts import OPENINGS

        self.kinds[record["kind"]] += 1
        if record["kind"] == "illegal" and not on_grid(record["cell"], len(record["board"]), len(record["board"][0])):
            self.lines["off the board"] += 1
        if record["kind"] in OPENINGS and record["risk"] is not None:
            self.excess.update({"openings": 1, "sum": Fraction(record["risk"]) - Fraction(record["least_risk"])})

    def add(self, other: "BatchTally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def summary(self, *, checked: bool) -> list[str]:
        length, solved = self.statuses.total(), self.statuses["solved"]
        order = sorted(get_args(Status), key=lambda status: status == "incomplete")
        statuses = "".join(f", {self.statuses[status]} {status}" for status in order if self.statuses[status])
        summary = [counted(length, "line") + statuses.replace(",", ":", 1)]
        if checked:
            rows = [[verdict, str(self.cells[verdict]), str(self.lines[verdict])] for verdict in VERDICTS]
            summary += aligned([["", "cells", "lines"], *rows])
            unchecked = f"; {length - solved} not checked" if length > solved else ""
            summary.append(f"unsound claims on {self.lines['unsound']} of {counted(solved, 'line')}{unchecked}")
            summary += self._advice()
        return [*summary, *(self._on_moves() if self.kinds else ())]

    def _on_moves(self) -> list[str]:
        from ..game.judging.verdicts import Kind

        moves, openings = self.kinds.total(), self.excess["openings"]
        rows = [[kind, str(self.kinds[kind]), percent(self.kinds[kind] / moves, 1)] for kind in get_args(Kind)]
        mean = f"{float(self.excess['sum'] / openings):.4f}" if openings else "-"
        excess = f"mean excess risk: {mean}, over {counted(openings, 'legal opening')} on boards with a total"
        summary = [*aligned([["", "moves", "share"], *rows]), excess]
        if stray := self.lines["off the board"]:
            summary.append(f"{counted(stray, 'move')} off the board: check --coords, --base and --origin")
        return summary

    def _advice(self) -> list[str]:
        """A sentence on the other coordinates that the data set seems to use, if there are any."""
        # Sorted, so that a tie does not go by the order in which the answers came.
        if better := better_fits(sorted(self.fit_better), self._many_lines):
            return [_fits_better(better[0], self.fit_better[better[0]])]
        if better := better_fits(sorted(self.fit_far_better), self.fit_far_better.get):  # here one line is enough
            return [_fits_better(better[0], self.fit_far_better[better[0]])]
        return []

    def _many_lines(self, other: Coordinates) -> int:
        """How many lines fit `other` better, if that is too many for chance; else 0.

        They must be most of the unsound lines, and outnumber the sound ones, which `other` might make unsound.
        """
        lines = self.fit_better[other]
        convincing = lines >= _FEWEST_LINES and 2 * lines > self.lines["unsound"] and lines > self.lines["sound"]
        return lines if convincing else 0


def _fits_better(coordinates: Coordinates, lines: int) -> str:
    flags = COMMAND_LINE.settings(coordinates.as_options())
    return f"the claims of {counted(lines, 'line')} fit far better with {flags}"
