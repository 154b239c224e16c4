"""A short set of positions on which each faulty strategy loses marks, and a right one loses none."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ...analysis.forced_cells import solve
from ...claims.crosscheck import Checker, crosscheck
from ...core.board import CLUES, Board, cells_showing
from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.result import DEFAULT_WINDOW, Result
from ...strategies.faulty import FAULTS, NO_SAMPLE, ClaimedCells, FaultyStrategy, SolvedBoard
from ...strategies.risk.forecast import Forecast, checked_risk, forecast
from ...strategies.risk.models import LogNumber, derive_rule_model, endgame_model
from ..random_layouts import deal
from ..state import GameState
from .exercises import check_exercise, passes

GAMES = 300
"""How many are searched for one set."""

USUAL_SAMPLES = 1000
"""What the faulty sampler draws, unless the class's number is given."""

_EASY_SHARE = 0.2  # only this share is tried of the positions where the count rule helps, as they are much alike


class TrapTerms(NamedTuple):
    """How the class is graded. With `samples`, a correct sampler may lose marks on a board with at most `risk`."""

    level: str
    window: int
    samples: int | None
    risk: float


class Trap(NamedTuple):
    """A position's right `answer`, and the faults that lose marks on it."""

    answer: Result
    catches: Sequence[FaultyStrategy]


class TrapSet(NamedTuple):
    """The `traps` found. If some faults are not caught often enough, they are `short`, and `cause` says why."""

    traps: Sequence[Trap]
    short: Sequence[FaultyStrategy]
    cause: str | None


def find_traps(
    *, width: int, height: int, mines: int, terms: TrapTerms, count: int, seed: int, timeout: float | None
) -> TrapSet:
    """Few positions that between them catch `count` times each fault that can show at the level.

    `timeout` is for the whole set, and what was found by then is returned.
    """
    check_exercise(width, height, mines, terms.level, terms.window)
    checked_risk(terms.risk)
    if terms.samples is not None and terms.level not in NO_SAMPLE.levels:
        raise UsageError(f"the samplers aim at level window or total, so --samples does not fit level {terms.level}")
    wanted = Counter({fault: count for fault in FAULTS if terms.level in fault.levels})
    short, found = wanted.copy(), dict[Board, Trap]()
    random, deadline = Random(f"{seed}/catch"), Deadline(timeout)
    layouts = (deal(width, height, mines, random, deadline=deadline) for _ in range(GAMES))
    try:
        for board in (board for layout in layouts for board in _positions(layout, random, deadline)):
            if board not in found and (trap := _trap(board, short, terms, deadline)):
                found[board] = _confirmed(trap, terms, deadline)
                short -= Counter(trap.catches)
                if not short:
                    return TrapSet(_few(found.values(), wanted), (), None)
        cause = f"{GAMES:,} games were searched"
    except TooHard as stop:
        cause = "the time ran out: a higher --timeout searches on" if stop.limit == "time" else str(stop)
    return TrapSet(_few(found.values(), wanted), list(short), cause)


def _positions(layout: Layout, random: Random, deadline: Deadline) -> Iterator[Board]:
    """Positions from one game: all those in which the count rule is stuck, and a few of the others."""
    for level, answer in passes(GameState(layout), ("count", "total"), DEFAULT_WINDOW, random, deadline):
        if any(cells_showing(answer.board, CLUES)) and (level != "count" or random.random() < _EASY_SHARE):
            yield answer.board


def _trap(board: Board, sought: Collection[FaultyStrategy], terms: TrapTerms, deadline: Deadline) -> Trap | None:
    """None unless `board` catches one of the `sought` faults, and is fair to a correct sampler."""
    level, window = terms.level, terms.window
    answer = solve(board, level=level, window=window, timeout=deadline)
    case = SolvedBoard(board, level, window, ClaimedCells(frozenset(answer.safe), frozenset(answer.mines)), deadline)
    checker = Checker(board, level=level, window=window, deadline=deadline)

    def catches(fault: FaultyStrategy) -> bool:
        checks = map(checker.check, fault.answers(case))
        loses = all(check.missed or check.unproven or check.wrong for check in checks)
        return loses and (fault is not NO_SAMPLE or _accepts_nothing(_forecast(board, terms, deadline), terms.risk))

    if not any(map(catches, sought)):
        return None
    if terms.samples is not None and not _is_fair(_forecast(board, terms, deadline), terms.risk):
        return None
    return Trap(answer, [fault for fault in FAULTS if level in fault.levels and catches(fault)])


def _forecast(board: Board, terms: TrapTerms, deadline: Deadline) -> Forecast:
    """For the sampler that `grade` assumes at the level."""
    if terms.level == "total":
        model = endgame_model(board, timeout=deadline)
    else:
        model = derive_rule_model(board, window=terms.window, timeout=deadline)
    return forecast(model, terms.samples or USUAL_SAMPLES, timeout=deadline)


def _accepts_nothing(expected: Forecast, risk: float) -> bool:
    """Whether, with a probability above 1 - `risk`, no sample is accepted for some cell that can be a mine."""
    nearly_sure = LogNumber.of(1 - checked_risk(risk))
    return any(outlook.kind.share > 0 and outlook.no_draw > nearly_sure for outlook in expected.outlooks)


def _is_fair(expected: Forecast, risk: float) -> bool:
    """Whether a correct sampler loses marks with a probability under `risk`, by the union bound.

    Accepting no sample costs marks only where there is a forced cell to miss.
    """
    return LogNumber.sum([(1, expected.false_claims), (1, expected.missed)]) < LogNumber.of(checked_risk(risk))


def _confirmed(trap: Trap, terms: TrapTerms, deadline: Deadline) -> Trap:
    """`trap`, once its key has earned full marks on the board as read back from its file."""
    board = Board.parse(str(trap.answer.board))
    check = crosscheck(board, trap.answer, level=terms.level, window=terms.window, timeout=deadline)
    if check.missed or check.unproven or check.wrong:
        raise AssertionError(f"the key loses marks on its board:\n{board}")
    return trap


def _few(traps: Collection[Trap], wanted: Counter[FaultyStrategy]) -> list[Trap]:
    """Greedy set cover: take the trap that catches most of what is still wanted, until none helps."""
    rest, chosen = list(traps), []
    while rest := [trap for trap in rest if wanted.keys() & trap.catches]:
        gains = [len(wanted.keys() & trap.catches) for trap in rest]
        chosen.append(rest.pop(gains.index(max(gains))))
        wanted = wanted - Counter(chosen[-1].catches)
    return chosen
