"""An answer as a board file: the words go in comments, so the whole reads back as a board."""

from ...core.board import FLAG, MINE, redrawn
from ...core.index import cells_in
from ...core.phrases import printable
from .question import Answer
from .report import headline, marks, remarks


def comment(label: str, text: str) -> str:
    """The label keeps text such as a file called `mines: 3` from being read as a total or a row."""
    return f"# {label}: {printable(text)}"


def answer_text(name: str, answer: Answer) -> str:
    lines = [comment("file", name), *(comment("note", note) for note in answer.notes)]
    lines += [comment("answer", line) for line in (headline(answer), *remarks(answer))]
    if answer.odds is not None:
        from ...render.shading import shading_lines
        from .chances import risk_shading

        lines += [comment("chance", line) for line in shading_lines(risk_shading(answer.odds))]
    if answer.board is not None:
        if answer.board.total_mines is not None:
            lines.append(f"mines: {answer.board.total_mines}")
        # An `F` would read back as a flag to check, so a mine that was given is written as one that was found.
        given = cells_in(answer.board.rows, FLAG) if answer.flags.trusted else answer.flags.known_mines
        found = marks(answer)
        lines += redrawn(answer.board, {**found, MINE: [*given, *found.get(MINE, ())]})
    return "\n".join(lines)
