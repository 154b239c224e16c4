"""Minesweeper as Discord's bots post it: the whole solved board in emoji, with each covered cell in a `||spoiler||`.

What is under a spoiler gives the total, and shows that the paste is whole. It never enters the board.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...core.board import CLUES, HIDDEN, MINE
from ...core.errors import BoardError, Choice
from ..grid import Grid, split_lines
from ..limits import BOARDS
from ..reading import Count, Draft, LayoutReading, Source, layout_error, quoted
from ..statements import NumberedLine, Statements
from ..symbols import read_mines
from .fields import MESSAGE_LINES, STAR, from_symbols, solved, statements_of

_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_MEANINGS = {f":{name}:": clue for name, clue in zip(_NAMES, CLUES)} | {clue: clue for clue in CLUES}
_MEANINGS |= dict.fromkeys([":bomb:", ":boom:", ":collision:", "💣", "💥"], STAR)
_EMOJI = r"(?:<a?:\w{1,40}:[0-9]{1,30}>|:\w{1,40}:|[0-8]|[\u2500-\u2bff\U0001f000-\U0001faff])"
_CELL = re.compile(rf"\|\|[\s`]*+({_EMOJI}|[*A-Za-z])[\s`]*+\|\||({_EMOJI})")


class _SpoilerRow(NamedTuple):
    line: int
    symbols: list[str]
    covered: list[bool]


def has_spoilers(text: str) -> bool:
    """A grid with a bar between cells has `||` at an empty one, but single bars too."""
    if not re.search(r"\|\|[ `]?(?::[a-z_]{1,40}:|[0-8]\ufe0f?\u20e3|💣|💥)\ufe0f?[ `]?\|\|", text):
        return False
    return not any("|" in line.replace("||", "") and not re.search("[A-Za-z]{2}", line) for line in split_lines(text))


def boards(source: Source) -> Iterator[Draft]:
    for rows, truth, said in _games(source):
        if all(all(row.covered) for row in rows):
            raise layout_error()
        seen = [
            "".join(HIDDEN if covered else cell for cell, covered in zip(cells, row.covered)).replace(STAR, MINE)
            for cells, row in zip(truth, rows)
        ]
        mines = "".join(truth).count(STAR)
        counts = [Count(mines, f"{mines} mines in the grid")]
        yield said.apply(Draft(seen, counts, [], "Discord spoilers", "which are hidden cells and give the total"))


def layouts(source: Source) -> Iterator[LayoutReading]:
    for _, truth, said in _games(source):
        yield said.apply_to_layout(read_mines(from_symbols(Grid(truth), CLUES)))


def _games(source: Source) -> Iterator[tuple[list[_SpoilerRow], list[str], Statements]]:
    blocks, above, below = _blocks(source)
    if len(blocks) > 1 and _are_one_board(blocks, any(above[1:]), source.options.split):
        blocks, above = [[row for block in blocks for row in block]], [[line for lines in above for line in lines]]
    BOARDS.check(len(blocks))
    for rows, said in zip(blocks, statements_of(above, below)):
        truth = _truth(rows)
        said.check_size(len(truth), len(truth[0]))
        yield rows, truth, said


def _blocks(source: Source) -> tuple[list[list[_SpoilerRow]], list[list[NumberedLine]], list[NumberedLine]]:
    """The runs of rows, the other lines above each, and those below the last."""
    blocks: list[list[_SpoilerRow]] = []
    above: list[list[NumberedLine]] = []
    pending: list[NumberedLine] = []
    cells = 0
    source.limit.check(source.text.count("||") // 2)
    lines = split_lines(re.sub("[\ufe0f\u20e3\u200b]", "", source.text))
    MESSAGE_LINES.check(len(lines))
    for number, line in enumerate(lines, 1):
        if not (line := line.strip()):
            continue
        rest, found = _CELL.subn("", line)
        if rest.strip():
            if any(cell[1] for cell in _CELL.finditer(line)) or "||" in line:
                raise BoardError(f"this row holds more than emoji and spoilers: {quoted(rest.strip())}", line=number)
            pending.append((number, line))
            continue
        cells += found
        source.limit.check(cells)
        if not blocks or blocks[-1][-1].line != number - 1:
            blocks.append([])
            above.append(pending)
            pending = []
        pairs = _CELL.findall(line)
        blocks[-1].append(
            _SpoilerRow(number, [under or bare for under, bare in pairs], [bool(under) for under, _ in pairs])
        )
    if not blocks:
        raise BoardError("no board: no line is a row of emoji and spoilers")
    return blocks, above, pending


def _are_one_board(blocks: list[list[_SpoilerRow]], titled: bool, split: bool | None) -> bool:
    """A bot posts a large board in several messages, so the clues must tell whether the blocks belong together."""
    if split is not None:
        return not split
    together, apart = _fits([row for block in blocks for row in block]), all(map(_fits, blocks))
    if together and apart and not titled and any(len(block) > 1 for block in blocks):
        choices = [Choice("Several boards", "split", True), Choice("One board", "split", False)]
        raise BoardError("a blank line may part two boards, or lie within one", line=blocks[1][0].line, choices=choices)
    return together and not (apart and titled)


def _fits(rows: list[_SpoilerRow]) -> bool:
    try:
        _truth(rows)
    except BoardError:
        return False
    return True


def _truth(rows: list[_SpoilerRow]) -> list[str]:
    """The solved board. Bots choose their own emoji for a 0 and a mine, and the clues tell which is which."""
    width = len(rows[0].symbols)
    if odd := next((row for row in rows if len(row.symbols) != width), None):
        raise BoardError(f"this row has {len(odd.symbols)} cells, but the first has {width}", line=odd.line)
    used = {symbol for row in rows for symbol in row.symbols}
    unknown = sorted(used - _MEANINGS.keys())
    free = [role for role in ("0", STAR) if role not in map(_MEANINGS.get, used)]
    fitting = []
    for roles in product(free, repeat=len(unknown)) if len(unknown) <= len(free) else ():
        meanings = _MEANINGS | dict(zip(unknown, roles))
        truth = ["".join(map(meanings.__getitem__, row.symbols)) for row in rows]
        if truth == solved(truth):
            fitting.append(truth)
    if len(fitting) == 1:
        return fitting[0]
    if unknown:
        cause = f"cannot tell what {quoted(unknown[0])} means: write :zero: to :eight: or :bomb: in its place"
    else:
        cause = "the numbers in these spoilers do not match the mines: a part of the board may be missing"
    raise BoardError(cause, line=rows[0].line)
