"""exactmines generate"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from exactmines.core.errors import TooHard, UsageError
from exactmines.core.files import check_folder
from exactmines.core.limits import graceful_interrupt
from exactmines.core.phrases import counted, printable
from exactmines.core.result import LEVELS
from exactmines.core.shell import shell_word
from exactmines.game.generate import files, series
from exactmines.game.generate.catching import TrapTerms, find_traps
from exactmines.game.generate.files import KEYS, Handout
from exactmines.game.random_layouts import chosen_seed
from exactmines.strategies.sampled import MAX_SAMPLES

from .options import REPEATS, CellType, SizeType, json_option, timeout_option, window_option
from .output import EXIT_CODES, complain, print_json, progress

Item = TypeVar("Item")

_KINDS = {
    "--course": ("file", set[str]()),
    "--vars": ("problem", {"--needs"}),
    "--catch": ("board", {"--size", "--mines", "--level", "--samples", "--risk"}),
    "--stuck": ("layout", {"--size", "--mines", "--needs", "--start", "--opening"}),
    "--no-guess": ("layout", {"--size", "--mines", "--needs", "--start", "--opening"}),
    "--needs": ("board", {"--size", "--mines"}),
    "random layouts": ("layout", {"--size", "--mines", "--start", "--opening"}),
}
"""What each kind makes, and the options that it takes. The first that is asked for counts."""


class _Made(NamedTuple):
    """How many items were saved, of how many if that is known, and the reason if they ended early."""

    number: int
    wanted: int | None
    stop: str | None = None


@click.command("generate", short_help="Make layouts, or exercises and constraint problems with keys.")
@click.option(
    "--course", type=click.Choice(["cs50", "uci"]), help="Boards and a rubric to grade that course's programs."
)
@click.option("--size", type=SizeType(), metavar="WxH", help="Width and height, such as 30x16.")
@click.option("--mines", type=click.IntRange(min=0), metavar="N", help="The mines on each board.")
@click.option("--no-guess", is_flag=True, help="Layouts that one click, stored in the file, solves.")
@click.option("--stuck", is_flag=True, help="Layouts with something to deduce, which no reasoning finishes.")
@click.option(
    "--needs",
    type=click.Choice(LEVELS),
    help="Alone: positions whose next step takes this level, with keys. Else: the level that each file takes.",
)
@click.option("--start", type=CellType(), help="The first click of each layout, which is safe.")
@click.option("--opening", is_flag=True, help="The first click of each layout shows 0.")
@click.option("--catch", is_flag=True, help="A few positions on which well-known bugs lose marks, with keys.")
@click.option("--level", type=click.Choice(LEVELS), help="With --catch: the level that is graded.  [default: total]")
@click.option(
    "--samples",
    type=click.IntRange(1, MAX_SAMPLES),
    metavar="N",
    help="With --catch: only boards that are fair to a correct sampler of N draws.",
)
@click.option("--risk", type=float, metavar="R", help="With --catch: the risk of bad luck on a board.  [default: 0.01]")
@click.option("--vars", type=int, metavar="N", help="Constraint problems on N variables, with keys.")
@window_option
@click.option("--count", type=REPEATS, default=1, show_default=True, metavar="N", help="How many (--catch: a bug).")
@click.option(
    "--seed", type=click.IntRange(min=0), metavar="S", help="The same seed gives the same files.  [default: a new one]"
)
@click.option("--out", required=True, metavar="DIR", help="The folder to write to, or with --needs a .jsonl file.")
@click.option("--prefix", metavar="NAME", help="Call the files NAME-0001.txt and so on.")
@timeout_option
@json_option
def command(out: str, prefix: str | None, as_json: bool, **asked: Any) -> None:
    """Make layouts, positions with an answer key, or constraint problems with one.

    All but --vars and --course need --size and --mines. The files go in DIR and their keys in DIR/key. The exit code is
    2 for a request that plainly cannot be met, and 3 if the attempts or the time run out. The files made by then stay.
    No file is ever replaced.
    """
    kind = _kind(asked)
    noun, folder = _KINDS[kind][0], Path(out)
    if not out:
        raise UsageError("--out needs the name of a folder")
    if prefix is not None and not re.fullmatch(r"\w[\w-]{0,99}", prefix):
        raise UsageError(f"--prefix takes up to 100 letters, digits, _ and -, with no - first, not {prefix!r}")
    # With a fixed default, any student could make the exam for themselves, and a test set would repeat a training set.
    is_seeded, asked["seed"] = asked["seed"] is not None, chosen_seed(asked["seed"])
    if kind == "--course":
        _write_kit(asked, folder, as_json)
        return
    write = _write_data_set if folder.suffix.lower() == ".jsonl" and not folder.is_dir() else _write_handouts
    made = write(kind, prefix or noun, asked, folder, as_json)
    if made.number and not is_seeded and not as_json:
        complain(f"to make the same again, pass --seed {asked['seed']}")
    if made.stop is not None:
        complain(made.stop if made.wanted is None else f"made {made.number} of {made.wanted}: {made.stop}")
        sys.exit(EXIT_CODES["incomplete"])


def _kind(asked: dict[str, Any]) -> str:
    """Which of the kinds is asked for. An option that it would ignore is refused."""
    given = {f"--{name.replace('_', '-')}" for name, value in asked.items() if value is not None and value is not False}
    kind = next((kind for kind in _KINDS if kind in given), "random layouts")
    takes = _KINDS[kind][1]
    if stray := sorted(given - takes - {kind, "--window", "--count", "--seed", "--timeout"}):
        if stray[0] in ("--level", "--samples", "--risk"):
            raise UsageError(f"{stray[0]} goes only with --catch")
        raise UsageError(f"{stray[0]} does not go with {kind}")
    if missing := sorted(takes & {"--size", "--mines"} - given, reverse=True):
        raise click.UsageError(f"Missing option '{missing[0]}'.")
    return kind


def _write_handouts(kind: str, prefix: str, asked: dict[str, Any], folder: Path, as_json: bool) -> _Made:
    noun = _KINDS[kind][0]
    keyed, count = noun != "layout", None if kind == "--catch" else asked["count"]
    check_folder(folder / KEYS if keyed else folder)
    remarks: dict[str, str | None] = {}

    def save(handout: Handout) -> None:
        files.write_handout(handout, folder)
        remarks[handout.name] = handout.remark

    made = _save_each(_files(kind, prefix, asked), save, count)
    keys = [str(folder / KEYS / name) for name in remarks if keyed]
    lines = [f"{counted(made.number, noun)} in {folder}", *filter(None, remarks.values())]
    _report(
        made, {"files": [str(folder / name) for name in remarks], "keys": keys, "seed": asked["seed"]}, lines, as_json
    )
    if keys:
        complain(f"{folder / KEYS} holds the answers: keep it back when you hand out the {noun}s")
    return made


def _write_data_set(kind: str, prefix: str, asked: dict[str, Any], path: Path, as_json: bool) -> _Made:
    if kind != "--needs":
        raise UsageError("a .jsonl file holds positions, so it takes --needs and no other kind")
    options = {name: asked[name] for name in ("mines", "needs", "window", "count", "seed", "timeout")}
    exercises = series.generate_exercises(width=asked["size"][0], height=asked["size"][1], **options)
    check_folder(path.parent)
    if os.path.lexists(path):
        raise UsageError(f"{path} exists: remove it, or write somewhere else")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        made = _save_each(files.exercise_lines(exercises, prefix, asked["timeout"]), file.write, asked["count"])
    if not made.number:
        path.unlink()
    record = {"files": [str(path)] if made.number else [], "lines": made.number, "seed": asked["seed"]}
    _report(made, record, [f"{counted(made.number, 'position')} in {path}"], as_json)
    return made


def _write_kit(asked: dict[str, Any], folder: Path, as_json: bool) -> None:
    from exactmines.grading.kits.files import grade_options, write_kit

    source = click.get_current_context().get_parameter_source
    for name in "count", "prefix", "window":
        if source(name) != click.core.ParameterSource.DEFAULT:
            raise UsageError(f"--{name} does not go with --course")
    seed = asked["seed"]
    files = write_kit(asked["course"], folder, seed, asked["timeout"])
    if as_json:
        print_json({"status": "generated", "files": list(map(str, files)), "seed": seed})
        return
    options = " ".join(map(shell_word, grade_options(asked["course"], folder)))
    click.echo(printable(f"A kit of {counted(len(files), 'file')} in {folder}, from --seed {seed}. Keep both secret."))
    click.echo(printable(f"Next: exactmines grade CLASS {options} --out graded"))


def _files(kind: str, prefix: str, asked: dict[str, Any]) -> Iterator[Handout]:
    def picked(*names: str) -> dict[str, Any]:
        return {name: asked[name] for name in (*names, "count", "seed", "timeout")}

    if kind == "--vars":
        problems = series.generate_problems(size=asked["vars"], needs=asked["needs"] or "clues", **picked())
        yield from files.problem_files(problems, prefix)
        return
    field = {"width": asked["size"][0], "height": asked["size"][1], **picked("mines")}
    if kind == "--catch":
        risk = 0.01 if asked["risk"] is None else asked["risk"]
        terms = TrapTerms(asked["level"] or "total", asked["window"], asked["samples"], risk)
        found = find_traps(terms=terms, **field)
        if note := files.no_fault_at(terms.level):
            complain(note)
        yield from files.trap_files(found, terms, asked["count"], prefix)
    elif kind == "--needs":
        yield from files.exercise_files(series.generate_exercises(**field | picked("needs", "window")), prefix)
    else:
        options = picked("no_guess", "stuck", "needs", "window", "start", "opening")
        yield from files.layout_files(series.generate_layouts(**field | options), prefix)


def _save_each(items: Iterator[Item], save: Callable[[Item], object], wanted: int | None) -> _Made:
    """Each is saved as it comes, so that a limit or Ctrl-C loses none."""
    number = 0
    try:
        with graceful_interrupt(), progress("generating", wanted) as advance:
            for item in items:
                save(item)
                number += 1
                advance(1)
    except TooHard as limit:
        return _Made(number, wanted, str(limit))
    return _Made(number, wanted)


def _report(made: _Made, record: dict[str, object], lines: list[str], as_json: bool) -> None:
    if as_json and made.stop is None:
        print_json({"status": "generated", **record})
    elif as_json:
        print_json({"status": "incomplete", **record, "message": made.stop})
    elif made.number:
        click.echo("\n".join(map(printable, lines)))
