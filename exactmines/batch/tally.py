"""What the answers come to. All of it is counted from their records, so a resumed run can count it again."""

from collections import Counter
from dataclasses import dataclass, field
from typing import get_args

from ..analysis.question import COMMAND_LINE
from ..claims.coordinates import Coordinates
from ..core.errors import Status
from ..core.phrases import aligned, counted
from ..core.records import Record

VERDICTS = ("correct", "missed", "unproven", "wrong")
_FEWEST_VOTES = 3


@dataclass
class BatchTally:
    """`lines` counts those with a cell of each verdict, and the `sound` and `unsound` among those that claim any."""

    statuses: Counter[str] = field(default_factory=Counter)
    cells: Counter[str] = field(default_factory=Counter)
    lines: Counter[str] = field(default_factory=Counter)
    fit_far_better: Counter[Coordinates] = field(default_factory=Counter)
    fit_better: Counter[Coordinates] = field(default_factory=Counter)

    def count(self, record: Record, *, checked: bool) -> None:
        """Add a line, with its verdicts if the batch is one whose claims are `checked`."""
        self.statuses[record["status"]] += 1
        if checked and record["status"] == "solved":
            self.count_check(record)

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
        return summary

    def _advice(self) -> list[str]:
        """Another convention, if it mends most unsound lines and more lines than it could spoil, or one line by far."""
        for best, votes in _most_common(self.fit_better):
            if votes >= _FEWEST_VOTES and 2 * votes > self.lines["unsound"] and votes > self.lines["sound"]:
                return [_fits(best, votes)]
        return [_fits(best, votes) for best, votes in _most_common(self.fit_far_better)]


def _most_common(votes: Counter[Coordinates]) -> list[tuple[Coordinates, int]]:
    """The winner, if there is one. A tie must not go by the order in which answers happened to come."""
    return sorted(votes.items(), key=lambda item: (-item[1], item[0]))[:1]


def _fits(coordinates: Coordinates, lines: int) -> str:
    flags = COMMAND_LINE.settings(coordinates.as_options())
    return f"the claims of {counted(lines, 'line')} fit far better with {flags}"
