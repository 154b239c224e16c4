"""exactmines generate"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from exactmines.core.errors import TooHard, UsageError
from exactmines.core.files import check_folder
from exactmines.core.limits import graceful_interrupt
from exactmines.core.phrases import counted, printable
from exactmines.core.result import LEVELS
from exactmines.game.generate import files, series
from exactmines.game.generate.catching import TrapTerms, find_traps
from exactmines.game.generate.files import KEYS, Handout
from exactmines.game.random_layouts import chosen_seed
from exactmines.strategies.sampled import MAX_SAMPLES

from .options import REPEATS, CellType, SizeType, json_option, seed_option, timeout_option, window_option
from .output import EXIT_CODES, complain, print_json, progress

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
@seed_option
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
    if kind == "--course":
        _write_kit(asked, folder, as_json)
        return
    if folder.suffix.lower() == ".jsonl" and not folder.is_dir():
        _write_data_set(kind, prefix or noun, asked, folder, as_json)
        return
    keyed, count = noun != "layout", None if kind == "--catch" else asked["count"]
    check_folder(folder / KEYS if keyed else folder)
    made, stop = _write(_files(kind, prefix or noun, asked), folder, count)
    if as_json:
        record: dict[str, object] = {"status": "generated" if stop is None else "incomplete"}
        record["files"] = [str(folder / name) for name in made]
        record["keys"] = [str(folder / KEYS / name) for name in made if keyed]
        print_json(record if stop is None else record | {"message": stop})
    elif made:
        click.echo("\n".join(map(printable, [f"{counted(len(made), noun)} in {folder}", *filter(None, made.values())])))
    if keyed and made:
        complain(f"{folder / KEYS} holds the answers: keep it back when you hand out the {noun}s")
    if stop is not None:
        complain(stop if count is None else f"made {len(made)} of {count}: {stop}")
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


def _write_data_set(kind: str, prefix: str, asked: dict[str, Any], path: Path, as_json: bool) -> None:
    if kind != "--needs":
        raise UsageError("a .jsonl file holds positions, so it takes --needs and no other kind")
    options = {name: asked[name] for name in ("mines", "needs", "window", "count", "seed", "timeout")}
    exercises = series.generate_exercises(width=asked["size"][0], height=asked["size"][1], **options)
    check_folder(path.parent)
    if os.path.lexists(path):
        raise UsageError(f"{path} exists: remove it, or write somewhere else")
    path.parent.mkdir(parents=True, exist_ok=True)
    made, stop = 0, None
    try:
        with graceful_interrupt(), progress("generating", asked["count"]) as advance, path.open("xb") as file:
            for line in files.exercise_lines(exercises, prefix, asked["timeout"]):
                file.write(line)
                made += 1
                advance(1)
    except TooHard as limit:
        stop = str(limit)
    if not made:
        path.unlink()
    if as_json:
        record = {"status": "incomplete" if stop else "generated", "files": [str(path)] * bool(made), "lines": made}
        print_json(record | {"message": stop} if stop else record)
    elif made:
        click.echo(printable(f"{counted(made, 'position')} in {path}"))
    if stop is not None:
        complain(f"made {made} of {asked['count']}: {stop}")
        sys.exit(EXIT_CODES["incomplete"])


def _write_kit(asked: dict[str, Any], folder: Path, as_json: bool) -> None:
    from exactmines.grading.kits.files import grade_options, write_kit

    source = click.get_current_context().get_parameter_source
    given = {
        name for name in ("seed", "count", "window", "prefix") if source(name) != click.core.ParameterSource.DEFAULT
    }
    if stray := given - {"seed"}:
        raise UsageError(f"--{min(stray)} does not go with --course")
    # With the usual seed, any student could make the same kit and its key.
    seed = chosen_seed(asked["seed"] if given else None)
    files = write_kit(asked["course"], folder, seed, asked["timeout"])
    if as_json:
        print_json({"status": "generated", "files": list(map(str, files)), "seed": seed})
        return
    options = " ".join(f'"{word}"' if " " in word else word for word in grade_options(asked["course"], folder))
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


def _write(wanted: Iterator[Handout], folder: Path, count: int | None) -> tuple[dict[str, str | None], str | None]:
    """Write each file as it comes. Returns their names with their remarks, and why they ended early, if they did."""
    made = {}
    try:
        with graceful_interrupt(), progress("generating", count) as advance:
            for handout in wanted:
                files.write_handout(handout, folder)
                made[handout.name] = handout.remark
                advance(1)
    except TooHard as limit:
        return made, str(limit)
    return made, None
