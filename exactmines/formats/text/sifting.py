"""Corrects the kind of each line by comparing it with the rows beside it.

Skipping a damaged row would give a wrong board in silence. So once borders and short titles are set aside, any line
next to the grid that holds most of a row either becomes a row or is an error.
"""

import re
from collections.abc import Iterator
from itertools import repeat

from ...core.errors import BoardError
from ..grid import BLANK
from ..limits import BOARDS
from ..reading import quoted
from ..symbols import Alphabet
from ..symbols.alphabet import ALWAYS_HIDDEN, FIXED, KNOWN
from .page import BLANK_LINE, BORDER, COMMENT, ROW, STATEMENT, TITLE, TextLines, is_comment
from .rulers import has_both_rulers, is_ruler_line
from .shapes import SEPARATORS, Look, tokens_in
from .sizes import numbers_in

_NEAR = 12  # lines to look at on one side
_DRAWN = re.compile(r"[\s|]*+(?:[-=+:][-=+:|\s]*+|([_~*#])(?:\1|[\s|])*+)")
_BOMB_COUNT = re.compile(r"\s*💣\s*[:=x\xd7]?\s*[0-9]+\s*")
_REMARK = re.compile(r"(?<=\S)\s++(#|//|<-+) [^\W\d]{2}\D*+$")  # one with a number might state the total
_STATED_NUMBER = re.compile(
    r'(?:\b[^\W\d]++|💣)[\s:=,;"*x]*+-?[0-9]++(?:[/,.: ] ?[0-9]++)?\.?|^[\s"]*+[0-9]++(?=[ ,;]\D)'
)


def sift(page: TextLines, alphabet: Alphabet) -> TextLines:
    page = _without_drawing(page, alphabet)
    page = _without_short_titles(page)
    page = _with_worded_rows(page)
    return _with_blank_rows(page, alphabet)


def _rows_beside(page: TextLines, index: int, step: int, past: str = "") -> list[str]:
    """The rows nearest to a line, below it for a step of 1 and above for -1, up to the first line of words."""
    rows = []
    for at in range(index + step, index + step * _NEAR, step):
        if not 0 <= at < len(page.kinds) or page.kinds[at] not in (ROW, BLANK_LINE, BORDER, *past):
            break
        if page.kinds[at] == ROW:
            rows.append(page.lines[at][:20_000])
        elif len(rows) > 1 and page.kinds[at - 2 * step] == page.kinds[at - step] == ROW:
            break  # what follows may be another board
    return rows


def _with_worded_rows(page: TextLines) -> TextLines:
    """Each line of words that holds most of a row becomes a row, without its remark, or is an error."""
    rows: dict[int, str] = {}
    numbered = _numbered_titles(page)
    for indexes, look in _words_beside_rows(page):
        for index in indexes:
            line, kind = page.lines[index], page.kinds[index]
            words = _STATED_NUMBER.sub(" Number ", line) if kind == STATEMENT else line
            if line not in numbered and look.holds_row(words):
                rows[index] = _bare_row(line, index + 1, look)
            elif kind == TITLE:
                break  # what lies beyond a title is not next to the grid
    if not rows:
        return page
    remarks = sorted(index for index, row in rows.items() if row != page.lines[index])
    lines = [rows.get(index, line) for index, line in enumerate(page.lines)]
    return TextLines(lines, page.kinds, remarks).marked(dict.fromkeys(rows, ROW))


def _numbered_titles(page: TextLines) -> set[str]:
    """Titles whose number follows that of another, as `Board 121` follows `Board 120`. Such a number is not cells."""
    titles = {page.lines[found.start()] for found in re.finditer(TITLE, page.kinds)}
    parts = filter(None, map(re.compile(r"(\D++)([0-9]{1,9})(\D*+)").fullmatch, titles))
    return {found[0] for found in parts if f"{found[1]}{int(found[2]) - 1}{found[3]}" in titles}


def _words_beside_rows(page: TextLines) -> Iterator[tuple[range, Look]]:
    """Each run of lines of words, from the one nearest to some rows, and the look of those rows."""
    for found in re.finditer(f"[{TITLE}{COMMENT}{STATEMENT}]+", page.kinds):
        start, end = found.span()
        above, below = page.kinds[max(start - 3, 0) : start][::-1], page.kinds[end : end + 3]
        for step, indexes, beyond in (-1, range(start, end), above), (1, range(start, end)[::-1], below):
            # A blank line sets words apart from a grid, unless the grid has one after every row.
            is_apart = beyond in (BLANK_LINE + ROW + ROW, BLANK_LINE + BORDER + ROW)
            rows = [] if is_apart else _without_header(_rows_beside(page, indexes[0], step))
            if rows and (look := Look(rows)).width:
                yield indexes, look


def _without_header(rows: list[str]) -> list[str]:
    """The rows without any size or ruler, which would give a false idea of what rows look like."""
    plain = [row for row in rows if not numbers_in(row) and not is_ruler_line(row)]
    return [row for row in rows if row in plain or (numbers_in(row) and Look(plain).fits(row))] if plain else rows


def _bare_row(line: str, number: int, look: Look) -> str:
    """The cells of a line that holds most of a row. Only a remark that is plainly marked as one is cut off."""
    remark = _REMARK.search(line[:20_000])
    is_marked = remark and remark[1][0] not in look.symbols and look.fits(line[: remark.start()])
    row = line[: remark.start()] if remark and is_marked else line
    if not look.has_only_cells(row):
        cause = f"{quoted(line.strip())} may be a row with words beside it. If so, write it like the other rows"
        raise BoardError(f"{cause}; if not, remove it or set it apart by a blank line", line=number, column=1)
    return row


def _without_drawing(page: TextLines, alphabet: Alphabet) -> TextLines:
    """Borders and comments that have no words: `+---+`, `*****`, `# 9x9`."""
    changes = {}
    # Blank lines within a run do not end it, so that a double-spaced grid is seen whole.
    for count, found in enumerate(re.finditer(f"{ROW}(?:{BLANK_LINE}{ROW}(?!{ROW})|{ROW}++)*+", page.kinds)):
        if count > 3 * BOARDS.most:
            raise BOARDS.error()
        start, end = found.span()
        rows, _ = page.rows_in(start, end)
        beside = _rows_beside(page, end - 1, 1) or _rows_beside(page, start, -1) if len(rows) == 1 else []
        title = page.lines[start - 1] if start and page.kinds[start - 1] in (TITLE, COMMENT) else ""
        if kinds := _drawing_among(rows, beside, title, alphabet):
            changes[start] = "".join(map(kinds.get, page.lines[start:end], found[0]))
    return page.marked(changes)


def _drawing_among(rows: list[str], beside: list[str], title: str, alphabet: Alphabet) -> dict[str, str]:
    """The lines among `rows` that are really a BORDER or a COMMENT, each with that kind."""
    distinct = {*rows, *beside}
    drawn = set(filter(_DRAWN.fullmatch, distinct))
    has_hash = "#" in "".join(distinct)
    hashed = set(filter(is_comment, distinct - drawn)) if has_hash else set()
    if not drawn and not hashed:
        return {}
    sure = distinct - drawn - hashed
    if has_hash and (not sure or not Look(list(sure)).can_hide or "#" in "".join(sure)):
        sure, hashed = sure | hashed, set()
    if not sure:
        is_alone = len(rows) == 1 and bool(title) and len(rows[0].strip()) == len(title.strip())
        return dict.fromkeys((line for line in drawn if is_alone or set(line) & {"+", "="}), BORDER)
    look = Look([*sure, *filter(Look(list(sure)).fits, hashed)])
    if drawn and len(rows) > 2 and has_both_rulers([row for row in rows[:2000] if row not in drawn]):
        kinds = dict.fromkeys(drawn, BORDER)  # each row has a label
    else:
        kinds = {line: BORDER for line in drawn if not _may_be_row(line, look, title, alphabet)}
    return kinds | dict(zip((line for line in hashed if not look.fits(line)), repeat(COMMENT)))


def _may_be_row(line: str, look: Look, title: str, alphabet: Alphabet) -> bool:
    """Whether a line such as `-----` or `#####` could be cells, and not a border or a title's underline."""
    symbols = set(line) - SEPARATORS
    is_used = not symbols.isdisjoint(look.symbols | alphabet.fixed.keys() & alphabet.given.keys())
    if look.fits(line):
        return len(symbols) == 1 or is_used
    is_underline = len(line.strip()) == len(title.strip()) and not is_used
    if is_underline or len(symbols) > 1 or not (look.has_style_of(line) or (is_used and " " in line.strip())):
        return False
    # Of the wrong length: a damaged row, if the grid is drawn with this symbol or may lack one for a hidden cell.
    may_hide = look.symbols.isdisjoint(ALWAYS_HIDDEN) if symbols == {"#"} else not look.can_hide and symbols < set("-_")
    return (is_used or may_hide) and look.cells_in(line) <= look.width + 1


def _without_short_titles(page: TextLines) -> TextLines:
    """Lines such as `HW3`, `(a)` or `💣 10`, just above or below a grid."""
    changes = {}
    for found in re.finditer(f"{ROW}(?:[{BLANK_LINE}{BORDER}]{ROW}(?!{ROW})|{ROW}++)*+", page.kinds):
        for index, step in (found.start(), 1), (found.end() - 1, -1):
            line, rows = page.lines[index], _rows_beside(page, index, step, STATEMENT * (step > 0))
            if len(line) > 80 or not rows or (look := Look(rows)).fits(line):
                continue
            if _BOMB_COUNT.fullmatch(line) and not (look.is_parted and look.width == 2):
                changes[index] = STATEMENT
            elif _is_short_title(line, look):
                changes[index] = COMMENT if is_comment(line) else TITLE
    return page.marked(changes)


def _is_short_title(line: str, look: Look) -> bool:
    text = "".join(tokens_in(line))
    strange = [symbol for symbol in text if not look.is_native(symbol) and symbol not in FIXED and symbol not in KNOWN]
    is_numbering = re.fullmatch(r"[0-9]{1,3}\.", text) is not None and "." not in look.symbols
    if not (strange or is_numbering) or not look.can_hide or numbers_in(line) or is_ruler_line(line):
        return False
    if look.holds_row(line):
        return False
    mostly_strange = 2 * sum(not look.is_native(symbol) for symbol in text) > len(text)
    if not look.is_regular:
        return mostly_strange and len(set(strange)) > 1
    is_same_count = look.cells_in(line) == look.width and len(tokens_in(line)) == len(tokens_in(look.rows[0]))
    return not is_same_count and (mostly_strange or 2 * look.cells_in(line) < look.width)


def may_touch_zeros(line: str) -> bool:
    """Whether a row has nothing but clues and blanks, as the rows beside a row of blank 0s have."""
    return re.fullmatch(r'[1-8\s,;"]++', line) is not None


def _with_blank_rows(page: TextLines, alphabet: Alphabet) -> TextLines:
    """Blank lines as long as the rows, where they could be rows of empty cells."""
    is_given = BLANK in alphabet.given
    changes = {}
    for count, found in enumerate(re.finditer(f"{BLANK_LINE}+", page.kinds)):
        if count > 3 * BOARDS.most and not is_given:
            break  # only a double-spaced grid has so many
        start, end = found.span()
        above, below = (
            page.lines[i] if 0 <= i < len(page.kinds) and page.kinds[i] == ROW else "" for i in (start - 1, end)
        )
        if is_given and above and below and not any(page.lines[start:end]) and may_touch_zeros(above + below):
            changes[start] = ROW * (end - start)  # an editor has stripped them
            continue
        lines = page.lines[start:end]
        after = _rows_like(above, lines) if is_given or may_touch_zeros(above) else 0
        before = _rows_like(below, lines[::-1]) if is_given or may_touch_zeros(below) else 0
        if after == len(lines) or before == len(lines):
            if is_given or may_touch_zeros(above + below):
                changes[start] = ROW * len(lines)
        elif after or before:
            changes[start] = ROW * after + BLANK_LINE * (len(lines) - after - before) + ROW * before
    return page.marked(changes)


def _rows_like(row: str, blank_lines: list[str]) -> int:
    """How many of the lines, from the first on, have as many cells as `row`."""
    separator = next((mark for mark in ";,\t" if mark in row), "")
    size = (lambda line: line.count(separator)) if separator else len
    sizes = list(map(size, blank_lines))
    return next((index for index, other in enumerate(sizes) if other != size(row)), len(sizes)) if row else 0
