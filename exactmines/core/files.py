"""Writing files so that none is left half written, and none that was there before is lost."""

import errno
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import BoardError, ExactMinesError, UsageError, choices_of, worded

SIGNATURE = "Drawn by exactmines"
"""This stands in the metadata of our pictures, so that a later run may replace them and no others."""

_DESCRIPTORS = Path("/dev"), Path("/dev/fd")  # names here stand for files that are open already


def check_folder(folder: Path) -> None:
    """Refuse a path that cannot become a folder, before any work is spent on what is to go in it."""
    existing = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), None)
    if existing is not None and not existing.is_dir():
        raise UsageError(f"{existing} is not a folder")


def check_output(option: str, name: str, *, inputs: Sequence[str], suffixes: Sequence[str] = ()) -> None:
    """Refuse the file that `option` names, before any work, if it cannot be written or is one of the `inputs`.

    An input called `-` is standard input. If there are `suffixes`, the name must end in one of them.
    """
    path = Path(name)
    for given in inputs:
        with suppress(OSError):  # one of the two does not exist
            if path.is_file() and path.samefile("/dev/stdin" if given == "-" else given):
                raise UsageError(f"{option} would overwrite {name}, which is the input: name another file")
    if name == "-" or path.is_dir() or (suffixes and path.suffix.lower() not in suffixes):
        kinds = f"{', '.join(suffixes[:-1])} or {suffixes[-1]} " if suffixes else ""
        raise UsageError(f"{option} needs the name of a {kinds}file to write, not '{name}'")
    if not path.parent.is_dir():
        raise UsageError(f"{option} cannot write {name}: there is no folder {path.parent}")


def check_own_picture(option: str, name: str) -> None:
    """Whoever takes `option` for a switch has named one of their screenshots."""
    path = Path(name)
    if path.is_file() and (old := path.read_bytes()) and SIGNATURE.encode() not in old:
        raise UsageError(f"{option} would overwrite {name}, which exactmines did not draw: name another file")


def lock(descriptor: int, refusal: str) -> None:
    """Keep an open file or folder to this run, or raise UsageError. The system lifts the lock however the run ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # A lock there also keeps readers out, so it is on a byte far past the end.
            position = os.lseek(descriptor, 0, os.SEEK_CUR)
            os.lseek(descriptor, 2**40, os.SEEK_SET)
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            finally:
                os.lseek(descriptor, position, os.SEEK_SET)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise UsageError(refusal) from None
    except OSError:  # a file system without locks
        return


def check_not_open(path: Path) -> None:
    """Refuse a file that Windows will not let us replace, because a program such as a spreadsheet has it open."""
    if sys.platform == "win32":
        import _winapi

        to_delete, shared_with_all, sharing_violation = 0x10000, 7, 32
        try:
            _winapi.CloseHandle(
                _winapi.CreateFile(str(path), to_delete, shared_with_all, 0, _winapi.OPEN_EXISTING, 0, 0)
            )
        except OSError as error:
            if error.winerror == sharing_violation:
                raise UsageError(f"{path} is open in another program: close it, and run this again") from None


def write_new(files: Mapping[Path, bytes]) -> None:
    """Create the files, in order, and their folders. One that already holds the same bytes is left as it is.

    If any holds something else, this raises UsageError and writes nothing.
    """
    missing = {}
    for path, data in files.items():
        check_folder(path.parent)
        if not os.path.lexists(path):
            missing[path] = data
        elif not _holds(path, data):
            raise _taken(path)
    for path, data in missing.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        _create(path, data, _name)


def write_whole(path: Path, data: bytes) -> None:
    """Write a file, in place of any that has its name. If this fails, the old one is as it was.

    A link is followed, and the old file's permissions stay. A device or a pipe, such as /dev/stdout, is written to.
    """
    with naming(path):
        if path.exists() and (not path.is_file() or path.absolute().parent in _DESCRIPTORS):
            path.write_bytes(data)
        elif path.exists() and not os.access(path, os.W_OK):  # a rename would not ask
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        else:
            _create(Path(os.path.realpath(path)), data, _replace)


@contextmanager
def naming(path: Path, *, only_if_full: bool = False) -> Iterator[None]:
    """Make an OSError name `path`. A failed write names no file, and a draft's name would mean nothing.

    Around code that also reads or writes other files, `only_if_full` keeps to the errors that such a write gives.
    """
    try:
        yield
    except OSError as error:
        is_full = error.filename is None and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EDQUOT)
        if error.errno is None or (only_if_full and not is_full):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def naming_input(file: str | Path) -> Iterator[None]:
    """Put the name of the file that is being read in front of any of our errors."""
    try:
        yield
    except BoardError as error:
        raise BoardError(f"{file}: {worded(error, None)}", choices=choices_of(error)) from None
    except ExactMinesError as error:
        error.args = (f"{file}: {error}",)
        raise


def _replace(draft: Path, path: Path) -> None:
    with suppress(OSError):  # there is no old file, or the file system has no permissions
        draft.chmod(path.stat().st_mode & 0o777)
    draft.replace(path)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _taken(path: Path) -> UsageError:
    return UsageError(f"{path} exists and holds something else: remove it, or write somewhere else")


def _create(path: Path, data: bytes, name: Callable[[Path, Path], object]) -> None:
    """The file gets its name only when it is whole."""
    draft = path.with_name(f".exactmines-{os.urandom(8).hex()}")
    try:
        with naming(path):
            with draft.open("xb") as file:
                file.write(data)
            name(draft, path)
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _name(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, this fails if the name has been taken meanwhile
    except OSError:
        if os.path.lexists(path):
            raise _taken(path) from None
        draft.rename(path)  # FAT and many network drives have no hard links
