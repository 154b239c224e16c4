"""Choosing one of a student's files for each board, and saying why.

An answer may also be typed into the platform's text box. That comes as a web page, which is turned back into text and
cut at the lines that name a board.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html.parser import HTMLParser
from typing import NamedTuple

from ...core.errors import BoardError
from ...core.phrases import name_list
from ...formats import decode
from ..model import Handed
from .downloads import Submitter, Upload
from .names import Match, NameFit, Names
from .tree import File, refusal

_BLOCKS = {"p", "div", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"title", "style", "script"}
_EMBEDDED = {"img", "iframe", "video", "object", "a"}
_LONGEST_HEADING = 100

_MOST = 5
_CODE = "it is a program, which is run only with --player or --agent: hand in what it prints"


class _MatchedFile(NamedTuple):
    upload: Upload
    file: File
    match: Match

    @property
    def name(self) -> str:
        return self.upload.name

    @property
    def standing(self) -> tuple[int, int, int]:
        """Files that differ in this have a clear order. Their times give none, as copying a folder changes them."""
        return self.match.fit, self.upload.attempt, self.match.counter


def some(names: Sequence[str], most: int = _MOST) -> str:
    """The first few of `names`, for a message."""
    return name_list(names, most)


def choose(submitter: Submitter, names: Names) -> tuple[dict[str, Handed], list[str], dict[str, list[str]]]:
    """The file for each board, what a person should look at, and the `holds` of a Student among that."""
    candidates: dict[str, list[_MatchedFile]] = {}
    files, unmatched, faults, review = {}, [], [], []
    typed: dict[str, Handed] = {}
    for upload in submitter.uploads:
        node = upload.node
        if isinstance(node, File) and upload.typed:
            answers = _typed_answers(upload, node, names)
            typed |= answers
            unmatched += [] if answers else [upload.name]
        elif isinstance(node, File):
            if match := names.match(upload.path, canvas=upload.canvas):
                candidates.setdefault(match.board, []).append(_MatchedFile(upload, node, match))
            else:
                unmatched.append(upload.name)
        elif node.fault:
            faults.append(Handed(upload.name, refusal(node.fault), upload.late))
            review.append(f"{upload.name} was not read: {node.fault}")
    del review[_MOST:]
    for board in names.boards:
        if board in candidates:
            best, *others = sorted(candidates[board], key=_rank, reverse=True)
            files[board] = _handed(best, others)
            review += [f"{board}: {doubt}" for doubt in _doubts(best, others, names)]
        elif faults:  # the board's file may be in there
            files[board] = faults[-1]
        elif board in typed and unmatched:  # the text may be only a remark about a misnamed file
            unsure = BoardError(f"the answer could be the text entry, or in {some(unmatched)}")
            files[board] = typed[board]._replace(load=refusal(unsure))
        elif board in typed:
            files[board] = typed[board]
    if unmatched and not candidates:
        review.append(f"no file is named after a board: {some(unmatched)}")
    elif unmatched and len(files) < len(names.boards):
        review.append(f"some boards have no file, and some files match no board: {some(unmatched)}")
    if submitter.late:
        files = {board: handed._replace(late=True) for board, handed in files.items()}
    without_file = [board for board in names.boards if board not in files]
    # A file that matches no board may be the answer to any board that has none.
    misnamed = without_file and not all(map(names.is_program, unmatched))
    return files, review, {review[-1]: without_file} if misnamed else {}


def _rank(candidate: _MatchedFile) -> tuple[object, ...]:
    # Beside b1.out, b1.txt is most likely a copy of the board.
    return *candidate.standing, candidate.match.says_output, candidate.file.time, candidate.upload.path


def _handed(best: _MatchedFile, others: Sequence[_MatchedFile]) -> Handed:
    earlier = [other.name for other in others if _is_earlier(other, best)]
    rest = [other.name for other in others if not _is_earlier(other, best)]
    notes = []
    if earlier:
        notes.append(f"{best.name} is the latest of {len(earlier) + 1} attempts, and replaces {some(earlier)}")
    if rest:
        notes.append(f"{best.name} was taken in preference to {some(rest)}")
    if best.match.fit == NameFit.CODE:
        return Handed(best.name, refusal(BoardError(_CODE)), best.upload.late, tuple(notes))
    return Handed(best.name, best.file.read, best.upload.late, tuple(notes))


def _is_earlier(other: _MatchedFile, best: _MatchedFile) -> bool:
    if other.standing != best.standing:
        return other.match.fit == best.match.fit
    return other.file.name == best.file.name and other.file.time < best.file.time


def _doubts(best: _MatchedFile, others: Sequence[_MatchedFile], names: Names) -> Iterator[str]:
    """Reasons for a person to check that the right file was graded."""
    if equal := [other.name for other in others if other.standing == best.standing]:
        yield f"{best.name} was graded, but {some(equal)} could be meant as well"
    elif loose := [other.name for other in others if other.match.fit == NameFit.LOOSE != best.match.fit]:
        yield f"{best.name} was graded for its plainer name, not {some(loose)}"
    if others and best.upload.canvas and (board := names.shadowed(best.match.board)):
        yield f"Canvas also gives the name {best.name} to a resubmission for {board}"


def _typed_answers(upload: Upload, file: File, names: Names) -> dict[str, Handed]:
    """The answer typed for each board. If that is unclear, loading the answer raises an error that says why."""
    try:
        parts = _by_board(_text(file, canvas=upload.canvas), names)
    except BoardError as fault:
        return dict.fromkeys(names.boards, Handed(upload.name, refusal(fault), upload.late))
    notes = ("read from a text entry",)
    return {
        board: Handed(upload.name, partial(text.encode, errors="replace"), upload.late, notes)
        for board, text in parts.items()
    }


def _text(file: File, *, canvas: bool) -> str:
    if file.name == "link.html":
        raise BoardError("a web address was handed in, and addresses are not followed")
    page = _HtmlText(titled=canvas)
    try:
        page.feed(decode(file.read()))
        page.close()
    except AssertionError:  # how the parser refuses a malformed declaration
        raise BoardError("the text entry's HTML is damaged") from None
    text = "".join(page.pieces).replace("\N{NO-BREAK SPACE}", " ").strip("\r\n")
    if page.embeds and not text.strip():
        raise BoardError("the text entry holds only a picture or a link")
    return text


def _by_board(text: str, names: Names) -> dict[str, str]:
    """A line that holds just a board's name begins that board's answer."""
    if not text.strip():
        return {}
    above: list[str] = []
    parts: dict[str, list[str]] = {}
    lines = above
    for line in text.splitlines():
        if board := _heading(line, names):
            lines = parts.setdefault(board, [])
        else:
            lines.append(line)
    if len(names.boards) == 1:
        return {names.boards[0]: "\n".join(above + parts.get(names.boards[0], []))}
    if not parts or (len(parts) < len(names.boards) and "".join(above).strip()):
        raise BoardError("the text entry does not say which board each answer is for")
    return {board: "\n".join(lines) for board, lines in parts.items()}


def _heading(line: str, names: Names) -> str | None:
    title = line.strip(" \t#=*-:[]<>")
    if len(title) > _LONGEST_HEADING or not re.fullmatch(r"[\w .-]+", title):
        return None
    for name in title, re.sub(r"(?i)\Aboard\s+", "", title):
        if names.is_board(name) and (match := names.match([name])):
            return match.board
    return None


class _HtmlText(HTMLParser):
    """The text, line by line. Canvas puts a heading of its own first, which `titled` leaves out."""

    def __init__(self, *, titled: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.embeds = False
        self._unseen = _UNSEEN | {"h1"} if titled else set(_UNSEEN)
        self._inside: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.embeds |= tag in _EMBEDDED
        if tag in self._unseen:
            self._inside = tag
        elif tag == "br":
            self.pieces.append("\n")
        elif tag in _BLOCKS:
            self._end_line()

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._inside = None
            self._unseen -= {tag} - _UNSEEN
        elif tag in _BLOCKS:
            self._end_line()
        elif tag in ("td", "th"):
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if self._inside is None and self._at_line_start():  # the page's own line breaks and indents are no text
            data = re.sub(r"\A[ \t]*[\r\n][ \t\r\n]*", "", data)
        if self._inside is None and data:
            self.pieces.append(data)

    def _at_line_start(self) -> bool:
        return not self.pieces or self.pieces[-1].endswith("\n")

    def _end_line(self) -> None:
        if not self._at_line_start():
            self.pieces.append("\n")
