"""The input. It is read more than once: for its digest and its length, and then for its lines."""

import hashlib
import io
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import BinaryIO, cast

from ..core.errors import BoardError
from ..core.files import naming
from ..formats.limits import FILE_BYTES
from ..formats.source import ZERO_BYTES, encoding_of
from .lines import InputLine

_SAMPLE_BYTES = 4096
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"PAR1")
_ONE_VALUE = re.compile(r'\s*(?:\[\s*\{|\{[ \t]*[\r\n]+[ \t]+")')


class InputFile:
    """A file of JSON lines. It may be larger than memory, so its start decides the encoding of all of it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        file.seek(0)
        if (start := file.read(_SAMPLE_BYTES)).startswith(_PACKED):
            raise BoardError("the input is compressed, or is not text: unpack it to JSON Lines, or pipe it in as -")
        if len(start) == _SAMPLE_BYTES:
            start = _whole_characters(start)
        self._encoding = encoding_of(start)
        text = start.decode(self._encoding).removeprefix("\ufeff")
        if "\0" in text[:2]:
            raise BoardError(ZERO_BYTES)
        if _ONE_VALUE.match(text):
            raise BoardError("the input is a JSON array or is indented: write one whole object a line, as jq -c does")
        file.seek(0)
        self.digest = hashlib.file_digest(cast("io.BufferedReader", file), "sha256").hexdigest()
        self.length = sum(1 for _ in self.lines())

    def lines(self) -> Iterator[InputLine]:
        """From the start. Only one such iterator can be in use at a time."""
        self._file.seek(0)
        reader = io.TextIOWrapper(self._file, self._encoding, errors="replace")
        try:
            for number, text in enumerate(iter(lambda: reader.readline(FILE_BYTES.most + 1), ""), 1):
                if len(text) > FILE_BYTES.most:
                    while text and not text.endswith("\n"):
                        text = reader.readline(1 << 20)
                    yield InputLine(number, None)
                    continue
                text = text.lstrip("\ufeff")  # files that were joined each bring their own byte order mark
                if text and not text.isspace():
                    yield InputLine(number, text)
        finally:
            if not reader.closed:
                reader.detach()  # or it would close the file


@contextmanager
def open_source(file: BinaryIO) -> Iterator[InputFile]:
    """A pipe can be read only once, so it is copied to disk first."""
    with ExitStack() as stack:
        if not _can_be_read_again(file):
            copy = stack.enter_context(TemporaryFile())
            # A writer of its own, since `copy` would try a failed write again as it closes, and hide this error.
            with (
                naming(Path(f"the copy of the input, in {gettempdir()}")),
                open(copy.fileno(), "wb", closefd=False) as writer,
            ):
                shutil.copyfileobj(file, writer)
            file = cast("BinaryIO", copy)
        yield InputFile(file)


def _can_be_read_again(file: BinaryIO) -> bool:
    """On Windows a pipe too claims to be seekable."""
    try:
        return file.seekable() and stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except OSError:  # it is in memory
        return file.seekable()


def _whole_characters(start: bytes) -> bytes:
    """`start`, cut back so that it splits no character, which would make it invalid in its own encoding.

    In UTF-8, UTF-16 and UTF-32 alike, a character ends where two ASCII bytes end at a multiple of four.
    """
    end = len(start)
    while end and not start[end - 2 : end].isascii():
        end -= 4
    return start[:end]
