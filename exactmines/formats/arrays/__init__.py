"""Boards and layouts as JSON, as printed arrays, and as lists or strings in source code.

`document` cuts a text into literals and the remarks around them, and `values` reads each literal.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ...core.errors import BoardError
from ..reading import Count, Draft, IsLayout, LayoutReading, ReadOptions, Source, TooLarge, quoted
from .cells import LISTS, board_from_array
from .document import Literal, literals_in
from .literals import load, plain_reading
from .records import BOARD_KEYS, LAYOUT_KEYS, OWN_KEYS, is_cell_list
from .remarks import COMMENT_MARKS, Facts, Remark, may_be_cells, words_of
from .values import boards_in, check_layout, layouts_in, with_facts

__all__ = ["board_from_array", "boards", "layouts", "load", "plain_reading", "read_value"]

_MOST_PADDING = 10_000_000


def boards(source: Source) -> Iterator[Draft]:
    """Layouts that stand beside boards, as a solution does beside its puzzle, are left out with a note."""
    found = _arrays(source)
    if not found:
        yield from import_module("..text", __package__).boards(source)
        return
    drafts: list[Draft] = []
    left_out: list[tuple[int, IsLayout]] = []
    for literal, facts in found:
        try:
            read = [with_facts(draft, facts) for draft in boards_in(_value(literal), source, literal.kind)]
        except IsLayout as error:
            if not literal.name or facts.all_counts():
                raise
            left_out.append((literal.line, error))
        else:
            _check_no_row_beside(literal, read[0].rows, facts)
            drafts += read
    if not drafts:
        raise left_out[0][1]
    drafts[0].notes.extend(f"skipped the layout at line {line}" for line, _ in left_out)
    yield from drafts


def layouts(source: Source) -> Iterator[LayoutReading]:
    found = _arrays(source)
    if not found:
        yield from import_module("..text", __package__).layouts(source)
    for literal, facts in found:
        for layout in layouts_in(_value(literal), source):
            check_layout(layout, facts)
            _check_no_row_beside(literal, list(layout.rows), facts)
            yield LayoutReading(layout, facts.notes)


def read_value(value: Any, options: ReadOptions, max_cells: int) -> Draft:
    """The one board in a JSON value that is already parsed."""
    drafts = boards_in(value, Source("", b"", options, max_cells), "JSON")
    first = next(drafts)
    if next(drafts, None) is not None:
        raise BoardError("the JSON holds several boards, where one is wanted")
    return first


def _check_no_row_beside(literal: Literal, rows: list[str], facts: Facts) -> None:
    """As in a plain grid, a line that holds most of a row is never skipped. Code and its comments are no rows."""
    lines = [
        remark
        for remark in facts.skipped
        if not remark.text.startswith(COMMENT_MARKS) and not re.match(r"[\w. ]++=|[\w.]++\(", remark.text)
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


def _arrays(source: Source) -> list[tuple[Literal, Facts]]:
    """The literals that hold cells, each with what is said of it; none if the board is a plain grid beside them."""
    literals, below = literals_in(source)
    if sum(literal.line for literal in literals if isinstance(literal.value, str)) > _MOST_PADDING:
        raise TooLarge("the file holds too many strings; `exactmines batch` takes any number of boards")
    kept = [literal for literal in literals if not _is_aside(literal)]
    gaps: list[list[Remark]] = [[]]
    for literal in literals:
        gaps[-1] += literal.above
        if _is_aside(literal) and kept:
            gaps[-1].append(Remark(literal.line, _aside_text(literal)))
        else:
            gaps.append([])
    gaps[-1] += below
    stray = next((remark for gap in gaps for remark in gap if may_be_cells(remark.text)), None)
    if not literals or (stray and not kept):
        return []
    if stray:
        cause = f"{quoted(stray.text)} stands outside the list, and may be cells; move it in, or put # before it"
        raise BoardError(cause, line=stray.line)
    return list(zip(kept or literals, _facts(gaps), strict=True))


def _is_aside(literal: Literal) -> bool:
    """Whether a literal has some other name and looks like something else: `safe = [(0, 1)]`, `dx = [-1, 0, 1]`."""
    words, value = set(words_of(literal.name)), literal.value
    if not words or words & (OWN_KEYS | BOARD_KEYS | LAYOUT_KEYS) or not isinstance(value, LISTS):
        return False
    return is_cell_list(value) or not any(isinstance(item, (str, dict, *LISTS)) for item in value)


def _aside_text(literal: Literal) -> str:
    """A flat list with a label before it may be a row, so its cells stay in sight."""
    is_flat = not any(isinstance(item, LISTS) for item in literal.value)
    return f"{literal.name.strip()} {literal.value[:100] if is_flat else '...'}"


def _facts(gaps: list[list[Remark]]) -> list[Facts]:
    """Share out the lines around the literals. Totals stand above each literal, or below each, or are in doubt."""
    above = [Facts(gap) for gap in (*gaps[:-2], gaps[-2] + gaps[-1])]
    if len(above) == 1 or not any(facts.all_counts() for facts in above):
        return above
    below = [Facts(gap) for gap in (gaps[0] + gaps[1], *gaps[2:])]
    for shares, spare in ((above, gaps[-1]), (below, gaps[0])):
        if all(facts.all_counts() for facts in shares) and not Facts(spare).all_counts():
            return shares
    first = next(count for facts in above for count in facts.all_counts())
    for facts in above:
        facts.counts = [Count(None, f"{first.text}, for which board?", first.line)]
    return above
