"""The findings of a cross-check as JSON, which holds everything, and as text, which holds the first few of each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..core.board import FLAG, HIDDEN, MINE, Board, Cell, on_grid, span_around
from ..core.layout import Layout
from ..core.phrases import cell_list, counted, first_few, printable
from ..core.records import Record, board_record, sorted_pairs, status_record
from .crosscheck import KINDS, Fault
from .strategy_runs import RunFindings

MOST_LAYOUTS, MOST_LINES, MOST_SEEDS = 3, 5, 3
MOST_ROWS, MOST_COLS = 24, 30

_OF_RUNS = ("samples", "seeded", "runs", "results", "failures")
_CLAIMED = {"safe": "called safe", "mine": "called a mine", "both": "called both safe and a mine"}


class Line(NamedTuple):
    text: str = ""
    style: str = ""


class Counterexample(NamedTuple):
    """`layout` over `board`, with the cells of the claims that it refutes."""

    board: Board
    layout: Layout
    cells: Sequence[Cell]

    @property
    def whole(self) -> bool:
        """Whether it is small enough to be drawn in full."""
        return self.board.height <= MOST_ROWS and self.board.width <= MOST_COLS


def findings_record(findings: RunFindings) -> Record:
    plan = findings.plan
    refuter = {fault: at for at, (_, refuted) in enumerate(findings.counterexamples) for fault in refuted}
    record: Record = {
        **status_record(findings.stop, findings.message),
        **board_record(findings.board),
        "strategy": plan.strategy.name,
        "level": plan.level,
        "window": plan.window,
        "samples": plan.options.get("samples"),
        "seeded": plan.seeded,
        "passed": findings.stop is None and not findings.failed,
        "runs": findings.runs,
        **{kind: findings.total(kind) for kind in KINDS},
        "results": [{"seed": seed, **counts} for seed, counts in findings.counts.items()],
        "unsound": [_fault_record(fault, findings.unsound[fault], refuter.get(fault)) for fault in findings.faults()],
        "counterexamples": findings.sorted_mines,
        "missed_cells": sorted_pairs(findings.missed),
        "beyond_cells": sorted_pairs(findings.beyond),
        "failures": [failure._asdict() | {"seeds": seeds} for failure, seeds in findings.failures.items()],
    }
    return _without_runs(record) if plan.ready_made else record


def _fault_record(fault: Fault, seeds: list[int], layout: int | None) -> Record:
    return {"cell": fault.cell, "claim": fault.claim, "verdict": fault.verdict, "seeds": seeds, "layout": layout}


def _without_runs(record: Record) -> Record:
    for fault in record["unsound"]:
        del fault["seeds"]
    if not record["strategy"]:  # the claims came in no file
        del record["strategy"]
    return {"claims" if key == "strategy" else key: value for key, value in record.items() if key not in _OF_RUNS}


def findings_text(name: str, findings: RunFindings, notes: Sequence[str] = (), *, misses: bool = True) -> str:
    lines: list[str] = []
    for part in findings_parts(name, findings, notes, misses=misses):
        lines += [printable(part.text)] if isinstance(part, Line) else drawn(part)
    return "\n".join(lines)


def findings_parts(
    name: str, findings: RunFindings, notes: Sequence[str], *, misses: bool = True
) -> Iterator[Line | Counterexample]:
    yield Line(f"{name}: {_setting(findings)}", "bold")
    yield from (Line(note, "dim") for note in notes)
    if findings.counts:
        yield Line(", ".join(f"{findings.total(kind)} {kind}" for kind in KINDS))
    if misses:
        yield from _cell_line("Missed", findings.missed, findings)
    yield from _cell_line("Beyond the level", findings.beyond, findings)
    for failure, seeds in list(findings.failures.items())[:MOST_LINES]:
        yield Line(f"With {_seeds(seeds)}, it {failure.message}")
        if failure.where is not None:
            yield Line(f"  at {failure.where}")
    if len(findings.failures) > MOST_LINES:
        yield Line(f"Not shown: {counted(len(findings.failures) - MOST_LINES, 'other error')}.")
    yield from _unsound(findings)
    yield Line(verdict(findings), "bold red" if findings.failed else "bold" if findings.stop is None else "bold yellow")


def verdict(findings: RunFindings) -> str:
    """All the findings in one line."""
    unsound = len({seed for seeds in findings.unsound.values() for seed in seeds})
    failed, runs = findings.runs - len(findings.counts), counted(findings.runs, "run")
    found = [f"{what} in {number} of {runs}" for what, number in (("unsound", unsound), ("failed", failed)) if number]
    if findings.plan.complete and findings.missed:
        found.append(f"missed {counted(len(findings.missed), 'cell')}")
    if findings.plan.ready_made:
        found = [counted(len(findings.unsound), "unsound claim")] if unsound else []
    if findings.stop is not None:
        found.append(f"incomplete: {findings.message}" if findings.status == "incomplete" else findings.message)
    return "; ".join(found) or ("no unsound claim" if findings.plan.ready_made else f"sound in {runs}")


def mark_line(passed: int, failed: int, unjudged: int) -> str:
    """The tally over all boards. One that could not be judged is named, and counts neither way."""
    doubt = f"; {unjudged} more could not be judged" if unjudged else ""
    return f"passed on {passed} of {counted(passed + failed, 'board')}{doubt}"


def drawn(example: Counterexample) -> list[str]:
    """The layout, or on a large board the part of it around the first claim."""
    board, cells = example.board, set(example.cells)
    rows = span_around(example.cells[0][0], MOST_ROWS, board.height)
    cols = span_around(example.cells[0][1], MOST_COLS, board.width)

    def cell(r: int, c: int) -> str:
        symbol = MINE if board.rows[r][c] == HIDDEN and (r, c) in example.layout.mines else board.rows[r][c]
        return f"[{symbol}]" if (r, c) in cells else f" {symbol} "

    part = "" if example.whole else f"; rows {rows[0]} to {rows[-1]}, columns {cols[0]} to {cols[-1]}"
    grid = ["".join(cell(r, c) for c in cols).rstrip() for r in rows]
    return [*grid, f"{MINE} mine, {HIDDEN} no mine, [ ] false claim{part}"]


def _setting(findings: RunFindings) -> str:
    plan = findings.plan
    words = [
        f"{plan.strategy.name} at level {plan.level}" + (f" ({plan.window}x{plan.window})" * (plan.level == "window"))
    ]
    if "samples" in plan.options:
        words.append(counted(plan.options["samples"], "sample"))
    if plan.seeded:
        words.append(f"seeds {plan.seeds[0]} to {plan.seeds[-1]}" if len(plan.seeds) > 1 else _seeds(plan.seeds))
    return ", ".join(words)


def _seeds(seeds: Sequence[int]) -> str:
    return f"{'seeds' if len(seeds) > 1 else 'seed'} {first_few(list(map(str, seeds)), MOST_SEEDS)}"


def _cell_line(label: str, found: Mapping[Cell, Sequence[int]], findings: RunFindings) -> Iterator[Line]:
    if found:
        seeds = sorted({seed for seeds in found.values() for seed in seeds})
        yield Line(f"{label}{f', with {_seeds(seeds)}' * findings.plan.seeded}: {cell_list(found)}")


def _unsound(findings: RunFindings) -> Iterator[Line | Counterexample]:
    refuted = {fault for _, faults in findings.counterexamples for fault in faults}
    bare = [fault for fault in findings.faults() if fault not in refuted][:MOST_LINES]
    groups = [(layout, faults[:MOST_LINES]) for layout, faults in findings.counterexamples[:MOST_LAYOUTS]]
    if bare:
        yield from [Line(), *(_fault_line(findings, fault) for fault in bare)]
    for layout, faults in groups:
        yield from [Line(), *(_fault_line(findings, fault) for fault in faults), Line("A counterexample:")]
        yield Counterexample(findings.board, layout, [fault.cell for fault in faults])
    if findings.unsound:
        yield Line()
    if rest := len(findings.unsound) - len(bare) - sum(len(faults) for _, faults in groups):
        yield Line(f"Not shown: {counted(rest, 'other unsound claim')}.")
    if findings.failed and not findings.plan.seeded and len(findings.plan.seeds) > 1:
        yield Line("The strategy declares no seed, so these seeds only number the runs.", "dim")


def _fault_line(findings: RunFindings, fault: Fault) -> Line:
    when = "" if findings.plan.ready_made else f" with {_seeds(findings.unsound[fault])}"
    claim = f"{fault.cell} was {_CLAIMED[fault.claim]}{when}"
    return Line(f"{fault.verdict}: {claim}{_objection(findings.board, fault)}")


def _objection(board: Board, fault: Fault) -> str:
    row, col = fault.cell
    if not on_grid(fault.cell, board.height, board.width):
        return ", but is off the board"
    if fault.claim == "both":
        return ""
    if (symbol := board.rows[row][col]) != HIDDEN:
        return ", but is flagged" if symbol == FLAG else f", but shows {symbol}"
    truth = "a mine" if fault.claim == "safe" else "safe"
    return f", but {'is certainly' if fault.verdict == 'wrong' else 'can be'} {truth}"
