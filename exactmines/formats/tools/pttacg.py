"""Links of PTTACG's ZiNi calculator and of LlamaSweeper: `?b=SIZE&m=MINES`, five cells to a digit of base 32."""

import re

from ...core.errors import BoardError
from ..grid import Grid
from ..limits import SizeLimit
from ..reading import quoted
from .fields import check_size, from_bits

_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}


def read_link(link: str, limit: SizeLimit) -> Grid:
    query = dict(re.findall(r"[?&;]([bm])=(\w*)", link))
    width, height = _size(query.get("b", ""))
    check_size(height, width, limit)
    digits, needed = query.get("m", ""), -(-height * width // 5)
    if strange := re.search(r"[^0-9a-vA-V]", digits):
        raise BoardError(f"the link is damaged: {quoted(strange[0])} is not one of the digits 0-9 and a-v")
    if len(digits) != needed:
        raise BoardError(f"a link to {width}x{height} has {needed} digits after `m=`, but this one has {len(digits)}")
    return from_bits(int(digits, 32), 5 * needed, height, width)


def _size(code: str) -> tuple[int, int]:
    if code in _LEVELS:
        return _LEVELS[code]
    if not re.fullmatch(r"(?:[0-9]{2}){1,7}", code):
        raise BoardError(f"the link's size {quoted(code)} is not 1, 2, 3, or a width and a height of equal length")
    half = len(code) // 2
    return int(code[:half]), int(code[half:])
