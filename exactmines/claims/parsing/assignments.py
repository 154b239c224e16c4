"""The values that a constraint problem forces."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...core.errors import BoardError
from ...core.limits import Deadline
from ...formats.reading import quoted
from .dialect import PLAIN, Dialect
from .endings import Outline
from .records import about_a_variable, apply_dialect, documents, take_apart
from .transcript import Ignored, Labels, Line, Printed, Read, Transcript, VariableEntry, is_comment
from .words import CLAIMS, FILLER

STRICT = ("{var} = true", "true"), ("{var} = false", "false")

_VARIABLE = r"(?<![\w.+-])(?:(?:variable|var|[xv])[ _:=\[#]{0,2})?(?P<variable>[0-9]{1,9})\]?"
_IS = r"(?: ?(?:[:=]?=|[-=]>|[:,;|]) ?| (?:is |must be |(?:is )?(?:forced |set )?to )?)(?:val(?:ue)? ?[:=] ?)?"
_IN_WORDS = re.compile(rf"{_VARIABLE}{_IS}(?P<value>true|false|t|f)\b(?! ?[:=] ?[\d\[{{])")
_IN_DIGITS = re.compile(rf"{_VARIABLE} ?(?:[:=]?=|[-=]>|:) ?(?P<value>[01])(?![\w.:])")
_LIST = re.compile(
    r"\b(?P<value>true|false)(?: var(?:iable)?s)? ?[:=] ?"
    r"(?:set\(\)|none|\[\]|\{\}|[\[{(]?(?P<variables>[xv]?[0-9]{1,9}\b(?:,? ?[xv]?[0-9]{1,9}\b)*+)(?!\.\d| ?[=%]))"
)
_LABEL = re.compile(r"[a-z][a-z ]{1,40}[:=]")  # "forced: 1 = true, 2 = false"
_NO_LIST = re.compile(r"(?:forced|assignments?|results?|solution) ?[:=] ?(?:\[\]|\{\}|none)")
_WORD = re.compile(r"[^\W\d_]+|[?%!~+*<](?!$)|\?|-?\d+")
_STAMP = re.compile(
    r"\b(?:step|round|pass|iteration) #?\d+|^\d+[.)] |\b[\d.]{1,12} ?m?s\b|\b\d\d:\d\d:[\d.,]+|\d{4}-\d\d-\d\d"
)
_COUNT = re.compile(r"\b\d+ (?:forced |new )?(?:variables|vars|assignments|values)\b")
# Debug output that names variables and assigns none: a constraint, a counter, or the variables that are left.
_DEBUG_OUTPUT = re.compile(
    r"(?:\d+ vars\b|\d+ of \{|constraints?\b|(?:unknown|undecided|unassigned|free|remaining)\b[^=]*$|x\d+ \+ )"
    r"|[a-z ]{1,40}[:=] ?[\d.]+ ?(?:m?s)?$|[xv]?\d+ ?(?:[:=]|is) ?(?:unknown|undecided|none|null|\?)$"
)
_HARMLESS = FILLER, "SO", "METHOD"  # the kinds of word that may stand beside an assignment
_FILLERS = {"assign", "assigned", "assigning", "assignment", "assignments", "forcing", "setting", "then"}
_FILLERS |= {"var", "vars", "variable", "variables", "value", "values"}


@dataclass(frozen=True, kw_only=True)
class AssignmentsRead(Read):
    """A variable that was given both values is in both sets."""

    true: frozenset[int]
    false: frozenset[int]
    outline: Outline = field(compare=False, repr=False)
    last_lines: Mapping[tuple[int, bool], int] = field(compare=False, repr=False)
    lines: Mapping[tuple[int, bool], Line] = field(default_factory=dict, compare=False, repr=False)
    printed: Printed | None = field(default=None, compare=False, repr=False)

    def since(self, line: int) -> "AssignmentsRead":
        """Without the assignments above `line`."""
        later = {assignment for assignment, last in self.last_lines.items() if last >= line}
        return replace(self, true=_variables(later, True), false=_variables(later, False))

    def source(self, variable: int) -> Sequence[Ignored]:
        """The first line that makes `variable` true and the first that makes it false, as far as there are any."""
        lines = [self.lines[variable, value] for value in (True, False) if (variable, value) in self.lines]
        return sorted({self.printed.quote(*line) for line in lines}) if self.printed else ()


def read_assignments(
    data: bytes | str, dialect: Dialect = PLAIN, *, deadline: Deadline | None = None
) -> AssignmentsRead:
    """Raises BoardError if the file is unreadable, and TooHard if a long one is not read by the `deadline`."""
    transcript = Transcript(data, deadline)
    apply_dialect(dialect, transcript, STRICT)
    found = documents(transcript)
    for at, document in enumerate(found):
        if document.is_ours("file"):
            if "forced" not in document.value:
                status = quoted(str(document.value["status"]))
                raise BoardError(f"the JSON has no answer: its status is {status}", line=document.first)
            found[at] = document._replace(value=document.value["forced"])
    take_apart(transcript, found, about_a_variable)
    lines: dict[tuple[int, bool], Line] = {}
    last_lines, assigning = {}, set()
    for number, text in transcript.deadline.paced(transcript.lines):
        for assignment in _read_line(transcript, number, text):
            lines.setdefault(assignment, (number, text))
            last_lines[assignment] = number
            assigning.add(number)
    return AssignmentsRead(
        true=_variables(lines, True),
        false=_variables(lines, False),
        outline=Outline(transcript, assigning),
        last_lines=last_lines,
        lines=lines,
        printed=transcript.printed,
        **transcript.account(bool(lines), "assignment", "2 = true"),
    )


def _variables(assignments: Iterable[tuple[int, bool]], wanted: bool) -> frozenset[int]:
    return frozenset(variable for variable, value in assignments if value is wanted)


def _read_line(transcript: Transcript, number: int, text: str) -> list[tuple[int, bool]]:
    """A line assigns only if nothing but filler is left beside its assignments."""
    entry = transcript.entries.get((number, text))
    if isinstance(entry, VariableEntry) and all(_kind(word) in _HARMLESS for word in _WORD.findall(entry.keys.lower())):
        return [(entry.variable, entry.value)]
    line = "" if is_comment(text) else _without_reason(text)
    said, rest = _assignments(line)
    kinds = [_kind(word) for word in _WORD.findall(_COUNT.sub("", rest))]
    if all(kind in _HARMLESS for kind in kinds) and (said or rest != line):
        transcript.says_nothing |= not said
        if len(said) > 1 and _IN_WORDS.search(line) and _LABEL.match(line):
            transcript.begin_list(number, Labels({"true", "false"}, True))
        elif listed := {match["value"] for match in _LIST.finditer(line)}:
            transcript.begin_list(number, Labels(listed, len(said) != 1 or line.endswith(("]", "}"))))
        return said
    if _NO_LIST.fullmatch(line):
        transcript.says_nothing = True
        return []
    has_value = rest != line or re.search(r"\b(?:true|false)\b", line) is not None
    hedged = bool(kinds) and (kinds[0] in ("IF", "MAYBE", "TOPIC") or line.endswith("?")) and len(said) < 2
    is_noise = hedged or (
        not has_value and (_DEBUG_OUTPUT.match(line) or not re.search(r"\b[xv]?\d+\b ?(?:[-:=,]|is)", line))
    )
    names_variable = not is_noise and re.search(r"\d", line) is not None
    transcript.pass_over(number, text, understood=bool(is_noise), names_cell=names_variable)
    return []


def _kind(word: str) -> str:
    if word in ("true", "yes"):  # filler in a claim, but here a value that was left over
        return "WORD"
    return FILLER if word in _FILLERS else CLAIMS.kinds.get(word, "WORD")


def _without_reason(text: str) -> str:
    """The line in plain form, up to its reason or comment."""
    line = " ".join(re.sub(r"[\"']", "", text).lower().split()).partition(" # ")[0]
    line = _STAMP.sub("", line).strip()
    if stated := _IN_WORDS.search(line):
        for word in _WORD.finditer(line, stated.end()):
            if _kind(word[0]) == "BECAUSE" and not re.search(r"\b(?:so|if|therefore)\b", line):
                return line[: word.start()]
    return line


def _assignments(line: str) -> tuple[list[tuple[int, bool]], str]:
    """The assignments in a line, and the text around them."""
    # 0 and 1 are values only on a line that has nothing else: sums and counters look the same.
    form = _IN_WORDS if _IN_DIGITS.sub("", line).strip(" ,;[]{}") else _IN_DIGITS
    if matches := list(form.finditer(line)):
        return [(int(match["variable"]), match["value"][0] in "t1") for match in matches], form.sub(" ", line)
    said = [
        (int(variable), match["value"] == "true")
        for match in _LIST.finditer(line)
        for variable in re.findall("[0-9]+", match["variables"] or "")
    ]
    return said, _LIST.sub(" ", line)
