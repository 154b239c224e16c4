"""The instructor's boards. Each is solved once, and then marks any number of files."""

from collections.abc import Sequence
from pathlib import Path

from ..core.board import CLUES, FLAG, HIDDEN, Board, count_showing
from ..core.errors import BoardError, UsageError, worded
from ..formats import IsLayout, ReadOptions, decode, load_bytes, parse_layout, read_boards
from ..formats.problems import looks_like_problem, parse_problem
from ..formats.source import picture_kind
from .games import GameTask
from .kits.checks import ChecksTask
from .kits.cs50 import CHECKS
from .marking import ProgramTask
from .positions import PositionTask
from .problems import ProblemTask
from .rubric import read_toml
from .series import SeriesTask

TASK_SUFFIX = ".task"
"""A file of TOML that states a task for programs, where there is no one board to hand out."""

_NOT_BOARDS = ("readme", "license", "licence", "thumbs", "desktop")


def board_files(path: Path) -> dict[str, Path]:
    """The boards of a folder by name. Subfolders, such as the `key` of `generate`, are left alone."""
    if not path.is_dir():
        return {path.stem: path}
    found: dict[str, Path] = {}
    for file in sorted(path.iterdir()):
        beside = file.suffix.lower() in (".md", ".toml") or file.stem.lower() in _NOT_BOARDS
        if file.is_dir() or beside or file.name.startswith((".", "~$")) or file.name.endswith("~"):
            continue
        if (other := found.setdefault(file.stem.casefold(), file)) != file:
            raise UsageError(f"{other} and {file} have the same name, so a student's file could answer either")
    if not found:
        raise UsageError(f"{path} holds no boards")
    return {file.stem: file for file in found.values()}


def load_task(file: Path, options: ReadOptions, timeout: float | None) -> tuple[ProgramTask, Sequence[str]]:
    """The task in a file, and the notes on what its reader left out or overruled."""
    data = load_bytes(file)
    if file.suffix.lower() == TASK_SUFFIX:
        return _stated_task(file, data, timeout), ()
    if picture_kind(data):  # one misread cell would mark a whole class against the wrong board
        raise BoardError("a task cannot be a picture: save it as text with `exactmines solve`, and check that board")
    if _is_problem(data):
        return ProblemTask(parse_problem(data, timeout=timeout), timeout, (file.name, data)), ()
    try:
        reading, *others = read_boards(data, options)
    except IsLayout:
        return _game_task(file.stem, data, options, timeout), ()
    if others:
        raise BoardError(f"the file holds {1 + len(others)} boards, but each task needs a file of its own, to name it")
    _check_is_a_task(reading.board)
    notes = reading.notes[1:]  # the first only names the notation
    return PositionTask(reading.board, timeout, (file.name, data), reading.caution), notes


def _stated_task(file: Path, data: bytes, timeout: float | None) -> ProgramTask:
    settings = read_toml(data, "the task")
    if "check" not in settings:
        return SeriesTask(settings, file, timeout)
    if len(settings) > 1 or str(settings["check"]) not in CHECKS:
        raise UsageError(f"check must be the only key, and be one of {', '.join(CHECKS)}")
    return ChecksTask(CHECKS[settings["check"]]())


def _check_is_a_task(board: Board) -> None:
    """Any file would get full marks or none on such a board, which is most likely a misread layout."""
    if any(clue in row for row in board.rows for clue in CLUES):
        return
    hidden = count_showing(board, HIDDEN)
    if hidden and board.total_mines is not None and board.total_mines - count_showing(board, FLAG) in (0, hidden):
        return  # the total alone decides every cell
    raise BoardError(
        "the board has no clue and nothing to find. If it is a layout to play, write * for a mine and . for a safe cell"
    )


def _game_task(name: str, data: bytes, options: ReadOptions, timeout: float | None) -> GameTask:
    try:
        layout = parse_layout(data, format=options.format)
    except BoardError as error:  # the other options are for boards, so no advice on them would work
        raise BoardError(worded(error, None)) from None
    return GameTask(layout, name, timeout)


def _is_problem(data: bytes) -> bool:
    try:
        return looks_like_problem(decode(data))
    except BoardError:  # not text, though it may be an MBF layout
        return False
