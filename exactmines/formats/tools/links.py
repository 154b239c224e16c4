"""Files of links and game IDs, each a board or a layout, with titles or totals among them.

The links of PTTACG's ZiNi calculator and of LlamaSweeper are decoded here, and the others by `puzzlink` and `tatham`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...core.errors import BoardError
from ..grid import Grid, split_lines
from ..limits import BOARDS, SizeLimit
from ..reading import Draft, LayoutReading, Source, board_error, layout_error, quoted
from ..statements import NumberedLine, Statements, is_statement
from ..symbols import read_mines
from . import puzzlink, tatham
from .fields import MESSAGE_LINES, check_size, from_bits, statements_of

_WORD = re.compile(r"""[^\s<>()\[\]"'`]+""")
_LINK = re.compile(
    r"(?P<puzzlink>[?&]mines(?:_edit|_play)?/.*)"
    r"|(?P<pttacg>[?&](?:b=[0-9]++&(?:amp;)?m=|m=\w*+&(?:amp;)?b=).*)"
    r"|(?P<tatham>(?<![0-9])[0-9]++x[0-9][0-9A-Za-z]{0,40}+"
    r"(?::[0-9]++,[0-9]++,(?:[um]|[0-9a-f]{4})|:[um][0-9a-f]|:r[0-9]++,[ua],|#[0-9]{4}).*)"
)
_PTTACG_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}


class _Link(NamedTuple):
    kind: str
    text: str
    line: int


def holds_only_links(text: str) -> bool:
    """A link beside rows of cells only says where they came from, so that file is a grid's."""
    found = False
    for line in map(str.strip, split_lines(text)[: MESSAGE_LINES.most]):
        if _split(0, line)[0]:
            found = True
        elif line and not _is_remark(line):
            return False
    return found


def boards(source: Source) -> Iterator[Draft]:
    for link, said in _links(source.text):
        with _at(link):
            if link.kind != "puzzlink":
                _layout(link, said, source.limit)  # a damaged one should not be sent on to `explore`
                raise layout_error()
            draft = puzzlink.read_link(link.text, source.limit)
        yield said.apply(draft)


def layouts(source: Source) -> Iterator[LayoutReading]:
    for link, said in _links(source.text):
        with _at(link):
            reading = _layout(link, said, source.limit)
        yield reading


def _is_remark(line: str) -> bool:
    """Whether a line is no row of cells: it has a word that no row would spell, or speaks of the total or the size."""
    words = (word[0].lower() for word in re.finditer(r"[^\W\d_]{2,}", line))
    if line.startswith("```") or any(not set(word) <= set("befhmosux") for word in words):
        return True
    return is_statement(line) or bool(Statements([(0, line)]).hints)


def _layout(link: _Link, said: Statements, limit: SizeLimit) -> LayoutReading:
    if link.kind == "puzzlink":
        raise board_error()
    if link.kind == "tatham":
        return said.apply_to_layout(tatham.read_id(link.text, limit))
    return said.apply_to_layout(read_mines(_pttacg_field(link.text, limit)))


@contextmanager
def _at(link: _Link) -> Iterator[None]:
    """Point an error to the link's line."""
    try:
        yield
    except BoardError as error:
        error.line = error.line or link.line
        raise


def _links(text: str) -> Iterator[tuple[_Link, Statements]]:
    links: list[_Link] = []
    above: list[list[NumberedLine]] = []
    pending: list[NumberedLine] = []
    lines = split_lines(text)
    MESSAGE_LINES.check(len(lines))
    for number, line in enumerate(lines, 1):
        found, rest = _split(number, line)
        if any(map(str.isalnum, rest)):
            pending.append((number, rest))
        for link in found:
            links.append(link)
            above.append(pending)
            pending = []
        BOARDS.check(len(links))
    return zip(links, statements_of(above, pending))


def _split(number: int, line: str) -> tuple[list[_Link], str]:
    """The links in a line, and the rest of it."""
    links = []

    def take(word: re.Match[str]) -> str:
        found = _LINK.search(word[0].replace("%3A", ":").replace("%2C", ",").replace("%23", "#"))
        if found is None or found.lastgroup is None:
            return word[0]
        # A full stop is a cell to puzz.link, and the end of a sentence to the others.
        links.append(_Link(found.lastgroup, found[0].rstrip(",;" if found["puzzlink"] else ",;."), number))
        return ""

    return links, _WORD.sub(take, line).strip()


def _pttacg_field(link: str, limit: SizeLimit) -> Grid:
    """The mines in `?b=SIZE&m=MINES`, which has five cells to a digit of base 32."""
    query = dict(re.findall(r"[?&;]([bm])=(\w*)", link))
    width, height = _pttacg_size(query.get("b", ""))
    check_size(height, width, limit)
    digits, needed = query.get("m", ""), -(-height * width // 5)
    if strange := re.search(r"[^0-9a-vA-V]", digits):
        raise BoardError(f"the link is damaged: {quoted(strange[0])} is not one of the digits 0-9 and a-v")
    if len(digits) != needed:
        raise BoardError(f"a link to {width}x{height} has {needed} digits after `m=`, but this one has {len(digits)}")
    return from_bits(int(digits, 32), 5 * needed, height, width)


def _pttacg_size(code: str) -> tuple[int, int]:
    if code in _PTTACG_LEVELS:
        return _PTTACG_LEVELS[code]
    if not re.fullmatch(r"(?:[0-9]{2}){1,7}", code):
        raise BoardError(f"the link's size {quoted(code)} is not 1, 2, 3, or a width and a height of equal length")
    half = len(code) // 2
    return int(code[:half]), int(code[half:])
