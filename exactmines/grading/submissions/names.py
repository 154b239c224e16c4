"""Which board a file is for, by its name alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_EXTENSION = re.compile(r"\.(?=\d*[a-z])[a-z\d+]{1,8}\Z", re.IGNORECASE)
_BROWSER_COUNTER = re.compile(r" ?\((\d{1,3})\)(?=\.|\Z)")
_CANVAS_COUNTER = re.compile(r"-(\d{1,3})(?=\.|\Z)")
_OUTPUT = re.compile(r"(std)?out(puts?)?|(answer|result|solution|claim|move|log)s?|ans|sol|solved")
_PLAIN = re.compile(r"txt|text|csv|json|my")
_CODE = re.compile(
    r"\.(py[cw]?|ipynb|java|class|jar|kt|scala|[ch](pp)?|cc|cs|o|exe|go|rs|[jt]s|rb|php|pl|lua|jl|r|m|ml|hs|rkt|scm"
    r"|lisp|clj|swift|sh|bat|ps1)\Z",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|od[ts]|rtf|pages|html?|png|jpe?g|gif|svg|heic)\Z", re.IGNORECASE)


class NameFit(IntEnum):
    """How surely a file is a board's answer. A file with a better fit is preferred even to a newer one."""

    CODE = 0
    DOCUMENT = 1
    LOOSE = 2  # b1_draft.txt, b1/run.txt
    GOOD = 3  # b1.txt, b1_output.txt


class Match(NamedTuple):
    board: str
    fit: NameFit
    counter: int = 0
    says_output: bool = False


class Names:
    """The boards' names. Case, separators and leading zeros matter only where they tell two boards apart."""

    def __init__(self, boards: Sequence[str]) -> None:
        self.boards = boards
        self._by_key: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for board in boards:
            self._by_key[_key(board)].append(board)
        self._numbered = {key[:-1] for key in self._by_key if key and key[-1].isdigit()}
        self._longest = max(map(len, self._by_key), default=0)
        self._file = cache(self._match_file)  # a class uses the same few names

    def match(self, path: Sequence[str], *, canvas: bool = False) -> Match | None:
        """The board in the file's name, or else in that of its folder."""
        found = self._file(path[-1], canvas)
        if found is None and len(path) > 1 and (folder := self._file(path[-2], canvas)) and folder.fit == NameFit.GOOD:
            found = Match(folder.board, NameFit.LOOSE, folder.counter, _says_output(_words(path[-1])))
        if found and path[-1] != found.board:
            if _CODE.search(path[-1]):
                return found._replace(fit=NameFit.CODE)
            if _DOCUMENT.search(path[-1]):
                return found._replace(fit=NameFit.DOCUMENT)
        return found

    @staticmethod
    def is_program(name: str) -> bool:
        return _CODE.search(name) is not None

    def is_board(self, name: str) -> bool:
        """Whether `name` is a board's and little more."""
        found = self._file(name, False)
        return found is not None and found.fit == NameFit.GOOD

    def shadowed(self, board: str) -> str | None:
        """The other board whose resubmission Canvas would give the name `board`."""
        other = _CANVAS_COUNTER.sub("", board)
        return other if other != board and other in self.boards else None

    def _match_file(self, name: str, canvas: bool) -> Match | None:
        name = unicodedata.normalize("NFC", name)
        stem = _EXTENSION.sub("", name)
        for text in (name, stem):
            if text in self.boards:
                return Match(text, NameFit.GOOD, 0, _says_output(_words(name[len(text) :])))
        counter = sum(map(int, _BROWSER_COUNTER.findall(stem)))
        extension, stem = name[len(stem) :], _BROWSER_COUNTER.sub("", stem)
        found = self._find(stem)
        if found is None:
            return None
        board, before, after = found
        # Beside board-1, board-2 is more likely a board that is not being graded than a third attempt.
        if canvas or _key(board) not in self._numbered:
            counter += sum(map(int, _CANVAS_COUNTER.findall(after)))
            after = _CANVAS_COUNTER.sub("", after)
        words = _words(f"{before} {after}")
        others = [word for word in words if not _OUTPUT.fullmatch(word) and not _PLAIN.fullmatch(word)]
        if re.match(r"[\W_]*\d", after) or self._find(" ".join(others)):
            return None
        return Match(board, NameFit.LOOSE if others else NameFit.GOOD, counter, _says_output(words + _words(extension)))

    def _find(self, text: str) -> tuple[str, str, str] | None:
        """The first and longest run of whole words that names a board, and the text on either side."""
        words = list(_WORD.finditer(text))
        for at, first in enumerate(words):
            for last in reversed(words[at : at + self._longest]):
                run = text[first.start() : last.end()]
                boards = self._by_key.get(_key(run), [])
                if len(boards) > 1:
                    boards = [run] if run in boards else [each for each in boards if each.lower() == run.lower()]
                if len(boards) == 1:
                    return boards[0], text[: first.start()], text[last.end() :]
        return None


def _key(text: str) -> tuple[str, ...]:
    tokens = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFC", text).casefold())
    return tuple(token.lstrip("0") or "0" for token in tokens)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _says_output(words: Sequence[str]) -> bool:
    return any(map(_OUTPUT.fullmatch, words))
