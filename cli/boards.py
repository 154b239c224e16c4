"""The loop over files and their boards that `solve`, `guess`, `crosscheck` and `samples` share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import click

from exactmines.core.errors import BoardError, TooHard, UsageError
from exactmines.core.limits import graceful_interrupt, interrupted
from exactmines.core.phrases import counted, one_of
from exactmines.formats import Reading, ReadOptions

from .inputs import boards_in
from .output import EXIT_CODES, complain, report_unreadable, show_seen

Found = TypeVar("Found")


class Place(NamedTuple):
    """Where a board came from: it is board `number`, from 0, of the `boards` in `file`."""

    file: str
    number: int = 0
    boards: int = 1

    @property
    def name(self) -> str:
        return one_of(self.file, "board", self.number, self.boards)

    @property
    def record(self) -> dict[str, object]:
        """The keys with which its line of JSON starts."""
        return {"file": self.file, "index": self.number} if self.boards > 1 else {"file": self.file}


class Limit(NamedTuple):
    """The `most` boards that an option can take, and that rule in words."""

    most: int
    rule: str


class Ending(NamedTuple):
    """The highest exit code, and whether Ctrl-C was pressed."""

    code: int
    interrupted: bool = False


def answer_each(
    files: Sequence[str],
    options: ReadOptions,
    search: Callable[[Reading], Found],
    report: Callable[[Place, Reading, Found], int],
    *,
    as_json: bool,
    limit: Limit | None = None,
    error_keys: Mapping[str, object] | None = None,
    shows_board: bool = False,
) -> Ending:
    """Search and report on every board of every file. `report` prints, and returns the board's exit code.

    An unreadable file is reported in its turn, with `error_keys` added to its JSON. Ctrl-C ends the search at hand,
    and skips the boards after it. Unless the report `shows_board`, one that was read from a picture is shown first.
    """
    contents = _read_lazily(files, options) if limit is None else _read_within(limit, files, options)
    code, printed = 0, False
    for done, (file, readings) in enumerate(zip(files, contents), 1):
        if isinstance(readings, BoardError | TooHard):
            code = max(code, report_unreadable(file, readings, as_json, **(error_keys or {})))
            continue
        for number, reading in enumerate(readings):
            if not shows_board:
                show_seen(file, reading)
            # Only around the search: while we wait for standard input there is nothing to save.
            with graceful_interrupt():
                found, stop = search(reading), interrupted()
            if printed and not as_json:
                click.echo()
            code, printed = max(code, report(Place(file, number, len(readings)), reading, found)), True
            if stop:
                return _stopped(code, board=len(readings) - number - 1, file=len(files) - done)
    return Ending(code)


def one_picture(name: str | None, files: Sequence[str]) -> Limit | None:
    """The limit that --svg sets. Its file is checked before the search, so that a slip costs no wait and no file."""
    if name is None:
        return None
    from pathlib import Path

    path = Path(name)
    if name == "-" or path.is_dir():
        raise UsageError(f"--svg needs the name of a file to write, not '{name}'")
    if not path.parent.is_dir():
        raise UsageError(f"--svg cannot write {name}: there is no folder {path.parent}")
    if path.is_file():
        # Whoever takes --svg for a switch has named a board here.
        with path.open("rb") as old:
            picture = path.suffix.lower() == ".svg" or old.read(4) in (b"", b"<svg")
        if not picture or path.resolve() == Path(files[0]).resolve():
            raise UsageError(f"--svg would overwrite {name}, which is not a picture: name another file")
    return Limit(1, "--svg draws one board")


def _read_lazily(files: Sequence[str], options: ReadOptions) -> Iterator[list[Reading] | BoardError | TooHard]:
    for file in files:
        try:
            yield boards_in(file, options)
        except (BoardError, TooHard) as error:
            yield error


def _read_within(
    limit: Limit, files: Sequence[str], options: ReadOptions
) -> Iterable[list[Reading] | BoardError | TooHard]:
    """Read everything now, so that a refusal comes before any search."""
    if len(files) > limit.most:
        raise UsageError(f"{limit.rule}, but {len(files)} files were given")
    contents = list(_read_lazily(files, options))
    boards = sum(len(readings) for readings in contents if isinstance(readings, list))
    if boards > limit.most:
        raise UsageError(f"{limit.rule}, but {f'{files[0]} holds' if len(files) == 1 else 'the files hold'} {boards}")
    return contents


def _stopped(code: int, **left: int) -> Ending:
    skipped = [counted(number, noun) for noun, number in left.items() if number]
    if skipped:
        complain(f"interrupted with {' and '.join(skipped)} to go")
    return Ending(EXIT_CODES["incomplete"] if skipped else code, interrupted=True)
