"""The question `solve`: which cells are forced, and with what probability is each of the others a mine?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypedDict

from ...core.board import FLAG, HIDDEN, Board, Cell
from ...core.errors import Contradiction, TooHard, UsageError
from ...core.index import cells_in
from ...core.limits import Deadline
from ...core.phrases import counted, digits, fraction_text
from ...core.records import Cells, Record, status_record
from ...core.result import DEFAULT_WINDOW, LEVELS, Result
from ...engine import backends
from ...engine.constraints import runs
from ...engine.front import SearchContext
from ...formats import Reading
from ..flags import CheckedBoard, Flags, check_reading, doubtful_flags, without_flags
from ..forced_cells import check_level, solve_on
from ..question import COMMAND_LINE, Answer, Option, Question, TrustFlags, WindowSide, Wording
from . import report

if TYPE_CHECKING:
    from fractions import Fraction

    from rich.console import RenderableType

    from ..odds import Odds

# Every cell repeats its fraction in full, so a large board could ask for more text than there is memory.
MAX_FRACTION_TEXT = 256 << 20


class SolveOptions(NamedTuple):
    """`density` and `exact` imply `probabilities`."""

    backend: str = "sat"
    level: Annotated[str, Option("How much reasoning to use.", choices=LEVELS)] = "total"
    window: WindowSide = DEFAULT_WINDOW
    ignore_flags: Annotated[bool, Option("Hide every flag and known mine, even those that are proved.")] = False
    probabilities: Annotated[bool, Option("Count the layouts, and give each cell's chance of a mine.")] = False
    density: Annotated[
        "Fraction | float | str | None",
        Option("Chances from a prior such as 0.2 or `1/5`, without a total.", sent_as=float | str | None),
    ] = None
    exact: Annotated[bool, Option("Give the chances as fractions too.")] = False
    trust_flags: TrustFlags = False

    @property
    def wants_odds(self) -> bool:
        return self.probabilities or self.exact or self.density is not None


class SolutionRecord(TypedDict, total=False):
    unsure: Annotated[Cells, "For a picture: the cells that were read as hidden for doubt."]
    safe: Annotated[Cells, "Unless there is a contradiction."]
    mines: Annotated[Cells, "Unless there is a contradiction."]
    undecided: Annotated[int, "The hidden cells that are proved not to be forced."]
    unresolved: Annotated[int, "If incomplete: the cells that the search did not reach."]
    density: Annotated[str | None, "With probabilities: the prior, as a fraction."]
    layouts: Annotated[str, "With probabilities: the layouts that fit, in decimal digits."]
    safest: Annotated[Cells, "With probabilities."]
    allowed_totals: Annotated[list[list[int]] | None, "With probabilities: runs of [first, last]."]
    probabilities: Annotated[list[list[float | None]], "The chance of a mine; null unless hidden."]
    fractions: Annotated[list[list[str | None]], "With `exact`: the same grid, as in `1/3`."]


@dataclass(kw_only=True)
class SolveAnswer(Answer):
    """`allowed_totals` holds runs (first, last), and `fractions` a text such as "1/3" for each hidden cell.

    Only a picture has `unsure`: the cells that were read as hidden for doubt.
    """

    flags: Flags = field(default_factory=Flags)
    options: SolveOptions = field(default_factory=SolveOptions)
    result: Result | None = None
    odds: "Odds | None" = None
    allowed_totals: Sequence[tuple[int, int]] | None = None
    fractions: list[list[str | None]] | None = None
    unsure: Sequence[Cell] | None = None

    @property
    def trouble(self) -> str:
        return report.headline(self)

    def record(self) -> Record:
        """An error has the shape of one about an unreadable board."""
        return {**status_record(self.stop, self.message)} if self.status == "error" else super().record()

    def own_record(self) -> SolutionRecord:
        record = SolutionRecord()
        if self.unsure is not None:
            record["unsure"] = sorted(self.unsure)
        if (result := self.result) is not None:
            record |= {"safe": sorted(result.safe), "mines": sorted(result.mines), "undecided": len(result.undecided)}
            if self.status == "incomplete":
                record["unresolved"] = len(result.unresolved)
        if (odds := self.odds) is not None:
            record |= {
                "density": None if odds.density is None else fraction_text(odds.density),
                "layouts": digits(odds.layouts),
                "safest": sorted(odds.safest),
                "allowed_totals": None if self.allowed_totals is None else list(map(list, self.allowed_totals)),
                "probabilities": odds.as_floats(),
            }
        if self.fractions is not None:
            record["fractions"] = self.fractions
        return record

    def text(self, name: str) -> str | None:
        return None if self.status == "error" else report.answer_text(name, self)

    def view(self, name: str) -> "RenderableType | None":
        return None if self.status == "error" else report.answer_view(name, self)


def check_solve_options(options: SolveOptions, wording: Wording = COMMAND_LINE) -> None:
    if options.ignore_flags and options.trust_flags:
        raise UsageError(f"give only one of {wording.option('ignore_flags')} and {wording.option('trust_flags')}")
    if options.wants_odds and options.level != "total":
        raise UsageError(
            f"probabilities use all that is known, so they cannot be had at level {options.level}; "
            f"to count by the clues alone, leave out the total ({wording.option('no_total')})"
        )
    check_level(options.level, options.window)
    if options.density is not None:
        from ..odds import exact_density

        exact_density(options.density)


def ask_solve(
    reading: Reading, options: SolveOptions, deadline: Deadline, wording: Wording = COMMAND_LINE
) -> SolveAnswer:
    check_solve_options(options, wording)
    if options.density is not None and (total := reading.board.total_mines) is not None:
        # This is an answer, and is not raised, because the same options may suit the next board.
        cause = f"a density needs a board without a total, but this one has {counted(total, 'mine')}"
        refusal = UsageError(f"{cause}: leave it out ({wording.option('no_total')})")
        return SolveAnswer(board=reading.board, options=options).stopped_by(refusal)
    board, flags, result, stop = _solved(reading, options, deadline)
    unsure = None if reading.screenshot is None else reading.screenshot.seen.unsure
    answer = SolveAnswer(board=board, notes=reading.notes, flags=flags, options=options, result=result, unsure=unsure)
    if stop is not None:
        return answer.stopped_by(stop, wording.message(stop, reading))
    if options.wants_odds:
        _add_odds(answer, deadline)
    return answer


def _solved(reading: Reading, options: SolveOptions, deadline: Deadline) -> CheckedBoard:
    """The board that is solved, what became of its flags, and its result at the level that is asked for."""
    if options.ignore_flags:
        solved = _solve(CheckedBoard(without_flags(reading.board), Flags()), options, deadline)
        if solved.result is None:
            return solved
        wrong, unproven = doubtful_flags(cells_in(reading.board.rows, FLAG), solved.result)
        return solved._replace(flags=Flags(wrong=wrong, unproven=unproven))
    checked = check_reading(reading, deadline, trust=options.trust_flags, backend=options.backend)
    if options.level == "total":
        return checked if checked.result or checked.stop else _solve(checked, options, deadline)
    if isinstance(checked.stop, Contradiction) and checked.stop.uses_total:
        # The lower levels take no notice of a wrong total, so the clues alone must prove the flags.
        checked = check_reading(reading._replace(board=Board(reading.board.rows)), deadline, backend=options.backend)
        checked = checked._replace(board=Board(checked.board.rows, reading.board.total_mines))
    return checked if isinstance(checked.stop, Contradiction) else _solve(checked, options, deadline)


def _solve(checked: CheckedBoard, options: SolveOptions, deadline: Deadline) -> CheckedBoard:
    context = SearchContext(backends.load(options.backend), deadline)
    try:
        return checked._replace(result=solve_on(context, checked.board, options.level, options.window))
    except Contradiction as conflict:
        return checked._replace(result=None, stop=conflict)
    except TooHard as limit:
        return checked._replace(result=limit.partial, stop=limit)


def _add_odds(answer: SolveAnswer, deadline: Deadline) -> None:
    """Add the counts, most wanted first, so that a limit costs only what comes after it."""
    from ...engine.counting.budget import Budget
    from ..odds import allowed_totals, checked_density, count_board

    board, options = answer.board, answer.options
    try:
        answer.odds = count_board(board, checked_density(board, options.density), Budget(deadline), answer.result)
        if options.exact:
            answer.fractions = _fractions(answer.odds, deadline)
    except TooHard as stop:
        answer.stopped_by(stop, f"{'counting' if answer.odds is None else 'writing the fractions'} stopped: {stop}")
        return
    try:
        answer.allowed_totals = runs(allowed_totals(board, timeout=deadline))
    except TooHard as stop:
        answer.notes = (*answer.notes, f"the totals that the clues allow are not known: {stop}")


def _fractions(odds: "Odds", deadline: Deadline) -> list[list[str | None]]:
    # By identity: cells with the same count share one Fraction, and hashing a huge one for each cell is slow.
    texts: dict[int, tuple[Fraction, str]] = {}

    def written(chance: "Fraction") -> str:
        if id(chance) not in texts:
            deadline.check()
            texts[id(chance)] = chance, fraction_text(chance)
        return texts[id(chance)][1]

    grid, size = [], 0
    for r, row in enumerate(odds.board.rows):
        deadline.check()
        cells = enumerate(deadline.paced(row))
        grid.append([written(odds[r, c]) if symbol == HIDDEN else None for c, symbol in cells])
        size += sum(map(len, filter(None, grid[-1])))
        if size > MAX_FRACTION_TEXT:
            raise TooHard(f"they would pass the limit of {MAX_FRACTION_TEXT >> 20} MiB of text", limit="memory")
    return grid


QUESTION = Question(
    summary="Find the forced cells, and the odds of the rest",
    options=SolveOptions,
    run=ask_solve,
    record=SolutionRecord,
    examples={
        "rows": {"board": ["1??", "???"], "total_mines": 1},
        "text": {"board": "mines: 1\n1??\n???\n", "probabilities": True},
        "prior": {"board": ["1??", "???"], "density": "1/5", "exact": True},
        "impossible": {"board": ["2?", "1?"]},
    },
)
