"""Reading claims on a position."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ...core.board import Board, Cell
from ...core.errors import BoardError
from ...core.limits import Deadline
from ...formats.reading import quoted
from ..coordinates import Coordinates, better_fits
from ..crosscheck import Checker, Claims
from .dialect import PLAIN, Dialect
from .drawings import Drawn, outline, take_drawings
from .endings import Ending, Outline
from .records import Document, about_a_cell, apply_dialect, documents, is_pair, take_apart
from .statements import Named, Pair, Statement, locate, statements
from .transcript import Ignored, Labels, Line, Printed, Read, Transcript
from .words import CLAIMS

_CLEAR_LEAD = 4  # in sound claims less unsound ones
_SOUND_PER_UNSOUND = 4  # at least so many make claims "nearly all sound"
STRICT = ("{cells} is safe", "safe"), ("{cells} is a mine", "mine")


@dataclass(frozen=True, kw_only=True)
class ClaimsRead(Read):
    """`placed` are the claims of a drawing or of our own JSON. The pairs become cells only by some coordinates."""

    height: int
    placed: Claims
    outline: Outline | None = field(default=None, compare=False, repr=False)
    safe_pairs: tuple[Pair, ...] = ()
    mine_pairs: tuple[Pair, ...] = ()
    statements: Sequence[Statement] = field(default=(), compare=False, repr=False)
    row_lines: Sequence[int] = field(default=(), compare=False, repr=False)
    printed: Printed | None = field(default=None, compare=False, repr=False)
    _lines: dict[Coordinates, dict[Cell, dict[str, Line]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def claims(self, coordinates: Coordinates, deadline: Deadline | None = None) -> Claims:
        if not (self.safe_pairs or self.mine_pairs):
            return self.placed
        paced = (deadline or Deadline()).paced

        def cells(placed: Set[Cell], pairs: tuple[Pair, ...]) -> list[Cell]:
            return [*placed, *[locate(pair, coordinates, self.height) for pair in paced(pairs)]]

        return Claims(safe=cells(self.placed.safe, self.safe_pairs), mines=cells(self.placed.mines, self.mine_pairs))

    @property
    def endings(self) -> Sequence[Ending]:
        return self.outline.endings if self.outline else ()

    def since(self, line: int) -> "ClaimsRead":
        """Without the claims above `line`."""
        later = [statement for statement in self.statements if statement.line[0] >= line]
        safe, mines = _pairs(later, Transcript(""))
        placed = Claims() if self.row_lines and self.row_lines[0] < line else self.placed
        return replace(self, placed=placed, safe_pairs=safe, mine_pairs=mines, statements=later)

    def source(self, cell: Cell, coordinates: Coordinates) -> Sequence[Ignored]:
        """The first line that calls `cell` safe and the first that calls it a mine, as far as there are any."""
        if self.printed is None:
            return ()
        if coordinates not in self._lines:
            index = self._lines[coordinates] = {}
            for line, meaning, pairs in self.statements:
                for pair in pairs if meaning != "unflag" else ():
                    index.setdefault(locate(pair, coordinates, self.height), {}).setdefault(meaning, line)
        lines = set(self._lines[coordinates].get(cell, {}).values())
        if self.row_lines and (cell in self.placed.safe or cell in self.placed.mines):
            lines.add((self.row_lines[cell[0]], ""))
        return sorted({self.printed.quote(*line) for line in lines})


def read_claims(
    data: bytes | str, board: Board, dialect: Dialect = PLAIN, *, deadline: Deadline | None = None
) -> ClaimsRead:
    """Raises BoardError if the file is unreadable, and TooHard if a long one is not read by the `deadline`."""
    transcript = Transcript(data, deadline)
    apply_dialect(dialect, transcript, STRICT)
    return _read(transcript, documents(transcript), board, dialect)


def claims_in_json(value: Any, board: Board, deadline: Deadline) -> ClaimsRead:
    """As `read_claims`, for JSON that has been parsed already."""
    return _read(Transcript("", deadline), [Document(1, 1, value)], board, PLAIN)


def _read(transcript: Transcript, found: list[Document], board: Board, dialect: Dialect) -> ClaimsRead:
    if answers := [document for document in found if _is_answer(document)]:
        drawn = _answer(answers, board)
        transcript.note("The output of exactmines solve is always in row,col from 0.")
        transcript.says_nothing = True
        take_apart(transcript, [d._replace(value="") if _is_answer(d) else d for d in found], about_a_cell)
    else:
        take_apart(transcript, found, about_a_cell)
        drawn = take_drawings(transcript, board)
    said = statements(transcript, CLAIMS, dialect)
    safe, mines = _pairs(said, transcript)
    stated = bool(safe or mines or drawn.safe or drawn.mines)
    if drawn.misfit is not None:
        transcript.doubt(*transcript.printed.quote(drawn.misfit.line or 1), names_cell=True)
        if not stated:
            raise transcript.refusal(drawn.misfit.args[0], drawn.misfit.line)
        transcript.note(f"From line {drawn.misfit.line}, {drawn.misfit.args[0]}. It was left out.")
    if drawn.lines:
        transcript.begin_list(drawn.lines[0], Labels({"safe", "mine"}, True))
    return ClaimsRead(
        outline=Outline(transcript, (statement.line[0] for statement in said)),
        height=board.height,
        placed=Claims(safe=drawn.safe, mines=drawn.mines),
        safe_pairs=safe,
        mine_pairs=mines,
        statements=said,
        row_lines=drawn.lines,
        printed=transcript.printed,
        **transcript.account(stated, "claim", "(2, 5) is safe"),
    )


def better_fit(
    read: ClaimsRead, checker: Checker, declared: Coordinates, deadline: Deadline | None = None
) -> Coordinates | None:
    """A convention under which the pairs are nearly all sound, if under the declared one they are far from it.

    Raises TooHard if there are thousands of pairs and the `deadline` passes.
    """
    if not (read.safe_pairs or read.mine_pairs):
        return None
    pairs_alone = replace(read, placed=Claims())

    @cache
    def counts(coordinates: Coordinates) -> tuple[int, int]:
        check = checker.check(pairs_alone.claims(coordinates, deadline))
        return len(check.correct), len(check.wrong) + len(check.unproven)

    def clear_lead(other: Coordinates) -> int:
        other_sound, other_unsound = counts(other)
        lead = (other_sound - other_unsound) - (sound - unsound)
        return lead if lead >= _CLEAR_LEAD else 0

    sound, unsound = counts(declared)
    if (sound and not unsound) or not (better := better_fits(declared.others(), clear_lead)):
        return None
    best_sound, best_unsound = counts(better[0])
    enough = best_sound > sound and best_sound >= (2 if best_sound == len(checker.decided) else 3)
    return better[0] if enough and _SOUND_PER_UNSOUND * best_unsound <= min(best_sound, unsound) else None


def _pairs(found: list[Statement], transcript: Transcript) -> tuple[tuple[Pair, ...], tuple[Pair, ...]]:
    """The safe cells and the mines, each once. Named(2, 5) equals (2, 5), but may be another cell."""
    said: dict[str, dict[tuple[Pair, bool], Pair]] = {"safe": {}, "mine": {}}
    for _, meaning, pairs in transcript.deadline.paced(found):
        for pair in transcript.deadline.paced(pairs):
            key = pair, isinstance(pair, Named)
            if meaning in said:
                said[meaning][key] = pair
            elif said["mine"].pop(key, None):
                transcript.note("A flag that was taken back claims nothing.")
    return tuple(said["safe"].values()), tuple(said["mine"].values())


def _is_answer(document: Document) -> bool:
    return document.is_ours("total_mines") and isinstance(document.value.get("board"), list)


def _answer(answers: list[Document], board: Board) -> Drawn:
    """The last of `solve`'s answers that is about this board."""
    for line, _, answer in reversed(answers):
        if outline(list(map(str, answer["board"]))) == outline(board.rows):
            if "safe" not in answer:
                raise BoardError(f"the JSON has no answer: its status is {quoted(str(answer['status']))}", line=line)
            return Drawn(_cells(answer["safe"], line), _cells(answer.get("mines", []), line))
    raise BoardError("the JSON is the answer for another board", line=answers[0].first)


def _cells(pairs: Any, line: int) -> frozenset[Cell]:
    if not (isinstance(pairs, list) and all(map(is_pair, pairs))):
        raise BoardError("safe and mines must be lists of [row, col]", line=line)
    return frozenset((row, col) for row, col in pairs)
