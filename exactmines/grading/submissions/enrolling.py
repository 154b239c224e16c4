"""Finding submitters on the rosters, and giving a group's files to its members.

A student with no files gets 0 only if no work in the download could be theirs.
"""

from collections import Counter
from collections.abc import Sequence

from .choosing import some
from .downloads import ANONYMOUS, CANVAS, MOODLE, Submitter
from .people import ids_differ, letters, names_agree, pair, same_letters, words
from .roster import Member, Roster

_TEST_STUDENT = "studenttest"  # Canvas's own, who is on no roster


def enrolled(submitters: Sequence[Submitter], rosters: Sequence[Roster]) -> list[Submitter]:
    """The submitters with what the rosters know of them, then those who are only on a roster."""
    members = [member for roster in rosters for member in roster.members]
    teams = _teams(submitters, members)
    taken = set(map(id, teams.values()))
    everyone = [submitter for submitter in submitters if id(submitter) not in taken]
    for roster in rosters:
        _enrol(everyone, roster)
    has_groups = any(roster.lists_groups for roster in rosters)
    if has_groups:
        teams = _teams_by_member(everyone) | teams
    known = {each for member in members for each in member.ids}
    for student in everyone:
        if student.layout == CANVAS and student.unclaimed and not student.holds and student.ids[0] not in known:
            student.holds.append(f"matched to the roster by a number alone: the files say {student.filed_as}")
        _share(teams.get(student.group or ""), student)
        if not student.listed and student.layout != ANONYMOUS:
            student.review.append("not on the roster, or not told apart from a namesake there")
    _hold_the_absent(everyone, has_groups)
    return everyone


def _teams(submitters: Sequence[Submitter], members: Sequence[Member]) -> dict[str, Submitter]:
    """By group, the work that is under the group's name and not under a member's id."""
    groups = list(dict.fromkeys(member.group for member in members if member.group))
    if not groups:
        return {}
    by_id = {each: member for member in members for each in member.ids}
    owners = [by_id.get(submitter.ids[0]) if submitter.ids else None for submitter in submitters]
    if len(submitters) > 1 and all(owner and names_agree(each, owner) for each, owner in zip(submitters, owners)):
        return {}  # these are students, even if a group is named after one
    named = [
        (group, submitter)
        for submitter, owner in zip(submitters, owners)
        if not (submitter.layout == CANVAS and owner) and (group := _group_called(submitter.name, groups))
    ]
    rivals = Counter(group for group, _ in named)
    return {group: submitter for group, submitter in named if rivals[group] == 1}


def _group_called(name: str, groups: Sequence[str]) -> str | None:
    """Platforms drop or replace the punctuation in a group's name, so try the exact name first, then looser forms."""
    for form in (str, words, letters):
        if found := [group for group in groups if form(group) == form(name)]:
            return found[0] if len(found) == 1 else None
    return None


def _enrol(everyone: list[Submitter], roster: Roster) -> None:
    members = roster.members
    pairs = pair(everyone, members)
    # A Moodle team's folder has the group's id, which can equal any participant's.
    doubted = {
        ours
        for ours, theirs in pairs.items()
        if everyone[ours].layout == MOODLE and not everyone[ours].listed
        if not names_agree(everyone[ours], members[theirs])
    }
    if doubted:
        for ours in doubted:
            everyone[ours].ids = ()
        pairs = pair(everyone, members)
    for ours, theirs in pairs.items():
        if ours in doubted or ids_differ(everyone[ours], members[theirs]):
            everyone[ours].unclaimed = True
            everyone[ours].holds.append("matched to the roster by name alone: the ids differ")
        _join(everyone[ours], members[theirs])
    found = set(pairs.values())
    for member in (member for at, member in enumerate(members) if at not in found):
        everyone.append(Submitter(member.name, member.name))
        _join(everyone[-1], member)


def _join(submitter: Submitter, member: Member) -> None:
    """Add to a submitter what the roster says of them."""
    if submitter.layout == CANVAS and member.name not in (*member.ids, *submitter.ids) and not submitter.filed_as:
        submitter.filed_as = submitter.name
        submitter.unclaimed |= not same_letters(submitter.name, member.name)  # a group's, under one member's id
        submitter.name = member.name  # Canvas's "doejane" is no name to greet a student by
    submitter.ids = tuple(dict.fromkeys((*submitter.ids, *member.ids)))
    submitter.listed = True
    submitter.late |= member.late
    submitter.submitted |= member.submitted
    submitter.holds += [member.hold] if member.hold and member.hold not in submitter.holds else []
    if member.group is not None:
        submitter.group = member.group


def _teams_by_member(everyone: Sequence[Submitter]) -> dict[str, Submitter]:
    """By group, the work of the one member who handed any in."""
    groups = list(dict.fromkeys(student.group for student in everyone if student.group))
    senders: dict[str, list[Submitter]] = {}
    for student in everyone:
        if student.group and student.uploads:
            senders.setdefault(student.group, []).append(student)
    teams = {}
    for group, (first, *others) in senders.items():
        called = _group_called(first.filed_as, groups) if first.unclaimed else group
        if others or called not in (group, None):  # the list may be of other groups than the assignment's
            for student in first, *others:
                student.unclaimed = True
            continue
        if called is None:
            first.review.append(f"the files are under the name {first.filed_as}, but --groups says {group}")
        first.unclaimed, first.key, teams[group] = False, first.name, first
    return teams


def _share(team: Submitter | None, student: Submitter) -> None:
    """Give the group's files to one of its members."""
    if team is None or team is student:
        return
    if student.uploads:
        student.holds.append(f"there are files both under the student's name and under that of {student.group}")
    else:
        student.uploads = list(team.uploads)
        student.late |= team.late


def _hold_the_absent(everyone: Sequence[Submitter], has_groups: bool) -> None:
    """Leave the grade of a student with no files to a person, if some work in the download could be theirs."""
    unclaimed = [
        student.filed_as or student.key
        for student in everyone
        if (student.unclaimed or not student.listed) and student.key != _TEST_STUDENT
    ]
    if any(student.layout == ANONYMOUS for student in everyone):
        doubt = "the download is anonymous: download it again once Canvas shows the names"
    else:
        advice = "check --groups and the roster" if has_groups else "if these are groups, give --groups"
        doubt = f"the work of {some(unclaimed, 3)} could be theirs: {advice}" if unclaimed else ""
    for student in everyone:
        if student.uploads or student.layout or student.holds:
            continue
        if doubt:
            student.holds.append(f"no files are under this name, but {doubt}")
        elif has_groups and student.group is None:
            student.holds.append("no files are under this name, and --groups does not list it")
        elif student.submitted:
            student.holds.append("Moodle says that work was submitted, but the download has none")
