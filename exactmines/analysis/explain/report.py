"""An explanation for people, as plain text and on a terminal."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ...core.board import FLAG, MINE, SAFE, Cell, cells_showing, redrawn
from ...core.phrases import Spell, cell_text, counted, wrapped
from . import Explanation, sentences
from .explanation import reason_in_words
from .steps import Step

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderableType


class _Panel(NamedTuple):
    """The board with each symbol of `marks` over its cells. `meaning` says why some are `highlighted`."""

    title: str
    marks: Mapping[str, Set[Cell]]
    highlighted: Set[Cell]
    meaning: str


def headline(why: Explanation, spell: Spell = cell_text) -> str:
    """What stands above the steps: the verdict alone or, where there are no steps, the whole reason and why not."""
    if why.steps:
        return sentences.verdict(why.cell, why.verdict == "mine", spell)
    return " ".join(filter(None, [reason_in_words(why, spell), why.steps_note]))


def in_one_paragraph(why: Explanation) -> str:
    """The headline and the steps, for a report that has no room for a list."""
    return " ".join([headline(why), *(step.text for step in why.steps)])


def step_lines(steps: Sequence[Step], width: int | None = None) -> Iterator[str]:
    """The steps, numbered, with each case indented. Given a `width`, a long step takes several lines."""
    digits = len(str(len(steps)))
    for number, step in enumerate(steps, 1):
        margin = f"{number:>{digits}}. {'  ' * step.depth}"
        for line in [step.text] if width is None else wrapped(step.text, max(width - len(margin), 20)):
            yield margin + line
            margin = " " * len(margin)


def _panels(why: Explanation) -> list[_Panel]:
    """The reason on the board, or the two layouts."""
    if why.with_mine is None or why.without_mine is None:
        marks = {MINE if why.verdict == "mine" else SAFE: {why.cell}}
        return [_Panel("", marks, {why.cell, *why.clues}, "the cell and its clues" if why.clues else "the cell")]
    flags, differing = set(cells_showing(why.board, FLAG)), why.with_mine.mines ^ why.without_mine.mines
    return [
        _Panel(title, {MINE: mines - flags}, differing, "where the two differ")
        for title, mines in (
            (f"With a mine at {why.cell}:", why.with_mine.mines),
            (f"Without a mine at {why.cell}:", why.without_mine.mines),
        )
    ]


def _summary(why: Explanation) -> str | None:
    """What the reason takes, in one line."""
    if why.level is None:
        return None
    total = " and the total" if why.uses_total else ""
    return f"Lowest level: {why.level}. The reason takes {counted(len(why.clues), 'clue')}{total}."


def reason_text(why: Explanation) -> str:
    lines = []
    for panel in _panels(why):
        lines += [*filter(None, [panel.title]), *_drawn(why, panel), ""]
    return "\n".join([*lines, headline(why), *step_lines(why.steps), *filter(None, [_summary(why)])])


def _drawn(why: Explanation, panel: _Panel) -> Iterator[str]:
    """Each cell is three characters wide: its symbol, between spaces or brackets."""
    lines = [bytearray(f" {'  '.join(row)} ".encode()) for row in redrawn(why.board, panel.marks)]
    for row, col in panel.highlighted:
        lines[row][3 * col], lines[row][3 * col + 2] = b"[]"
    return (line.decode().rstrip() for line in lines)


@dataclass(frozen=True)
class ReasonView:
    """A rich renderable: `why`, under the file's name and the notes on how it was read, and above any `trouble`."""

    name: str
    notes: Sequence[str]
    why: Explanation
    trouble: str = ""

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> Iterator["RenderableType"]:
        from ...render.terminal import BoardView, literal

        why = self.why
        yield literal(self.name, "bold")
        yield from (literal(note, "dim") for note in self.notes)
        meanings = {"?": "hidden, no mine"} if why.verdict == "undecided" else {}
        for title, marks, highlighted, meaning in _panels(why):
            yield from map(literal, ["", title] if title else [""])
            yield BoardView(why.board, marks=marks, highlighted=highlighted, meanings={**meanings, "[ ]": meaning})
        yield literal("")
        yield from (literal(line, "bold") for line in wrapped(headline(why), options.max_width))
        yield from map(literal, step_lines(why.steps, options.max_width))
        if line := _summary(why):
            yield literal(line)
        if self.trouble:
            yield literal(self.trouble, "bold yellow")
