"""An explanation for a person at a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from ...render.grid import BoardView, literal
from . import Explanation
from .report import headline, pictures, step_lines, summary, wrapped


@dataclass(frozen=True)
class ReasonView:
    """A rich renderable: `why`, under the file's name and the notes on how it was read."""

    name: str
    notes: Sequence[str]
    why: Explanation

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        why = self.why
        yield literal(self.name, "bold")
        yield from (literal(note, "dim") for note in self.notes)
        meanings = {"?": "hidden, no mine"} if why.verdict == "undecided" else {}
        for title, marks, highlighted, meaning in pictures(why):
            yield Text(f"\n{title}" if title else "")
            yield BoardView(why.board, marks=marks, highlighted=highlighted, meanings={**meanings, "[ ]": meaning})
        yield Text()
        yield from (Text(line, style="bold") for line in wrapped(headline(why), options.max_width))
        yield from map(Text, step_lines(why.steps, options.max_width))
        if line := summary(why):
            yield Text(line)
