"""Seeded runs of a strategy on a board, each cross-checked, with whatever goes wrong as a value."""

import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..analysis.forced_cells import check_level
from ..analysis.question import COMMAND_LINE, Wording
from ..core.board import Board, Cell, whole_number
from ..core.errors import Contradiction, ExactMinesError, Status, TooHard, UsageError, status_of
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.result import DEFAULT_WINDOW
from ..formats import Reading
from ..process.failures import CodeFailed
from ..strategies.catalogue import built_in
from .crosscheck import KINDS, Check, Checker, Claims, Fault, faults
from .user_code import LocalStrategy, Strategy, load_strategy, name_of

DEFAULT_SAMPLES = 1000


class RunPlan(NamedTuple):
    """What is run, and how it is judged. `options` are the keywords that `strategy` declares, but for the seed.

    A `ready_made` plan stands for claims that exist already, as in a file: it has no runs or seeds to speak of.
    If `complete`, a missed cell is a failure too.
    """

    strategy: Strategy
    options: Mapping[str, Any]
    seeds: range
    seeded: bool
    level: str
    window: int
    timeout: float | None
    ready_made: bool = False
    complete: bool = False


class FailedRun(NamedTuple):
    """A run that made no claims. `where` is the line that raised, if one did."""

    message: str
    where: str | None = None


@dataclass
class RunFindings:
    """What became of a plan on one board. Each finding maps to the seeds of the runs that showed it.

    `counts` holds the sizes of the five sets for each run that made claims. `stop` is what ended the runs early,
    `message` says so in words, and `cause` is the first error of the strategy itself. `check` is that of the last run.
    """

    board: Board
    plan: RunPlan
    counts: dict[int, dict[str, int]] = field(default_factory=dict)
    unsound: dict[Fault, list[int]] = field(default_factory=dict)
    missed: dict[Cell, list[int]] = field(default_factory=dict)
    beyond: dict[Cell, list[int]] = field(default_factory=dict)
    failures: dict[FailedRun, list[int]] = field(default_factory=dict)
    counterexamples: list[tuple[Layout, list[Fault]]] = field(default_factory=list)
    sorted_mines: list[list[Cell]] = field(default_factory=list)  # of each counterexample
    stop: ExactMinesError | None = None
    message: str = ""
    cause: BaseException | None = None
    checker: Checker | None = None
    check: Check | None = None

    @property
    def failed(self) -> bool:
        return bool(self.unsound or self.failures or (self.plan.complete and self.missed))

    @property
    def runs(self) -> int:
        return len(self.counts) + sum(map(len, self.failures.values()))

    @property
    def status(self) -> Status:
        return status_of(self.stop)

    def total(self, kind: str) -> int:
        return sum(counts[kind] for counts in self.counts.values())

    def faults(self) -> list[Fault]:
        """The unsound claims of all runs, wrong ones first."""
        ordered = sorted(self.unsound)  # quick, as each run's faults are nearly in order already
        return [fault for verdict in ("wrong", "unproven") for fault in ordered if fault.verdict == verdict]


def open_strategy(strategy: str | Callable[..., Any], timeout: float | None) -> AbstractContextManager[Strategy]:
    """A function, a CS50 class, a built-in's name or "module:name", ready to run inside a `with` block.

    "module:name" runs in a worker. The others run in this process, since a function may not survive pickling.
    """
    Deadline(timeout)  # refuses a bad one
    if not isinstance(strategy, str):
        return nullcontext(LocalStrategy(strategy, name_of(strategy), timeout))
    if built_in(strategy) is not None:
        return nullcontext(LocalStrategy(load_strategy(strategy), strategy))
    from .worker_strategy import in_worker  # it loads asyncio

    return in_worker(strategy, timeout)


def plan_runs(
    strategy: Strategy,
    *,
    runs: int = 1,
    seed: int = 0,
    samples: int | None = None,
    level: str | None = None,
    window: int | None = None,
    timeout: float | None = None,
    complete: bool = False,
) -> RunPlan:
    """Check all arguments, and settle those left open by the strategy's own level and defaults."""
    own = strategy.traits
    first = whole_number(seed, "seed")
    seeds = range(first, first + whole_number(runs, "number of runs", least=1, most=sys.maxsize))
    if samples is None:
        samples = own.samples or DEFAULT_SAMPLES
    if window is None:
        window = own.window or DEFAULT_WINDOW
    level = own.level if level is None else level
    check_level(level, window)
    offered: dict[str, Any] = {"samples": whole_number(samples, "number of samples"), "window": window}
    if timeout is not None or "timeout" in own.required:
        offered["timeout"] = timeout
    options = {key: value for key, value in offered.items() if key in own.keywords}
    return RunPlan(strategy, options, seeds, "seed" in own.keywords, level, window, timeout, complete=complete)


def ready_made_plan(name: str, claims: Claims, *, level: str | None, window: int | None) -> RunPlan:
    return plan_runs(LocalStrategy(lambda _board: claims, name), level=level, window=window)._replace(ready_made=True)


def run_plan(
    reading: Reading, plan: RunPlan, wording: Wording = COMMAND_LINE, *, deadline: Deadline | None = None
) -> RunFindings:
    """Solving the board and finding the counterexamples share `deadline`.

    Without one, each gets the plan's time limit, as does every run.
    """
    board = reading.board
    findings, checker = RunFindings(board, plan), None
    try:
        solving = deadline or Deadline(plan.timeout)
        checker = findings.checker = Checker(
            board, level=plan.level, window=plan.window, deadline=solving, untold=plan.strategy.traits.untold
        )
        for seed in plan.seeds:
            Deadline().check()  # for Ctrl-C
            if (claims := _run(findings, seed)) is not None:
                _record(findings, checker, claims, seed)
    except (Contradiction, TooHard, UsageError) as stop:
        findings.stop = stop
    if checker is not None:
        try:
            for layout, refuted in checker.counterexamples(findings.faults(), deadline or Deadline(plan.timeout)):
                findings.counterexamples.append((layout, refuted))
                # A million cells in all take a second to sort, which must not come after the time is up.
                findings.sorted_mines.append(sorted(layout.mines, key=lambda cell: cell[0] * board.width + cell[1]))
        except TooHard as stop:
            findings.stop = findings.stop or TooHard("the search for counterexamples was stopped", limit=stop.limit)
    if findings.stop is not None:
        findings.message = wording.message(findings.stop, reading)
    return findings


def _run(findings: RunFindings, seed: int) -> Claims | None:
    plan = findings.plan
    try:
        return plan.strategy.run(findings.board, {**plan.options, **({"seed": seed} if plan.seeded else {})})
    except CodeFailed as failed:
        findings.failures.setdefault(FailedRun(str(failed), failed.where), []).append(seed)
        findings.cause = failed.__cause__ if findings.cause is None else findings.cause
        return None


def _record(findings: RunFindings, checker: Checker, claims: Claims, seed: int) -> None:
    check = findings.check = checker.check(claims)
    findings.counts[seed] = {kind: len(getattr(check, kind)) for kind in KINDS}
    for fault in faults(claims, check):
        findings.unsound.setdefault(fault, []).append(seed)
    for seeds, cells in (findings.missed, check.missed), (findings.beyond, check.beyond):
        for cell in cells:
            seeds.setdefault(cell, []).append(seed)
