"""Why level subset decides a cell, as the chain of sentences that a student's program should have made.

`explain` finds shorter reasons, but with overlapping clues and suppositions, which such a program cannot use.
"""

from collections.abc import Iterable

from ..analysis.explain.steps import MOST_STEPS, Step
from ..analysis.explain.steps.rules import read_clue
from ..core.board import CLUES, Board, Cell, cells_showing
from ..core.limits import Deadline
from ..core.phrases import Spell, cell_list, cell_text, counted, joined
from ..engine.subsets import Sentence, decide_by_subsets
from .model import Remark

_NOTATION = "Below, {A, B} = 1 is the sentence that exactly one of the cells A and B is a mine."


class SentenceChains:
    """All that level subset decides on a board: the cells that are `safe`, and the `mines`. The clues must hold."""

    def __init__(self, board: Board, deadline: Deadline) -> None:
        self._width = board.width
        self._clues = [read_clue(board, cell) for cell in deadline.paced(list(cells_showing(board, CLUES)))]
        constraints = [(clue.needs, tuple(row * board.width + col for row, col in clue.cells)) for clue in self._clues]
        self._decided_by = {
            cell: last for last in decide_by_subsets(constraints, deadline) for cell in self._cells(last)
        }
        self.mines = {cell for cell, sentence in self._decided_by.items() if sentence.need}
        self.safe = self._decided_by.keys() - self.mines

    def explained(self, remark: Remark, spell: Spell = cell_text) -> Remark | None:
        """`remark`, with the clues and the steps that decide its cell. None if this level does not decide it."""
        if remark.cell is None or (last := self._decided_by.get(remark.cell)) is None:
            return None
        verdict = f"The sentences of the clues prove that it is {'a mine' if last.need else 'safe'}."
        if (numbers := _numbered(last)) is None:
            return remark._replace(sentences=[*remark.sentences, verdict, f"That takes over {MOST_STEPS} steps."])
        return remark._replace(
            sentences=[*remark.sentences, f"{verdict} {_NOTATION}"],
            clues={self._clues[sentence.position].cell for sentence in numbers if sentence.rule == "given"},
            steps=[Step(kind="deduce", text=self._in_words(sentence, numbers, spell)) for sentence in numbers],
        )

    def _in_words(self, sentence: Sentence, numbers: dict[Sentence, int], spell: Spell) -> str:
        cells = self._cells(sentence)
        written = sentence_text(cells, sentence.need, spell)
        first, *others = [str(numbers[source]) for source in sentence.sources] or [""]
        if sentence.rule == "given":
            clue = self._clues[sentence.position]
            flags = f", less {counted(clue.flags, 'known mine')}," if clue.flags else ""
            text = f"The {clue.name(spell)}{flags} gives {written}."
        elif sentence.rule == "subset":
            text = f"Sentence {others[0]} is a subset of sentence {first}. Their difference is {written}."
        else:
            text = f"Without the cells decided in {joined(others)}, sentence {first} becomes {written}."
        if 0 < sentence.need < len(cells):
            return text
        one, many = ("is a mine", "are mines") if sentence.need else ("is safe", "are safe")
        return f"{text} So {cell_list(cells, spell=spell)} {many if len(cells) > 1 else one}."

    def _cells(self, sentence: Sentence) -> list[Cell]:
        return [divmod(variable, self._width) for variable in sentence.variables]


def sentence_text(cells: Iterable[Cell], count: int, spell: Spell = cell_text) -> str:
    """`{(0, 1), (0, 2)} = 1`, as CS50 writes it."""
    return f"{{{', '.join(map(spell, sorted(cells)))}}} = {count}"


def _numbered(last: Sentence) -> dict[Sentence, int] | None:
    """The sentences that lead to `last`, numbered from 1 so that each comes after its sources. None if too many."""
    numbers: dict[Sentence, int] = {}
    path = [last]
    while path:
        if len(path) + len(numbers) > MOST_STEPS:
            return None
        if source := next((source for source in path[-1].sources if source not in numbers), None):
            path.append(source)
        else:
            numbers[path.pop()] = len(numbers) + 1
    return numbers
