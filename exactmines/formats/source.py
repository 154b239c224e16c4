"""From a path or a pipe to bytes, and from bytes to text.

Every file that we read as text is decoded here: boards, claims, rubrics, gradebooks and the input of a batch. A file
that is not text is known by its first bytes, so that the error can say what it is and what to do.
"""

import os
import re
from typing import IO

from ..core.errors import BoardError
from .limits import FILE_BYTES

ZERO_BYTES = (
    "this text has zero bytes in it, as with mixed encodings or UTF-16 without a byte order mark: save it as UTF-8"
)

# Latin-1 takes any bytes, so that a file in some other code page loses only its accents.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_CONTROLS = "".join(map(chr, [*range(1, 8), *range(14, 26), *range(28, 32)]))

_PICTURES: dict[str, bytes | tuple[bytes, ...]] = {
    "PNG": b"\x89PNG",
    "JPEG": b"\xff\xd8\xff",
    "GIF": (b"GIF87a", b"GIF89a"),
}
_UNREAD_PICTURES = {b"heic": "HEIC", b"heix": "HEIC", b"mif1": "HEIF", b"avif": "AVIF"}
_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


def load_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(os.fspath(path), "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
            FILE_BYTES.check(os.fstat(file.fileno()).st_size)
            return read_stream(file)
    except BoardError:
        raise
    except (OSError, ValueError) as error:
        raise _unreadable(error) from None


def read_stream(file: IO[bytes]) -> bytes:
    """All of `file`. A pipe has no size to ask for, so the limit is checked while it is read."""
    data = bytearray()
    try:
        while chunk := file.read(1 << 20):
            data += chunk
            FILE_BYTES.check(len(data))
    except OSError as error:
        raise _unreadable(error) from None
    return bytes(data)


def decode(data: bytes) -> str:
    """The text in a file's bytes. Raises BoardError if they are not text."""
    text, _ = decode_exactly(data)
    return text.removeprefix("\ufeff").removesuffix("\x1a")  # DOS ends a file with Ctrl-Z


def decode_exactly(data: bytes) -> tuple[str, str]:
    """The text with its byte order mark, if it has one, and the encoding that turns it back into the same bytes."""
    if cause := _known_binary(data):
        raise BoardError(cause)
    encoding = encoding_of(data)
    text = data.decode(encoding)
    if _is_binary(text[:4096]):
        raise BoardError("this is not a text file, but binary data of no kind that is known here")
    if "\0" in text:
        raise BoardError(ZERO_BYTES)
    return text, encoding


def encoding_of(data: bytes) -> str:
    """UTF-16 or UTF-32 after a byte order mark, UTF-8 if the bytes are valid in it, and else a code page."""
    from charset_normalizer import from_bytes

    # With an empty sample, the first encoding that fits all the bytes wins. The library would otherwise score each
    # as prose, and take one UTF-8 board in 25 that is drawn with symbols such as `·` for Windows-1252.
    match = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    assert match is not None
    if match.encoding in ("utf_16", "utf_32"):  # these two would write a file back in the machine's byte order
        return match.encoding + ("_le" if data[0] == 0xFF else "_be")
    return match.encoding


def picture_kind(data: bytes) -> str | None:
    """The name of the format, if `data` is a picture of a kind that is read."""
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "WebP"
    if data.startswith(b"BM") and data[6:10] == bytes(4):
        return "BMP"
    return next((name for name, mark in _PICTURES.items() if data.startswith(mark)), None)


def _unreadable(error: Exception) -> BoardError:
    return BoardError(f"cannot read the file: {getattr(error, 'strerror', None) or error}")


def _is_binary(sample: str) -> bool:
    """Text in a mix of encodings has zeros, but never a long run of them, and few other control characters."""
    controls = sum(map(sample.count, _CONTROLS))
    return "\0" * 8 in sample or (controls > len(sample) // 25 and (controls > 3 or "\0" in sample))


def _known_binary(data: bytes) -> str | None:
    """What `data` is and what to do about it, if it is of a known kind that is not text."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "this is a workbook, a document or an archive: save the board as CSV or plain text"
    if data.startswith(_ARCHIVES) or data[4:10] == b"1AY&SY" or data[257:263] in (b"ustar\0", b"ustar "):
        return "this is an archive or a compressed file: unpack it first"
    if data.startswith(b"%PDF-") and b"obj" in data:
        return "this is a PDF document: copy the board from it into a text file"
    if data.startswith(rb"{\rtf"):
        return "this is an RTF document: save it as plain text, in TextEdit with Format > Make Plain Text"
    if kind := picture_kind(data):
        return f"this is a {kind} picture, where text is wanted"
    if kind := _unread_picture_kind(data):
        return f"this is a picture in the format {kind}, which is not read: save it as PNG"
    if replay := replay_kind(data):
        return f"this is a binary replay (.{replay}), where text is wanted: `exactmines review` takes it"
    return None


def _unread_picture_kind(data: bytes) -> str | None:
    if data.startswith((b"II*\0", b"MM\0*")):
        return "TIFF"
    return _UNREAD_PICTURES.get(data[8:12]) if data[4:8] == b"ftyp" else None


def replay_kind(data: bytes) -> str | None:
    """The usual suffix, if `data` begins as a binary replay does."""
    if len(data) < 16 or data.startswith(_ARCHIVES):
        return None
    if data.startswith(b"*rmv\0"):
        return "rmv"
    if data.startswith(b"\x11\x4d"):
        return "mvf"
    # AVF has no signature: the level is its sixth byte, and `[LEVEL|` opens the times that follow the mines.
    if 3 <= data[5] <= 6 and re.search(rb"\[[0-3]\|", data[:140_000]):
        return "avf"
    return "evf" if _is_evf(data) else None


def _is_evf(data: bytes) -> bool:
    """EVF has no signature. It opens with a version and flags, then the size, the total, a cell's pixels and a mode."""
    header = data[2:9] if data[0] < 3 else data[3:10]
    height, width, pixels = header[0], header[1], header[4]
    mines, mode = int.from_bytes(header[2:4], "big"), int.from_bytes(header[5:7], "big")
    return (
        data[0] <= 4 and not data[1] & 7 and 0 < mines < height * width and pixels >= 5 and mode in (*range(17), 65535)
    )
