"""Which kits there are, and writing one."""

from pathlib import Path

from ...core.files import check_folder, write_new
from . import cs50, uci

KITS = {"cs50": cs50, "uci": uci}


def write_kit(course: str, folder: Path, seed: int, timeout: float | None) -> list[Path]:
    """Write all its files, or none if one would replace another. Returns their paths."""
    check_folder(folder)
    files = {folder / path: f"{text}\n".encode() for path, text in KITS[course].kit_files(seed, timeout)}
    write_new(files)
    return list(files)


def grade_options(course: str, folder: Path) -> list[str]:
    """The options of `grade` that mark a class with the kit in `folder`."""
    own_files = ["--with", str(folder / "course")] if (folder / "course").is_dir() else []
    return ["--boards", str(folder / "boards"), "--player", KITS[course].PLAYER, *own_files]
