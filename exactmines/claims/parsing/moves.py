"""The log of a game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...core.errors import BoardError
from ...core.limits import Deadline
from .dialect import PLAIN, Dialect
from .records import Document, about_a_cell, apply_dialect, documents, is_pair, take_apart
from .statements import Pair, statements
from .transcript import Ignored, Printed, Read, Transcript
from .words import MOVES

ACTIONS = ("open", "flag", "unflag", "hint")
STRICT = (*((f"{action} {{cells}}", action) for action in ACTIONS), ("hint", "hint"))

# A verbose log redraws the board after every move. Such a row has no word, and is not a move such as `F 2 5`.
_BOARD_ROW = re.compile(
    r"(?![\s|]*+(?:[FO][\s|:]*+)?\d++[\s|]++\d++[\s|:]*+[FO]?[\s|]*+\Z)"
    r"(?=\s*+[^\s#]|\s*+#[\s#]*+\S)(?:[-\s\d.?#*_|+:@!\u2500-\u25ff]++|[MFXHUB]++(?![A-Za-z]))++"
)
_NO_PAIR: Sequence[Pair | None] = (None,)
_SEVERAL = "the log holds several games, and a layout is played once"
_SEVERAL_PLAYED = re.compile(r"^# Won \d+ of \d+ games", re.MULTILINE)


class Logged(NamedTuple):
    """One move of a log. Only a hint may lack its pair."""

    line: int
    action: str
    pair: Pair | None


@dataclass(frozen=True, kw_only=True)
class MovesRead(Read):
    """`ours` is true of our own JSON, whose pairs are cells already. For all others `locate` gives the cell."""

    moves: Sequence[Logged]
    ours: bool
    printed: Printed | None = field(default=None, compare=False, repr=False)

    def source(self, move: Logged) -> Sequence[Ignored]:
        """The line behind one of `moves`."""
        return [self.printed.quote(move.line, f"{move.action} {move.pair or ''}")] if self.printed else []


def read_moves(data: bytes | str, dialect: Dialect = PLAIN, *, deadline: Deadline | None = None) -> MovesRead:
    """Raises BoardError if the file is unreadable, and TooHard if a long one is not read by the `deadline`."""
    transcript = Transcript(data, deadline)
    apply_dialect(dialect, transcript, STRICT)
    found = documents(transcript)
    games = [document for document in found if document.is_ours("mean_hints", "moves_by_strategy")]
    if len(games) > 1 or _SEVERAL_PLAYED.search(transcript.text):
        raise BoardError(_SEVERAL)
    if games:
        moves = _our_moves(games[0])
        transcript.note("Read as the JSON of exactmines: row,col from 0.")
    else:
        take_apart(transcript, found, about_a_cell)
        _skip_boards(transcript)
        moves = [
            Logged(number, action, pair)
            for (number, _), action, pairs in transcript.deadline.paced(statements(transcript, MOVES, dialect))
            for pair in pairs or _NO_PAIR
        ]
    account = transcript.account(bool(moves), "move", "open (2, 5)")
    return MovesRead(moves=moves, ours=bool(games), printed=transcript.printed, **account)


def _skip_boards(transcript: Transcript) -> None:
    """Pass over redrawn boards. A row counts only beside another: alone, it may be a move in an odd form."""
    is_row = [_BOARD_ROW.fullmatch(text) is not None for _, text in transcript.deadline.paced(transcript.lines)]
    for at, (above, this, below) in enumerate(zip([False, *is_row], is_row, [*is_row[1:], False])):
        if this and (above or below):
            transcript.skip(at, may_crash=False)


def _our_moves(game: Document) -> list[Logged]:
    moves = game.value.get("moves")
    if isinstance(moves, list) and moves and isinstance(moves[0], list):  # play has a list for each game
        if len(moves) > 1:
            raise BoardError(_SEVERAL, line=game.first)
        moves = moves[0]
    if not (isinstance(moves, list) and all(map(_is_move, moves))):
        raise BoardError("the JSON has no list of moves, each with an action and a cell", line=game.first)
    return [Logged(game.first, move["action"], (move["cell"][0], move["cell"][1])) for move in moves]


def _is_move(move: Any) -> bool:
    return isinstance(move, dict) and move.get("action") in ACTIONS and is_pair(move.get("cell"))
