"""exactmines review"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from exactmines.claims.coordinates import Coordinates
from exactmines.core.errors import BoardError, TooHard, UsageError
from exactmines.core.files import naming_input, write_new
from exactmines.core.phrases import counted, printable
from exactmines.game.review.lessons import Lessons
from exactmines.game.review.page import check_drawable, review_page
from exactmines.game.review.recordings import Recording, from_log, from_replay, is_replay
from exactmines.game.review.report import review_record, review_text, summary
from exactmines.game.review.reviewing import Review, review

from .inputs import load, only_layout_in
from .options import coordinate_options, json_option, timeout_option
from .output import EXIT_CODES, complain, print_json, progress, report_unreadable

_NO_REPLAY = "this is no replay of a version that is read, nor a saved game of Tatham's"
_INCOMPLETE = "the verdicts stand, but a risk, a best guess or a reason was not found within the limits"
_SUFFIXES = (".avf", ".evf", ".mvf", ".rmv", ".rawvf")


@click.command("review")
@click.argument("files", metavar="REPLAY... | LAYOUT LOG", nargs=-1, required=True)
@click.option(
    "--html",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a page that steps through the game.",
)
@coordinate_options
@timeout_option
@json_option
def command(
    files: Sequence[str], page: Path | None, coordinates: Coordinates, timeout: float | None, as_json: bool
) -> None:
    """Judge a finished game: did you have to guess?

    Give a replay (.avf, .evf, .mvf, .rmv, RAWVF, or a saved game of Tatham's Mines), or a layout and a log of moves.
    Each guess gets its exact risk, and the safe cell that it passed up or how it compared with the best guess. Several
    replays, or a folder of them, get a line each and a table of what to learn.
    """
    if files.count("-") > 1:
        raise UsageError("only one file can come from standard input")
    has_folder = any(Path(file).is_dir() for file in files)
    if len(files) == 2 and not has_folder and (log := _log_in(files[1])) is not None:
        layout = only_layout_in(files[0], "review")
        with naming_input(files[1]):
            recording = from_log(layout, log, coordinates, timeout=timeout)
    elif coordinates != Coordinates():
        raise UsageError("--coords, --base and --origin are for a log: a replay has coordinates of its own")
    elif len(files) == 1 and not has_folder:
        with naming_input(files[0]):
            if (replay := from_replay(load(files[0]))) is None:
                raise BoardError(f"{_NO_REPLAY}: give a layout, then its log of moves")
        recording = replay
    elif page is not None:
        raise UsageError("--html shows one game: give it one replay")
    else:
        sys.exit(_review_all(files, timeout, as_json))
    _review_one(recording, files[-1], page, timeout, as_json)


def _log_in(file: str) -> bytes | None:
    """The file's bytes, since a pipe can be read only once. None if it is a replay, or is named as one."""
    if _is_named_as_replay(file):
        return None
    with naming_input(file):
        data = load(file)
    return None if file != "-" and is_replay(data) else data


def _is_named_as_replay(file: str) -> bool:
    """A damaged replay is neither a log nor to be passed over."""
    return file.lower().endswith(_SUFFIXES)


def _review_one(recording: Recording, file: str, page: Path | None, timeout: float | None, as_json: bool) -> None:
    if page is not None:
        check_drawable(recording.layout)
    with naming_input(file):
        found = review(recording, timeout=timeout)
    for note in found.notes:
        complain(f"{file}: {note}")
    if page is not None:
        write_new({page: review_page(found, printable(Path(file).name)).encode()})
        complain(f"wrote {page}")
    if as_json:
        print_json({"file": file, **review_record(found)})
    else:
        click.echo(review_text(found))
    if not found.complete:
        complain(_INCOMPLETE)
        sys.exit(EXIT_CODES["incomplete"])


def _review_all(named: Sequence[str], timeout: float | None, as_json: bool) -> int:
    """Returns the exit code. Of a folder's files, those that are no replays are only counted."""
    files = dict.fromkeys(file for name in named for file in _files_in(name))
    lessons, lines, codes, passed_over = Lessons(), [], {0}, 0
    # On a terminal, output would tear the bar. So the lines wait for its end, and JSON gets no bar there.
    with progress("reviewing", len(files), hidden=as_json and sys.stdout.isatty()) as advance:
        for file in files:
            try:
                if recording := from_replay(load(file)):
                    found = _reviewed_among_many(recording, file, timeout)
                    lessons.add(found)
                    codes.add(0 if found.complete else EXIT_CODES["incomplete"])
                    lines.append(printable(f"{file}: {summary(found)}"))
                    if as_json:
                        print_json({"file": file, **review_record(found)})
                elif file in named or _is_named_as_replay(file):
                    raise BoardError(_NO_REPLAY)
                else:
                    passed_over += 1
            except (BoardError, TooHard) as error:
                codes.add(report_unreadable(file, error, as_json))
            advance(1)
    if passed_over:
        complain(f"passed over {counted(passed_over, 'file')} with no replay")
    if not lessons.games:
        complain("no game was reviewed")
        codes.add(EXIT_CODES["error"])
    elif as_json:
        print_json({"status": "summary", **lessons.record()})
    else:
        click.echo("\n".join([*lines, "", lessons.text()]))
    return max(codes)


def _reviewed_among_many(recording: Recording, file: str, timeout: float | None) -> Review:
    found = review(recording, timeout=timeout)
    for note in found.notes if found.complete else [*found.notes, _INCOMPLETE]:
        complain(f"{file}: {note}")
    return found


def _files_in(name: str) -> list[str]:
    return sorted(str(path) for path in Path(name).rglob("*") if path.is_file()) if Path(name).is_dir() else [name]
