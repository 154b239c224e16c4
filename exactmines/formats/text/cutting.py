"""From the lines of one board to a rectangle of cells: where each cell is, and which outer lines are only a border.

Cells may be packed, spaced, or parted by a separator. A line of one symbol that is as wide as the grid, such as `----`,
may be a row or a border, so the grid is read both ways. A file may have millions of lines, so each step works on the
whole text at once rather than line by line.
"""

import math
import re
from collections.abc import Callable, Sequence
from itertools import compress, pairwise, repeat
from typing import NamedTuple

from ...core.board import HIDDEN, MINE
from ...core.errors import BoardError
from ..grid import BLANK, Grid, check_rectangle, stand_ins
from ..limits import CELLS
from ..reading import Draft, IsLayout, SeveralReadings
from ..symbols import BORDER, ZERO, Alphabet
from ..symbols.alphabet import FIXED

_EMPTY = "\0"  # an empty field, while blanks are still being removed
_SAMPLE = 20_000
_NO_HIDDEN = frozenset([*FIXED, "9", BLANK, "\n"])  # a text with only these has no symbol for a hidden cell

_DRAWING = "-_#=+~:"
_ONLY_DRAWING = "=+~:"


class Cut(NamedTuple):
    """A grid whose outer blanks may yet be cells or margins. Short rows are filled up with blanks."""

    grid: Grid
    separator: str = ""
    """What stands between cells, unless that is blanks or nothing."""
    is_boxed: bool = False
    """A frame, rulers or a size shows where the grid ends."""
    is_ragged: bool = False
    is_sized: bool = False
    """The file states this very size, so no row is a border."""


class Margins(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


def cut(lines: list[str], numbers: Sequence[int], *, blank_is_cell: bool = False) -> Cut:
    """Cut the lines at whichever separator they have. Without one, each character is a cell."""
    place = Grid([], {}, numbers, lines)
    text, is_framed = _unframed("\n".join(unquoted(lines)), len(lines))
    separator = next((mark for mark in ";,|\t" if mark in text), "")
    if separator:
        inside = "\n".join(map(str.strip, text.split("\n"), repeat(separator + " \t")))
        if separator not in inside and re.search(r"[^\s-]\S| \S", inside):  # whole rows in one column of a sheet
            text = re.sub(f"(?m)^ *+[{separator}\t]+|(?<![{separator}\t])[{separator}\t]++ *+$", "", text)
        elif separator in "|\t" and re.search(r"[^\s|] +[^\s|]", text):  # the bars part groups of cells
            text = text.replace(separator, "  ")
        else:
            return _filled(_fields(text, separator, place), separator, is_framed, blank_is_cell)
    grid = _columns(text.replace("\t", " "), place, blank_is_cell)
    found = _filled(grid, "", is_framed, blank_is_cell)
    if is_framed and BLANK in text:
        margins = trimmed(found.grid)[1]
        return found._replace(is_boxed=not (margins.left and margins.right))  # else they may be padding
    return found


def cut_at(lines: list[str], numbers: Sequence[int], columns: list[int]) -> Cut | None:
    """The cells in these evenly spaced columns, or None if a symbol stands in any other."""
    steps = {right - left for left, right in pairwise(columns)}
    if len(steps) != 1 or len(lines) * len(columns) > 4 * CELLS.most:
        return None
    (step,) = steps
    rows = [line[columns[0] : columns[-1] + 1 : step].ljust(len(columns)) for line in lines]
    cells, text = "".join(rows).replace(" ", ""), "".join(lines).replace(" ", "").replace("|", "")
    return Cut(Grid(rows, {}, numbers, lines), is_boxed=True) if cells == text else None


def unquoted(lines: list[str]) -> list[str]:
    text = "\n".join(lines)
    if '"' not in text and "'" not in text:
        return lines
    return re.sub(r"[`'](-?[0-9]+|[^\n,;]?)'", r"\1", text.replace('"', "")).split("\n")


def trimmed(grid: Grid) -> tuple[Grid, Margins]:
    """The grid without its wholly blank outer rows and columns, and how many those are."""
    text = "".join(grid.rows)
    if BLANK not in text or text.isspace():
        return grid, Margins(0, 0, 0, 0)
    top, bottom = ((len(text) - len(rest)) // grid.width for rest in (text.lstrip(BLANK), text.rstrip(BLANK)))
    distinct = set(grid.rows)
    left, right = (
        grid.width - max(map(len, map(strip, distinct, repeat(BLANK)))) for strip in (str.lstrip, str.rstrip)
    )
    margins = Margins(top, bottom, left, right)
    return cropped(grid, margins), margins


def cropped(grid: Grid, margins: Margins) -> Grid:
    kept = slice(margins.top, grid.height - margins.bottom)
    left, end = margins.left, grid.width - margins.right
    rows = [row[left:end] for row in grid.rows[kept]] if left or margins.right else grid.rows[kept]
    return Grid(rows, grid.spellings, grid.numbers[kept], grid.lines[kept])


def read_within_borders(grid: Grid, alphabet: Alphabet, read: Callable[[Grid], Draft]) -> Draft:
    """Read the grid with and without the lines that may be a border. If both make a playable board, ask the user."""
    for symbol in (symbol for symbol, role in alphabet.given.items() if role == BORDER):
        if (inside := _without_walls(grid, symbol)).rows != grid.rows:
            return _noted(read(inside), f"skipped the border of {symbol}")
    if (corner := grid.rows[0][0]) in "#*" and corner not in alphabet.given and _is_ring(grid, corner):
        return _read_ring(grid, corner, alphabet, read)
    bare, note = without_edges(grid, alphabet)
    if not note or not bare.rows:
        return read(grid)
    as_rows = _playable(grid, read, SeveralReadings)
    as_border = _playable(bare, read, *[IsLayout] * (not as_rows))
    if as_border is None:
        return as_rows or read(grid)
    row = next(index for index, pair in enumerate(zip(grid.numbers, [*bare.numbers, 0])) if pair[0] != pair[1])
    symbol = grid.rows[row].strip()[0]
    if symbol == "#" or (as_rows and symbol not in _ONLY_DRAWING):
        choices = [alphabet.choice({symbol: role}) for role in (HIDDEN if symbol == "#" else ZERO, BORDER)]
        raise grid.fault("this line may be a row or a border", row, 0, choices)
    return _noted(as_border, note)


def without_edges(grid: Grid, alphabet: Alphabet | None = None) -> tuple[Grid, str]:
    """The grid without the rows of one drawing symbol that stands in no other row, and a note if there are any."""
    last, width = grid.height - 1, max(len(row.strip()) for row in (grid.rows[0], *grid.rows[-2:]))
    rows = list(map(str.strip, grid.rows)) if width < grid.width else grid.rows
    drawn = {symbol * width for symbol in _DRAWING if not alphabet or symbol not in alphabet.given}
    if width < 2 or drawn.isdisjoint([rows[0], rows[-1], *rows[1:2]]):
        return grid, ""
    ruled = range(int(rows[0] not in drawn), last + 1, 2)  # a line under every row
    is_ruled = len(ruled) > 2 and drawn.issuperset(rows[ruled.start :: 2])
    is_table = last > 1 and grid.lines[1].lstrip().startswith("|")  # Markdown underlines the first row
    edges = {index for index in (0, last, *[1] * is_table, *(ruled if is_ruled else ())) if rows[index] in drawn}
    used = "".join([row for index, row in enumerate(rows) if index not in edges])
    unused = {row for row in drawn if row[0] not in used}
    kept = [row not in unused for row in rows]
    if all(kept):
        return grid, ""
    return _only(grid, kept), f"took line {grid.numbers[kept.index(False)]} and any like it for a border"


def _unframed(text: str, height: int) -> tuple[str, bool]:
    """The rows without the bars that stand on both sides of each. `[1][?]` is as `|1|?|`."""
    if "[" in text and text.count("[") == text.count("]") and re.match(r"[\s|]*\[", text):
        text = re.sub(r"\] *+[,;|\t]? *+\[|\| *+\[|\] *+\|", "|", text).replace("[", "|").replace("]", "|")
    if "|" not in text:
        return text, False
    bare = "\n".join(map(str.strip, text.split("\n")))
    if bare[0] == bare[-1] == "|" and bare.count("|\n|") == height - 1 and bare.count("|") >= 2 * height:
        return bare[1:-1].replace("|\n|", "\n"), True
    return text, False


def _fields(text: str, separator: str, place: Grid) -> Grid:
    text = re.sub(rf"(?<![^\n{separator}])(?![^\n{separator}])", _EMPTY, _without_padding(text, separator))
    text, spellings = _one_character_each(text, rf"[^\n{separator}]{{2,}}")
    return place._replace(rows=text.replace(separator, "").replace(_EMPTY, BLANK).split("\n"), spellings=spellings)


def _without_padding(text: str, separator: str) -> str:
    text = text if separator == "\t" else text.replace("\t", " ")
    if " " in text and re.search(rf"[^\s{separator}] +[^\s{separator}]", text):  # a field such as `1 1` is a fault
        return re.sub(rf"(?<![^\n{separator}]) +|(?<! ) ++(?![^\n{separator}])", "", text)
    return text.replace(" ", "")


def _one_character_each(text: str, long_cell: str) -> tuple[str, dict[str, str]]:
    """The text with a stand-in for each cell such as `-1`, and what each stands for. `1.0` is just 1."""
    spelled = {cell: _whole(cell) for cell in set(re.findall(long_cell, text))}
    stand_ins(spelled)  # for its limit
    short = stand_ins(spelled.values())
    for cell in sorted(spelled, key=len, reverse=True):
        text = text.replace(cell, short.get(spelled[cell], spelled[cell]))
    return text, {character: symbol for symbol, character in short.items()}


def _whole(cell: str) -> str:
    if re.fullmatch(r"-?[0-9]{1,2}\.[0-9]{0,20}([eE][-+]0[01])?|[0-9][eE]\+00", cell) and float(cell).is_integer():
        return str(int(float(cell)))
    return cell


def _columns(text: str, place: Grid, blank_is_cell: bool) -> Grid:
    """Cut rows that are packed or spaced. Where a blank may be a cell too, the columns show which blanks are."""
    lines = text.split("\n")
    if BLANK not in text:
        return place._replace(rows=lines)
    is_spaced = _is_spaced(text[:_SAMPLE].split("\n")[:200], blank_is_cell)
    if is_spaced and re.search(r"\S\S", text):
        text, spellings = _one_character_each(text, r"\S{2,}")
        return place._replace(rows=text.replace(" ", "").split("\n"), spellings=spellings)
    table = {ord(symbol): "1" for symbol in set(text) - {"\n"}} | {ord(" "): "0"}
    shapes = set(text.translate(table).split("\n"))
    first, pitch = _first_and_pitch(shapes) if is_spaced else (0, 1)
    rows = lines if pitch == 1 else [line[first % pitch :: pitch] for line in lines]
    if blank_is_cell or len({shape.rstrip("0") for shape in shapes}) == 1:
        return place._replace(rows=rows)
    has_inner_blank = not is_spaced and any("10" in shape.rstrip("0") for shape in shapes)
    is_alike = len({shape.count("1") for shape in shapes}) == 1
    # Blanks that line up with nothing, or that cannot be cells, are only uneven typing.
    is_uneven = (is_spaced and pitch == 1) or (is_alike and not has_inner_blank and not _blanks_may_be_cells(rows))
    return place._replace(rows=text.replace(" ", "").split("\n") if is_uneven else rows)


def _is_spaced(sample: list[str], blank_is_cell: bool) -> bool:
    """Whether blanks part the cells. If they were 0s in a packed grid, few cells would stand alone between them."""
    rows = [line.split() for line in sample]
    tokens = [token for row in rows for token in row]
    alone = [token for token in tokens if len(token) == 1 or re.fullmatch(r"-[0-9](\.0*)?|[0-9]\.0+(e.*)?", token)]
    if max(map(len, rows)) < 2 or len(alone) == len(tokens):
        return max(map(len, rows)) > 1
    if blank_is_cell:
        return False
    is_rectangle = len(set(map(len, rows[:-1] or rows))) == 1
    is_coded = all((len(token) == 2 and token.isdigit()) or (token.isalpha() and len(token) > 3) for token in tokens)
    return 2 * len(alone) > len(tokens) or (is_rectangle and (bool(alone) or is_coded))


def _first_and_pitch(shapes: set[str]) -> tuple[int, int]:
    """The first column that holds a symbol, and the longest step that reaches all the others."""
    used = 0
    for shape in shapes:
        used |= int(shape[::-1] or "0", 2)
    columns = f"{used:b}"[::-1]
    gaps = set(map(len, columns.split("1")[1:-1]))
    return columns.index("1"), math.gcd(*(gap + 1 for gap in gaps)) or 1


def _blanks_may_be_cells(rows: list[str]) -> bool:
    """Blanks may be hidden cells if no other symbol could be one, and may be 0s if they stand only beside clues."""
    indent = min(map(int.__sub__, map(len, rows), map(len, map(str.lstrip, rows))))
    rows = [row[indent:].rstrip() for row in rows]
    text = "\n".join(map(str.ljust, rows, repeat(max(map(len, rows[:1000])))))
    return _NO_HIDDEN.issuperset(text) or not re.search(r"[^1-8\s] | [^1-8\s]", text)


def _filled(grid: Grid, separator: str, is_framed: bool, blank_is_cell: bool) -> Cut:
    """Pad short rows, if they may have lost blanks at their ends: that is so only in a grid with blank cells."""
    lengths = set(map(len, grid.rows))
    if len(lengths) == 1 and grid.width:
        return Cut(grid, separator, is_framed)
    bare = grid._replace(rows=list(map(str.rstrip, grid.rows)))
    width = max(map(len, bare.rows))
    if grid.height * width > 4 * CELLS.most:
        check_rectangle(bare)
        raise CELLS.error()
    filled = grid._replace(rows=list(map(str.ljust, bare.rows, repeat(width))))
    indent = trimmed(filled)[1].left if width else 0
    shows_blank = BLANK in "".join([row[indent:] for row in bare.rows] if indent else bare.rows)
    if not width or is_framed or not (blank_is_cell or (shows_blank and not separator)):
        check_rectangle(bare._replace(rows=[row[indent:] for row in bare.rows]) if indent else bare)
        return Cut(filled, separator, is_framed)
    return Cut(filled, separator, is_ragged=True)


def _playable(grid: Grid, read: Callable[[Grid], Draft], *passed_on: type[BoardError]) -> Draft | None:
    """The board, if the grid reads as one with a hidden cell. Only the errors in `passed_on` are raised."""
    try:
        draft = read(grid)
    except passed_on:
        raise
    except BoardError:
        return None
    return draft if HIDDEN in "".join(draft.rows) else None


def _noted(draft: Draft, note: str) -> Draft:
    return draft._replace(notes=[*draft.notes, note])


def _is_ring(grid: Grid, symbol: str) -> bool:
    text = "".join(grid.rows)
    outside = grid.rows[0] + grid.rows[-1] + text[:: grid.width] + text[grid.width - 1 :: grid.width]
    return min(grid.height, grid.width) > 2 and set(outside) == {symbol} and set(text) != {symbol}


def _read_ring(grid: Grid, symbol: str, alphabet: Alphabet, read: Callable[[Grid], Draft]) -> Draft:
    """A ring of `#` around the grid is taken for hidden cells if no 0 touches it. Any other ring is in doubt."""
    inside = cropped(grid, Margins(1, 1, 1, 1))
    rim = inside.rows[0] + inside.rows[-1] + "".join([row[0] + row[-1] for row in inside.rows])
    draft = _playable(grid, read, IsLayout)
    if draft and symbol == "#" and ZERO not in rim:
        return draft
    choices = [alphabet.choice({symbol: role}) for role in (HIDDEN if symbol == "#" else MINE, BORDER)]
    raise grid.fault(f"these '{symbol}' may be cells or a frame", 0, 0, choices)


def _without_walls(grid: Grid, symbol: str) -> Grid:
    kept = [set(row.strip()) != {symbol} for row in grid.rows]
    if not any(kept):
        raise grid.fault("no board: every row is a border", 0)
    grid = _only(grid, kept)
    left, right = (int(all(row[at] == symbol for row in grid.rows) and grid.width > 2) for at in (0, -1))
    return cropped(grid, Margins(0, 0, left, right))


def _only(grid: Grid, kept: list[bool]) -> Grid:
    rows, lines = list(compress(grid.rows, kept)), list(compress(grid.lines, kept))
    return Grid(rows, grid.spellings, list(compress(grid.numbers, kept)), lines)
