"""Whose files are whose, in a download from Canvas, Moodle or Gradescope, or in a folder for each student.

Canvas and Moodle put the student into the name of each file or folder, and Gradescope lists them in a YAML file.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.errors import BoardError
from ...core.phrases import counted
from ...formats.limits import SizeLimit
from .names import Names
from .people import pair, platform_ids, same_letters
from .roster import Member
from .tree import File, Folder, Node, leaves

FOLDERS = "a folder or zip for each student"
CANVAS, MOODLE, GRADESCOPE = "a Canvas download", "a Moodle download", "a Gradescope export"
ANONYMOUS = "an anonymous Canvas download"

_CANVAS_FILE = r"(?:(?P<attachment>\d{1,30})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(
    rf"(?P<name>)(?P<late>LATE_|late_)?anon_(?P<user>[A-Za-z\d]{{5}})_{_CANVAS_FILE}", re.DOTALL
)
_CANVAS_NAMED = re.compile(rf"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<user>\d+)_{_CANVAS_FILE}", re.DOTALL)
# Canvas takes `_1_` out of a name, but leaves a number at its end, as in the group `team_1`.
_CANVAS_NUMBERED = re.compile(
    rf"(?P<name>(?:(?!_\d+_|_LATE_).)*_\d+)(?P<late>_LATE|_late)?_(?P<user>\d+)_{_CANVAS_FILE}", re.DOTALL
)
_MOST_GROUPS = 999

# The folder of the students who are in no team has no id.
_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*)|(\.zip))?", re.DOTALL)
_GRADESCOPE = re.compile(r"submission_(\d{1,30})")
_METADATA = "submission_metadata.yml"
_METADATA_BYTES = SizeLimit("the file", 256 << 20, "bytes")

# A lone folder may hold a class, or be one student's. These are usual names inside a student's, and around a class.
_INNER = re.compile(
    r"(out(put)?|result|answer|solution|claim|log|board|input|test|doc|file|src|code|bin|build|lib|data|old|new|final"
    r"|attempt|try|version|v|part|hw|homework|lab|project|assignment)s?[\W_]*\d*",
    re.IGNORECASE,
)
_OUTER = re.compile(r"submissions|download|export", re.IGNORECASE)


class Upload(NamedTuple):
    """A file, or a folder that cannot be read, at its path among one student's files."""

    path: tuple[str, ...]
    node: Node
    attempt: int = 0  # Canvas's attachment id, or Gradescope's submission id
    late: bool = False
    canvas: bool = False
    typed: bool = False  # a page that the platform made of a text entry or a link

    @property
    def name(self) -> str:
        return "/".join(self.path)


@dataclass
class Submitter:
    key: str
    name: str
    ids: Sequence[str] = ()
    layout: str = ""
    uploads: list[Upload] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    late: bool = False
    holds: list[str] = field(default_factory=list)  # why a person must decide the grade
    listed: bool = False  # on a roster
    group: str | None = None
    submitted: bool = False  # whether the platform says that there is work
    filed_as: str = ""  # the name in Canvas's files, once `name` is the roster's
    unclaimed: bool = False  # whether the files may be other students' too


class Download(NamedTuple):
    submitters: Sequence[Submitter]
    notes: Sequence[str]
    strays: Sequence[str] = ()
    single: bool = False


class CanvasName(NamedTuple):
    """What the name of a file in a Canvas download says."""

    name: str  # the student's or the group's; empty if grading is anonymous
    user: str
    late: bool
    attachment: str  # empty for a text entry or a link
    file: str
    anonymous: bool = False


def read_download(root: Node, names: Names, members: Sequence[Member], single: bool | None) -> Download:
    if isinstance(root, File) or single or (single is None and _is_flat(root, names)):
        name = root.stem if isinstance(root, Folder) else root.name.rpartition(".")[0] or root.name
        student = Submitter(name, name, uploads=_uploads(root))
        return Download([student], ["read as one student's files"], single=True)
    above: tuple[str, ...] = ()
    strays: list[str] = []
    while inner := _wrapped(root, names, members):
        strays += ["/".join((*above, node.name)) for node in root.children if node is not inner]
        root, above = inner, (*above, inner.name)
    download = _read_class(root, names, members)
    wrapping = [f"the students are in {'/'.join(above)}/"] if above else []
    strays += ["/".join((*above, name)) for name in download.strays]
    return Download(download.submitters, [*download.notes, *wrapping], strays)


def read_canvas_name(text: str, known: Mapping[str, str]) -> CanvasName | None:
    """`known` has the names of the students on the rosters, by their Canvas ids."""
    if (found := _CANVAS_ANONYMOUS.fullmatch(text)) and found["user"] not in known:
        return _canvas_parts(found)._replace(anonymous=True)
    if (found := _CANVAS_NAMED.fullmatch(text)) is None:
        return None
    plain = _canvas_parts(found)
    if found := _CANVAS_NUMBERED.fullmatch(text):
        return _likelier(plain, _canvas_parts(found), known)
    return plain


def _is_flat(folder: Folder, names: Names) -> bool:
    """Whether files for the boards lie in the folder itself, with no sign of a class beside them."""
    if _is_platform(folder, names) or not _has_own_files(folder, names):
        return False
    return not any(_holds_boards(child, names) for child in _possible_students(folder, names))


def _wrapped(folder: Folder, names: Names, members: Sequence[Member]) -> Folder | None:
    """The folder's one subfolder, if that holds the class and is not itself a student's."""
    inner = [child for child in folder.children if isinstance(child, Folder)]
    if len(inner) != 1 or _is_platform(folder, names) or pair([Member(inner[0].stem)], members):
        return None
    only = inner[0]
    below = [child for child in only.children if isinstance(child, Folder)]
    if _is_platform(only, names) or pair([Member(child.stem) for child in below], members):
        return only
    students = _possible_students(only, names)
    if _has_own_files(only, names) or len(students) < len(below):
        wraps = sum(_holds_boards(child, names) for child in students) > 1
    else:
        wraps = len(students) > 1 or any(not child.archive for child in students)
    return only if wraps or (below and _OUTER.search(only.name)) else None


def _possible_students(folder: Folder, names: Names) -> list[Folder]:
    inner = (child for child in folder.children if isinstance(child, Folder))
    return [child for child in inner if not _INNER.fullmatch(child.stem) and not names.is_board(child.name)]


def _has_own_files(folder: Folder, names: Names) -> bool:
    return any(isinstance(child, File) and names.match([child.name]) for child in folder.children)


def _holds_boards(folder: Folder, names: Names) -> bool:
    return any(names.match(path) for path, _ in leaves(folder))


def _is_platform(folder: Folder, names: Names) -> bool:
    return any(node.name == _METADATA or _canvas(node, names, {}) or _moodle(node) for node in folder.children)


def _read_class(folder: Folder, names: Names, members: Sequence[Member]) -> Download:
    """Each entry is recognised by itself, so a folder added by hand to a platform's download counts too."""
    metadata = next((node for node in folder.children if node.name == _METADATA), None)
    groups, notes = {}, []
    if isinstance(metadata, File):
        try:
            groups = _gradescope_submitters(metadata)
        except BoardError as error:
            notes.append(f"{metadata.name} was not read, so students bear their folders' names: {error}")
    found: list[Submitter] = []
    strays = []
    known = {
        each.removeprefix("canvas:"): member.name
        for member in reversed(members)
        for each in member.ids
        if each.startswith("canvas:")
    }
    for node in folder.children:
        if group := groups.pop(node.name, None):
            found += _gradescope(node, group)
        elif submitter := _moodle(node) or _canvas(node, names, known):
            found.append(submitter)
        elif isinstance(node, Folder):
            unnamed = [f"{_METADATA} does not say whose folder this is"] if metadata else []
            found.append(Submitter(node.stem, node.stem, (), FOLDERS, _uploads(node), unnamed))
        elif node is not metadata:
            strays.append(node.name)
    for name, group in groups.items():
        found += _gradescope(Folder(name, fault=BoardError("it is listed, but is not in the export")), group)
    submitters = _merged(found)
    layouts = Counter(submitter.layout for submitter in submitters)
    notes += [f"read as {layout}: {counted(count, 'student')}" for layout, count in layouts.items()]
    return Download(submitters, notes, strays)


def _merged(found: Sequence[Submitter]) -> list[Submitter]:
    merged: dict[tuple[str, ...], Submitter] = {}
    for submitter in found:
        first = merged.setdefault((submitter.layout, *(submitter.ids or [submitter.name])), submitter)
        if first is not submitter:
            first.uploads += submitter.uploads
    return list(merged.values())


def _canvas(node: Node, names: Names, known: Mapping[str, str]) -> Submitter | None:
    found = read_canvas_name(node.name, known)
    if found is None or (isinstance(node, Folder) and not node.archive) or names.is_board(node.name):
        return None  # a board may be called expert_30_16_99
    uploads = [
        Upload(path, leaf, int(found.attachment or 0), found.late, canvas=True, typed=not found.attachment)
        for path, leaf in leaves(_renamed(node, found.file))
    ]
    if found.anonymous:
        return Submitter(f"anon_{found.user}", f"anon_{found.user}", (f"anonymous:{found.user}",), ANONYMOUS, uploads)
    name = found.name or found.user
    return Submitter(name, name, platform_ids("canvas", found.user), CANVAS, uploads)


def _canvas_parts(found: re.Match[str]) -> CanvasName:
    file = found["file"] or found["page"]
    return CanvasName(found["name"], found["user"], bool(found["late"]), found["attachment"] or "", file)


def _likelier(plain: CanvasName, numbered: CanvasName, known: Mapping[str, str]) -> CanvasName:
    """`a_1_2_3_b.txt` is user 1's `3_b.txt`, or `b.txt` from user 2 of the group `a_1`."""
    if plain.user in known and same_letters(plain.name, known[plain.user]):
        return plain
    if (plain.user in known) != (numbered.user in known):
        return plain if plain.user in known else numbered
    # A group's number is small, and a school has more files than users.
    rising = len(plain.user) <= len(numbered.user) <= len(numbered.attachment or numbered.user)
    return numbered if rising and len(plain.user) <= len(str(_MOST_GROUPS)) else plain


def _moodle(node: Node) -> Submitter | None:
    found = _MOODLE.fullmatch(node.name)
    if found is None or not (found[1] or found[2]):
        return None
    name, number, plugin, file, zipped = found.groups()
    uploads = [
        upload._replace(typed=plugin == "onlinetext" and upload.path[-1].endswith(".html"))
        for upload in _uploads(_renamed(node, file or f"submission{zipped or ''}"))
    ]
    ids = platform_ids("moodle", number) if number else ()
    return Submitter(name or number, name or number, ids, MOODLE, uploads)


def _gradescope(node: Node, group: Sequence[Member]) -> Iterator[Submitter]:
    number = _GRADESCOPE.match(node.name)
    for member in group:
        uploads = [upload._replace(attempt=int(number[1]) if number else 0) for upload in _uploads(node)]
        yield Submitter(member.name, member.name, member.ids, GRADESCOPE, uploads)


def _gradescope_submitters(file: File) -> dict[str, list[Member]]:
    """Who made each submission, by the name of its folder."""
    import yaml

    # The base loader makes only strings, lists and dicts: Ruby's tags mean nothing, and an id keeps its zeros.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        document = yaml.load(file.read(_METADATA_BYTES), loader)
    except (yaml.YAMLError, RecursionError):
        raise BoardError("it is not valid YAML") from None
    if not isinstance(document, dict):
        raise BoardError("it lists no submissions")
    return {folder: _gradescope_members(_ruby_value(entry, "submitters")) for folder, entry in document.items()}


def _gradescope_members(entries: object) -> list[Member]:
    members = []
    for entry in entries if isinstance(entries, list) else ():
        name, *ids = (_yaml_text(_ruby_value(entry, key)) for key in ("name", "sid", "email"))
        if label := name or ids[0] or ids[1]:
            members.append(Member(label, tuple(filter(None, ids))))
    return members


def _ruby_value(entry: object, key: str) -> object:
    """Ruby writes its symbols with a colon in front."""
    return entry.get(f":{key}", entry.get(key)) if isinstance(entry, dict) else None


def _yaml_text(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""


def _renamed(node: Node, name: str) -> Node:
    return node._replace(name=name) if isinstance(node, File) else replace(node, name=name)


def _uploads(node: Node) -> list[Upload]:
    """The student's own folder is left out of the paths, where it could be taken for a board's."""
    return [Upload(path[1:] or path, leaf) for path, leaf in leaves(node)]
