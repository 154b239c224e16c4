"""What words mean, in claims and in a move log. Any other word is a WORD, which few rules accept."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

FILLER = ""  # the kind of a word that changes no meaning, and is dropped


class Label(NamedTuple):
    """A word that says something of cells. Of two on the same cells the higher rank counts: "mark (2, 5) as safe"."""

    meaning: str
    rank: int
    plural: bool = False


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`rule` is where the grammar starts. `letters` are labels only beside a lone pair."""

    rule: str
    labels: Mapping[str, Label]
    kinds: Mapping[str, str]
    letters: Mapping[str, Label]
    taught: tuple[tuple[re.Pattern[str], str], ...] = ()  # an instructor's words, and the label for each


def _all(words: str, value: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), value)


def _labels(words: str, meaning: str, rank: int, plural: bool = False) -> dict[str, Label]:
    return dict.fromkeys(words.split(), Label(meaning, rank, plural))


_OPEN = (
    "open opens opened opening uncover uncovers uncovered uncovering reveal reveals revealed revealing click clicks "
    "clicked clicking probe probed probing dig digging explore explored exploring clear cleared clearing"
)
_FLAG = "flag flagged flagging"
_UNFLAG = "unflag unflagged unflagging unmark unmarked unmarking"
_MARK = "mark marks marked marking"
_GUESS = "guess guessed guessing"

_FILLERS = (
    "a an the at on to and it its this these that i we you my our here following also now all both new newly "
    # what a cell is called, and what holds cells
    "cell cells square squares tile tiles spot spots field fields point points pair pairs pos position positions "
    "location locations loc coord coords coordinate coordinates space spaces block blocks box node vec vector "
    "list set array tuple frozenset deque queue sorted total moves board grid "
    # certainty
    "known found find definitely certainly surely provably logically definite certain sure guaranteed forced must will "
    "always true yes identified detected located discovered deemed proved proven deduced inferred derived determined "
    "confirmed considered concluded conclude know added adding add "
    # what a log puts in front
    "info debug log main root stdout executing action actions result results output answer solution final solver "
    "agent ai bot player deduction deductions inference conclusion verdict claim claims status state type decision "
    "analysis next making makes made performing playing plays end game endgame"
)
_KINDS = {
    **_all(_FILLERS, FILLER),
    **_all("is has contains holds", "IS"),
    **_all("are be as was were contain have", "ARE"),
    **_all("in of", "IN"),
    **_all("or xor", "OR"),
    **_all("so therefore thus hence", "SO"),
    **_all("because using since from by via due given after reason", "BECAUSE"),
    **_all("rule subset subsets counting single trivial basic simple logic propagation elimination", "METHOD"),
    **_all("clue clues constraint constraints sentence knowledge", "CLUE"),
    **_all("not no never cannot neither nor false already invalid illegal error failed undo", "NOT"),
    **_all(
        "if whether unless assume assuming assumed assumption suppose supposing hypothesis when try trying",
        "IF",
    ),
    **_all(
        "maybe might may could perhaps possible possibly potential potentially candidate candidates probable probably "
        "likely unlikely suspect suspected either",
        "MAYBE",
    ),
    **_all(
        "check checking consider considering test testing evaluating examining inspecting processing analyzing "
        "analysing scanning visiting visited looking skip skipping skipped remaining left frontier border boundary "
        "hidden covered unopened unrevealed unexplored unknown unknowns undecided undetermined uncertain unsure "
        "unproven ambiguous others current size dimensions",
        "TOPIC",
    ),
    **_all(
        "near nearby around adjacent surrounding touches neighbor neighbors neighbour neighbours neighboring "
        "neighbouring",
        "NEAR",
    ),
    **_all(
        "count counts tally times sample samples solutions models configurations p prob probability probabilities "
        "chance odds risk frequency",
        "COUNT",
    ),
}
KINDS = {*_KINDS.values(), "WORD", "LABEL", "LABELS"} - {FILLER}

CLAIMS = Vocabulary(
    rule="claims",
    labels={
        **_labels(f"safe safely nonmine empty free {_OPEN}", "safe", 2),
        **_labels("safes nonmines", "safe", 2, plural=True),
        **_labels(f"mine bomb mined {_FLAG}", "mine", 2),
        **_labels("mines bombs flags", "mine", 2, plural=True),
        **_labels(_MARK, "mine", 1),
        **_labels(_UNFLAG, "unflag", 3),
    },
    kinds={**_KINDS, "move": FILLER, **_all(f"{_GUESS} guesses random randomly", "MAYBE")},
    letters={**_labels("s", "safe", 2), **_labels("m f", "mine", 2)},
)

MOVES = Vocabulary(
    rule="moves",
    labels={
        # To know what a cell holds is not yet a move.
        **_labels("mine bomb", "", 0),
        **_labels("mines bombs", "", 0, plural=True),
        **_labels("safe safes nonmine", "", 2),
        **_labels(_MARK, "flag", 1),
        **_labels(f"move {_GUESS}", "open", 3),
        **_labels(_OPEN, "open", 4),
        **_labels(_FLAG, "flag", 4),
        **_labels(_UNFLAG, "unflag", 5),
        **_labels("hint hinted", "hint", 5),
    },
    kinds={
        **_KINDS,
        **_all("random randomly first best take taking ask asking for request requesting requested use used", FILLER),
        **_all("using need getting", FILLER),
    },
    letters={**_labels("o", "open", 4), **_labels("f", "flag", 4)},
)

AXES = {**_all("row r y", "row"), **_all("col column c x", "col")}


@lru_cache(maxsize=256)
def with_words(vocabulary: Vocabulary, safe: tuple[str, ...], mine: tuple[str, ...]) -> Vocabulary:
    """With further words or phrases for a safe cell and for a mine. The longest is tried first."""
    labels = ("open", "flag") if vocabulary is MOVES else ("safe", "mine")
    meant = {" ".join(word.lower().split()): label for words, label in zip((safe, mine), labels) for word in words}
    taught = tuple(
        (re.compile(rf"(?<![^\W\d]){re.escape(word)}(?![^\W\d])", re.IGNORECASE), f" {meant[word]} ")
        for word in sorted(meant, key=len, reverse=True)
    )
    return replace(vocabulary, taught=taught) if taught else vocabulary


def stronger(first: Label, second: Label) -> Label | None:
    """The label that counts, or None if they contradict each other."""
    if first.rank == second.rank:
        return second if first.meaning == second.meaning else None
    return max(first, second, key=lambda label: label.rank)
