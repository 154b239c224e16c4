"""What `solve` is asked about a board, from reading to answer, with every outcome as a value."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...core.board import FLAG, HIDDEN, Board, Cell
from ...core.errors import Contradiction, Status, TooHard, UsageError, status_of
from ...core.index import cells_in
from ...core.limits import Deadline
from ...core.phrases import counted, digits
from ...core.records import Record, board_record, conflict_record, sorted_pairs
from ...core.result import DEFAULT_WINDOW, Result
from ...engine import backends
from ...engine.constraints import runs
from ...engine.front import SearchContext
from ...formats import Reading
from ..flags import CheckedBoard, Flags, check_reading, doubtful_flags, flags_record, without_flags
from ..forced_cells import check_level, solve_on
from ..question import COMMAND_LINE, Wording

if TYPE_CHECKING:
    from fractions import Fraction

    from ..odds import Odds

# Every cell repeats its fraction in full, so a large board could ask for more text than there is memory.
MAX_FRACTION_TEXT = 256 << 20


class Question(NamedTuple):
    """What is asked of a board. `density` and `exact` imply `probabilities`; `timeout` covers all the work."""

    backend: str = "sat"
    level: str = "total"
    window: int = DEFAULT_WINDOW
    ignore_flags: bool = False
    timeout: float | None = None
    probabilities: bool = False
    density: "Fraction | None" = None
    exact: bool = False
    trust_flags: bool = False

    @property
    def wants_odds(self) -> bool:
        return self.probabilities or self.exact or self.density is not None


class Answer(NamedTuple):
    """What became of a question. `message` says why `status` is not "solved".

    `board` is the board that was solved, so it has only the flags that were relied on. Only an error has none.
    `allowed_totals` holds runs (first, last), and `fractions` a text such as "1/3" for each hidden cell.
    Only a picture has `unsure`: the cells that were read as hidden for doubt.
    """

    status: Status
    question: Question = Question()
    board: Board | None = None
    result: Result | None = None
    conflict: Contradiction | None = None
    message: str | None = None
    notes: Sequence[str] = ()
    flags: Flags = Flags()
    odds: "Odds | None" = None
    allowed_totals: Sequence[tuple[int, int]] | None = None
    fractions: Sequence[Sequence[str | None]] | None = None
    unsure: Sequence[Cell] | None = None


def check_question(question: Question, wording: Wording = COMMAND_LINE) -> None:
    if question.ignore_flags and question.trust_flags:
        raise UsageError(f"give only one of {wording.option('ignore_flags')} and {wording.option('trust_flags')}")
    if question.wants_odds and question.level != "total":
        raise UsageError(
            f"probabilities use all that is known, so they cannot be had at level {question.level}; "
            f"to count by the clues alone, leave out the total ({wording.option('no_total')})"
        )


def answer_board(reading: Reading, question: Question, wording: Wording = COMMAND_LINE) -> Answer:
    """Answer `question`. Only a question that makes no sense raises, with a `UsageError`."""
    check_question(question, wording)
    check_level(question.level, question.window)
    deadline = Deadline(question.timeout)
    if question.density is not None and reading.board.total_mines is not None:
        # The fault of this board alone: the same question may suit the next one.
        total = counted(reading.board.total_mines, "mine")
        message = f"a density needs a board without a total, but this one has {total}"
        return Answer(
            status="error", question=question, message=f"{message}: leave it out ({wording.option('no_total')})"
        )
    board, flags, result, stop = _solved(reading, question, deadline)
    answer = Answer(
        status=status_of(stop),
        question=question,
        board=board,
        result=result,
        conflict=stop if isinstance(stop, Contradiction) else None,
        message=None if stop is None else wording.message(stop, reading),
        notes=tuple(reading.notes),
        flags=flags,
        unsure=None if reading.screenshot is None else reading.screenshot.seen.unsure,
    )
    return _with_odds(answer, board, deadline) if question.wants_odds and stop is None else answer


def _solved(reading: Reading, question: Question, deadline: Deadline) -> CheckedBoard:
    """The board that is solved, what became of its flags, and its result at the level that is asked for."""
    if question.ignore_flags:
        solved = _solve(CheckedBoard(without_flags(reading.board), Flags()), question, deadline)
        if solved.result is None:
            return solved
        wrong, unproven = doubtful_flags(cells_in(reading.board.rows, FLAG), solved.result)
        return solved._replace(flags=Flags(wrong=wrong, unproven=unproven))
    checked = check_reading(reading, deadline, trust=question.trust_flags, backend=question.backend)
    if question.level == "total":
        return checked if checked.result or checked.stop else _solve(checked, question, deadline)
    if isinstance(checked.stop, Contradiction) and checked.stop.uses_total:
        # The lower levels take no notice of a wrong total, so the clues alone must prove the flags.
        checked = check_reading(reading._replace(board=Board(reading.board.rows)), deadline, backend=question.backend)
        checked = checked._replace(board=Board(checked.board.rows, reading.board.total_mines))
    return checked if isinstance(checked.stop, Contradiction) else _solve(checked, question, deadline)


def _solve(checked: CheckedBoard, question: Question, deadline: Deadline) -> CheckedBoard:
    context = SearchContext(backends.load(question.backend), deadline)
    try:
        return checked._replace(result=solve_on(context, checked.board, question.level, question.window))
    except Contradiction as conflict:
        return checked._replace(result=None, stop=conflict)
    except TooHard as limit:
        return checked._replace(result=limit.partial, stop=limit)


def _with_odds(answer: Answer, board: Board, deadline: Deadline) -> Answer:
    """Add the counts, most wanted first, so that a limit costs only what comes after it."""
    from ...engine.counting.budget import Budget
    from ..odds import allowed_totals, checked_density, count_board

    try:
        odds = count_board(board, checked_density(board, answer.question.density), Budget(deadline), answer.result)
        answer = answer._replace(odds=odds)
        if answer.question.exact:
            answer = answer._replace(fractions=_fractions(odds, deadline))
    except TooHard as stop:
        stage = "counting" if answer.odds is None else "writing the fractions"
        return answer._replace(status=status_of(stop), message=f"{stage} stopped: {stop}")
    try:
        return answer._replace(allowed_totals=runs(allowed_totals(board, timeout=deadline)))
    except TooHard as stop:
        note = f"the totals that the clues allow are not known: {stop}"
        return answer._replace(notes=(*answer.notes, note))


def _fractions(odds: "Odds", deadline: Deadline) -> list[list[str | None]]:
    # By identity: cells with the same count share one Fraction, and hashing a huge one for each cell is slow.
    texts: dict[int, tuple[Fraction, str]] = {}

    def written(chance: "Fraction") -> str:
        if id(chance) not in texts:
            deadline.check()
            below = "" if chance.denominator == 1 else f"/{digits(chance.denominator)}"
            texts[id(chance)] = chance, digits(chance.numerator) + below
        return texts[id(chance)][1]

    grid, size = [], 0
    for r, row in enumerate(odds.board.rows):
        deadline.check()
        cells = enumerate(deadline.paced(row))
        grid.append([written(odds[r, c]) if symbol == HIDDEN else None for c, symbol in cells])
        size += sum(map(len, filter(None, grid[-1])))
        if size > MAX_FRACTION_TEXT:
            raise TooHard(f"they would pass the limit of {MAX_FRACTION_TEXT >> 20} MiB of text")
    return grid


def answer_record(answer: Answer) -> Record:
    """The caller puts its own name for the board in front, such as `file`."""
    record: Record = {"status": answer.status}
    if answer.message is not None:
        record["message"] = answer.message
    if answer.board is None:
        return record
    record |= board_record(answer.board)
    if answer.unsure is not None:
        record["unsure"] = sorted_pairs(answer.unsure)
    if answer.conflict is not None:
        record["conflict"] = conflict_record(answer.conflict)
    if (result := answer.result) is not None:
        # Tuples are written just as lists are, and a few hundred thousand lists would keep the collector busy.
        record |= {
            "safe": sorted(result.safe),
            "mines": sorted(result.mines),
            "undecided": len(result.undecided),
        }
        if answer.status == "incomplete":
            record["unresolved"] = len(result.unresolved)
    record |= flags_record(answer.board, answer.flags)
    return record | _odds_record(answer) | {"notes": list(answer.notes)}


def _odds_record(answer: Answer) -> Record:
    if (odds := answer.odds) is None:
        return {}
    density, totals = odds.density, answer.allowed_totals
    record: Record = {
        "density": None if density is None else f"{digits(density.numerator)}/{digits(density.denominator)}",
        "layouts": digits(odds.layouts),
        "safest": sorted(odds.safest),
        "allowed_totals": None if totals is None else list(map(list, totals)),
        "probabilities": odds.as_floats(),
    }
    return record if answer.fractions is None else record | {"fractions": answer.fractions}
