"""Grading a whole class, from the download to the output folder, and the summary that the instructor is shown."""

import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

from ..core.errors import UsageError
from ..core.files import naming_input
from ..core.phrases import counted, name_list
from ..formats import ReadOptions, load_bytes
from ..game.generate.files import KEYS
from .concerns import board_concerns, repeated_failures, which_boards
from .exports import MoodleFeedback, grades_csv, grades_json, gradescope_results, page_names, prairielearn_results
from .gradebook import Gradebook
from .marking import ProgramTask, Task, grade_student, marker_of_files, marker_of_runs
from .model import Grade, Student
from .outfolder import out_folder
from .pages import Pages, class_report
from .programs.model import HowToRun
from .programs.running import ClassRunner, ProgramEntry, Progress, how_to_run
from .programs.store import open_store
from .rubric import NOTHING, Rubric, Settings, Sheet, parse_rubric
from .shapes import shapes
from .submissions import collect, read_groups, read_roster
from .submissions.programs import ProgramNames, read_overlay
from .tasks import board_files, load_task

T = TypeVar("T")

RESULTS = {"gradescope": gradescope_results, "prairielearn": prairielearn_results}

MOST_LISTED, MOST_SHAPES, MOST_NAMED = 10, 3, 5  # in the summary: concerns, shapes of line, students for each shape


class GradingJob(NamedTuple):
    """What to grade, and how. `settings` replace those at the top of the rubric."""

    submissions: Path
    boards: Path
    out: Path
    rubric: Path | None = None
    settings: Settings = NOTHING
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    results: str | None = None
    single: bool | None = None
    read_options: ReadOptions = ReadOptions()
    timeout: float | None = None
    groups: Path | None = None
    player: str | None = None
    agent: str | None = None
    build: str | None = None
    overlay: Path | None = None
    jobs: int = 1
    sandboxed: bool = True

    @property
    def own_files(self) -> list[Path]:
        """The instructor's, which are no student's work and which no program may see."""
        paths = self.out, self.boards, self.rubric, self.roster, self.gradebook, self.groups
        return [path for path in paths if path is not None]


class GradedClass(NamedTuple):
    """`notes` are for the instructor, and `strays` are the files that belong to no student or board."""

    grades: list[Grade]
    notes: list[str]
    strays: Sequence[str]


def grade_class(job: GradingJob, progress: Progress, warn: Callable[[str], None] = lambda warning: None) -> GradedClass:
    """Mark every student, and write the output folder.

    The instructor's own files are checked before the first student is marked. `warn` is then called with each reason
    why the marks may be unfair.
    """
    if job.out.resolve() == job.boards.resolve():
        raise UsageError("--out must not be the --boards folder, where the next run would take the grades for boards")
    how = None
    if job.player is not None or job.agent is not None:
        secrets = [job.submissions, job.boards.resolve().parent / KEYS, *job.own_files]
        how = how_to_run(job.player, job.agent, job.build, sandboxed=job.sandboxed, secrets=secrets)
    files, written = board_files(job.boards), _read(job.rubric, parse_rubric)
    rubric = (written or Rubric()).with_defaults(job.settings).for_boards(files)
    gradebook = _read(job.gradebook, lambda data: Gradebook(data, column=job.column))
    lists = (gradebook and gradebook.roster, _read(job.roster, read_roster), _read(job.groups, read_groups))
    rosters = [roster for roster in lists if roster]
    tasks, board_notes, warnings = _tasks(job, files, rubric, how)
    if written is not None and written.empty:
        warnings.insert(0, "the rubric is empty, so the defaults apply")
    for warning in warnings:
        warn(warning)
    skip, program = [*job.own_files, *filter(None, [job.overlay])], how and _program_names(job, how)
    with (
        collect(job.submissions, list(tasks), rosters=rosters, single=job.single, skip=skip, program=program) as found,
        out_folder(job.out) as out,
        ExitStack() as stack,
    ):
        own, strangers = rubric.sheets(found.students)
        notes = list(found.notes)
        if not found.single:  # an autograder uses the class's rubric on one student at a time
            notes += [f"the rubric names a student {name!r}, who is not in the class" for name in strangers]
        stems = page_names([student.key for student in found.students])
        out.reserve(["grades.csv", "grades.json", "report.html", *(f"feedback/{stem}.html" for stem in stems.values())])
        grades, pages, wanted = [], Pages(), _program_in_words(how) if how else None
        for_moodle = stack.enter_context(closing(MoodleFeedback(rosters)))
        runner = how and ClassRunner(how, stack.enter_context(open_store(job.out)))
        entries = {s.key: partial(_entry, s, tasks, rubric, own.get(s.key, ()), how) for s in found.students if s.files}
        if runner is not None:
            ran = runner.run_all(list(entries.values()), job.jobs, progress)
            kept = f"; {len(entries) - ran} needed no run" if ran < len(entries) else ""
            board_notes.append(f"ran {counted(ran, 'program')}{kept}")
        with progress("grading", len(found.students)) as advance:
            for student in found.students:
                stem = stems[student.key]
                marker = marker_of_files(tasks)
                if runner is not None and student.files:
                    marker = marker_of_runs(tasks, partial(runner.runs, entries[student.key]()))
                grade = grade_student(student, tasks, marker, rubric, own.get(student.key, ()), f"{stem}.html", wanted)
                page = pages.student(grade)
                out.add(f"feedback/{grade.page}", page)
                if found.from_moodle:
                    for_moodle.add(grade, page)
                if job.results is not None:
                    out.add("results.json" if found.single else f"results/{stem}.json", RESULTS[job.results](grade))
                grades.append(_without_explanations(grade))
                advance(1)
        if gradebook is not None:
            filled, remarks = gradebook.filled(grades)
            out.add("gradebook.csv", filled)
            notes += remarks
        if found.from_moodle and for_moodle.participants:
            out.add("moodle-feedback.zip", for_moodle.finished())
        elif found.from_moodle and not found.single:
            board_notes.append("for a zip of feedback files for Moodle, give its worksheet as --gradebook or --roster")
        out.add("grades.csv", grades_csv(grades))
        out.add("grades.json", grades_json(grades))
        out.add("report.html", class_report(grades, notes=[*warnings, *notes], strays=found.strays))
    return GradedClass(grades, [*board_notes, *notes], found.strays)


def summary(job: GradingJob, outcome: GradedClass) -> list[str]:
    grades, looks = outcome.grades, _needs_a_look(outcome)
    statuses = Counter(mark.status.replace("_", " ") for grade in grades for mark in grade.marks)
    scores = [float(grade.score) for grade in grades if grade.score is not None]
    files = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    subject = "Their programs, board by board" if any(grade.ran for grade in grades) else "Their files"
    lines = [f"{counted(len(grades), 'student')}. {subject}: {files}"]
    if len(grades) == 1:
        lines += _board_lines(grades[0])
    elif scores:
        lines.append(f"Mean score {fmean(scores):.3f}, over {counted(len(scores), 'student')}.")
    if waiting := len(grades) - len(scores):
        lines.append(f"{counted(waiting, 'grade')} withheld until you settle {'it' if waiting == 1 else 'them'}.")
    if looks:
        lines += ["", f"{len(looks)} to look at:", *(f"  {line}" for line in looks[:MOST_LISTED])]
        lines += [f"  and {len(looks) - MOST_LISTED} more, in the report"] * (len(looks) > MOST_LISTED)
    lines += _shape_lines(grades)
    first = job.out / (f"feedback/{grades[0].page}" if len(grades) == 1 else "report.html")
    return [*lines, "", f"Open {first}"]


def _read(file: Path | None, parse: Callable[[bytes], T]) -> T | None:
    if file is None:
        return None
    with naming_input(file):
        return parse(load_bytes(file))


def _tasks(
    job: GradingJob, files: Mapping[str, Path], rubric: Rubric, how: HowToRun | None
) -> tuple[Mapping[str, ProgramTask], list[str], list[str]]:
    """The tasks by name, the notes on how their files were read, and the warnings of marks that may be unfair."""
    sheets: list[list[Sheet]] = [[], *[[sheet] for sheet in rubric.students.values()]]
    if not all(any(rubric.terms(name, own).points for name in files) for own in sheets):
        raise UsageError("the rubric must give some board more than 0 points, for every student")
    tasks, notes, warnings = {}, [], []
    for name, file in files.items():
        with naming_input(file):
            tasks[name], remarks = load_task(file, job.read_options, job.timeout)
            notes += [f"{file}: {remark}" for remark in remarks]
            if how is None and not isinstance(tasks[name], Task):
                raise UsageError("this task runs the students' programs, so it needs --player or --agent")
            for own in sheets:
                terms = rubric.terms(name, own)
                if how is not None:
                    tasks[name].trials(terms, python=how.file is not None)  # refuses what no such program can answer
                found = tasks[name].prepare(terms)
                warnings += [f"{name}: {warning}" for warning in found if terms.points]
    return tasks, notes, list(dict.fromkeys(warnings))


def _program_names(job: GradingJob, how: HowToRun) -> ProgramNames:
    overlay = {}
    if job.overlay is not None:
        for path in job.submissions, *job.own_files:
            if path.resolve().is_relative_to(job.overlay.resolve()):
                raise UsageError(
                    f"--with would show {path} to every program: give the course's files a folder of their own"
                )
        with naming_input(job.overlay):
            overlay = read_overlay(job.overlay)
    return ProgramNames(how.file, [*(how.build or "").split(), *how.agent], overlay)


def _program_in_words(how: HowToRun) -> str:
    if how.file is not None:
        return f"{how.name} in a file named {how.file}"
    built = f' after "{how.build}"' if how.build else ""
    return f'a program that starts with "{shlex.join(how.agent)}"{built}'


def _entry(
    student: Student, tasks: Mapping[str, ProgramTask], rubric: Rubric, own: Sequence[Sheet], how: HowToRun | None
) -> ProgramEntry:
    """What is asked of a student's program. It is made when needed, since all of a class's would fill the memory."""
    python = how is not None and how.file is not None
    boards = {name: task.trials(rubric.terms(name, own), python=python) for name, task in tasks.items()}
    return ProgramEntry(next(iter(student.files.values())).load, boards)


def _without_explanations(grade: Grade) -> Grade:
    """What is kept of each student for the class's files. The rest is on their page."""
    none = frozenset[int]()
    marks = [replace(mark, remarks=(), ignored=(), details="", safe=none, mines=none) for mark in grade.marks]
    return replace(grade, marks=marks)


def _needs_a_look(outcome: GradedClass) -> list[str]:
    lines = []
    for grade in outcome.grades:
        lines += [f"{grade.student.key}: {line}" for line in grade.student.review]
        lines += [f"{grade.student.key}, {which_boards(marks, grade)}: {line}" for line, marks in board_concerns(grade)]
    return lines + [f"{stray}: belongs to no student" for stray in outcome.strays]


def _shape_lines(grades: list[Grade]) -> list[str]:
    """The lines not understood that withhold the most scores, each with the rubric entries that would explain it."""
    lines = []
    for example, students, waiting, entries in shapes(grades, MOST_SHAPES)[0]:
        if waiting:
            names = name_list([grade.student.key for grade in students], MOST_NAMED)
            lines.append(f'  "{example}", from {counted(len(students), "student")}: {names}')
            lines += [f"    {entry.toml}  # if {entry.condition}" for entry in entries]
    return ["", "Lines not understood. Paste the entry that fits at the top of the rubric:", *lines] if lines else []


def _board_lines(grade: Grade) -> list[str]:
    """A line for each board, or one for all those on which the same went wrong."""
    repeats = {group.marks[0].name: group.marks for group in repeated_failures(grade)}
    later = {mark.name for marks in repeats.values() for mark in marks[1:]}
    return [
        f"  {which_boards(repeats.get(mark.name, [mark]), grade)}: "
        f"{'no score' if mark.score is None else f'{float(mark.score):.3f}'}. {mark.summary}"
        for mark in grade.marks
        if mark.name not in later
    ]
