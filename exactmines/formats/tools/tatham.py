"""The game IDs of Simon Tatham's Mines: `WxH[nMINES]:X,Y,mHEX`, which is the size, the first click and the mines."""

import re
from dataclasses import replace
from hashlib import sha1

from ...core.errors import BoardError
from ...core.layout import Layout
from ..limits import SizeLimit
from ..reading import Count, quoted
from ..statements import check_mines
from ..symbols import read_mines
from .fields import check_size, from_bits

_NUMBER = "([0-9]{1,9})"
_PARAMETERS = re.compile(rf"{_NUMBER}(?:x{_NUMBER})?(?:n{_NUMBER})?(?:a|[XY][0-9]+)*")
_DESCRIPTION = re.compile(rf"(?:{_NUMBER},{_NUMBER},)?([um]?)([0-9a-fA-F]*)")


def read_id(game_id: str, limit: SizeLimit) -> Layout:
    parameters, _, description = game_id.partition(":")
    if "#" in parameters or description.startswith("r"):
        raise BoardError(
            "this game of Tatham's Mines is only a random seed, and its mines are laid at the first click: "
            "open a cell in Mines, then save the game or copy the ID from Game > Specific"
        )
    size, parts = _PARAMETERS.fullmatch(parameters), _DESCRIPTION.fullmatch(description)
    if size is None or parts is None:
        raise BoardError(f"the game ID {quoted(game_id)} is not of the form WxH:X,Y,mHEX, on a grid of squares")
    width, height = int(size[1]), int(size[2] or size[1])
    check_size(height, width, limit)
    x, y, masking, digits = parts.groups()
    if len(digits) != (needed := -(-height * width // 4)):
        raise BoardError(f"a game ID of {width}x{height} has {needed} hex digits, but this one has {len(digits)}")
    data = bytes.fromhex(digits + "0" * (needed % 2))
    if masking == "m":
        data = _unmasked(data, height * width)
    field = from_bits(int.from_bytes(data, "big"), 8 * len(data), height, width)
    layout = replace(read_mines(field), start=(int(y), int(x)) if x else None)
    if size[3]:
        check_mines(layout, [Count(int(size[3]), parameters)])
    if masking == "m" and layout.start in layout.mines:
        # One wrong digit scrambles every cell, and the game never lays a mine under the first click.
        raise BoardError("the game ID is damaged: it puts a mine under the first click")
    return layout


def _unmasked(data: bytes, bits: int) -> bytes:
    """The game hides its mines from a glance by masking each half with a hash of the other."""
    first, second = data[: len(data) // 2], data[len(data) // 2 :]
    second = _masked(second, first)
    second = second[:-1] + bytes([second[-1] & 0xFF << -bits % 8])
    return _masked(first, second) + second


def _masked(data: bytes, key: bytes) -> bytes:
    seeded, mask = sha1(key, usedforsecurity=False), bytearray()
    for block in range(-(-len(data) // seeded.digest_size)):
        hashed = seeded.copy()
        hashed.update(b"%d" % block)
        mask += hashed.digest()
    return bytes(byte ^ flip for byte, flip in zip(data, mask))
