"""A download as a tree of files and folders, in which a zip is one more folder.

Zips are read in place: nothing is extracted, so no name in them can reach the disk. Links are never followed. What
cannot be read stays in the tree with its error, so that it affects only the student who sent it.
"""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, NamedTuple, NoReturn
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo, is_zipfile

from ...core.errors import BoardError
from ...formats.limits import SizeLimit, TooLarge
from ..outfolder import LEDGER

ANSWER_BYTES = SizeLimit("the file", 16 << 20, "bytes")  # a log that draws a 50x50 game after each move takes 7 MiB
DOWNLOAD_FILES = SizeLimit("the download", 500_000, "files")
FOLDER_DEPTH = SizeLimit("it", 32, "folders in one another")
# A student's zip shares these limits with the zips inside it.
ZIP_BYTES = SizeLimit("the zip", 64 << 20, "bytes")
ZIP_FILES = SizeLimit("the zip", 10_000, "files")
ZIP_DEPTH = SizeLimit("it", 3, "zips in one another")

_LITTER = re.compile(
    r"__MACOSX|\.DS_Store|(Thumbs|ehthumbs)\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN|\.Trashes|\.fseventsd|\.directory"
    r"|\.git\w*|\.svn|\.hg|\.idea|\.vscode|\.?venv|node_modules|__pycache__|\.\w+_cache|\.ipynb_checkpoints"
    r"|(\._|~\$|\.~lock\.|\.exactmines-).*|.*(~|\.swp|:Zone\.Identifier)",
    re.IGNORECASE | re.DOTALL,
)
_ARCHIVE = re.compile(r"(?<=.)\.(zip|rar|7z|tgz|tar(\.\w+)?)\Z", re.IGNORECASE)
_DAMAGE = (OSError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
_LINK = "it is a link, and links are not followed"

_ENCRYPTED, _UTF8 = 0x1, 0x800


class File(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]
    time: tuple[int, ...] = ()  # comparable within one folder tree or one zip

    def read(self, limit: SizeLimit = ANSWER_BYTES) -> bytes:
        """The limit is checked on the bytes that arrive, since a zip's header may lie."""
        data = bytearray()
        try:
            with self.open() as stream:
                while len(data) <= limit.most and (chunk := stream.read(1 << 16)):
                    data += chunk
        except _DAMAGE as error:
            raise _board_error(error) from None
        limit.check(len(data))
        return bytes(data)


@dataclass
class Folder:
    name: str
    children: list["File | Folder"] = field(default_factory=list)
    fault: BoardError | None = None  # why its files are not known
    archive: bool = False

    @property
    def stem(self) -> str:
        return _ARCHIVE.sub("", self.name) if self.archive else self.name


Node = File | Folder


def open_tree(path: Path, skip: Collection[Path], stack: ExitStack) -> Node:
    """The folder, zip or file at `path`. Its files can be read until `stack` closes."""
    try:
        real = path.resolve()
        name = _name_from(os.fsencode(real.name if path.name in ("", "..") else path.name))
        if stat.S_ISDIR(path.stat().st_mode):
            root = _FolderWalk(skip).folder(real, name, 0) or Folder(name)
            if root.fault:
                raise root.fault
            return root
        if _ARCHIVE.search(name) or (not path.suffix and path.is_file() and is_zipfile(path)):
            _check_kind(name)
            return _Zips().download(name, stack.enter_context(ZipFile(path)))
        return File(name, partial(_open, path))
    except _DAMAGE as error:
        fault = _board_error(error)
        raise type(fault)(f"{path}: {fault}") from None


def leaves(node: Node, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Node]]:
    """The files at or under `node` and the folders that cannot be read, each with its path."""
    path = (*above, node.name)
    if isinstance(node, File) or node.fault:
        yield path, node
    else:
        for child in node.children:
            yield from leaves(child, path)


def refusal(fault: BoardError) -> Callable[[], NoReturn]:
    """A function that raises `fault`, to serve as the `open` or `load` of a file that cannot be read."""

    def refuse() -> NoReturn:
        raise _board_error(fault)

    return refuse


class _FolderWalk:
    """Builds the tree of a folder on disk, and counts its files against the limit."""

    def __init__(self, skip: Collection[Path]) -> None:
        self._skip = {path.resolve() for path in skip}
        self._zips = _Zips()
        self._entries = 0

    def folder(self, path: Path, name: str, depth: int) -> Folder | None:
        """None for a folder that leads only to what is skipped."""
        if depth > FOLDER_DEPTH.most:
            return Folder(name, fault=FOLDER_DEPTH.error())
        try:
            entries = sorted(path.iterdir(), key=lambda entry: entry.name)
        except OSError as error:
            return Folder(name, fault=_board_error(error))
        if depth and path / LEDGER in entries:  # the output of an earlier grading
            return None
        self._entries += len(entries)
        DOWNLOAD_FILES.check(self._entries)
        nodes = [self._node(entry, depth) for entry in entries if not _LITTER.fullmatch(entry.name)]
        children = [node for node in nodes if node is not None]
        return Folder(name, children) if children or not nodes else None

    def _node(self, path: Path, depth: int) -> Node | None:
        if path in self._skip:
            return None
        name = _name_from(os.fsencode(path.name))
        try:
            status = path.lstat()
        except OSError as error:
            return Folder(name, fault=_board_error(error))
        if stat.S_ISDIR(status.st_mode):
            return self.folder(path, name, depth + 1)
        if stat.S_ISREG(status.st_mode):
            return self._zips.expand(File(name, partial(_open, path), (status.st_mtime_ns,)))
        fault = BoardError(_LINK if stat.S_ISLNK(status.st_mode) else "it is not an ordinary file")
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            return Folder(name, fault=fault)
        return self._zips.expand(File(name, refusal(fault)))


@dataclass
class _ZipRoom:
    """How many more bytes and files a student's zip may have, with the zips inside it."""

    size: int
    entries: int


class _Zips:
    """The zips of one download."""

    def __init__(self) -> None:
        # Only those last used stay in memory, as a whole class's might not fit.
        self._opened = lru_cache(ZIP_DEPTH.most + 1)(lambda file: ZipFile(io.BytesIO(file.read(ZIP_BYTES))))

    def download(self, name: str, archive: ZipFile) -> Folder:
        DOWNLOAD_FILES.check(len(archive.infolist()))
        return _folder(name, lambda: archive, self.expand)

    def expand(self, file: File, room: _ZipRoom | None = None, nesting: int = 0) -> Node:
        """What a student's file holds if it is an archive, else the file itself."""
        if not _ARCHIVE.search(file.name):
            return file
        room = room or _ZipRoom(ZIP_BYTES.most, ZIP_FILES.most)
        archive = partial(self._opened, file)
        try:
            _check_kind(file.name)
            ZIP_DEPTH.check(nesting + 1)
            _spend_size(file, room)
            room.entries -= len(archive().infolist())
            if room.entries < 0:
                raise ZIP_FILES.error()
            return _folder(file.name, archive, partial(self.expand, room=room, nesting=nesting + 1))
        except _DAMAGE as error:
            return Folder(file.name, fault=_board_error(error), archive=True)


def _board_error(error: Exception) -> BoardError:
    """`error` as a BoardError that names no path. It is a new object, so it keeps no traceback or buffer alive."""
    if isinstance(error, BoardError):
        return type(error)(str(error))
    if isinstance(error, OSError):
        return BoardError(f"cannot read it: {error.strerror or 'the system gave no cause'}")
    return BoardError("the zip is damaged")


def _name_from(raw: bytes) -> str:
    """Zips' names are in code page 437 unless marked, but many programs write UTF-8 without the mark."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp437")


def _check_kind(name: str) -> None:
    if _ARCHIVE.search(name) and not name.lower().endswith(".zip"):
        raise BoardError("the only archives that are read are zips: unpack it")


def _spend_size(file: File, room: _ZipRoom) -> None:
    left, room.size = room.size, 0  # a read that fails may have cost all of it
    try:
        room.size = left - len(file.read(ZIP_BYTES._replace(most=left)))
    except TooLarge:
        raise ZIP_BYTES.error() from None


def _folder(name: str, archive: Callable[[], ZipFile], expand: Callable[[File], Node]) -> Folder:
    folders: dict[tuple[str, ...], Folder] = {(): Folder(name, archive=True)}
    for path, info in sorted(((_path(info), info) for info in archive().infolist()), key=lambda pair: pair[0]):
        above = path if info.filename.endswith(("/", "\\")) else path[:-1]
        litter = next((at for at, part in enumerate(path) if _LITTER.fullmatch(part)), None)
        folder = _folder_at(above[:litter], folders)
        if litter is None and above != path:
            folder.children.append(expand(File(path[-1], partial(_open_zip, archive, info), info.date_time)))
    return folders[()]


def _folder_at(path: tuple[str, ...], folders: dict[tuple[str, ...], Folder]) -> Folder:
    if path not in folders:
        folders[path] = Folder(path[-1])
        _folder_at(path[:-1], folders).children.append(folders[path])
    return folders[path]


def _path(info: ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & _UTF8:
        with suppress(UnicodeEncodeError):  # Python 3.12 may have found the name in an extra field
            name = _name_from(name.encode("cp437"))
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    return (*parts[:-1][: FOLDER_DEPTH.most], *parts[-1:])


def _open_zip(archive: Callable[[], ZipFile], info: ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise BoardError("it is encrypted")
    if stat.S_ISLNK(info.external_attr >> 16):
        raise BoardError(_LINK)
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks the others with no bound on memory
        raise BoardError("it is compressed by a method other than Deflate: zip it again")
    return archive().open(info)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
