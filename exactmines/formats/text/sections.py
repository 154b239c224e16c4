"""Where one board of a file ends and the next begins, and which board each title and total belongs to."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...core.errors import BoardError, Choice
from ...core.phrases import first_few
from ..grid import BLANK
from ..limits import BOARDS, SizeLimit
from ..reading import HOW_TO_WRITE, Count, Source, quoted
from ..statements import Statements
from ..symbols import ZERO, Alphabet
from .blanks import Legend, read_legend
from .page import BLANK_LINE, BORDER, COMMENT, FENCE, INNER_BORDER, ROW, SPACING, STATEMENT, TITLE, TextLines
from .rulers import has_both_rulers, is_ruler_line
from .shapes import Look
from .sifting import may_touch_zeros
from .sizes import numbers_in

SEVERAL, ONE = Choice("They are several boards", "split", True), Choice("They are one board", "split", False)
_SAMPLE = 20


class Block(NamedTuple):
    """The lines from `start` to before `end`, of which the first and the last are rows."""

    start: int
    end: int


class BoardSection(NamedTuple):
    """The rows of one board, and what the lines around them say.

    `open_ends` says whether a blank line stands above the rows, and below them.
    """

    lines: list[str]
    numbers: "range | list[int]"
    statements: Statements
    legend: Legend
    notes: list[str]
    open_ends: tuple[bool, bool]
    is_one_of_several: bool


def find_sections(page: TextLines, source: Source, alphabet: Alphabet) -> list[BoardSection]:
    page = _without_spacing(page)
    blocks = _with_headers(page, _blocks(page))
    groups = [blocks[:1]]
    for above, below in pairwise(blocks):
        if _are_parted(page, above, below, source.options.split, first=blocks[0]):
            groups.append([])
        groups[-1].append(below)
    spans = [Block(group[0].start, group[-1].end) for group in groups]
    owned = _share_out(page, spans)
    sections = [_section(page, span, lines, source.limit) for span, lines in zip(spans, owned)]
    for group, section in zip(groups, sections):
        if source.options.split is None and len(group) > 1:
            _check_one_board(page, group, section, alphabet)
    _check_lone_total(page, spans, sections)
    return sections


def _without_spacing(page: TextLines) -> TextLines:
    """In a double-spaced or ruled grid, mark the line after each row as spacing, so that it does not end the board."""
    between_lone_rows = f"(?<=(?<!{ROW}){ROW})[{BLANK_LINE}{BORDER}]{{}}(?={ROW}(?!{ROW}))"
    gaps = set(re.findall(between_lone_rows.format("+"), page.kinds))
    kinds = page.kinds
    for gap in sorted(gaps):
        if len(gap) == min(map(len, gaps)):
            pattern = between_lone_rows.replace(f"[{BLANK_LINE}{BORDER}]", gap).format("")
            kinds = re.sub(pattern, gap.replace(BLANK_LINE, SPACING).replace(BORDER, INNER_BORDER), kinds)
    return page._replace(kinds=kinds)


def _blocks(page: TextLines) -> list[Block]:
    blocks = []
    for found in re.finditer(f"{ROW}[{ROW}{SPACING}{INNER_BORDER}]*", page.kinds):
        blocks.append(Block(*found.span()))
        if len(blocks) > 3 * BOARDS.most:
            raise BOARDS.error()
    if blocks:
        return blocks
    if TITLE in page.kinds:
        raise BoardError(f"no board: no line is a row of cells. {HOW_TO_WRITE}", line=page.kinds.index(TITLE) + 1)
    raise BoardError("no board: the file is empty, or has no rows")


def _with_headers(page: TextLines, blocks: list[Block]) -> list[Block]:
    """The blocks, with each size, ruler or heading row that stands apart joined to its grid."""
    joined = blocks[:1]
    for below in blocks[1:]:
        above = joined[-1]
        gap = page.kinds[above.end : below.start]
        heights = [page.kinds.count(ROW, *block) for block in (above, below)]
        is_header = heights[0] <= 2 and all(numbers_in(row) or is_ruler_line(row) for row in page.rows_in(*above)[0])
        is_footer = heights[1] == 1 and is_ruler_line(page.lines[below.start]) and set(gap) <= {BLANK_LINE, BORDER}
        if is_header or is_footer or (gap == BORDER and 1 in heights):
            joined[-1] = Block(above.start, below.end)
        else:
            joined.append(below)
    return joined


def _are_parted(page: TextLines, above: Block, below: Block, split: bool | None, first: Block) -> bool:
    """Whether titles, totals, sizes or widths show that two blocks are two boards."""
    if split is not None:
        return split
    gap, lead = page.kinds[above.end : below.start], page.kinds[: first.start]
    outside = lead + page.kinds[page.kinds.rindex(ROW) :]
    if gap.count(FENCE) > 1 or (STATEMENT in gap and (STATEMENT in outside or gap.count(STATEMENT) > 1)):
        return True
    heights = [page.kinds.count(ROW, *block) for block in (above, below)]
    if TITLE in gap and (TITLE in lead or (BLANK_LINE in gap and min(heights) > 1)):
        return True
    if COMMENT in gap and BLANK_LINE in gap and COMMENT in lead and STATEMENT not in outside:
        return True
    if min(heights) < 2 or _may_be_zeros(page, above, below):
        return False
    uppers, lowers = (page.rows_in(block.start, min(block.end, block.start + _SAMPLE))[0] for block in (above, below))
    return (_is_headed(uppers) and _is_headed(lowers)) or _differ_in_width(uppers, lowers)


def _is_headed(rows: list[str]) -> bool:
    """Whether the rows begin with a size, or have rulers."""
    return (bool(numbers_in(rows[0])) and not Look(rows[1:]).fits(rows[0]) and "  " not in rows[1]) or has_both_rulers(
        rows
    )


def _differ_in_width(uppers: list[str], lowers: list[str]) -> bool:
    upper, lower = Look(uppers), Look(lowers)
    lengths = [max(map(len, map(str.rstrip, rows))) for rows in (uppers, lowers)]
    is_sure = upper.is_regular and lower.is_regular and upper.can_hide and lower.can_hide
    return is_sure and upper.width != lower.width and lengths[0] != lengths[1]


def _may_be_zeros(page: TextLines, above: Block, below: Block) -> bool:
    """Whether the gap could be rows of blank 0s that an editor has stripped."""
    is_blank = set(page.kinds[above.end : below.start]) == {BLANK_LINE}
    return is_blank and may_touch_zeros(page.lines[above.end - 1] + page.lines[below.start])


def _check_one_board(page: TextLines, blocks: list[Block], section: BoardSection, alphabet: Alphabet) -> None:
    """Blocks with no sign of being two boards are one only if a total, size or ruler covers them all. Else ask."""
    stated, first, last = section.statements, blocks[0], blocks[-1]
    totals_above = {count.line <= first.start for count in stated.counts if count.line}
    is_inside = any(first.start < count.line <= last.end for count in stated.counts if count.line)
    is_covered = (len(totals_above) == 1 and not is_inside) or bool(stated.sides) or _is_headed(section.lines)
    for above, below in pairwise(blocks):
        gap = page.kinds[above.end : below.start]
        is_remark = set(gap) == {COMMENT} and COMMENT not in page.kinds[max(first.start - 1, 0) : first.start]
        if _may_be_zeros(page, above, below):
            cause = "this blank line may part two boards, or be a row of 0s"
            raise BoardError(cause, line=above.end + 1, choices=[alphabet.choice({BLANK: ZERO}), SEVERAL, ONE])
        if TITLE in gap or not (is_covered or is_remark):
            index = above.end + max(gap.find(TITLE), 0)
            what = quoted(page.lines[index].strip()) if TITLE in gap else "this line"
            cause = f"the rows above and below {what} may be one board or several"
            raise BoardError(cause, line=index + 1, column=1, choices=[SEVERAL, ONE])
    section.notes.append(f"read the rows above and below line {first.end + 1} as one board")


def _share_out(page: TextLines, spans: list[Block]) -> list[Block]:
    """For each board, all the lines that are its own: its rows, and those around them."""
    has_lead = STATEMENT in page.kinds[: spans[0].start]
    has_tail = STATEMENT in page.kinds[spans[-1].end :]
    cuts = [0]
    for above, below in pairwise(spans):
        gap = page.kinds[above.end : below.start]
        cuts.append(above.end + _first_of_lower(gap, has_lead, has_tail, above.end + 1))
    return [Block(*pair) for pair in pairwise([*cuts, len(page.kinds)])]


def _first_of_lower(gap: str, has_lead: bool, has_tail: bool, line: int) -> int:
    """Where in the gap between two boards the lower one's lines begin."""
    closing = len(gap) - len(gap.lstrip(BORDER + FENCE))
    paragraph = gap.find(BLANK_LINE)
    if STATEMENT not in gap:
        return min(closing, 1)
    if paragraph >= 0 and STATEMENT not in gap[paragraph : gap.rindex(BLANK_LINE)] and has_lead == has_tail:
        return paragraph  # each statement touches one board
    if has_tail and not has_lead:
        title = gap.find(TITLE, max(paragraph, gap.index(STATEMENT)))
        return gap.rindex(STATEMENT) + 1 if title < 0 else title
    if has_lead and not has_tail:
        return paragraph if STATEMENT in gap[: max(paragraph, 0)] and gap[closing] == STATEMENT else min(closing, 1)
    if TITLE in gap:
        return gap.index(TITLE)
    cause = "this may belong to the board above or to the one below; part it from the other by a blank line"
    raise BoardError(cause, line=line + gap.index(STATEMENT))


def _section(page: TextLines, span: Block, owned: Block, limit: SizeLimit) -> BoardSection:
    statements, kinds = Statements(limit=limit), page.kinds[owned.start : owned.end]
    legend: Legend = {}
    for found in re.finditer(f"[{TITLE}{COMMENT}{STATEMENT}]", kinds):
        number = owned.start + found.start() + 1
        line = page.lines[number - 1]
        if found[0] == STATEMENT:
            statements.take(number, line)
        elif found[0] == COMMENT:
            statements.skip(number, line, with_note=False)  # the comments share one note
            legend |= read_legend(number, line.lstrip("# "))
        else:
            statements.skip(number, line)
            legend |= read_legend(number, line)
    left_out = {"comment": COMMENT, "border": BORDER + INNER_BORDER + FENCE}
    notes = [note for name, marks in left_out.items() if (note := _skipped(name, marks, kinds, owned.start + 1))]
    if remarked := [str(index + 1) for index in page.remarks if span.start <= index < span.end]:
        notes.append(f"skipped the remark after the row on line {first_few(remarked, 4)}")
    beyond = page.kinds[max(span.start - 1, 0) : span.start], page.kinds[span.end : span.end + 1]
    open_ends = beyond[0] == BLANK_LINE, beyond[1] == BLANK_LINE
    return BoardSection(*page.rows_in(*span), statements, legend, notes, open_ends, owned != (0, len(page.kinds)))


def _skipped(name: str, marks: str, kinds: str, first_line: int) -> str:
    """`skipped the comments on lines 1-3 and 8`."""
    count, runs = sum(map(kinds.count, marks)), []
    for found in re.finditer(f"[{marks}]+", kinds):
        first, last = first_line + found.start(), first_line + found.end() - 1
        runs.append(str(first) if first == last else f"{first}-{last}")
        if len(runs) > 4:
            return f"skipped the {name}s on lines {', '.join(runs[:4])} and others, {count} in all"
    plural = "s" * (count > 1)
    return f"skipped the {name}{plural} on line{plural} {first_few(runs, 4)}" if runs else ""


def _check_lone_total(page: TextLines, spans: list[Block], sections: list[BoardSection]) -> None:
    """One total that stands apart, above or below several boards, may be meant for all of them or for one."""
    stating = [section for section in sections if section.statements.counts]
    if len(sections) < 2 or len(stating) != 1 or not (line := (count := stating[0].statements.counts[0]).line):
        return
    between = page.kinds[line : spans[0].start] if line <= spans[0].start else page.kinds[spans[-1].end : line - 1]
    if TITLE in between or COMMENT in between or BLANK_LINE in between:
        for section in sections:
            section.statements.counts = [Count(None, count.text, line)]
