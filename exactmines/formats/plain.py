"""Our own format at its plainest: sentences as comments, `mines: N`, and packed rows in a board's own symbols.

Most files are just that, and loading the general `text` reader takes longer than solving them. Both give the same
reading, and whatever is in the least unusual is left to that one.
"""

import re
from collections.abc import Iterator

from ..core.board import HIDDEN
from .reading import Count, Draft, LayoutReading, Source, board_error

# A comment counts as a sentence if it has a syllable that no row could spell, and a full stop.
_FILE = re.compile(
    r"((?:# (?=[^\n]*[aeio][lnrt][a-z])[A-Z][^#\n]*\.\n){0,9}+)(?:(mines: ([0-9]{1,7}))\n)?+([0-8?FS\n]++)"
)


def is_plain(source: Source) -> bool:
    return source.options.symbols is None and source.options.header is None and _draft(source.text) is not None


def boards(source: Source) -> Iterator[Draft]:
    draft = _draft(source.text)
    assert draft is not None
    source.limit.check_area(len(draft.rows), len(draft.rows[0]))
    yield draft


def layouts(source: Source) -> Iterator[LayoutReading]:
    raise board_error()


def _draft(text: str) -> Draft | None:
    found = _FILE.fullmatch(text) if len(text) < 100_000 else None
    if found is None or HIDDEN not in found[4] or not text.isascii():
        return None
    comments, statement, total, body = found.groups()
    rows, lines = body.removesuffix("\n").split("\n"), comments.count("\n")
    may_state_total = statement is None and re.search(r"(?i)\d|min|bomb", comments)
    if may_state_total or len(set(map(len, rows))) > 1 or _may_have_header(rows):
        return None
    notes = []
    if lines:
        notes.append("skipped the comment on line 1" if lines == 1 else f"skipped the comments on lines 1-{lines}")
    counts = [Count(int(total), statement, lines + 1)] if statement else []
    return Draft(rows, counts, notes, "plain text", "? hidden")


def _may_have_header(rows: list[str]) -> bool:
    """Whether the first row or column might be a size or a ruler."""
    edges = rows[0], rows[0][1:], "".join(row[0] for row in rows[:3]), "".join(row[0] for row in rows[1:4])
    return any(edge.startswith(("012", "123")) for edge in edges) or (rows[0].isdigit() and len(rows[0]) < 6)
