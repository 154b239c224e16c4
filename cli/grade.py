"""exactmines grade"""

from pathlib import Path
from typing import Any

import click

from exactmines.claims.coordinates import Coordinates
from exactmines.core.errors import UsageError
from exactmines.core.limits import usable_cores
from exactmines.core.phrases import printable
from exactmines.grading.classes import RESULTS, GradingJob, grade_class, summary

from .options import coordinate_options, level_option, text_board_options, timeout_option, window_option
from .output import complain, progress

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("grade")
@click.argument("submissions", type=EXISTING)
@click.option("--boards", type=EXISTING, required=True, metavar="DIR", help="Positions, layouts and problems.")
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="Where the grades go.")
@click.option("--rubric", type=FILE, help="Points, levels and penalties, in TOML.")
@level_option
@window_option
@coordinate_options
@click.option("--roster", type=FILE, help="The class list, so that absent students get a row too.")
@click.option("--gradebook", type=FILE, help="A Canvas or Moodle export to fill in. It serves as a roster too.")
@click.option("--groups", type=FILE, help="A CSV file of students and their groups, for group work.")
@click.option("--column", metavar="NAME", help="The gradebook's column for these grades.")
@click.option("--results", type=click.Choice(list(RESULTS)), help="Also write that autograder's results.json.")
@click.option("--single", is_flag=True, default=None, help="All files are one student's, even those in subfolders.")
@click.option("--player", metavar="FILE:NAME", help="Run this Python function or class, from each student's folder.")
@click.option("--agent", metavar="COMMAND", help="Run this command, in each student's folder.")
@click.option("--build", metavar="COMMAND", help="First run this line of shell there, once.")
@click.option("--with", "overlay", type=FOLDER, metavar="DIR", help="The course's own files, laid over each student's.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Programs at a time.  [default: all cores]")
@click.option("--no-sandbox", is_flag=True, help="Run the programs with all your rights. Use it only in a container.")
@timeout_option
@text_board_options
def command(coordinates: Coordinates, level: str, window: int, no_sandbox: bool, **given: Any) -> None:
    """Grade a class's outputs or programs, with feedback for each student.

    SUBMISSIONS is a folder or zip, as <student>/<board>.txt or as Canvas, Moodle or Gradescope export it, or one
    student's files. Options that are given replace the settings at the top of the rubric.

    With --player or --agent, each student's program is run on the boards, in a sandbox. Without them nothing is run.
    """
    if given["column"] is not None and given["gradebook"] is None:
        raise UsageError("--column names a column of the --gradebook, but none was given")
    runs_programs = given["player"] is not None or given["agent"] is not None
    if not runs_programs and (no_sandbox or any(given[name] is not None for name in ("build", "overlay", "jobs"))):
        raise UsageError("--build, --with, --jobs and --no-sandbox are for programs, so they need --player or --agent")
    if given["rubric"] is None and (beside := given["boards"].resolve().parent / "rubric.toml").is_file():
        if runs_programs:  # a kit's boards mean little without it
            given["rubric"] = beside
        complain(f"using the rubric {beside}" if runs_programs else f"{beside} is not used, unless given as --rubric")
    given |= {"jobs": given["jobs"] or usable_cores(), "sandboxed": not no_sandbox}
    settings = {"level": level, "window": window, **dict(zip(("coords", "base", "origin"), coordinates))}
    context, default = click.get_current_context(), click.core.ParameterSource.DEFAULT
    job = GradingJob(
        settings={k: v for k, v in settings.items() if context.get_parameter_source(k) != default}, **given
    )
    outcome = grade_class(job, progress, lambda warning: complain(f"warning: {warning}"))
    for note in outcome.notes:
        complain(note)
    click.echo("\n".join(map(printable, summary(job, outcome))))
