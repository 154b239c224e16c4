"""The shapes of the replies, for the OpenAPI description. The tests hold real replies to them."""

from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from .requests import Base, Level, Order, Origin

Cell = Annotated[list[int], Field(min_length=2, max_length=2, description="[row, col], from 0 at the top left.")]
Cells = list[Cell]
Probability = TypeVar("Probability", float, str)


def _sometimes(when: str) -> object:
    """A field that is left out where it does not apply, which is not the same as being null."""
    return Field(default_factory=lambda: None, description=when)


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choice(Shape):
    """One way to settle a text that is in doubt: send the request again with `option` set to `value`."""

    label: str
    option: str
    value: str | int | bool


class Error(Shape):
    status: Literal["error"]
    message: str
    choices: Annotated[list[Choice], _sometimes("If an option would settle the matter.")]
    cause: Annotated[str, _sometimes("With `choices`: the message without the advice that they stand for.")]


class Health(Shape):
    status: Literal["ok"]


class BoardRead(Shape):
    board: list[str] = Field(
        description="`0`-`8` clue, `?` hidden, `F` flag or mine, `S` covered but known to be safe."
    )
    total_mines: int | None
    known_mines: Annotated[Cells, _sometimes("The cells whose `F` was given as a mine and not as a flag, if any.")]
    notes: list[str] = Field(description="How the input was read.")


class Lattice(Shape):
    """Where the cells lie in the upright picture, in pixels from its top left corner."""

    left: float
    top: float
    pitch_x: float = Field(description="The distance from one column to the next.")
    pitch_y: float = Field(description="The distance from one row to the next.")
    columns: int
    rows: int
    offset: Cell = Field(description="The first of these cells on `board`, which has more where it is cut off.")


class FileRead(BoardRead):
    """The first board of a file."""

    boards: Annotated[list[BoardRead], _sometimes("If the file holds several: all of them, the first included.")]
    unsure: Annotated[Cells, _sometimes("For a picture: the cells that were read as hidden for doubt.")]
    lattice: Annotated[Lattice, _sometimes("For a picture.")]


class Conflict(Shape):
    """Clues that cannot hold together."""

    clues: Cells
    uses_total: bool
    flags: Cells
    minimal: bool
    allowed_totals: Annotated[list[list[int]], _sometimes("If it uses the total: the runs [first, last] that fit.")]
    allowed_totals_exact: Annotated[bool, _sometimes("If it uses the total: false if the runs may be too wide.")]


class Outcome(BoardRead):
    status: Literal["solved", "contradiction", "incomplete"]
    message: Annotated[str, _sometimes("Why the status is not `solved`.")]
    conflict: Annotated[Conflict, _sometimes("With a contradiction.")]


class AdviceOutcome(Outcome):
    """An answer for a player. Its `board` has only the flags that it relies on."""

    wrong_flags: Annotated[Cells, _sometimes("Unless flags are trusted: those on safe cells.")]
    unproven_flags: Annotated[Cells, _sometimes("Unless flags are trusted: those that were not proved either way.")]
    trust_flags: Annotated[bool, _sometimes("If the board has flags, and they were trusted.")]


class Solution(AdviceOutcome):
    safe: Annotated[Cells, _sometimes("Unless there is a contradiction.")]
    mines: Annotated[Cells, _sometimes("Unless there is a contradiction.")]
    undecided: Annotated[int, _sometimes("The hidden cells that are proved not to be forced.")]
    unresolved: Annotated[int, _sometimes("If incomplete: the cells that the search did not reach.")]
    density: Annotated[str | None, _sometimes("With probabilities: the prior, as a fraction.")]
    layouts: Annotated[str, _sometimes("With probabilities: the layouts that fit, in decimal digits.")]
    safest: Annotated[Cells, _sometimes("With probabilities.")]
    allowed_totals: Annotated[list[list[int]] | None, _sometimes("With probabilities: runs of [first, last].")]
    probabilities: Annotated[list[list[float | None]], _sometimes("The chance of a mine; null unless hidden.")]
    fractions: Annotated[list[list[str | None]], _sometimes("With `exact`: the same grid, as in `1/3`.")]


class Step(Shape):
    """One step of a reason, which builds on those before it."""

    kind: Literal["deduce", "suppose", "clash"] = Field(description="`suppose` opens a case, and `clash` closes it.")
    clues: Cells = Field(description="The clues that it uses: at most two, unless it uses the total.")
    safe: Cells = Field(description="The cells that it finds, or supposes, to be safe.")
    mines: Cells = Field(description="The cells that it finds, or supposes, to be mines.")
    uses_total: bool
    text: str = Field(description="The step in words.")
    depth: int = Field(description="The open cases, with the one that it opens or closes.")
    pattern: str | None = Field(description="A well-known pattern that it is part of, such as `1-2-1`.")


class Reason(AdviceOutcome):
    """Without a verdict, it has none of the fields that follow `trust_flags`, but for an impossible board's `steps`."""

    cell: Annotated[Cell, _sometimes("The cell that was asked about.")]
    verdict: Annotated[Literal["safe", "mine", "undecided"], _sometimes("What the cell is.")]
    level: Annotated[Level | None, _sometimes("The lowest level that decides the cell; never `subset`.")]
    clues: Annotated[Cells, _sometimes("The clues that force the cell.")]
    uses_total: Annotated[bool, _sometimes("Whether the reason needs the total.")]
    minimal: Annotated[bool, _sometimes("Whether every one of the clues is needed.")]
    text: Annotated[str, _sometimes("The reason in words.")]
    steps: Annotated[list[Step], _sometimes("The steps to the verdict, or to an impossible board's clash.")]
    steps_note: Annotated[str | None, _sometimes("Why a forced cell has no steps, if a limit was reached.")]
    with_mine: Annotated[Cells | None, _sometimes("If undecided: the mines of a layout with one on the cell.")]
    without_mine: Annotated[Cells | None, _sometimes("If undecided: the mines of a layout with none on the cell.")]


class CandidateFigures(Shape, Generic[Probability]):
    safety: Probability = Field(description="The probability of no mine.")
    progress: Probability = Field(description="The probability of surviving with no guess to make next.")
    win: Probability | None = Field(description="The probability of winning from this cell; null unless proved.")
    clues: dict[str, Probability] = Field(description="The probability of each clue. They add up to `safety`.")


class Candidate(CandidateFigures[float]):
    cell: Cell
    fractions: CandidateFigures[str] = Field(description="The same figures in full, as in `1/3`.")


class GuessFigures(Shape, Generic[Probability]):
    safety: Probability = Field(description="The probability that the cell is no mine.")
    win: Probability | None = Field(description="The probability of winning by perfect play; null unless proved.")
    wins: list[list[Probability | None]] | None = Field(description="With `all`, if proved: `win` for each cell.")


class Guess(GuessFigures[float]):
    cell: Cell | None = Field(description="The cell to open; null if the game is finished.")
    method: Literal["safe", "perfect", "estimate", "finished"] = Field(description="How the cell was chosen.")
    complete: bool = Field(description="False if a limit cut the work short: the cell is then the best so far.")
    text: str = Field(description="The reason in words.")
    layouts: str | None = Field(description="The layouts that fit, in decimal digits, if they were counted.")
    fractions: GuessFigures[str] = Field(description="The same figures in full, as in `1/3`.")
    candidates: list[Candidate] = Field(description="The cell, and then its runners-up.")
    fifty_fifties: list[Cells] = Field(description="Groups of cells that no later clue can settle, where proved.")
    dead: Cells = Field(description="Cells that can show only one clue, where proved.")


class Advice(AdviceOutcome):
    guess: Guess | None = Field(description="Null with a contradiction, or if a limit came before any move was found.")


class Unsound(Shape):
    cell: Cell
    claim: Literal["safe", "mine", "both"]
    verdict: Literal["wrong", "unproven"]
    layout: int | None = Field(description="The index of the counterexample that refutes the claim.")


class Convention(Shape):
    order: Order
    base: Base
    origin: Origin


class IgnoredLine(Shape):
    line: int
    text: str


class NotUnderstoodLine(IgnoredLine):
    """A line that is neither a claim nor known noise."""

    shape: str
    names_cell: bool


class Check(Outcome):
    level: Level
    window: int
    passed: bool = Field(description="Whether the board was solved and no claim is wrong or unproven.")
    correct: int
    missed: int
    unproven: int
    wrong: int
    beyond: int
    correct_cells: Cells
    missed_cells: Cells
    unproven_cells: Cells
    wrong_cells: Cells
    beyond_cells: Cells
    unsound: list[Unsound]
    counterexamples: list[Cells] = Field(description="The mines of layouts that fit the board.")
    better_fit: Convention | None = Field(description="Coordinates under which the claims fit far better.")
    ignored: list[IgnoredLine] = Field(description="The first lines of the text that claim nothing.")
    ignored_count: int
    not_understood: list[NotUnderstoodLine] = Field(description="The first lines that may hold an unread claim.")
    not_understood_count: int
    crash: IgnoredLine | None = Field(description="The first line of an error report, such as a stack trace.")
