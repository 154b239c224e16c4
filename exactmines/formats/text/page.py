"""A text as lines, each with its kind, as far as the line alone can tell.

The kinds are one string, a letter a line, so that runs of rows are found by a search and not by a loop: a file may have
millions of lines. For the same reason a line is looked at once, however often it is repeated.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, repeat
from typing import NamedTuple

from ..grid import plain, split_lines
from ..limits import BOARDS, SizeLimit
from ..statements import is_statement
from ..symbols import Alphabet
from .rulers import counts_up, labels_in
from .shapes import are_names

ROW = "r"
BLANK_LINE = "_"
"""Empty, or nothing but a spreadsheet's separators."""
SPACING = "x"
"""A blank line in a grid that has one after every row."""
BORDER, INNER_BORDER = "b", "i"
TITLE, COMMENT, STATEMENT, FENCE = "t", "c", "s", "f"

_WORDED_LINES = SizeLimit("the file", 3 * BOARDS.most, "lines of words")
_SPARE_LINES = 10_000  # for titles and the like, beyond one line for each cell that is allowed
_CELL_LETTERS = frozenset("FfMmSsHhUuXx")
_BLANK = re.compile(r'[\s,;"]*+')
_FENCE = re.compile(r"\s*+```(?:[a-z]{3,12}|md)?\s*+")  # anything else after it may be a row
_DATE = r"(?:19|20)\d\d([-/.])[01]\d\1[0-3]\d\b|[0-3]\d([/.])[0-3]\d\2(?:19|20)\d\d\b"
_WITHOUT_WORDS = re.compile(rf'\s*+(?:{_DATE}|[nN] *=|[mMkK] *= *[0-9]|(?:"?[A-Za-z]_?\d+"?[\s,;|]*+){{2,}}$)')


class TextLines(NamedTuple):
    lines: list[str]
    kinds: str
    remarks: Sequence[int] = ()
    """The indexes of the rows that had a remark at their end, which was removed."""

    def marked(self, changes: Mapping[int, str]) -> "TextLines":
        """The page with other kinds from some lines on: each change is a line's index, and one kind or several."""
        parts, done = [], 0
        for index in sorted(changes):
            parts += [self.kinds[done:index], changes[index]]
            done = index + len(changes[index])
        return self._replace(kinds="".join([*parts, self.kinds[done:]]))

    def rows_in(self, start: int, end: int) -> tuple[list[str], "range | list[int]"]:
        """The rows among these lines, and their numbers."""
        kinds, numbers = self.kinds[start:end], range(start + 1, end + 1)
        if kinds.count(ROW) == len(kinds):
            return self.lines[start:end], numbers
        is_row = list(map(ROW.__eq__, kinds))
        return list(compress(self.lines[start:end], is_row)), list(compress(numbers, is_row))


def read_page(text: str, alphabet: Alphabet, limit: SizeLimit) -> TextLines:
    _check_length(text, limit)
    text = plain(text)
    if _is_quoted(text):
        text = re.sub("(?m)^> ?", "", text)
    if "ow" in text:
        text = re.sub(r"(?m)^( *+)[Rr]ow[ _]?(?=[0-9]++ *+[:|])", r"\1    ", text)  # a row's label is its number
    lines = split_lines(text)
    lines_per_row = 2 if "+" in text or "-" in text else 1  # a border may follow each
    if len(lines) - lines.count("") > lines_per_row * limit.most + _SPARE_LINES:
        raise limit.error()
    kinds = _kinds(set(lines), alphabet)
    page = TextLines(lines, "".join(map(kinds.get, lines, repeat(ROW))) if kinds else ROW * len(lines))
    _WORDED_LINES.check(sum(map(page.kinds.count, TITLE + COMMENT + STATEMENT)))
    return page


def _is_quoted(text: str) -> bool:
    """Whether each line begins as in a quoted post. In a spaced grid, that could be a column of cells."""
    return text.startswith("> ") and text.count("\n>") == text.rstrip().count("\n") and not re.match(r"> \S ", text)


def _check_length(text: str, limit: SizeLimit) -> None:
    """Refuse a huge text before it is split into lines. Twice the limit leaves room for rulers and borders."""
    lines = max(text.count("\n"), text.count("\r") // 2)
    most = 2 * limit.most + _SPARE_LINES
    if lines > most or (len(text) > most and _clues_and_marks(text) > most):
        raise limit.error()


def _clues_and_marks(text: str) -> int:
    return sum(map(text.count, "012345678?#FHUxX*"))


def _kinds(lines: set[str], alphabet: Alphabet) -> dict[str, str]:
    """The kind of each line that does not look like a row."""
    kinds = dict.fromkeys(filter(_BLANK.fullmatch, lines), BLANK_LINE)
    kinds |= dict.fromkeys(filter(_FENCE.fullmatch, lines), FENCE)
    strange = set(filter(str.isalpha, set("".join(lines)))) - _CELL_LETTERS - alphabet.given.keys()
    worded = set(filter(_WITHOUT_WORDS.match, lines))
    for line in _with_two_of(strange, lines):
        if line not in kinds and _has_words(line, strange):
            worded.add(line)
            _WORDED_LINES.check(len(worded))
    for line in worded:
        kinds[line] = STATEMENT if is_statement(line) else COMMENT if is_comment(line) else TITLE
    empty_comments = {"#", "# ", "#  ", '"#"'} & lines
    if empty_comments and any(len(line.strip()) > 1 for line in lines - empty_comments if line not in kinds):
        kinds |= dict.fromkeys(empty_comments, COMMENT)  # a lone `#` is a row only in a grid of one column
    return kinds


def is_comment(line: str) -> bool:
    return line.lstrip(' \t"').startswith("#")


def _with_two_of(letters: set[str], lines: Iterable[str]) -> list[str]:
    return [line for line in lines if len(letters.intersection(line)) > 1] if len(letters) > 1 else []


def _has_words(line: str, strange: set[str]) -> bool:
    """Whether the line has a word: three different letters, of which two are `strange`, or not used for cells."""
    line = line[:2000]
    labels = labels_in(line)
    if counts_up(labels) or (len(labels) > 3 and counts_up(labels[1:])):
        return False  # a ruler, perhaps with a word in its corner
    if are_names(line):
        return False
    for word in re.findall(r"[^\W\d_]{2,}", line):
        is_long = len(set(word.lower())) > 2 or not word.isascii()
        if is_long and len(strange.intersection(word)) > 1 and word.lower() not in ("true", "false", "none", "null"):
            return True
    return False
