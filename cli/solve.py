"""exactmines solve"""

import sys
from typing import Any

import click

from exactmines.answering import Answer, Question, answer_board, check_question, unreadable
from exactmines.errors import BoardError, UsageError
from exactmines.formats import ReadOptions
from exactmines.limits import graceful_interrupt, interrupted
from exactmines.render.plain import answer_text
from exactmines.render.records import answer_record
from exactmines.render.words import headline
from exactmines.wording import counted

from .inputs import read_file
from .options import (
    backend_option,
    board_options,
    json_option,
    level_option,
    odds_options,
    timeout_option,
    window_option,
)
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view


@click.command("solve", short_help="Find the forced cells, and the odds of the rest.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@odds_options
@click.option("--svg", metavar="FILE", help="Also draw the answer in FILE: a heat map, with --probabilities.")
@level_option
@window_option
@click.option("--ignore-flags", is_flag=True, help="Hide the flags, and list the wrong and unproven ones.")
@backend_option
@timeout_option
@json_option
@board_options
def command(files: tuple[str, ...], read_options: ReadOptions, as_json: bool, svg: str | None, **asked: Any) -> None:
    """Find every cell that is certainly safe or a mine, and the odds of the rest.

    Each FILE is a board, and - is standard input. The exit code is 0 for an answer, 1 for an impossible
    board, 2 for unreadable input and 3 for a search that was stopped; with several files, the highest.
    """
    question = Question(**asked)
    check_question(question)
    if svg is not None:
        _check_picture(svg, files)
    code = 0
    for done, file in enumerate(files, 1):
        answer, stop = _answer_file(file, read_options, question)
        if done > 1 and not as_json:
            click.echo()
        _report(file, answer, as_json)
        if svg is not None and answer.board is not None:
            _draw(svg, answer)
        code = max(code, EXIT_CODES[answer.status])
        if stop and done < len(files):
            complain(f"interrupted with {counted(len(files) - done, 'file')} to go")
            sys.exit(EXIT_CODES["incomplete"])
    sys.exit(code)


def _answer_file(file: str, options: ReadOptions, question: Question) -> tuple[Answer, bool]:
    """The answer, and whether Ctrl-C was pressed during the search."""
    try:
        reading = read_file(file, options)
    except BoardError as error:
        return unreadable(error), False
    # Only around the search: while we wait for standard input there is nothing to save.
    with graceful_interrupt():
        return answer_board(reading, question), interrupted()


def _check_picture(name: str, files: tuple[str, ...]) -> None:
    """Before the search, so that a slip costs neither the wait nor a file."""
    from pathlib import Path

    path = Path(name)
    if len(files) > 1:
        raise UsageError(f"--svg draws one board, but {len(files)} files were given")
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


def _draw(name: str, answer: Answer) -> None:
    from pathlib import Path

    from exactmines.render.svg import answer_svg

    Path(name).write_bytes(answer_svg(answer).encode())


def _report(file: str, answer: Answer, as_json: bool) -> None:
    drawn = answer.board is not None and not as_json and on_terminal()
    if as_json:
        print_json({"file": file, **answer_record(answer)})
    elif drawn:
        from exactmines.render.terminal import answer_view

        print_view(answer_view(file, answer))
    elif answer.board is not None:
        click.echo(answer_text(file, answer))
    # Output that goes to a file or a script would hide the trouble from the person watching.
    if answer.status != "solved" and not drawn:
        complain(f"{file}: {headline(answer)}")
