"""The loop over files and their boards that `solve`, `guess`, `crosscheck` and `samples` share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import click

from exactmines.analysis.question import Answer
from exactmines.core.errors import BoardError, TooHard, UsageError
from exactmines.core.limits import graceful_interrupt, interrupted
from exactmines.core.phrases import counted, one_of
from exactmines.formats import Reading, ReadOptions

from .inputs import boards_in
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view, report_unreadable, show_seen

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


class BoardLimit(NamedTuple):
    """The `most` boards that an option can take, and that rule in words."""

    most: int
    rule: str


class Exit(NamedTuple):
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
    limit: BoardLimit | None = None,
    error_keys: Mapping[str, object] | None = None,
    shows_board: bool = False,
) -> Exit:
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
    return Exit(code)


def show(place: Place, answer: Answer, as_json: bool, *, failed: bool = False) -> int:
    """Print `answer` in the form that suits standard output, and return its exit code.

    If it was stopped or has `failed`, standard error says so too, since a file or a script would hide that from the
    person who is watching.
    """
    if as_json:
        print_json(place.record | answer.record())
    elif on_terminal() and (view := answer.view(place.name)):
        print_view(view)
        return EXIT_CODES[answer.status]
    elif text := answer.text(place.name):
        click.echo(text)
    if failed or answer.stop is not None:
        complain(f"{place.name}: {answer.trouble}")
    return EXIT_CODES[answer.status]


def one_picture(name: str | None, files: Sequence[str]) -> BoardLimit | None:
    """The limit that --svg sets. Its file is checked before the search, so that a slip costs no wait and no file."""
    if name is None:
        return None
    from pathlib import Path

    from exactmines.core.files import check_output

    check_output("--svg", name, inputs=files[:1])
    if (path := Path(name)).is_file() and path.suffix.lower() != ".svg":
        # Whoever takes --svg for a switch has named a board here.
        with path.open("rb") as old:
            if old.read(4) not in (b"", b"<svg"):
                raise UsageError(f"--svg would overwrite {name}, which is not a picture: name another file")
    return BoardLimit(1, "--svg draws one board")


def _read_lazily(files: Sequence[str], options: ReadOptions) -> Iterator[list[Reading] | BoardError | TooHard]:
    for file in files:
        try:
            yield boards_in(file, options)
        except (BoardError, TooHard) as error:
            yield error


def _read_within(
    limit: BoardLimit, files: Sequence[str], options: ReadOptions
) -> Iterable[list[Reading] | BoardError | TooHard]:
    """Read everything now, so that a refusal comes before any search."""
    if len(files) > limit.most:
        raise UsageError(f"{limit.rule}, but {len(files)} files were given")
    contents = list(_read_lazily(files, options))
    boards = sum(len(readings) for readings in contents if isinstance(readings, list))
    if boards > limit.most:
        raise UsageError(f"{limit.rule}, but {f'{files[0]} holds' if len(files) == 1 else 'the files hold'} {boards}")
    return contents


def _stopped(code: int, **left: int) -> Exit:
    skipped = [counted(number, noun) for noun, number in left.items() if number]
    if skipped:
        complain(f"interrupted with {' and '.join(skipped)} to go")
    return Exit(EXIT_CODES["incomplete"] if skipped else code, interrupted=True)
