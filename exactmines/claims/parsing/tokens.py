"""A line, cut into the tokens that the rules in grammar.py name."""

import re
from typing import Any, NamedTuple

from ...core.limits import Deadline
from .words import AXES, KINDS, Label, Vocabulary, stronger

NUMERAL = re.compile(r"-?[0-9]{1,9}")  # a longer one has the shape 00, which is part of no pair
CELL_KINDS, LABEL_KINDS = ("CELL", "CELLS", "NO_CELLS"), ("LABEL", "LABELS")

LONG_LINE = 2000  # characters; a shorter line is read so quickly that the deadline is not checked

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_COUNTED = "marked|flagged|found|remaining|opened|revealed|explored|known|safe"
# Phrases and their replacements. For speed, each is tried only on a line that contains the first text of its row.
# A replacement must keep every number, because numbers are found again by their order.
_PHRASES = [
    (sign, re.compile(pattern), word)
    for sign, pattern, word in [
        ("can", r"\bcan'?t\b|\bcan not\b", "cannot"),
        ("n't", r"n't\b", " not"),
        ("", r"[\"'`*\u2022\u2705\u2713\u2714]|java\.awt\.", ""),
        ("\U0001f4a3", "\U0001f4a3", " mine "),
        ("\U0001f6a9", "\U0001f6a9", " flag "),
        ("  ", r" {2,}", " "),
        # numpy.where gives the rows and then the columns, which look like two cells if there are two.
        ("array", r"\((?=array\(\[0, 0\]\), array\(\[0, 0\]\)\))", " rowsthencolumns ("),
        ("([", r"\b(?:array|tensor)\((\[ ?0, 0\])\)", r"\1"),
        ("0,", r"\b(?:i|first) ?[=:] ?0, ?(?:j|second) ?[=:] ?0", "0,0"),
        ("0, 0 ", rf"\b((?:mines|bombs|flags) ?[:=] ?0), (0 (?:{_COUNTED})\b)(?! ?[:=(\[{{0])", r"\1 , , \2"),
        ("not", r"\bnot known to be\b", "maybe"),
        ("not", r"\b(?:cannot|could not) (?:be (?:determin|decid)ed|determine|decide)\b", "unknown"),
        ("not", r"\b(?:does not (?:contain|have)|cannot (?:be|contain)) (?:a )?(?:mine|bomb)\b", "is nonmine"),
        ("no", r"\b(?:not (?:a )?|non[- ]?)(?:mine|bomb)(s?)\b", r"nonmine\1"),
        ("", r"\b(?:no (?:mine|bomb)|mine[- ]free|(?:mine|bomb) ?[:=] ?false)\b", "nonmine"),
        ("", r"\b(mine|bomb|safe) ?[:=] ?(?:true|yes)\b", r"\1"),
        ("empty", r"(?<=[a-z]) ?: ?[(<]?empty\b[)>]?$", ": none"),
        ("right", r"\bright[- ]?click(?:ed|ing)?\b", "flag"),
        ("flag", r"\bplac(?:e|ed|ing) (?:a )?flag\b", "flag"),
        ("flag", r"\bremov(?:e|ed|ing) (?:the |a )?flag(?: from)?\b|\bun[- ]flag\b", "unflag"),
        ("suggest", r"\bsuggest safe tile\b", "hint"),  # Minesweeper4J
        ("there", r"\bthere(?: is| are|s)\b", ""),
        ("for ", r"\bfor (?:sure|certain)\b", ""),
        ("can safely", r"\bcan safely\b", ""),
        ("so far", r"\bso far\b", ""),
        (" of", r"\b(?:list|set|out) of\b", ""),
        (" of", r"\bnumber of\b", "count"),
        ("next to", r"\bnext to\b", "near"),
        ("can be", r"\bcan be(?= (?:safely|opened|revealed|clicked|explored|flagged|marked)\b)", "be"),
    ]
]
_AXIS = "row|column|col|[rcxy]"
# A number that goes on with a run of numbers: no chance, no count, and not the start of a pair of its own.
_LISTED = r"0++(?!\.0|/0|\ ?%|,0\ |,0$|\ (?:mines|bombs|flags|cells|safe\ cells|hidden|left|unknown))"
_TOKEN = re.compile(
    rf"""
    (?P<stamp> 0:0(?::0)?(?:[.,]0)? (?![,0]|\ 0) | \[\ ?0\.0\ ?\] | 0(?:\.0)?\ ?(?:[mnu]s|sec|seconds)\b | 0\.0\ ?s\b
      | (?:step|turn|round|board|game|seed|line|iteration|pass|phase)\ ?\#?0(?!,0) | \#0 | ^0[.)](?!0)
      | (?<![^\[])000(?=[\ t]) (?:t(?=0:))? )
    | (?P<named> (?P<bracket>[(\[{{]\ ?)? (?P<first>{_AXIS})\ ?[=:]?\ ?0 \ ?[,;]?\ ?
        (?P<second>{_AXIS})\ ?[=:]?\ ?0 (?!\.?0) (?(bracket)\ ?[)\]}}]) )
    | (?P<legend> \(\ ?(?P<leading>{_AXIS})\ ?,\ ?(?:{_AXIS})\ ?\) )
    | (?P<pairs> \(0,\ ?0\)(?:,?\ ?\(0,\ ?0\))*+ | [(\[{{<]\ ?0(?:\ ?[,;|]\ ?|\ )0\ ?[)\]}}>] | \[0\]\[0\]
      | 0,0(?!\ ?[,;|]\ ?0(?!,0)|,0|\.?0|\ ?%) )
    | (?P<CHANCE> 0?\.0(?:e\+?0)?(?:\ ?%)? | 0e\+?0 | 0\ ?% | 0/0 )
    | (?P<numbers> 0++ (?: (?P<gap>\ ?[,;|]\ ?|\ ) {_LISTED} (?:(?P=gap){_LISTED})*+ )? )
    | (?P<NO_CELLS> \[\ ?\] | \{{\ ?\}} | \(\ ?\) | none\b | null\b | nothing\b )
    | (?P<word> [^\W\d]++0*+ )
    | (?P<NOT> != | [!~](?=[a-z(]) )
    | (?P<COLON> -+> | => | [:=] )
    | (?P<STOP> (?<!\.)[.!](?=\ |$) | ;(?=\ [a-z]) )
    | (?P<comment> (?<=\ )(?:\#|//) )
    | (?P<COMMA> [,;|] ) | (?P<QUESTION> \? ) | (?P<opens> [(\[{{] ) | (?P<closes> [)\]}}] )
    | -++ | [\ .!\#<>@+&]
    | (?P<WORD> . )
    """,
    re.VERBOSE,
)
ALL_KINDS = {*KINDS, *CELL_KINDS, "NUMBER", "NUMBERS", *filter(str.isupper, _TOKEN.groupindex)}


class LineShape(NamedTuple):
    """A line with each number written as 0, so that lines which differ only in their numbers are parsed once.

    In the shape of a CellEntry, `text` has its keys. So many `pairs` follow them, and then its `verdict`.
    """

    text: str
    pairs: int = 0
    axis: str | None = None
    verdict: str = ""


class Run(NamedTuple):
    """Pairs side by side: the indices of their numbers in the line, and the name that it gives each first number."""

    start: int
    stop: int
    axis: str | None


class Tokens:
    """A line's tokens. `values` has, for each of `kinds`, its Label, its list of Runs, its word, or None."""

    def __init__(self, shape: LineShape, vocabulary: Vocabulary, deadline: Deadline) -> None:
        self.kinds: list[str] = []
        self.values: list[Any] = []
        self.legend: str | None = None  # the first axis of a legend such as `(x, y)`
        self.depth = 0  # brackets opened, less those closed
        self._numbers = 0  # how many have been passed
        self._read_text(shape.text, vocabulary, deadline)
        if shape.pairs:
            self._add_pairs(self._next_numbers(2 * shape.pairs, shape.axis))
        if shape.verdict:
            self._add("COLON")
            self._read_text(shape.verdict, vocabulary, deadline)
        self._read_letter(vocabulary)

    def _read_text(self, text: str, vocabulary: Vocabulary, deadline: Deadline) -> None:
        for token in deadline.paced_stream(_TOKEN.finditer(_plain(text, vocabulary, deadline))):
            if token.lastgroup == "comment":
                break
            run = self._next_numbers(token[0].count("0"))
            if token.lastgroup:
                self._read(token, run, vocabulary)

    def _next_numbers(self, count: int, axis: str | None = None) -> Run:
        self._numbers += count
        return Run(self._numbers - count, self._numbers, axis or self.legend)

    def _read(self, token: re.Match[str], run: Run, vocabulary: Vocabulary) -> None:
        kind, text = token.lastgroup or "", token[0]
        if kind == "pairs" or (kind == "numbers" and run.stop - run.start == 2 and text != "00"):
            self._add_pairs(run)
        elif kind == "named" and AXES[token["first"]] != AXES[token["second"]]:
            self._add_pairs(run._replace(axis=token["first"]))
        elif kind in ("numbers", "named"):
            self._add("NUMBER" if text == "0" else "NUMBERS")
        elif kind == "legend":
            self.legend = token["leading"]
        elif kind == "word" and text in vocabulary.labels:
            self._add_label(vocabulary.labels[text])
        elif kind == "word":
            self._add(vocabulary.kinds.get(text, "WORD"), text)
        elif kind in ("opens", "closes"):
            self.depth += 1 if kind == "opens" else -1
        elif kind.isupper():
            self._add(kind, [] if kind == "NO_CELLS" else None)

    def _add(self, kind: str, value: Any = None) -> None:
        if kind and not (kind in ("COLON", "COMMA") and self.kinds[-1:] == [kind]):
            self.kinds.append(kind)
            self.values.append(value)

    def _add_pairs(self, run: Run) -> None:
        if (at := self._last(("CELL", "CELLS"), ("COMMA",))) is None:
            self._add("CELL" if run.stop - run.start == 2 else "CELLS", [run])
        else:
            del self.kinds[at + 1 :], self.values[at + 1 :]
            self.kinds[at] = "CELLS"
            self.values[at].append(run)

    def _add_label(self, label: Label) -> None:
        """Labels side by side are one, as in "open safe cell", unless they contradict each other."""
        at = self._last(LABEL_KINDS, ("ARE", "COLON", "COMMA"))
        if at is not None and (both := stronger(self.values[at], label)):
            agree = self.values[at].meaning == label.meaning
            if agree or self.kinds[-1] != "COMMA":
                del self.kinds[at:], self.values[at:]
                label = both
        self._add("LABELS" if label.plural else "LABEL", label)

    def _last(self, kinds: tuple[str, ...], joints: tuple[str, ...]) -> int | None:
        """The index of the last token, if it is one of `kinds`. One of `joints` after it does not count."""
        at = len(self.kinds) - (2 if self.kinds and self.kinds[-1] in joints else 1)
        return at if at >= 0 and self.kinds[at] in kinds else None

    def _read_letter(self, vocabulary: Vocabulary) -> None:
        """Make a label of a single letter beside a lone pair, as in `S 2 5` and `2,5,M`."""
        if len(self.kinds) <= 3 and set(self.kinds) - {"COLON", "COMMA"} == {"WORD", "CELL"}:
            at = self.kinds.index("WORD")
            if self.values[at] in vocabulary.letters:
                self.kinds[at], self.values[at] = "LABEL", vocabulary.letters[self.values[at]]


def _plain(shape: str, vocabulary: Vocabulary, deadline: Deadline) -> str:
    """In lower case, with one word for each phrase."""
    text = " ".join(shape.split())
    for taught, label in vocabulary.taught:
        text = taught.sub(label, text)
    text = _CAMEL.sub(" ", text).lower().strip()
    for sign, phrase, word in _PHRASES:
        if sign in text:
            if len(text) > LONG_LINE:
                deadline.check()
            text = phrase.sub(word, text)
    return text
