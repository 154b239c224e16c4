"""The grammar of a line, and what a line says by that grammar.

To teach it a word, see words.py. To teach it a form of sentence, add a choice to RULES. A line that the rules do not
cover up to its end is "not understood", so a missing rule makes a person look at the file, and never costs a mark.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ...core.limits import Deadline
from .tokens import ALL_KINDS, CELL_KINDS, LABEL_KINDS, LONG_LINE, LineShape, Run, Tokens
from .transcript import Labels
from .words import Label, Vocabulary, stronger

MOST_TOKENS = 25_000
"""A line with more is not understood, since the parser keeps about 5 kB a token. A list of pairs is one token."""

_FEW_TOKENS = 2000  # up to this many are matched so quickly that the deadline is not checked

# The notation is that of parsimonious: `a / b` takes the first choice that fits, `?`, `*` and `+` repeat, and `&a` and
# `!a` look ahead. A name in capitals is a kind of token. Brackets and filler words never get here.
RULES = """
claims      = item END / title END / sentence (STOP+ sentence)* STOP* END
sentence    = opening (supposition / question / tally &end / ground? clause (joint clause)* COMMA? &end / &end)
opening     = (COLON / COMMA / SO / METHOD / NUMBER COLON)*
joint       = (COMMA / SO)*
clause      = aside / claim reason? / count

# "safe: (2, 5) (3, 4)", "(2, 5) is a mine", "mark (2, 5) as safe"
claim       = label_first / cells_first
label_first = NUMBER? label NUMBER? method? (link* NUMBER? cells / IN CELL) verdict? / label COMMA CELL
cells_first = (CELL (link / COMMA)* / cells (ARE / COLON / COMMA)*) label &(cells / COMMA / SO / reason / end)
verdict     = link+ label !(link* cells)
method      = METHOD+ / BECAUSE (METHOD / WORD / NUMBER)+ &COLON

# "From (1, 4): ...", "... because (1, 4) is a 0". A reason is free text, but may hide no condition or further claim.
ground      = (BECAUSE / CLUE)+ NUMBER? CELL (link NUMBER)? (COLON / COMMA / SO)+
reason      = BECAUSE free* (&SO / &end) / COLON (NUMBER / CLUE)+ CELL free* / COLON? METHOD (METHOD / NUMBER)*
free        = !(end / SO / IF / MAYBE / QUESTION / COMMA claim) ANY

# A list over several lines: "Mines:" or "3 mines", and then its items.
title       = opening (heading / other_title)
heading     = ARE? label method? link*
other_title = (MAYBE label? / TOPIC)+ COLON?
item        = opening cells reason? COMMA?
count       = NUMBER label method? TOPIC* COLON? / COUNT* label (TOPIC / COUNT)* method? (link* NUMBER COLON? / COLON)

# What speaks of cells and claims nothing: "checking (1, 1)", "(1, 1) might be a mine", "(1, 1) or (1, 2)"
aside       = hedged / either / listing / described / TOPIC+ COLON? NUMBER / NUMBER TOPIC+ / NOT LABELS &end
hedged      = MAYBE+ link* (label link*)? cells (link+ label)? / cells link* MAYBE+ link* label reason?
either      = (label link*)? CELL (OR cells)+ (link* label)?
listing     = (TOPIC / NEAR / CLUE)+ IN? NUMBER? link* cells (link+ (cells !(link* label) / NUMBER))?
described   = cells link* (TOPIC / CLUE / NEAR)+ (link* cells / label &end / link* NUMBER)?
supposition = TOPIC* IF (!(end / SO) ANY)*
question    = (!(end / QUESTION) ANY)+ QUESTION

# "(0, 2) was a mine in 0 of 500 samples", "mines around (1, 1): 2", "{(1, 1), (1, 2)} = 1"
tally       = (cells link* (measure link* / label IN)? / measure IN? cells link* / label CELL COLON) figure details
measure     = (COUNT / NEAR)+ (IN? label)? / label (COUNT / NEAR)+ / LABELS
details     = (figure label? / COUNT / NEAR label? / IN / COMMA / COLON / label COLON figure)*
figure      = NUMBER / CHANCE

# A move may follow a remark, and be followed by what came of it: "no safe move, guess (4, 7) -> BOOM".
moves       = claims / refusal END / remark? opening move outcome END
move        = label (COMMA / NUMBER? link*) CELL (link* label)? / CELL link* label
remark      = label NUMBER COLON / (!(cells / COMMA / STOP / IF) ANY)+ (COMMA / STOP)
outcome     = (!(cells / NOT / MAYBE / IF / QUESTION) ANY)*
refusal     = opening NOT+ label cells outcome

cells       = CELL / CELLS / NO_CELLS
label       = LABEL / LABELS
link        = IS / ARE / COLON
end         = STOP / END
"""


_MEANINGFUL_RULES = "claim", "move", "item", "heading", "other_title", "count", "tally", "listing"

# Cells in a notation that is not read.
_ODD_CELL = re.compile(
    r"0, ?\w{1,20} ?[=:] ?0 ?[)\]}]"  # the fields of an object
    r"|^ {0,20}(?:- ){1,3}(?:\w{1,20}: )?0$"  # YAML puts each number on a line of its own
    r"|\b(?:row|[xy]) ?[=:]? ?0.{0,20}\b(?:col|column|[xy]) ?[=:]? ?0|\(0\W{0,3}0\)",
    re.IGNORECASE,
)
_ODD_CELL_BY_LABEL = re.compile(
    r"\b[a-z]0\b(?!\.\w)|\b0(?: is| ?[:=]| ?->) (?:an? )?[a-z]|[\[{]0|\b00\b", re.IGNORECASE
)


class Parse(NamedTuple):
    """What a line says. A meaning is a word such as "safe", or "" for cells of which nothing is claimed."""

    understood: bool = True
    names_cell: bool = False
    said: Sequence[tuple[str, Run | None]] = ()  # each meaning with its pairs; only a hint has none
    items: Sequence[Run] = ()  # pairs alone, which go on with the list above
    tallied: Run | None = None  # a cell for which the line gives a count or a probability
    heading: str | None = None  # the meaning of a list that may go on below
    counts: bool = False  # the line is about how many there are: "safe cells: 2"
    legend: str | None = None  # the first axis of a legend such as `(x, y)`
    depth: int = 0  # brackets opened, less those closed
    says_nothing: bool = False  # it has a label with an empty list, or with none yet
    labels: Labels | None = None  # of the lists that begin on the line


class _Span(NamedTuple):
    """The tokens from `start` up to `stop`, which `rule` matched."""

    rule: str
    start: int
    stop: int


class _Token(NamedTuple):
    type: str  # parsimonious's word for the kind


class _TimedToken(NamedTuple):
    """A token of a long line. Parsimonious has no hook for a time limit, so each look at a token checks it."""

    kind: str
    deadline: Deadline

    @property
    def type(self) -> str:
        self.deadline.check()
        return self.kind


def parse(shape: LineShape, vocabulary: Vocabulary, deadline: Deadline | None = None) -> Parse:
    """What a line of this shape says. The `deadline` is checked only if the line is long."""
    if len(shape.text) + len(shape.verdict) <= LONG_LINE:
        return _cached(shape, vocabulary)
    return _parse(shape, vocabulary, deadline or Deadline())


@lru_cache(maxsize=4096)
def _cached(shape: LineShape, vocabulary: Vocabulary) -> Parse:
    """A program prints few shapes of line, many times over."""
    return _parse(shape, vocabulary, Deadline())


def _parse(shape: LineShape, vocabulary: Vocabulary, deadline: Deadline) -> Parse:
    tokens = Tokens(shape, vocabulary, deadline)
    kinds = tuple(tokens.kinds)
    spans = _match(vocabulary.rule, kinds, deadline)
    has_pairs, has_label = "CELL" in kinds or "CELLS" in kinds, any(kind in kinds for kind in LABEL_KINDS)
    if spans is not None and (found := _meaning(tokens, deadline.paced(spans))):
        return found._replace(names_cell=has_pairs, legend=tokens.legend, depth=tokens.depth)
    odd = _ODD_CELL.search(shape.text) or (has_label and ("NUMBERS" in kinds or _ODD_CELL_BY_LABEL.search(shape.text)))
    # If a hint goes unread, the next move looks like a guess. So it matters as much as a line with a cell.
    hint = "NOT" not in kinds and any(isinstance(value, Label) and value.meaning == "hint" for value in tokens.values)
    names_cell = bool(has_pairs or odd or hint)
    return Parse(understood=not (names_cell or has_label), names_cell=names_cell)


def _match(rule: str, kinds: tuple[str, ...], deadline: Deadline) -> list[_Span] | None:
    """The spans of the meaningful rules, or None if `rule` does not fit these kinds of token."""
    if len(kinds) > MOST_TOKENS:
        return None
    if len(kinds) > _FEW_TOKENS:
        return _spans(rule, [_TimedToken(kind, deadline) for kind in (*kinds, "END")])
    return _cached_match(rule, kinds)


@lru_cache(maxsize=4096)
def _cached_match(rule: str, kinds: tuple[str, ...]) -> list[_Span] | None:
    """Shapes that differ in their words, or in the length of a list, share their kinds of token."""
    return _spans(rule, [_Token(kind) for kind in (*kinds, "END")])


def _spans(rule: str, tokens: Sequence[_Token | _TimedToken]) -> list[_Span] | None:
    from parsimonious import ParseError

    expression = _grammar()[rule]
    try:
        return list(_meaningful_spans(expression.match(tokens)))
    except ParseError:
        return None


def _meaningful_spans(node: Any) -> Iterator[_Span]:
    """Inner spans come first. No rule contains itself, so the tree is shallow however long the line is."""
    for child in node.children:
        yield from _meaningful_spans(child)
    if node.expr_name in _MEANINGFUL_RULES:
        yield _Span(node.expr_name, node.start, node.end)


@cache
def _grammar() -> Any:
    """END is matched but never consumed, since parsimonious fails if it looks past the last token."""
    from parsimonious import TokenGrammar

    kinds = "".join(f'{kind} = "{kind}"\n' for kind in ALL_KINDS)
    return TokenGrammar(f'{RULES}{kinds}END = &"END"', ANY=_any_token)


def _any_token(tokens: Sequence[_Token | _TimedToken], at: int) -> int | None:
    return None if tokens[at].type == "END" else at + 1


def _meaning(tokens: Tokens, spans: Iterable[_Span]) -> Parse | None:
    """What the spans add up to. None if a statement's labels contradict each other, as in "open (1, 1) -> mine"."""
    line, said = Parse(), list[tuple[str, Run | None]]()
    for rule, start, stop in spans:
        kinds, values = tokens.kinds[start:stop], tokens.values[start:stop]
        runs = [run for kind, value in zip(kinds, values) if kind in CELL_KINDS for run in value]
        labels = [value for kind, value in zip(kinds, values) if kind in LABEL_KINDS]
        meaning, is_last = "", tokens.kinds[stop : stop + 2] in ([], ["COMMA"])
        goes_on = is_last and (tokens.depth > 0 or tokens.kinds[-1] == "COMMA")
        if labels and rule in ("claim", "move", "heading", "count"):
            if (label := stronger(labels[0], labels[-1])) is None:
                return None
            meaning = label.meaning
            if rule != "claim" or ("COLON" in kinds and _is_label_first(kinds)):
                listed = Labels({meaning}, "LABELS" in kinds or "CELL" not in kinds)
                line = line._replace(labels=listed.joined(line.labels))
        if rule in ("claim", "move", "listing"):
            said += [(meaning, run) for run in runs if meaning]
            empty = bool(meaning and not runs)
            line = line._replace(heading=meaning if goes_on else None, says_nothing=line.says_nothing or empty)
        elif rule == "item":
            line = line._replace(items=tokens.values[start + _first_cells(kinds)])
        elif rule == "tally":
            line = line._replace(tallied=runs[0] if "CELL" in kinds and "NEAR" not in kinds else None)
        elif rule == "heading" and meaning == "hint":
            said.append((meaning, None))
        else:
            counts = "NUMBER" in kinds
            empty = bool(meaning) and not counts and (kinds[-1] == "COLON" or tokens.depth > 0)
            heading = meaning if is_last else None
            line = line._replace(heading=heading, counts=counts, says_nothing=line.says_nothing or empty)
    return line._replace(said=said)


def _is_label_first(kinds: list[str]) -> bool:
    return next(kind for kind in kinds if kind in (*LABEL_KINDS, *CELL_KINDS)) in LABEL_KINDS


def _first_cells(kinds: list[str]) -> int:
    return next(at for at, kind in enumerate(kinds) if kind in CELL_KINDS)
