"""The last step of every reader: one total, from the file's counts and what the user says instead.

A total that the file states is used or is an error, unless the user overrides it.
"""

import re
from collections.abc import Sequence

from ..core.board import FLAG, MINE, Board
from ..core.errors import BoardError, Choice
from ..core.index import cells_in
from .reading import Count, Draft, Reading, ReadOptions, quoted

_NO_TOTAL = Choice("Use no total", "no_total", True)


def with_total(draft: Draft, options: ReadOptions) -> Reading:
    """The board with its total, which is the user's if one is given and else the file's."""
    flags = sum(map("".join(draft.rows).count, (FLAG, MINE)))
    notes = [f"read as {draft.kind}, {draft.legend}" if draft.legend else f"read as {draft.kind}", *draft.notes]
    if options.mines is None and options.mines_left is None and not options.no_total:
        total = _stated_total(draft.counts, flags)
        if any(count.left for count in draft.counts):
            notes.append(f"the total is {total}: the mines left and {flags} flagged")
    else:
        total = options.mines if options.mines_left is None else options.mines_left + flags
        instead = "no total is used" if total is None else f"the total is {total}"
        differing = [count for count in draft.counts if count.number is None or _total(count, flags) != total]
        notes += [f"{instead}, as asked, though the file says {quoted(count.text)}" for count in differing[:1]]
    board = Board([row.replace(MINE, FLAG) for row in draft.rows], total)
    return Reading(board, tuple(notes), draft.caution, draft.screenshot, cells_in(draft.rows, FLAG))


def _total(count: Count, flags: int) -> int | None:
    return None if count.number is None else count.number + flags * count.left


def _stated_total(counts: Sequence[Count], flags: int) -> int | None:
    """The one total on which all of a file's statements agree."""
    readable = [count for count in counts if count.number is not None]
    total = _total(readable[0], flags) if readable else None
    for count in counts:
        said, offered = quoted(count.text), []
        if count.number is None:
            numbers = re.findall(r"(?<![0-9x,.])[0-9]{1,7}(?![0-9x]|[,.][0-9])", count.text[:1000])
            if total is not None and str(total) in re.findall(r"[0-9]+", count.text[:1000]):
                continue  # a title that repeats the total
            cause, offered = f"cannot tell the total of mines from {said}, unlike `mines: N`", list(map(int, numbers))
        elif count.number < 0:
            cause = f"the count of mines cannot be negative, as in {said}"
        elif (other := _total(count, flags)) != total:
            cause = f"two totals: {said} disagrees with {quoted(readable[0].text)}"
            offered = [number for number in (total, other) if number is not None]
        else:
            continue
        choices = [Choice(f"The total is {number}", "mines", number) for number in list(dict.fromkeys(offered))[:3]]
        raise BoardError(cause, line=count.line, choices=[*choices, _NO_TOTAL])
    return total
