"""A front: constraints that share no variable with the rest, and all that has been learned about them."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from operator import neg

from ..core.limits import Deadline
from .backends import Backend, CountRange, GaveUp, Model, Problem, Search
from .constraints import System, Unsatisfiable, Values, runs

FEW_VARIABLES = 50
"""Up to this many, further models cost less than looking for variables that can do without them."""


class SearchContext:
    """What every search needs: a backend and a deadline. If asked to `remember`, also the last question's fronts."""

    def __init__(self, backend: Backend, deadline: Deadline, *, remember: bool = False) -> None:
        self.backend, self.deadline, self.remembers = backend, deadline, remember
        self._fronts: dict[object, Front] = {}

    def fronts(self, systems: Sequence[System]) -> list["Front"]:
        """A Front for each system. One that has not changed since the last call keeps what it has learned."""
        if not self.remembers:
            return [Front(system) for system in self.deadline.paced(systems)]
        known, self._fronts = self._fronts, {}
        for system in self.deadline.paced(systems):
            key = (*system.names, *system.constraints)
            self._fronts[key] = known.get(key) or Front(system)
        return list(self._fronts.values())


class Front:
    """A system, with the models that have been found for it.

    Constraints that do not overlap fix the sum of their variables. So every model has `base` true variables there,
    and differs only in its *count*: how many of the other, `loose`, variables are true. Leaving the fixed part out
    spares the solver most of the counting, at which it is poor.

    A method that takes a context may search, and raises TooHard at its deadline. Unless `complete`, it skips the
    questions that turn out to be hard.
    """

    is_counted = False  # see `counted.CountedFront`

    def __init__(self, system: System) -> None:
        self.names, self.constraints = system
        self._backbone: Values | None = None
        self._uncounted: list[Model] = []
        self._examples: dict[int, Model] = {}  # by count
        self._shown: dict[int, set[int]] = {}  # by count: the literals of its models
        self._refuted: set[int] = set()  # counts that no model has

    def backbone(self, context: SearchContext) -> Values:
        """The values that all models share.

        A variable is forced when one of its two solves fails, and a model that is found stands for one solve of every
        variable. So only values never seen need a question, and one question covers them all.

        Returns them by name. Raises Unsatisfiable.
        """
        if self._backbone is None:
            search = self._search(context)
            unseen = set(map(neg, self._first_model(search)))
            if len(self.names) > FEW_VARIABLES:
                self._strike_interchangeable(unseen)
            self._strike_possible(search, unseen, complete=True)
            self._backbone = self.ruling_out(unseen)
        return self._backbone

    def backbone_within(self, low: int, high: int, context: SearchContext) -> Values:
        """The backbone of the models with a count from `low` to `high`. Raises Unsatisfiable, or GaveUp if hard."""
        search = self._search(context, CountRange(self.loose, low, high))
        model = search.find(complete=False)
        if model is None:
            raise Unsatisfiable
        unseen = set(map(neg, model))
        self._strike_possible(search, unseen, complete=False)
        return self.ruling_out(unseen)

    def any_model(self, context: SearchContext) -> Model:
        """A known model, or else a new one. Raises Unsatisfiable."""
        for known in (self._uncounted, self._examples.values()):
            for model in known:
                return model
        return self._first_model(self._search(context))

    def known_sums(self) -> list[int]:
        """How many variables are true in each model that is at hand."""
        return [sum(map((0).__lt__, model)) for model in (*self._uncounted, *self._examples.values())]

    def ruling_out(self, literals: Iterable[int]) -> Values:
        """The values that hold if none of `literals` can."""
        return {self.names[abs(literal) - 1]: literal < 0 for literal in literals}

    def true_names(self, model: Model) -> list[int]:
        """The names of the variables that are true in `model`."""
        return [name for name, literal in zip(self.names, model) if literal > 0]

    @cached_property
    def _cover(self) -> tuple[int, list[int]]:
        base, covered = 0, set[int]()
        for count, variables in sorted(self.constraints, key=lambda constraint: -len(constraint[1])):
            if covered.isdisjoint(variables):
                covered.update(variables)
                base += count
        return base, [v for v in range(1, len(self.names) + 1) if v not in covered]

    @property
    def base(self) -> int:
        """How many variables are true outside `loose`, in every model."""
        return self._cover[0]

    @property
    def loose(self) -> list[int]:
        """The variables that make up the count."""
        return self._cover[1]

    def examples(self) -> dict[int, Model]:
        """A model for each count that has been seen."""
        while self._uncounted:
            model = self._uncounted.pop()
            count = sum([model[v - 1] > 0 for v in self.loose])
            self._examples[count] = model
            self._shown.setdefault(count, set()).update(model)
        return self._examples

    def known_counts(self) -> Collection[int]:
        """The counts that models are known to have."""
        return self.examples()

    def refute_outside(self, sums: range) -> None:
        """Take note that every model's number of true variables is among `sums`."""
        self._refuted.update(count for count in range(len(self.loose) + 1) if self.base + count not in sums)

    def unrefuted(self) -> set[int]:
        """The counts that models may yet have."""
        return set(range(len(self.loose) + 1)) - self._refuted

    def unseen(self, counts: set[int]) -> set[int]:
        """The literals that no known model with one of these counts holds."""
        size = len(self.names)
        literals = {*range(-size, 0), *range(1, size + 1)}
        return literals.difference(*[self._shown[count] for count in counts & self.examples().keys()])

    def seek_literals(self, counts: set[int], context: SearchContext, *, complete: bool) -> None:
        """Look for models with these counts that hold unseen literals."""
        unseen = self.unseen(counts)
        for low, high in runs(counts - self._refuted):
            if unseen:
                with suppress(GaveUp):
                    self._strike_possible(
                        self._search(context, CountRange(self.loose, low, high)), unseen, complete=complete
                    )

    def seek_counts(self, counts: set[int], context: SearchContext, *, complete: bool) -> None:
        """Find a model for each of these counts, or refute it. One question covers a whole run of them."""
        pending = runs(counts - self._refuted - self.examples().keys())
        while pending:
            low, high = pending.pop()
            with suppress(GaveUp):
                model = self._search(context, CountRange(self.loose, low, high)).find(complete=complete)
                if model is None:
                    self._refuted.update(range(low, high + 1))
                else:
                    self.keep(model)
                    pending += runs(set(range(low, high + 1)) - self.examples().keys())

    def keep(self, model: Model) -> None:
        """Take note of a model. It must satisfy the constraints, and never change."""
        self._uncounted.append(model if len(model) < 256 else array("i", model))  # a ninth of a list's memory

    def _search(self, context: SearchContext, count_range: CountRange | None = None) -> Search:
        return context.backend(Problem(len(self.names), self.constraints, count_range), context.deadline)

    def _first_model(self, search: Search) -> Model:
        model = search.find()
        if model is None:
            raise Unsatisfiable(self.names[0])
        self.keep(model)
        return model

    def _strike_interchangeable(self, unseen: set[int]) -> None:
        """Variables that are in one constraint and no other can trade values, so if they differ, each has both.

        The solver would take eight models to show that for a lone clue.
        """
        wide = [variables for _, variables in self.constraints if len(variables) > 3]
        if wide:
            uses = Counter(chain.from_iterable([variables for _, variables in self.constraints]))
            for variables in wide:
                own = [v for v in variables if uses[v] == 1]
                if not (unseen.isdisjoint(own) or unseen.issuperset(own)):
                    unseen.difference_update(own, map(neg, own))

    def _strike_possible(self, search: Search, unseen: set[int], *, complete: bool) -> None:
        """Strike from `unseen` every literal that some model holds."""
        while unseen and (model := search.find(unseen, complete=complete)) is not None:
            self.keep(model)
            unseen.difference_update(model)
