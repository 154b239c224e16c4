"""A reward for a model's move that goes by the board alone, so that luck earns nothing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..claims.coordinates import checked_coordinates
from ..core.board import FLAG, Board
from ..core.errors import BoardError, Contradiction, TooHard, UsageError
from ..core.index import cells_in
from ..core.limits import Deadline
from ..formats import Reading, ReadOptions, board_from_json, read_board
from ..game.judging.question import JudgeOptions, ask_judge
from ..game.judging.verdicts import OPENINGS, MoveVerdict

SCALE: Mapping[str, float] = {
    "proved": 1.0,
    "forced guess": 0.5,
    "flag": 0.25,
    "needless guess": -0.25,
    "unproven flag": -0.5,
    "wrong flag": -1.0,
    "fatal": -1.0,
    "illegal": -1.0,
    "unreadable": -1.0,
}


def reward_with(
    scale: Mapping[str, float] | Callable[[MoveVerdict], float] | None = None,
    *,
    risk_weight: float = 2.0,
    coords: str = "row,col",
    base: int = 0,
    origin: str = "top",
    symbols: str | None = None,
    timeout: float | None = 60,
) -> Callable[..., list[float]]:
    """Return a function like `reward`, with other settings.

    `scale` replaces the rewards of the kinds that it names. A guess then loses `risk_weight` times its risk beyond the
    least, but never earns less than "fatal". `scale` may instead be any function of the verdict that `judge` gives.
    `coords`, `base` and `origin` are as for `judge`, and `symbols` as for `read`. `timeout` is for each move.
    """
    coordinates = checked_coordinates(coords, base, origin)
    worth = scale if callable(scale) else _by_kind(scale or {}, risk_weight)

    def reward(
        completions: Sequence[Any], *, board: Any = None, total_mines: Any = None, **_columns: Any
    ) -> list[float]:
        """Return the reward for each of `completions`: a reply's text, or a list of chat messages.

        `board` has a board for each, as a Board, text or rows, and `total_mines` may have their totals. One Board,
        text or total stands for all. Other columns are ignored. A proved move earns 1, a forced guess up to 0.5 and a
        proved flag 0.25. All else earns less than 0, and an illegal or unreadable move -1.

        Raises BoardError, Contradiction or TooHard, with its index, for a board that cannot be judged.
        """
        if board is None or isinstance(completions, str):
            raise UsageError("a reward takes a list of completions, and the data set's column `board`")
        boards, totals = (
            _column(board, "board", len(completions)),
            _column(total_mines, "total_mines", len(completions)),
        )
        rewards = []
        for at, completion in enumerate(completions):
            try:
                reading = _reading(boards[at], totals[at], symbols)
                answer = ask_judge(reading, JudgeOptions(completion, *coordinates), Deadline(timeout))
                if answer.verdict is None:
                    raise answer.stop or AssertionError
            except (BoardError, Contradiction, TooHard) as error:
                error.args = (f"board[{at}]: {error.args[0]}",)
                raise
            rewards.append(float(worth(answer.verdict)))
        return rewards

    return reward


def _by_kind(changes: Mapping[str, float], risk_weight: float) -> Callable[[MoveVerdict], float]:
    if unknown := changes.keys() - SCALE.keys():
        raise UsageError(f"no move is of the kind {min(unknown)!r}: the kinds are {', '.join(SCALE)}")
    scale = {**SCALE, **changes}

    def worth(verdict: MoveVerdict) -> float:
        if verdict.kind not in OPENINGS or verdict.risk is None or verdict.least_risk is None:
            return scale[verdict.kind]
        floor = min(scale["fatal"], scale[verdict.kind])
        return max(floor, scale[verdict.kind] - risk_weight * float(verdict.risk - verdict.least_risk))

    return worth


def _column(values: Any, name: str, length: int) -> Sequence[Any]:
    if isinstance(values, Board | str) or not hasattr(values, "__len__"):
        return [values] * length
    if len(values) != length:
        raise UsageError(f"there are {length} completions, but `{name}` has {len(values)} entries")
    return list(values)


def _reading(board: Any, total: Any, symbols: str | None) -> Reading:
    if isinstance(board, Board):
        return Reading(board if total is None else Board(board.rows, total), flags=cells_in(board.rows, FLAG))
    options = ReadOptions(mines=None if total is None else int(total), symbols=symbols)
    if isinstance(board, str):
        return read_board(board, options)
    return board_from_json(board if isinstance(board, dict) else {"board": _as_lists(board)}, options)


def _as_lists(rows: Any) -> Any:
    return rows.tolist() if hasattr(rows, "tolist") else list(rows) if isinstance(rows, tuple) else rows


reward = reward_with()
