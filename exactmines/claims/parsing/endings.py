"""Where a file's final answer may begin. A program's debug output and trial layouts often look like claims too."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from .transcript import Transcript
from .words import CLAIMS

_HEADING = re.compile(r"\b(?:final|answers?)\b|^\W*+(?:results?|solution|conclusions?|summary|output)\W*+$", re.I)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# The words that differ between the claims of one answer, as in "cell (2, 5) is safe" and "flag (2, 6)".
_CLAIM_WORDS = {*CLAIMS.labels, *CLAIMS.letters, "true", "false", "t"}
_CLAIM_WORDS |= {"a", "is", "are", "at", "cell", "cells", "square", "squares", "set", "none"}


class Ending(NamedTuple):
    """The claims from `line` on. They are `labelled` if the file presents them as a whole answer."""

    line: int
    labelled: bool


class Outline:
    """A file that has been read. `claims` are the numbers of the lines that claim something."""

    def __init__(self, transcript: Transcript, claims: Iterable[int]) -> None:
        self._lines, self._lists, self._items = transcript.lines, transcript.lists, transcript.items
        self._claims = set(claims)

    @cached_property
    def endings(self) -> list[Ending]:
        """The ways to end in an answer that leave out some earlier claim."""
        starts = sorted(self._lists.keys() | self._claims - self._items)
        if len(starts) < 2:
            return []
        found = [*self._under_a_heading(), *self._last_lists(starts), *self._last_block(starts)]
        return [ending for ending in dict.fromkeys(found) if starts[0] < ending.line <= starts[-1]]

    def _under_a_heading(self) -> list[Ending]:
        """Lines in a row that all begin with "Final answer:" have one heading."""
        headings = {number for number, text in self._lines if _HEADING.search(text)}
        return [Ending(max(number for number in headings if number - 1 not in headings), True)] if headings else []

    def _last_lists(self, starts: Sequence[int]) -> list[Ending]:
        """The lists at the end, back to where a label is repeated. A drawing counts as a list of everything."""
        taken: list[int] = []
        for number in reversed(starts):
            labels = self._lists.get(number)
            if labels is None or any(labels.meanings & self._lists[later].meanings for later in taken):
                break
            taken.append(number)
        return [Ending(taken[-1], any(self._lists[number].surely_a_list for number in taken))] if taken else []

    def _last_block(self, starts: Sequence[int]) -> list[Ending]:
        """The last claims that are worded alike, with no other text among them."""
        claims, first, wording = set(starts), starts[-1], None
        for number, text in reversed(self._lines):
            if number > starts[-1] or number in self._items or not text.strip(" \t[]{}(),"):
                continue
            words = set(map(str.lower, _WORD.findall(text))) - _CLAIM_WORDS
            wording = words if wording is None else wording
            if number != first and (number not in claims or words != wording):
                # This line may also be about the list below it, as "Trying a layout" is, and not about the last one.
                return [Ending(first, False), *[Ending(starts[-1], False)] * (starts[-1] in self._lists)]
            first = number
        return []
