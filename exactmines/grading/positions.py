"""Marking claims on a position."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from heapq import nsmallest
from typing import TYPE_CHECKING, NamedTuple

from ..claims.coordinates import Coordinates
from ..claims.crosscheck import Check, Checker, Claims, Fault, faults
from ..claims.parsing import ClaimsRead, Dialect, Read, locate, read_claims
from ..claims.parsing.endings import Ending
from ..claims.question import listed_claims
from ..core.board import FLAG, Board, Cell, on_grid
from ..core.errors import Contradiction, TooHard, UsageError
from ..core.limits import Deadline
from ..formats import Reading
from ..strategies.cs50 import as_told
from .bugs import KnownBugs
from .conventions import Fit, fits_of
from .marking import (
    ProvisionalMark,
    Task,
    best_ending,
    doubt_of_both_values,
    doubt_of_earlier_lines,
    doubts_of_reading,
    fully_understood,
    in_our_terms,
    with_lines,
    with_own_name,
    with_own_name_in_full,
    with_reading,
    with_reason,
)
from .model import FIRST_FEW, Items, Mark, Remark, TaskKind
from .programs.model import Run
from .programs.program import FileTrial, PositionTrial
from .programs.running import BoardTrials
from .rubric import Terms
from .scoring import balance, score_claims
from .sentences import SentenceChains

if TYPE_CHECKING:
    from .sampling import Sampler

_CALLED = {"safe": "safe", "mine": "a mine", "both": "both safe and a mine"}
_PAIRS_TRIED_FIRST = 4


class _ScoredClaims(NamedTuple):
    """`claims` and their `check` are without those that are forgiven, on which there are `notes`."""

    score: Fraction
    summary: str
    claims: Claims
    check: Check
    notes: list[str]

    @property
    def fit(self) -> Fit:
        return Fit(self.score, balance(self.check))


class _PositionKind(TaskKind):
    name = "position"
    usual_line = "(2, 5) is safe"
    meanings = (("safe", "it calls the cell safe"), ("mine", "it calls the cell a mine"))

    def read(self, text: str, dialect: Dialect) -> Read:
        return read_claims(text, Board(["?"]), dialect)

    def drawing(self, mark: Mark, verdicts: Mapping[str, Items]) -> tuple[str, Mapping[str, Items]]:
        judged = {*mark.correct, *mark.unproven, *mark.wrong}  # the other claims only repeat the board
        safe, mines = judged.intersection(mark.safe), judged.intersection(mark.mines)
        return "The board with your claims", {**verdicts, "tS": safe - mines, "tM": mines - safe, "both": safe & mines}


class PositionTask(Task):
    kind: TaskKind = _PositionKind()

    def __init__(
        self, board: Board, timeout: float | None, file: tuple[str, bytes] = ("", b""), caution: str | None = None
    ) -> None:
        """`file` has the name and the content of the board's file. `caution` tells how `x` or `*` there were read."""
        self._file = file
        self._board, self._timeout, self._caution = board, timeout, caution
        self._checkers = cache(
            lambda level, window, untold: Checker(
                board, level=level, window=window, deadline=Deadline(timeout), untold=untold
            )
        )
        self._known_bugs = cache(lambda checker: KnownBugs(checker, timeout))
        self._chains = cache(lambda untold: SentenceChains(as_told(board, untold), Deadline(timeout)))
        self._sampler = cache(self._make_sampler)
        # Students share their mistakes, so each remark is made once.
        self._on_fault, self._on_miss = cache(self._fault_remark), cache(self._miss_remark)

    def prepare(self, terms: Terms) -> list[str]:
        try:
            self._checker(terms)
            if terms.level == "subset":
                self._chains(terms.untold)
        except Contradiction as conflict:
            conflict.args = (Reading(self._board, caution=self._caution).cautioned(conflict),)
            raise
        if terms.samples is None:
            if terms.forgive:
                raise UsageError("the rubric's forgive needs samples, the number that the students draw")
            return []
        if terms.sampler == "endgame" and self._board.total_mines is None:
            raise UsageError("the rubric's sampler is endgame, which needs a board with a total")
        sampler = self._sampler(terms)
        return sampler.warnings if sampler else ["working out how many samples the board needs took too long"]

    def trials(self, terms: Terms, *, python: bool) -> BoardTrials:
        seconds, offered = terms.seconds_for_an_answer, {"window": terms.window, "samples": terms.samples}
        return BoardTrials(
            [PositionTrial(self._board, offered, seconds) if python else FileTrial(*self._file, seconds)]
        )

    def mark_runs(self, blank: Mark, runs: Sequence[Run], terms: Terms) -> ProvisionalMark:
        if isinstance(answer := runs[0].answer, str):
            return self.mark(blank, answer.encode("latin-1"), terms)
        level = terms.level if terms.level_stated else answer["level"]
        terms = in_our_terms(terms)._replace(level=level, untold=answer["untold"])
        read = listed_claims(self._board, safe=answer["safe"], mines=answer["mines"])
        # No line can have been misread, so there is nothing to doubt.
        return ProvisionalMark(self._marked(replace(blank, level=level), read, None, terms).mark)

    def mark(self, blank: Mark, data: bytes, terms: Terms) -> ProvisionalMark:
        def read_as(dialect: Dialect) -> ClaimsRead:
            return read_claims(data, self._board, dialect, deadline=Deadline(self._timeout))

        return self._marked(blank, read_as(terms.dialect), read_as, terms)

    def _checker(self, terms: Terms) -> Checker:
        return self._checkers(terms.level, terms.window, terms.untold)

    def _marked(
        self, blank: Mark, read: ClaimsRead, read_as: Callable[[Dialect], ClaimsRead] | None, terms: Terms
    ) -> ProvisionalMark:
        checker, coordinates = self._checker(terms), terms.coordinates
        said = read.claims(coordinates)
        score, summary, claims, check, forgiven = whole = self._scored(said, terms)
        as_said = checker.check(said) if forgiven else check
        mark = with_reading(blank, read)
        mark = replace(
            mark,
            score=score,
            summary=summary,
            **vars(check),
            board=self._board,
            safe=claims.safe,
            mines=claims.mines,
            remarks=self._remarks(read, faults(claims, check), check, terms),
            notes=[*mark.notes, *forgiven],
            bug=self._known_bugs(checker).bug(said, as_said) if score < 1 and fully_understood(read) else None,
        )
        doubts = list(doubts_of_reading(read, score))
        doubts += [
            doubt_of_both_values(f"Cell {cell}", "safe and a mine", read.source(cell, coordinates))
            for cell in nsmallest(1, said.safe & said.mines)
        ]
        declared = whole.fit
        if best := self._best_ending(read, coordinates, terms):
            ending, final = best
            declared = max(declared, final.fit)
            if final.score > score:
                cells = (check.wrong - final.check.wrong) or (check.unproven - final.check.unproven)
                doubts.append(doubt_of_earlier_lines(ending, final.score, read.source(min(cells), coordinates)))
        if read_as is None or not (pairs := read.safe_pairs + read.mine_pairs):
            return ProvisionalMark(mark, doubts)
        fit = partial(self._fit, terms=terms, deadline=Deadline(self._timeout))
        return ProvisionalMark(mark, doubts, fits_of(self.kind, terms, read, declared, pairs, read_as, fit))

    def _scored(self, said: Claims, terms: Terms) -> _ScoredClaims:
        checker = self._checker(terms)
        check = checker.check(said)
        claims, forgiven = self._without_forgiven(said, check, terms)
        check = checker.check(claims) if forgiven else check
        return _ScoredClaims(*score_claims(check, len(checker.decided), "cell", terms), claims, check, forgiven)

    def _best_ending(
        self, read: ClaimsRead, coordinates: Coordinates, terms: Terms
    ) -> tuple[Ending, _ScoredClaims] | None:
        scored = {end: self._scored(read.since(end.line).claims(coordinates), terms) for end in read.endings}
        return best_ending(scored)

    def _fit(self, read: ClaimsRead, coordinates: Coordinates, terms: Terms, deadline: Deadline) -> Fit:
        """How the file does in another convention: all of it or its final answer, whichever does better."""
        best = self._best_ending(read, coordinates, terms)
        finals = [best[1].fit] if best else []
        if coordinates != terms.coordinates and terms.wrong_penalty is None and not terms.forgive:
            # In most conventions the first few pairs are mostly wrong and cost the board, so the rest are skipped.
            safe, mines = (
                [locate(pair, coordinates, read.height) for pair in pairs[:_PAIRS_TRIED_FIRST]]
                for pairs in (read.safe_pairs, read.mine_pairs)
            )
            first = self._checker(terms).check(Claims(safe=safe, mines=mines))
            if first.wrong and balance(first) < 0:
                return max([Fit(Fraction(0), balance(first)), *finals])
        return max([self._scored(read.claims(coordinates, deadline), terms).fit, *finals])

    def _without_forgiven(self, claims: Claims, check: Check, terms: Terms) -> tuple[Claims, list[str]]:
        if not (terms.forgive and terms.samples and (check.unproven or check.wrong)):
            return claims, []
        if (sampler := self._sampler(terms)) is None:
            raise TooHard("working out which claims to forgive took too long")
        return sampler.without_forgiven(claims, faults(claims, check))

    def _remarks(self, read: ClaimsRead, unsound: list[Fault], check: Check, terms: Terms) -> list[Remark]:
        shown = [*unsound[: len(check.wrong)][:FIRST_FEW], *unsound[len(check.wrong) :][:FIRST_FEW]]
        return [
            *(with_lines(self._on_fault(fault, terms), read.source(fault.cell, terms.coordinates)) for fault in shown),
            *(self._on_miss(cell, terms) for cell in nsmallest(FIRST_FEW, check.missed)),
        ]

    def _fault_remark(self, fault: Fault, terms: Terms) -> Remark:
        board, checker, (row, col) = self._board, self._checker(terms), fault.cell
        claimed = (
            f"You called {with_own_name_in_full(fault.cell, board.height, terms.coordinates)} {_CALLED[fault.claim]}"
        )
        if not on_grid(fault.cell, board.height, board.width):
            return Remark("wrong", [f"{claimed}, but it is off the board."])
        try:
            layout = checker.counterexample(fault, timeout=self._timeout)
            why = checker.reason(fault.cell, timeout=self._timeout) if fault.verdict == "wrong" else None
        except TooHard:
            return Remark(fault.verdict, [f"{claimed}. Finding the evidence against that took too long."])
        if fault.verdict == "unproven":
            other = "a mine" if fault.claim == "safe" else "no mine"
            sentences = [f"{claimed}, but a layout with {other} there fits the board too."]
            return Remark(
                "unproven", sentences + self._on_bad_luck(fault, terms), board, fault.cell, counterexample=layout
            )
        if why is None:
            symbol = board.rows[row][col]
            shown = "flagged" if symbol == FLAG else "known to be safe" if symbol == "S" else "open"
            return Remark("wrong", [f"{claimed}, but it is {shown}."], board, fault.cell, counterexample=layout)
        remark = Remark("wrong", [f"{claimed}."], board, fault.cell, counterexample=layout)
        return self._by_sentences(remark, terms) or with_reason(remark, why, terms.coordinates)

    def _miss_remark(self, cell: Cell, terms: Terms) -> Remark:
        missed = f"You said nothing about {with_own_name_in_full(cell, self._board.height, terms.coordinates)}."
        if remark := self._by_sentences(Remark("missed", [missed], self._board, cell), terms):
            return remark
        try:
            why = self._checker(terms).reason(cell, timeout=self._timeout)
        except TooHard:
            why = None
        if why is None:
            return Remark("missed", [missed, "Finding its reason took too long."], self._board, cell)
        return with_reason(Remark("missed", [missed], self._board, cell), why, terms.coordinates)

    def _by_sentences(self, remark: Remark, terms: Terms) -> Remark | None:
        """`remark`, with a reason that a program at level subset could have found, if that is the level."""
        if terms.level != "subset":
            return None
        spell = partial(with_own_name, height=self._board.height, coordinates=terms.coordinates)
        return self._chains(terms.untold).explained(remark, spell)

    def _on_bad_luck(self, fault: Fault, terms: Terms) -> list[str]:
        """How often a sampler that is coded correctly makes this claim."""
        if terms.samples is None:
            return []
        from ..strategies.risk.report import number_text
        from .sampling import in_plain_words

        if (sampler := self._sampler(terms)) is None:
            return ["Working out how often a correct sampler makes this claim took too long."]
        probability = sampler.probability(fault)
        who = f"A correct {sampler.name} sampler with {terms.samples:,} samples"
        how_often = f"{who} makes this same claim with probability {number_text(probability)}."
        return [f"{how_often} {in_plain_words(probability)}"]

    def _make_sampler(self, terms: Terms) -> "Sampler | None":
        from .sampling import Sampler

        try:
            return Sampler(self._board, terms, self._timeout)
        except TooHard:
            return None
