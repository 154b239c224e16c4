"""The question `explain`: why is this cell safe, a mine or undecided?"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, TypedDict

from ...core.board import FLAG, Cell, hidden_cell
from ...core.errors import Contradiction, TooHard
from ...core.index import CellSet
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import printable
from ...core.records import Cells
from ...core.result import DEFAULT_WINDOW
from ...formats import Reading
from ..flags import Flags, check_reading, flag_remarks, only_known_mines
from ..question import COMMAND_LINE, Answer, Option, Question, TrustFlags, WindowSide, Wording
from . import explain
from .explanation import Explanation
from .hints import Hint, HintKind, next_step
from .report import ReasonView, reason_text, step_lines
from .steps import Step, impossible

if TYPE_CHECKING:
    from rich.console import RenderableType


class ExplainOptions(NamedTuple):
    cell: Annotated[Cell | None, Option("The hidden cell, as [row, col] from 0. Without it, you get a hint.")] = None
    window: WindowSide = DEFAULT_WINDOW
    trust_flags: TrustFlags = False
    backend: str = "sat"
    proof_folder: Path | None = None


class StepRecord(TypedDict):
    """One step of a reason, which builds on those before it."""

    kind: Annotated[Literal["deduce", "suppose", "clash"], "`suppose` opens a case, and `clash` closes it."]
    clues: Annotated[Cells, "The clues that it uses: at most two, unless it uses the total."]
    safe: Annotated[Cells, "The cells that it finds, or supposes, to be safe."]
    mines: Annotated[Cells, "The cells that it finds, or supposes, to be mines."]
    uses_total: bool
    text: Annotated[str, "The step in words."]
    depth: Annotated[int, "The open cases, with the one that it opens or closes."]
    pattern: Annotated[str | None, "A well-known pattern that it is part of, such as `1-2-1`."]


class ReasonRecord(TypedDict, total=False):
    """Without a verdict, it has none of the fields from `cell` on, except for an impossible board's `steps`."""

    hint: Annotated[HintKind, "If no cell was asked about: the kind of the easiest next step."]
    cell: Annotated[Cell, "The cell that was asked about, or that the hint names."]
    verdict: Annotated[Literal["safe", "mine", "undecided"], "What the cell is."]
    level: Annotated[str | None, "The lowest level that decides the cell; never `subset`."]
    clues: Annotated[Cells, "The clues that force the cell."]
    uses_total: Annotated[bool, "Whether the reason needs the total."]
    minimal: Annotated[bool, "Whether every one of the clues is needed."]
    text: Annotated[str, "The reason in words."]
    steps: Annotated[list[StepRecord], "The steps to the verdict, or to an impossible board's clash."]
    steps_note: Annotated[str | None, "Why a forced cell has no steps, if a limit was reached."]
    with_mine: Annotated[Cells | None, "If undecided: the mines of a layout with one on the cell."]
    without_mine: Annotated[Cells | None, "If undecided: the mines of a layout with none on the cell."]
    proof: Annotated[dict[str, str] | None, "Only from the command, with --proof: the files `cnf` and `drat`."]


@dataclass(kw_only=True)
class CellAnswer(Answer):
    """`why` may come with a stop, since a limit can cost only the shortest reason, or the proof.

    `proof` holds the formula's file and the proof's own, if they were written. `refutation` has the steps that show
    a board to be impossible.
    """

    flags: Flags
    hint: Hint | None = None
    why: Explanation | None = None
    proof_asked: bool = False
    proof: tuple[Path, Path] | None = None
    refutation: tuple[Step, ...] = ()

    @property
    def trouble(self) -> str:
        return self.message

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *flag_remarks(self.flags)]

    def own_record(self) -> ReasonRecord:
        record = ReasonRecord() if self.why is None else _reason_record(self.why)
        if (hint := self.hint) is not None:
            record["hint"] = hint.kind
            if hint.text:
                record |= {"text": hint.text, "clues": [], "steps": []}
            if hint.text and hint.cell:
                record |= {"cell": hint.cell, "verdict": "safe" if hint.kind == "safe" else "undecided"}
        if self.refutation:
            record["steps"] = list(map(step_record, self.refutation))
        if self.proof_asked:
            record["proof"] = self.proof and {"cnf": str(self.proof[0]), "drat": str(self.proof[1])}
        return record

    def text(self, name: str) -> str | None:
        if self.hint is not None and self.hint.text:
            return "\n".join([*map(printable, [name, *self.all_notes]), "", self.hint.text])
        if self.why is None:
            return self._refutation_text(width=None)
        return "\n".join([*map(printable, [name, *self.all_notes]), "", reason_text(self.why)])

    def view(self, name: str) -> "RenderableType | None":
        if self.why is not None:
            return ReasonView(name, self.all_notes, self.why, self.trouble)
        refutation = self._refutation_text(shutil.get_terminal_size().columns)
        return refutation and f"{refutation}\n{printable(self.trouble)}"

    def _refutation_text(self, width: int | None) -> str | None:
        return "\n".join(["The board is impossible.", *step_lines(self.refutation, width)]) if self.refutation else None


def ask_explain(
    reading: Reading, options: ExplainOptions, deadline: Deadline, wording: Wording = COMMAND_LINE
) -> CellAnswer:
    """Explain the cell, or else the easiest next step, in steps.

    With a `proof_folder`, write a forced cell's proof there, in as much time again.
    """
    cell = options.cell
    board, flags, _, stop = check_reading(reading, deadline, trust=options.trust_flags, backend=options.backend)
    if not options.trust_flags and cell is not None and cell in reading.flags and board[cell] == FLAG:
        board = only_known_mines(reading)  # the other flags may have been proved by way of this one
    answer = CellAnswer(board=board, notes=reading.notes, flags=flags)
    if cell is not None:
        hidden_cell(board, cell)
    try:
        if stop is not None:
            raise stop
        if cell is None:
            answer.hint = hint = next_step(board, options.window, options.backend, deadline)
            if hint.text or hint.cell is None:
                return answer
            cell = hint.cell
        why = explain(board, cell, window=options.window, backend=options.backend, timeout=deadline)
    except Contradiction as conflict:
        answer.refutation = impossible(board, conflict, deadline)
        return answer.stopped_by(conflict, wording.message(conflict, reading))
    except TooHard as limit:
        return answer.stopped_by(limit, f"no answer: {limit}")
    if not why.minimal:
        answer.stopped_by(TooHard("a limit ended the search for fewer clues", limit=deadline.reached() or "work"))
    _ = why.steps  # now, while Ctrl-C only ends a search, and not in the middle of printing
    answer.why, answer.proof_asked = why, options.proof_folder is not None
    if options.proof_folder is not None and why.verdict != "undecided":
        from .proofs import prove, save

        try:
            answer.proof = save(prove(why, timeout=deadline.renewed()), options.proof_folder)
        except TooHard as limit:
            answer.stopped_by(limit, f"no proof: {limit}")
    return answer


def step_record(step: Step) -> StepRecord:
    return {
        "kind": step.kind,
        "clues": sorted(set(step.clues)),
        "safe": sorted(set(step.safe)),
        "mines": sorted(set(step.mines)),
        "uses_total": step.uses_total,
        "text": step.text,
        "depth": step.depth,
        "pattern": step.pattern,
    }


def _reason_record(why: Explanation) -> ReasonRecord:
    return {
        "cell": why.cell,
        "verdict": why.verdict,
        "level": why.level,
        "clues": sorted(why.clues),
        "uses_total": why.uses_total,
        "minimal": why.minimal,
        "text": str(why),
        "steps": list(map(step_record, why.steps)),
        "steps_note": why.steps_note,
        "with_mine": None if why.with_mine is None else _in_reading_order(why.with_mine),
        "without_mine": None if why.without_mine is None else _in_reading_order(why.without_mine),
    }


def _in_reading_order(layout: Layout) -> list[Cell]:
    """The mines. On a huge board, marking them and reading them off is several times faster than sorting."""
    stride = layout.width + 1
    marks = bytearray((layout.height + 1) * stride)
    for row, col in layout.mines:
        marks[(row + 1) * stride + col] = True
    return list(CellSet(bytes(marks), stride, True))


QUESTION = Question(
    summary="Say why a cell is what it is, or give a hint",
    options=ExplainOptions,
    run=ask_explain,
    record=ReasonRecord,
    examples={"safe": {"board": ["1??", "???"], "total_mines": 1, "cell": [0, 2]}, "hint": {"board": ["???", "121"]}},
)
