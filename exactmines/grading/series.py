"""Marking a program on many games: by the share that it wins, its mean hints and its mean time.

The games are stated in a `.task` file among the boards, and the thresholds in the rubric.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from ..analysis.explain import explain
from ..analysis.forced_cells import solve
from ..claims.coordinates import Coordinates
from ..core.board import Board, Cell, whole_number
from ..core.errors import TooHard, UsageError
from ..core.files import naming_input
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.phrases import counted, score_percent, short_number
from ..formats import load_bytes, read_layouts
from ..game.playing import play
from ..game.random_layouts import deal
from ..game.state import check_start
from .marking import ProgramTask, ProvisionalMark, failure_in_words, with_reason
from .model import FIRST_FEW, GameFigure, Mark, Remark, TaskKind
from .programs.model import GIVE_UP_AFTER, Run
from .programs.program import GameRecord, GameTrial
from .programs.running import BoardTrials
from .rubric import Terms
from .scoring import plain_number
from .sentences import SentenceChains

MOST_GAMES = 10_000
_KEYS = ("games", "width", "height", "mines", "seed", "opening", "layouts", "hints")


class _SeriesKind(TaskKind):
    name = "series"
    has_board = False
    board_varies = True
    fault_headings = ()

    def counts(self, mark: Mark) -> Mapping[str, object]:
        return {figure.key: figure.value for figure in mark.figures}


class _Totals(NamedTuple):
    """The means are over the games that were won, since a game that ends early takes few hints and little time."""

    wins: int
    hints: Fraction | None
    ms: float | None

    @staticmethod
    def of(won: Sequence[tuple[int, float]]) -> "_Totals":
        """`won` has the hints and the seconds of each game."""
        if not won:
            return _Totals(0, None, None)
        return _Totals(len(won), Fraction(sum(hints for hints, _ in won), len(won)), 1000 * fmean(s for _, s in won))


class SeriesTask(ProgramTask):
    kind: TaskKind = _SeriesKind()

    def __init__(self, settings: Mapping[str, Any], file: Path, timeout: float | None) -> None:
        if unknown := [key for key in settings if key not in _KEYS]:
            raise UsageError(f"unknown key {unknown[0]!r}: many games take {', '.join(_KEYS)}")
        self._name, self._timeout = file.stem, timeout
        self._hints = _truth_value(settings, "hints")
        self._layouts = _in_folder(settings, file.parent) if "layouts" in settings else _dealt(settings)

    def prepare(self, terms: Terms) -> list[str]:
        if terms.max_hints is not None and not self._hints:
            return ["max_hints has no effect, as these games have no hints"]
        if self._hints and terms.max_hints is None:
            return ["a program can win every game by hints alone: give max_hints in the rubric"]
        share = Fraction(self._ours.wins, len(self._layouts))
        if share < terms.min_wins:
            return [
                f"full marks need {score_percent(terms.min_wins)} won, but our own agent wins {score_percent(share)}"
            ]
        if terms.max_hints is not None and self._ours.hints is not None and self._ours.hints > terms.max_hints:
            return [f"max_hints is less than the {short_number(self._ours.hints, 2)} that our own agent takes"]
        return []

    def trials(self, terms: Terms, *, python: bool) -> BoardTrials:
        trials = [
            GameTrial(layout, number if self._hints else None, f"{self._name} {number}", terms.seconds_for_a_game)
            for number, layout in enumerate(self._layouts)
        ]
        return BoardTrials(trials, partial(_is_too_slow, terms.max_ms))

    def mark_runs(self, blank: Mark, runs: Sequence[Run], terms: Terms) -> ProvisionalMark:
        games, totals = len(self._layouts), _totals(runs)
        score, summary = _score(totals, games, terms, hints=self._hints)
        failed = [(number, run) for number, run in enumerate(runs, 1) if run.failure]
        if failed:
            summary += f" It failed in {counted(len(failed), 'game')}."
        if len(runs) < games:
            summary += f" After {GIVE_UP_AFTER} time-outs in a row, the other {games - len(runs)} were not played."
        mark = replace(blank, status="graded", score=score, summary=summary, figures=self._figures(totals, terms))
        if failed:
            number, run = failed[0]
            mark = replace(mark, failure=f"Game {number}: {failure_in_words(run)}", details=run.details)
        return ProvisionalMark(replace(mark, remarks=self._needless_losses(runs, terms)))

    @cached_property
    def _ours(self) -> _Totals:
        games = (
            play(layout, seed=number, guess=not self._hints, timeout=self._timeout)
            for number, layout in enumerate(self._layouts)
        )
        return _Totals.of([(game.hints, game.seconds) for game in games if game.won])

    def _figures(self, totals: _Totals, terms: Terms) -> list[GameFigure]:
        games, ours = len(self._layouts), self._ours
        wins = f"{totals.wins} of {games}", f"{ours.wins} of {games}"
        figures = [GameFigure("wins", totals.wins, "Games won", *wins, f"at least {score_percent(terms.min_wins)}")]
        if self._hints:
            hints = None if totals.hints is None else float(totals.hints)
            shown = _mean(totals.hints), _mean(ours.hints)
            figures.append(GameFigure("mean_hints", hints, "Mean hints", *shown, _at_most(terms.max_hints)))
        if terms.max_ms is not None:  # our own time differs from one grading to the next, so it is only put roughly
            rough = "-" if ours.ms is None else f"under {next(10**k for k in range(2, 12) if ours.ms < 10**k)}"
            figures.append(
                GameFigure("mean_ms", totals.ms, "Mean time, in ms", _mean(totals.ms), rough, _at_most(terms.max_ms))
            )
        return figures

    def _needless_losses(self, runs: Sequence[Run], terms: Terms) -> list[Remark]:
        """The first few games that were lost though the level could prove better. Any other may be bad luck."""
        remarks: list[Remark] = []
        for number, (run, layout) in enumerate(zip(runs, self._layouts), 1):
            if len(remarks) < FIRST_FEW and run.answer and (record := GameRecord(*run.answer)).outcome == "lost":
                board, (row, col) = Board(record.rows, len(layout.mines)), record.moves[-1][1]
                with suppress(TooHard):
                    remarks += filter(None, [_on_loss(number, board, (row, col), terms, Deadline(self._timeout))])
        return remarks


def _on_loss(number: int, board: Board, fatal: Cell, terms: Terms, deadline: Deadline) -> Remark | None:
    result = solve(board, level=terms.level, window=terms.window, timeout=deadline)
    if (cell := fatal if fatal in result.mines else min(result.safe, default=None)) is None:
        return None
    needless = "which was provably a mine" if cell == fatal else f"though {cell} was provably safe"
    sentence = f"Game {number} was lost on {fatal}, {needless}."
    remark = Remark("fatal" if cell == fatal else "missed", [sentence], board, cell)
    if terms.level == "subset":
        return SentenceChains(board, deadline).explained(remark)
    return with_reason(remark, explain(board, cell, timeout=deadline), Coordinates())


def _score(totals: _Totals, games: int, terms: Terms, *, hints: bool) -> tuple[Fraction, str]:
    """Each threshold that is missed multiplies the score by the share of it that was reached."""
    share, factors = Fraction(totals.wins, games), []
    words = [f"The program won {totals.wins} of {counted(games, 'game')}."]
    if share < terms.min_wins:
        factors.append((share / terms.min_wins, f"{score_percent(share)} / {score_percent(terms.min_wins)}"))
    ms = None if totals.ms is None else Fraction(totals.ms)
    for mean, most, unit in (totals.hints if hints else None, terms.max_hints, "hints"), (ms, terms.max_ms, "ms"):
        if mean is not None and most is not None:
            words.append(f"Those took {_mean(mean)} {unit} on average, and {plain_number(most)} are allowed.")
            factors += [(most / mean, f"{plain_number(most)} / {_mean(mean)}")] if mean > most else []
    score = Fraction(1)
    for factor, _ in factors:
        score *= factor
    formula = " \N{MULTIPLICATION SIGN} ".join(text for _, text in factors)
    return score, " ".join([*words, f"The score is {formula}." if factors else "That earns full marks."])


def _totals(runs: Sequence[Run]) -> _Totals:
    records = (GameRecord(*run.answer) for run in runs if run.answer is not None)
    return _Totals.of([(record.hints, record.seconds) for record in records if record.outcome == "won"])


def _is_too_slow(max_ms: Fraction | None, runs: Sequence[Run]) -> bool:
    return max_ms is not None and (_totals(runs).ms or 0) > max_ms


def _mean(value: Fraction | float | None) -> str:
    return "-" if value is None else short_number(value, 2)


def _at_most(limit: Fraction | None) -> str:
    return "-" if limit is None else f"at most {plain_number(limit)}"


def _dealt(settings: Mapping[str, Any]) -> list[Layout]:
    if missing := [key for key in ("games", "width", "height", "mines", "seed") if key not in settings]:
        raise UsageError(f"it needs {missing[0]}, or else a folder of layouts")
    games = whole_number(settings["games"], "number of games", least=1, most=MOST_GAMES)
    width, height, mines = (whole_number(settings[key], key) for key in ("width", "height", "mines"))
    seeds, opening = Random(whole_number(settings["seed"], "seed")), _truth_value(settings, "opening")
    return [deal(width, height, mines, seeds.getrandbits(64), None, opening, Deadline()) for _ in range(games)]


def _in_folder(settings: Mapping[str, Any], beside: Path) -> list[Layout]:
    if others := settings.keys() - {"layouts", "hints"}:
        raise UsageError(f"{min(others)} is for games that are dealt, so it does not go with layouts")
    if not isinstance(settings["layouts"], str) or not (folder := beside / settings["layouts"]).is_dir():
        raise UsageError(f"layouts must name a folder beside this file, not {settings['layouts']!r}")
    layouts = []
    for file in sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")):
        with naming_input(file):
            for reading in read_layouts(load_bytes(file)):
                check_start(reading.layout)
                layouts.append(reading.layout)
    if not 0 < len(layouts) <= MOST_GAMES:
        raise UsageError(f"{folder} must hold from 1 to {MOST_GAMES:,} layouts, but has {len(layouts):,}")
    return layouts


def _truth_value(settings: Mapping[str, Any], key: str) -> bool:
    if not isinstance(value := settings.get(key, False), bool):
        raise UsageError(f"{key} must be true or false, not {value!r}")
    return value
