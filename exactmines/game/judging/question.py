"""The question `judge`: what kind of move is this, and what does it risk?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypedDict

from ...analysis.flags import Flags, check_reading, flag_remarks
from ...analysis.question import COMMAND_LINE, Answer, Option, Question, TrustFlags, Wording
from ...claims.coordinates import BASES, ORDERS, ORIGINS, checked_coordinates
from ...core.errors import Contradiction, TooHard
from ...core.limits import Deadline
from ...core.phrases import percent, printable
from ...core.records import as_float
from ...formats import Reading
from .replies import move_in
from .verdicts import Judge, Kind, MoveVerdict


class JudgeOptions(NamedTuple):
    move: Annotated[
        Any,
        Option(
            'A cell to open, `["flag", cell]`, or a model\'s reply as text, a chat or an object.',
            sent_as=str | list[Any] | dict[str, Any],
        ),
    ]
    coords: Annotated[str, Option("The order of the numbers in the move.", choices=ORDERS)] = "row,col"
    base: Annotated[int, Option("The number of the first row and column in the move.", choices=BASES)] = 0
    origin: Annotated[str, Option("The edge that the move counts rows from.", choices=ORIGINS)] = "top"
    trust_flags: TrustFlags = False


class VerdictRecord(TypedDict):
    """All four are null unless the board was solved."""

    kind: Kind | None
    cell: Annotated[Sequence[int] | None, "The cell that the move names, as [row, col] from 0."]
    risk: Annotated[float | None, "The probability of a mine there. Null without a total, or without a legal move."]
    least_risk: Annotated[float | None, "The least such probability on the board. Null without a total."]


@dataclass(kw_only=True)
class JudgeAnswer(Answer):
    flags: Flags
    verdict: MoveVerdict | None = None

    def own_record(self) -> VerdictRecord:
        if (verdict := self.verdict) is None:
            return {"kind": None, "cell": None, "risk": None, "least_risk": None}
        risk, least = (None if chance is None else as_float(chance) for chance in (verdict.risk, verdict.least_risk))
        return {"kind": verdict.kind, "cell": verdict.cell, "risk": risk, "least_risk": least}

    def text(self, name: str) -> str | None:
        if (verdict := self.verdict) is None:
            return None
        line = verdict.kind if verdict.cell is None else f"{verdict.kind} at {verdict.cell}"
        if verdict.risk is not None and verdict.least_risk is not None:
            line += f": a risk of {percent(verdict.risk, 1)}, where the least is {percent(verdict.least_risk, 1)}"
        return "\n".join(map(printable, [name, *self.notes, *flag_remarks(self.flags), line]))


def ask_judge(
    reading: Reading, options: JudgeOptions, deadline: Deadline, wording: Wording = COMMAND_LINE
) -> JudgeAnswer:
    move = move_in(
        options.move, checked_coordinates(options.coords, options.base, options.origin), reading.board.height
    )
    board, flags, _, stop = check_reading(reading, deadline, trust=options.trust_flags)
    answer = JudgeAnswer(board=board, notes=reading.notes, flags=flags)
    try:
        if stop is not None:
            raise stop
        answer.verdict = Judge(board, deadline, reading.board).verdict(move)
    except (Contradiction, TooHard) as error:
        answer.stopped_by(error, wording.message(error, reading))
    return answer


_BOARD = {"board": ["1??", "???"], "total_mines": 1}
QUESTION = Question(
    summary="Give one move its exact verdict and risk",
    options=JudgeOptions,
    run=ask_judge,
    record=VerdictRecord,
    examples={"cell": _BOARD | {"move": [0, 2]}, "reply": _BOARD | {"move": "So I play L(2,2).", "base": 1}},
)
