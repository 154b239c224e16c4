"""The table of readers, one for each family of files. The first that recognises a file reads it.

A reader is a module with two functions, `boards` and `layouts`, which yield what a `Source` holds. It is imported only
when a file needs it, so its test for recognising a file stands here, and is cheap.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from ..core.errors import BoardError, UsageError
from ..core.extras import needs_extra
from .limits import CELLS, FILE_BYTES, SizeLimit
from .plain import is_plain
from .reading import FORMATS, Draft, LayoutReading, ReadOptions, Source, quoted
from .source import decode, picture_kind, replay_kind


class FormatReader(Protocol):
    def boards(self, source: Source) -> Iterator[Draft]:
        """At least one board. Raises `IsLayout` if the file holds only layouts."""

    def layouts(self, source: Source) -> Iterator[LayoutReading]:
        """At least one layout."""


class Family(NamedTuple):
    """`formats` are the names by which a user can ask for this family, and skip recognition.

    `extra` brings the packages that the reader needs, if a plain install lacks them.
    """

    module: str
    recognises: Callable[[Source], object]
    formats: tuple[str, ...] = ()
    extra: str | None = None

    def reader(self) -> FormatReader:
        with needs_extra(self.extra, "reading this file", BoardError) if self.extra else nullcontext():
            return cast(FormatReader, import_module(f".{self.module}", __package__))


def _is_mbf(source: Source) -> bool:
    if len(source.data) != 4 + 2 * int.from_bytes(source.data[2:4], "big"):
        return False
    from .tools.mbf import is_mbf

    return is_mbf(source.data)


def _is_toollib(source: Source) -> bool:
    return "".join(source.text.lstrip()[:40].split()).upper().startswith("#MINESWEEPER-BOARD")


def _begins_with(word: str) -> Callable[[Source], bool]:
    return lambda source: source.text[:1000].lstrip().lower().startswith(word)


def _is_rawvf(source: Source) -> object:
    """Not every program writes the line with the version."""
    if _begins_with("rawvf_version")(source):
        return True
    return "Events:" in source.text and re.search(r"(?:\A|[\r\n])Width:", source.text)


def _has_spoilers(source: Source) -> bool:
    if "||" not in source.text or not any(mark in source.text for mark in (":||", ": ||", "\u20e3", "💣", "💥")):
        return False
    from .tools.discord import has_spoilers

    return has_spoilers(source.text)


def _has_links(source: Source) -> bool:
    text = source.text
    in_link = "?mines" in text or "&mines" in text or ("b=" in text and "m=" in text)
    if not in_link and not ("x" in text and re.search(r"x[0-9]\w{0,40}+(?:[:#]\w|%3A|%23)", text)):
        return False
    from .tools.links import holds_only_links

    return holds_only_links(text)


def _is_uva(source: Source) -> object:
    """A size, rows of `*` and `.`, and a second size. With only the first, it is a plain grid."""
    if "*" not in source.text or not source.text[:1000].lstrip()[:1].isdigit():
        return False
    size = r"[0-9]++[ \t]++[0-9]++[ \t]*+(?:[\r\n]\s*+|\Z)"
    return re.match(rf"\s*+{size}(?:[*.]++[ \t]*+[\r\n]\s*+)++{size}", source.text)


def _is_array(source: Source) -> object:
    """JSON, a printed array, or a list or string in source code; but not cells such as `[1][?]`, nor `[Level 1]`."""
    text = source.text
    if not (any(bracket in text for bracket in "[{(") or ("=" in text and any(quote in text for quote in "\"'`"))):
        return False
    opening = r"""(?x)(?:\s*+(?:\#|//|```)[^\r\n]*+)*+\s*+
        (?: \{ | \[\s*+(?: ["'\[{] | [^\[\]]*+\Z
                         | [^\[\]A-Za-z]*+\]\s*+(?:\Z|(?<=\n)\[[^\[\]]*+\]\s*+(?:\Z|(?<=\n)\[)) ))"""
    cell = r"(?:[^\s\[\],A-Za-z]{1,5}+|[A-Za-z]\b|(?i:none|null|nan|true|false))"
    line = rf"""(?mx)^[ \t]*+(?:
          \{{\s*+["'{{] | \[\s*+[\[{{"'] | \(\s*+[("'][^\n,]*+,           # nested lists
        | \[[ \t]*+{cell}(?:[ \t,]++{cell})++[ \t,]*+\][ \t\r,]*+(?:$|\#\ |//)  # a row a line
        | \[?[\w.]{{0,20}}(?i:array|tensor|matrix)\(\s*+\[                # a repr
        | [A-Za-z][\w ]{{0,120}}+\[\s*+\[                                 # words, then a print
        | [A-Za-z_](?:[^\n=]{{0,120}}+=|[^\n:]{{0,120}}+:)\s*+(?:         # a name, then a list or a string
              [\w.!]{{0,40}}+\(?\s*+[\[{{]\s*+(?:[\[{{("'|]|\#\ \w|//|vec!|\w++\s*+:)
            | new\s\w*+\[ | \[\]\[\] | \(\s*+[("'] | \w*Of\( | array2d\(
            | (?:[\w.]*dedent\()?r?(?:"{{3}}|'{{3}}|`(?!`)|["'][^\n"'\\]*+\\n)
    ))"""
    return re.match(opening, text) or re.search(line, text)


BINARY = (
    Family("tools.mbf", _is_mbf, ("mbf",)),
    Family("image.reader", lambda source: picture_kind(source.data), extra="image"),
    Family("tools.binary_replays", lambda source: replay_kind(source.data), extra="replays"),
)
TEXTUAL = (
    Family("plain", is_plain),
    Family("tools.toollib", _is_toollib, ("board",)),
    Family("tools.rawvf", _is_rawvf),
    Family("tools.tatham", _begins_with("savefile:")),
    Family("tools.puzzlink", _begins_with("pzprv3")),
    Family("tools.discord", _has_spoilers),
    Family("arrays", _is_array, ("json",)),
    Family("tools.links", _has_links),
    Family("tools.uva", _is_uva),
    Family("text", lambda source: True, ("text", "csv", "mine")),
)


def check_format(name: str | None) -> None:
    if name is not None and name not in FORMATS:
        raise UsageError(f"unknown format {name!r}: choose from {', '.join(FORMATS)}")


def reader_for(content: bytes | str, options: ReadOptions, limit: SizeLimit = CELLS) -> tuple[FormatReader, Source]:
    """The reader that the user named or that recognises `content`, and what to give it."""
    family, source = family_of(content, options, limit)
    return family.reader(), source


def family_of(content: bytes | str, options: ReadOptions, limit: SizeLimit = CELLS) -> tuple[Family, Source]:
    if not isinstance(content, bytes | str):
        raise BoardError(f"a board is read from text or bytes, not from {type(content).__name__}")
    FILE_BYTES.check(len(content))
    source = Source("", content if isinstance(content, bytes) else b"", options, limit)
    family = _first(BINARY, source)
    if family is None:
        source = source._replace(text=decode(content) if isinstance(content, bytes) else content.removeprefix("\ufeff"))
        _check_not_garbled(source.text)
        family = _first(TEXTUAL, source)
    assert family is not None
    return family, source


def _check_not_garbled(text: str) -> None:
    """A symbol such as 🚩 turns into letters when it is garbled, and a row of those would be skipped as a title."""
    if not text.isascii() and (found := re.search(r"Â·|â[^\x00-\x7f]{2}|ð[^\x00-\x7f]{3}", text)):
        cause = f"{quoted(found[0])} is a garbled symbol, as in a file that mixes encodings: save it all as UTF-8"
        raise BoardError(cause, line=text.count("\n", 0, found.start()) + 1)


def _first(families: tuple[Family, ...], source: Source) -> Family | None:
    named = source.options.format
    return next((f for f in families if (named in f.formats if named else f.recognises(source))), None)
