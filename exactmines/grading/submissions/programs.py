"""Finding a student's program among their files, and packing the folder that it lies in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...core.errors import BoardError
from ...formats.limits import SizeLimit
from ...process.sandbox import DISK, packed
from ..model import Handed
from .choosing import some
from .downloads import Submitter, Upload
from .names import Match, NameFit, Names
from .tree import File, refusal

PROGRAM_BYTES = SizeLimit("the program's folder", DISK // 2, "bytes")  # the other half is for what it builds and writes
PROGRAM_FILES = SizeLimit("the program's folder", 2000, "files")

_BROWSER_COUNTER, _CANVAS_COUNTER = re.compile(r" ?\((\d{1,3})\)(?=\.|\Z)"), re.compile(r"-(\d{1,3})(?=\.|\Z)")


class ProgramNames(Names):
    """The names by which a program is known, in the place of the boards' names.

    `file` is a Python file that must be there. Otherwise the `words` of the commands may name its files, as `*.java`,
    `src/agent.py` and `Agent` do. The files of `overlay` are laid over each student's, by their paths.
    """

    def __init__(self, file: PurePosixPath | None, words: Sequence[str], overlay: Mapping[str, bytes]) -> None:
        super().__init__([])
        self.file, self.overlay = file, overlay
        paths = [PurePosixPath(word) for word in words if not word.startswith(("-", "/")) and word.strip("./")]
        named = [path if "." in path.name else path.with_name(f"{path.name}.*") for path in paths if path.name]
        self.patterns = [file] if file else [*named, *paths]

    def match(self, path: Sequence[str], *, canvas: bool = False) -> Match | None:
        name = _original_name(path[-1], canvas)[0].casefold()
        found = any(fnmatchcase(name, pattern.name.casefold()) for pattern in self.patterns)
        return Match("", NameFit.GOOD) if found else None

    def is_board(self, name: str) -> bool:
        """A folder that has the program's own name is no student."""
        return any(name.casefold() == pattern.stem.casefold() for pattern in self.patterns)


class _Placed(NamedTuple):
    """A file under the name that the student gave it. Of two with one path, the later `attempt` counts."""

    path: tuple[str, ...]
    attempt: tuple[int, ...]
    upload: Upload
    file: File


def read_overlay(folder: Path) -> dict[str, bytes]:
    """The course's own files, by their paths in `folder`."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and not _is_clutter(path.relative_to(folder)))
    PROGRAM_FILES.check(len(paths))
    PROGRAM_BYTES.check(sum(path.stat().st_size for path in paths))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def choose_program(submitter: Submitter, names: ProgramNames) -> tuple[Handed | None, list[str]]:
    """The program, whose `load` packs its files, and the doubts that a person must settle."""
    files = list(_placed(submitter.uploads))
    faults = [upload for upload in submitter.uploads if not isinstance(upload.node, File)]
    if not files and not faults:
        return None, []
    late = submitter.late or any(upload.late for upload in submitter.uploads)
    for pattern in names.patterns:
        if found := sorted((file for file in files if _fits(file.path, pattern)), key=_rank, reverse=True):
            break
    else:
        if names.file is not None or not files:
            return Handed(str(names.file or "the program"), refusal(_not_found(names, files, faults)), late), []
        return Handed("all files", partial(_pack, files, _shared_folder(files), None, names.overlay), late), []
    best, depth = found[0], len(pattern.parts)
    root = best.path[:-depth]
    others = [file for file in found if file.path[:-depth] != root or (names.file and file is not best)]
    notes = [f"{best.upload.name} was taken in preference to {some([o.upload.name for o in others])}"] if others else []
    # A program's other folders match `*.java` too, so only those beside the chosen one are rivals.
    rivals = [other.upload.name for other in others if _rank(other) == _rank(best) and not _same(other, best)]
    doubts = [f"{best.upload.name} was run, but {some(rivals)} could be meant as well"] if rivals else []
    renamed = None if names.file is None else (best, str(names.file))
    late = submitter.late or any(file.upload.late for file in _under(files, root).values())
    return Handed(best.upload.name, partial(_pack, files, root, renamed, names.overlay), late, notes), doubts


def _placed(uploads: Sequence[Upload]) -> Iterator[_Placed]:
    for upload in uploads:
        if isinstance(upload.node, File) and not upload.typed:
            # Canvas numbers a file that is handed in again. Inside a zip, the names are the student's own.
            first, counter = _original_name(upload.path[0], upload.canvas) if upload.canvas else (upload.path[0], 0)
            yield _Placed((first, *upload.path[1:]), (upload.attempt, counter), upload, upload.node)


def _original_name(name: str, canvas: bool) -> tuple[str, int]:
    """The name without the number that a browser or Canvas gives to a second file of that name, and the number."""
    found = _BROWSER_COUNTER.search(name) or (canvas and _CANVAS_COUNTER.search(name))
    return (name[: found.start()] + name[found.end() :], int(found[1])) if found else (name, 0)


def _fits(path: Sequence[str], pattern: PurePosixPath) -> bool:
    ends = [*path[-len(pattern.parts) : -1], _original_name(path[-1], False)[0]]
    parts = zip(ends, pattern.parts)
    return len(path) >= len(pattern.parts) and all(
        fnmatchcase(name.casefold(), part.casefold()) for name, part in parts
    )


def _rank(file: _Placed) -> tuple[object, ...]:
    """The latest attempt, and in that the outermost: a folder such as `old` or `starter` lies further in."""
    return file.attempt, -len(file.path)


def _same(one: _Placed, other: _Placed) -> bool:
    try:
        return one.file.read() == other.file.read()
    except BoardError:
        return False


def _not_found(names: ProgramNames, files: Sequence[_Placed], faults: Sequence[Upload]) -> BoardError:
    if faults:
        return BoardError(f"{faults[-1].name} was not read: {getattr(faults[-1].node, 'fault', '')}")
    return BoardError(f"there is no {names.file} in any folder or zip, only {some([f.upload.name for f in files])}")


def _shared_folder(files: Sequence[_Placed]) -> tuple[str, ...]:
    """The innermost folder that holds all files of the latest attempt."""
    latest = max(file.attempt for file in files)
    folders = [file.path[:-1] for file in files if file.attempt == latest]
    shared = folders[0]
    while any(folder[: len(shared)] != shared for folder in folders):
        shared = shared[:-1]
    return shared


def _under(files: Sequence[_Placed], root: tuple[str, ...]) -> dict[str, _Placed]:
    """The latest file at each path under `root`. A zip that was handed in again replaces the earlier one whole."""
    inside = [file for file in sorted(files, key=lambda file: file.attempt) if file.path[: len(root)] == root]
    if root:
        inside = [file for file in inside if file.attempt == inside[-1].attempt]
    return {"/".join(file.path[len(root) :]): file for file in inside}


def _pack(
    files: Sequence[_Placed], root: tuple[str, ...], renamed: tuple[_Placed, str] | None, overlay: Mapping[str, bytes]
) -> bytes:
    """`renamed` is the Python file, with the exact path that it is imported by."""
    chosen = _under(files, root) | ({renamed[1]: renamed[0]} if renamed else {})
    PROGRAM_FILES.check(len(chosen))
    contents, size = {}, 0
    for path, placed in chosen.items():
        try:
            contents[path] = placed.file.read()
        except BoardError as error:
            if Names.is_program(path):  # a video or a link beside the code does no harm by its absence
                raise type(error)(f"{placed.upload.name}: {error}") from None
            continue
        PROGRAM_BYTES.check(size := size + len(contents[path]))
    return packed(sorted({**contents, **overlay}.items()))


def _is_clutter(path: Path) -> bool:
    return any(part in (".git", "__pycache__") for part in path.parts)
