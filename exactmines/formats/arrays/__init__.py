"""Boards and layouts as JSON, as printed arrays, and as lists or strings in source code.

document   cuts a text into literals and the lines around them
literals   parses one list or object
values     finds the boards or layouts in the parsed value, with `records` for the keys of an object
cells      turns a list of rows into a grid of symbols
"""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ...core.errors import BoardError
from ..limits import SizeLimit, TooLarge
from ..reading import Count, Draft, IsLayout, LayoutReading, ReadOptions, Source, quoted
from ..statements import COMMENT_MARKS, NumberedLine, Statements, is_statement
from .cells import LISTS, board_from_array
from .document import Literal, literals_in
from .literals import load, plain_reading
from .records import BOARD_KEYS, LAYOUT_KEYS, OWN_KEYS, is_cell_list, words_of
from .values import boards_in, layouts_in

__all__ = ["board_from_array", "boards", "layouts", "load", "plain_reading", "read_value"]

_MOST_PADDING = 10_000_000  # empty lines, which `_value` puts before strings


def boards(source: Source) -> Iterator[Draft]:
    """Layouts that stand beside boards, as a solution does beside its puzzle, are left out with a note."""
    found = _arrays(source)
    if not found:
        yield from import_module("..text", __package__).boards(source)
        return
    drafts: list[Draft] = []
    left_out: list[tuple[int, IsLayout]] = []
    for literal, stated in found:
        try:
            read = [stated.apply(draft, literal.line) for draft in boards_in(_value(literal), source, literal.kind)]
        except IsLayout as error:
            if not literal.name or stated.possible_totals():
                raise
            left_out.append((literal.line, error))
        else:
            _check_no_row_beside(literal, read[0].rows, stated)
            drafts += read
    if not drafts:
        raise left_out[0][1]
    drafts[0].notes.extend(f"skipped the layout at line {line}" for line, _ in left_out)
    yield from drafts


def layouts(source: Source) -> Iterator[LayoutReading]:
    found = _arrays(source)
    if not found:
        yield from import_module("..text", __package__).layouts(source)
    for literal, stated in found:
        for layout in layouts_in(_value(literal), source):
            reading = stated.apply_to_layout(layout, literal.line)
            _check_no_row_beside(literal, list(layout.rows), stated)
            yield reading


def read_value(value: Any, options: ReadOptions, limit: SizeLimit) -> Draft:
    """The one board in a JSON value that is already parsed."""
    drafts = boards_in(value, Source("", b"", options, limit), "JSON")
    first = next(drafts)
    if next(drafts, None) is not None:
        raise BoardError("the JSON holds several boards, where one is wanted")
    return first


def _check_no_row_beside(literal: Literal, rows: list[str], stated: Statements) -> None:
    """As in a plain grid, a line that holds most of a row is never skipped. Code and its comments are no rows."""
    lines = [
        (line, text)
        for line, text in stated.skipped
        if not text.startswith(COMMENT_MARKS) and not re.match(r"[\w. ]++=|[\w.]++\(", text)
    ]
    if not lines or "=" in literal.name or isinstance(literal.value, dict):
        return
    from ..text.shapes import Look

    # The line may be written as the list is, or in any other way.
    looks = Look([" ".join(row) for row in rows[:20]]), Look(rows[:20])
    for line, text in lines:
        if any(look.holds_row(re.sub(r"-[12]\b|\b1[0-2]\b(?=[,\]])|(?i:none|null|nan)", "?", text)) for look in looks):
            cause = f"{quoted(text)} stands outside the list, and may be a row; move it in, or put # before it"
            raise BoardError(cause, line=line)


def _value(literal: Literal) -> Any:
    """A string goes to another reader, whose messages should count the lines of the whole file."""
    return "\n" * (literal.line - 1) + literal.value if isinstance(literal.value, str) else literal.value


def _arrays(source: Source) -> list[tuple[Literal, Statements]]:
    """The literals that hold cells, each with what is said of it; none if the board is a plain grid beside them."""
    literals, below = literals_in(source)
    if sum(literal.line for literal in literals if isinstance(literal.value, str)) > _MOST_PADDING:
        raise TooLarge("the file holds too many strings; `exactmines batch` takes any number of boards")
    kept = [literal for literal in literals if not _is_aside(literal)]
    gaps: list[list[NumberedLine]] = [[]]
    for literal in literals:
        gaps[-1] += literal.above
        if _is_aside(literal) and kept:
            gaps[-1].append((literal.line, _aside_text(literal)))
        else:
            gaps.append([])
    gaps[-1] += below
    stray = next(((line, text) for gap in gaps for line, text in gap if _may_be_cells(text)), None)
    if not literals or (stray and not kept):
        return []
    if stray:
        line, text = stray
        cause = f"{quoted(text)} stands outside the list, and may be cells; move it in, or put # before it"
        raise BoardError(cause, line=line)
    return list(zip(kept or literals, _statements_by_literal(gaps), strict=True))


def _is_aside(literal: Literal) -> bool:
    """Whether a literal has some other name and looks like something else: `safe = [(0, 1)]`, `dx = [-1, 0, 1]`."""
    words, value = set(words_of(literal.name)), literal.value
    if not words or words & (OWN_KEYS | BOARD_KEYS | LAYOUT_KEYS) or not isinstance(value, LISTS):
        return False
    return is_cell_list(value) or not any(isinstance(item, (str, dict, *LISTS)) for item in value)


def _aside_text(literal: Literal) -> str:
    """The line that stands for a list which is no board. A flat one may be a stray row, so its cells are kept."""
    is_flat = not any(isinstance(item, LISTS) for item in literal.value)
    return f"{literal.name.strip()} {literal.value[:100] if is_flat else '...'}"


def _may_be_cells(text: str) -> bool:
    """Whether a line that is in no array could be a row, and so may not be skipped."""
    if text.startswith(COMMENT_MARKS) or re.fullmatch(r"""[\s{});"']*+|={3,}|-{3,}|\*/|[0-9]{4}-[0-9: T-]{5,}""", text):
        return False
    if re.match(r"[A-Za-z_]\w*+\s*+=", text) or is_statement(text):
        return False
    return "??" in text or not any(set(word.lower()) - set("fhumxsebo") for word in re.findall(r"[^\W\d_]{2,}", text))


def _statements_by_literal(gaps: list[list[NumberedLine]]) -> list[Statements]:
    """Share out the lines around the literals. Totals stand above each literal, or below each, or are in doubt."""
    above = [Statements(gap) for gap in (*gaps[:-2], gaps[-2] + gaps[-1])]
    totals = [count for stated in above for count in stated.possible_totals()]
    if len(above) == 1 or not totals:
        return above
    below = [Statements(gap) for gap in (gaps[0] + gaps[1], *gaps[2:])]
    for shares, other_end in (above, gaps[-1]), (below, gaps[0]):
        if all(stated.possible_totals() for stated in shares) and not Statements(other_end).possible_totals():
            return shares
    for stated in above:
        stated.counts = [Count(None, f"{totals[0].text}, for which board?", totals[0].line)]
    return above
