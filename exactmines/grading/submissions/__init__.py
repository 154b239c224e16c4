"""From a download and rosters to students, each with a file for each board.

    tree        the download's folders and zips, as one tree of files
    downloads   whose files are whose
    roster      who is in the class, from a CSV `sheet`; `moodle` reads the statuses and dates in Moodle's
    enrolling   each submitter's place on the rosters, as `people` matches ids and names
    choosing    one file for each board, by the files' `names`; or else `programs`, the folder of their program

No answer is read until its `load` is called.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from ...core.errors import UsageError
from ..model import Handed, Student
from .choosing import choose, some
from .downloads import FOLDERS, MOODLE, Submitter, read_download
from .enrolling import enrolled
from .names import Names
from .programs import ProgramNames, choose_program
from .roster import Member, Roster, read_groups, read_roster
from .tree import File, open_tree

__all__ = ["Collected", "Member", "Roster", "collect", "read_groups", "read_roster"]


class Collected(NamedTuple):
    students: Sequence[Student]  # in the order of their keys
    notes: Sequence[str]  # how the download was read
    strays: Sequence[str]  # the files that belong to no student
    single: bool  # whether these are one student's files alone
    from_moodle: bool


@contextmanager
def collect(
    path: str | os.PathLike[str],
    boards: Sequence[str],
    *,
    rosters: Sequence[Roster] = (),
    single: bool | None = None,
    skip: Collection[Path] = (),
    program: ProgramNames | None = None,
) -> Iterator[Collected]:
    """The students in a folder, zip or file, and on the rosters. Their files can be loaded inside the `with`.

    `single` says whether all files are one student's, and `skip` names folders to leave out. Given the names of a
    `program`, a student's file for every board is that program, whose `load` packs its folder.
    """
    with ExitStack() as stack:
        root, names = open_tree(Path(path), skip, stack), program or Names(boards)
        download = read_download(root, names, [member for roster in rosters for member in roster.members], single)
        if not download.submitters and (download.strays or not rosters):
            found = f"only {some(download.strays)}" if download.strays else "no files"
            expected = "a folder or zip for each student" if program else "<student>/<board>.txt"
            raise UsageError(f"{path} holds {found}: expected {expected}, or a platform's download")
        if program is None and not single:  # an autograder must give a result for whatever is uploaded
            _check_not_all_programs(path, download.submitters, names)
        submitters, notes = list(download.submitters), list(download.notes)
        if rosters and download.single:
            notes.append("the roster was not used, as there is no class")
        elif rosters:
            submitters = enrolled(submitters, rosters)
        students = [_student(submitter, key, names, boards) for submitter, key in zip(submitters, _keys(submitters))]
        if isinstance(root, File) and not program and len(boards) == 1 and not students[0].files:
            # There is nothing else that the file could mean.
            students = [Student(students[0].key, students[0].name, files={boards[0]: Handed(root.name, root.read)})]
        students.sort(key=lambda student: (student.key.casefold(), student.key))
        from_moodle = any(submitter.layout == MOODLE for submitter in download.submitters)
        yield Collected(students, notes, download.strays, download.single, from_moodle)


def _keys(submitters: Sequence[Submitter]) -> Iterator[str]:
    """Namesakes get an id after their name. Failing that, and for folders, they are numbered."""
    counts, used = Counter(submitter.key for submitter in submitters), Counter[str]()
    for submitter in submitters:
        key = submitter.key
        if counts[key] > 1 and submitter.ids and submitter.layout != FOLDERS:
            key = f"{key} ({submitter.ids[0].rpartition(':')[2]})"
        stem = key
        while used[key] or (key != submitter.key and key in counts):
            used[stem] += 1
            key = f"{stem} ({used[stem]})"
        used[key] += 1
        yield key


def _check_not_all_programs(path: str | os.PathLike[str], submitters: Sequence[Submitter], names: Names) -> None:
    """Grading these as printed answers would give everybody 0."""
    uploads = [upload for submitter in submitters for upload in submitter.uploads if isinstance(upload.node, File)]
    programs = Counter(upload.path[-1] for upload in uploads if names.is_program(upload.path[-1]))
    has_answers = any(
        u.typed or (not names.is_program(u.path[-1]) and names.match(u.path, canvas=u.canvas)) for u in uploads
    )
    if programs and not has_answers and not any(names.match([name]) for name in programs):
        raise UsageError(
            f"{path} holds programs, such as {some([name for name, _ in programs.most_common(2)])}, and no answers. "
            "To run them, pass --player FILE:NAME for a Python function or class, or --agent COMMAND for any program"
        )


def _student(submitter: Submitter, key: str, names: Names, boards: Sequence[str]) -> Student:
    if isinstance(names, ProgramNames):
        handed, review = choose_program(submitter, names)
        files, holds = dict.fromkeys(boards, handed) if handed else {}, {doubt: list(boards) for doubt in review}
    else:
        files, review, holds = choose(submitter, names)
    review = [*submitter.holds, *submitter.review, *review]
    holds |= {reason: list(boards) for reason in submitter.holds}
    return Student(key, submitter.name, submitter.ids, files, tuple(review), holds)
