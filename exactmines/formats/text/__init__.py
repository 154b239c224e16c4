"""Grids written as plain text: packed or spaced rows, drawings, spreadsheets' exports and JSMinesweeper's `.mine`.

    page       sorts the lines into rows, titles, comments and statements, each by itself
    sifting    corrects that by comparing a line with the rows beside it, whose look `shapes` describes
    sections   groups the rows into boards, each with the lines around it
    sizes      takes off a size header and `rulers`
    cutting    cuts the rows into cells, and drops borders
    blanks     tells blank cells from margins, and reads the symbols

A step that is unsure leaves the question to the next, or raises an error that offers the choices.
"""

import re
from collections.abc import Iterator

from ...core.board import MINE
from ..grid import BLANK, Grid
from ..limits import SizeLimit
from ..reading import Draft, LayoutReading, Source, layout_error
from ..symbols import Alphabet, read_mines
from .blanks import Setting, layout_cells, read_cells
from .cutting import Cut, read_within_borders, trimmed, without_edges
from .page import read_page
from .sections import BoardSection, find_sections
from .sifting import sift
from .sizes import GridLines, find_grid


def boards(source: Source) -> Iterator[Draft]:
    alphabet = Alphabet(source.options.symbols)
    for section, cut, notes in _grids(source, alphabet):
        stated = section.statements
        if stated.start is not None and set("".join(cut.grid.rows)) <= {".", BLANK} - alphabet.given.keys():
            raise layout_error()
        is_lost = _is_lost_game(section, cut.grid)
        own = Alphabet(source.options.symbols, dialect={"?": MINE}) if is_lost else alphabet
        setting = Setting(own, section.open_ends, source.options.split, section.legend)
        draft = _read_board(cut, setting)
        if section.is_one_of_several and "".join(draft.rows).strip("0").isdigit():
            raise cut.grid.fault("these rows have nothing but numbers, so they are not one more board; remove them", 0)
        yield stated.apply(draft._replace(notes=[*draft.notes, *notes, *section.notes]), section.numbers[0])


def layouts(source: Source) -> Iterator[LayoutReading]:
    for section, cut, notes in _grids(source, Alphabet()):
        grid, stated = layout_cells(cut), section.statements
        bare, edges = (grid, "") if cut.is_sized else without_edges(grid)
        if edges and len(set("".join(bare.rows))) > 1:
            grid, notes = bare, [*notes, edges]  # two symbols are all that a mask has
        stated.check_size(grid.height, grid.width)  # a wrong size explains more than the error that it would lead to
        layout, stated_notes = stated.apply_to_layout(read_mines(grid), section.numbers[0])
        yield LayoutReading(layout, [*notes, *section.notes, *stated_notes])


def _grids(source: Source, alphabet: Alphabet) -> Iterator[tuple[BoardSection, Cut, list[str]]]:
    page = sift(read_page(source.text, alphabet, source.limit), alphabet)
    for section in find_sections(page, source, alphabet):
        rows = GridLines(section.lines, section.numbers, source.options.header, BLANK in alphabet.given)
        cut, notes = find_grid(rows, section.statements)
        if cut.grid.height * cut.grid.width > source.limit.most:
            _check_size(cut.grid, source.limit)
        yield section, cut, notes


def _is_lost_game(section: BoardSection, grid: Grid) -> bool:
    """After a loss, JSMinesweeper writes `H` for a covered cell, and `?` for each mine that has no flag."""
    header = re.fullmatch(r"[0-9]+x[0-9]+x([0-9]{1,9})", section.lines[0].strip())
    text = "".join(grid.rows) if header else ""
    shown = text.count("?")
    return header is not None and "H" in text and 0 < shown <= int(header[1]) <= shown + text.count("F")


def _check_size(grid: Grid, limit: SizeLimit) -> None:
    """Before the symbols are settled, which is the slow part. Margins and borders do not count."""
    bare = without_edges(trimmed(grid)[0])[0]
    if bare.rows:
        limit.check_area(bare.height, bare.width)


def _read_board(cut: Cut, setting: Setting) -> Draft:
    if cut.is_sized:
        return read_cells(cut, setting)
    return read_within_borders(cut.grid, setting.alphabet, lambda grid: read_cells(cut._replace(grid=grid), setting))
