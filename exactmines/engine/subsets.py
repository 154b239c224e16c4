"""The subset rule: where one constraint's variables lie within another's, their difference is a constraint too.

"1 of {a, b}" and "2 of {a, b, c}" give "1 of {c}", which decides c. Textbooks call such a constraint a *sentence*.

A sentence only ever loses variables, so each is part of a given one, and a clue of eight cells has at most 255 parts.
The work thus grows in step with the board. A decided variable leaves both sides of a subset alike, and never undoes
an inference, so the order of the steps does not matter. They are taken breadth first, which keeps derivations short.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from ..core.limits import Deadline
from .constraints import Constraint


@dataclass(eq=False, slots=True)
class Sentence:
    """Exactly `need` of `variables` are mines. Its `rule` says where it comes from:

    - "given": it is the constraint at `position` among those that were given;
    - "subset": it is the first of its `sources` less the second;
    - "decided": it is the first of its `sources` without the variables that the others decide.
    """

    need: int
    variables: frozenset[int]
    rule: Literal["given", "subset", "decided"]
    sources: tuple["Sentence", ...] = ()
    position: int = 0


def decide_by_subsets(constraints: Iterable[Constraint], deadline: Deadline) -> Iterator[Sentence]:
    """Each sentence that decides variables: all are safe if its `need` is 0, and else all are mines.

    The constraints must be satisfiable. Raises TooHard at the deadline; what was yielded until then holds.
    """
    knowledge = _Knowledge()
    pending = deque(Sentence(need, frozenset(among), "given", (), at) for at, (need, among) in enumerate(constraints))
    while pending:
        deadline.check()
        sentence = knowledge.simplified(pending.popleft())
        if 0 < sentence.need < len(sentence.variables):
            pending += knowledge.add(sentence)
        elif sentence.variables:
            pending += knowledge.decide(sentence)
            yield sentence


class _Knowledge:
    """The decided variables, and the sentences about the rest. Each change returns the sentences that follow."""

    def __init__(self) -> None:
        self._decided_by: dict[int, Sentence] = {}
        self._sentences: dict[frozenset[int], Sentence] = {}
        self._holding: defaultdict[int, set[frozenset[int]]] = defaultdict(set)

    def simplified(self, sentence: Sentence) -> Sentence:
        if not (known := self._decided_by.keys() & sentence.variables):
            return sentence
        deciders = [self._decided_by[variable] for variable in sorted(known)]
        need = sentence.need - sum(decider.need > 0 for decider in deciders)
        return Sentence(need, sentence.variables - known, "decided", (sentence, *dict.fromkeys(deciders)))

    def add(self, new: Sentence) -> list[Sentence]:
        if (variables := new.variables) in self._sentences:
            return []
        overlapping = {other for variable in variables for other in self._holding[variable]}
        self._sentences[variables] = new
        for variable in variables:
            self._holding[variable].add(variables)
        pairs = [(new, self._sentences[other]) for other in overlapping if other < variables]
        pairs += [(self._sentences[other], new) for other in overlapping if variables < other]
        return [
            Sentence(whole.need - part.need, whole.variables - part.variables, "subset", (whole, part))
            for whole, part in pairs
        ]

    def decide(self, sentence: Sentence) -> list[Sentence]:
        """The sentences that hold its variables are taken out, to be simplified and added again."""
        self._decided_by |= dict.fromkeys(sentence.variables, sentence)
        outdated = {other for variable in sentence.variables for other in self._holding[variable]}
        for variables in outdated:
            for variable in variables:
                self._holding[variable].remove(variables)
        return [self._sentences.pop(variables) for variables in outdated]
