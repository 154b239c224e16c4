"""A review in words, and as JSON."""

from collections.abc import Iterator
from fractions import Fraction

from ...analysis.explain import Explanation
from ...analysis.explain.question import step_record
from ...analysis.explain.report import headline, step_lines
from ...core.phrases import counted, digits, fraction_text, joined, percent, printable
from ...core.records import as_float
from .reviewing import GUESSES, CellFinding, Comparison, Review, ReviewedMove

NOTABLE = (*GUESSES, "needless hint", "wrong flag")
_VERBS = {"open": "opens", "hint": "is given", "flag": "flags", "unflag": "takes the flag off", "chord": "chords on"}
_VERDICT_WORDS = {
    "opening": "the first click",
    "proved": "provably safe",
    "hint": "a hint",
    "flag": "provably a mine",
    "unproven flag": "a mine, though nothing proved it",
    "wrong flag": "a wrong flag",
}
_SHORT = 10**6  # a longer fraction tells a reader less than its percentage


def answer(review: Review) -> str:
    """The answer to "did I have to guess?"."""
    # Moves are counted, not cells: where one guess was forced, a chord may have made seven.
    forced, needless = (sum(move.has(kind) for move in review.moves) for kind in GUESSES)
    if forced:
        others = f" At {needless} more you guessed without need." if needless else ""
        return f"Yes, you had to guess: at {counted(forced, 'move')} no cell was provably safe.{others}"
    if needless:
        made = {1: "the one time", 2: "both times"}.get(needless, f"all {needless} times")
        return f"No, you did not have to guess: {made} that you did, another cell was provably safe."
    if not any(move.step.action in ("open", "hint") for move in review.moves):
        return "There is nothing to judge: no cell was opened."
    # The first hint stands for the first click.
    hints = sum(found.verdict == "hint" for found in _opened_cells(review)[1:])
    if hints:
        return f"You made no guess, but took {counted(hints, 'hint')} where you would have had to."
    if review.outcome == "lost":
        return "You made no guess after the first click, but met a mine all the same."
    if review.outcome == "stopped":
        return "No, you have not had to guess so far, and you have not guessed."
    return "No, you did not have to guess, and you never did."


def summary(review: Review) -> str:
    layout, verdicts = review.layout, review.verdicts
    ending = {"won": "Won in", "lost": "Lost after", "stopped": "Unfinished after"}[review.outcome]
    kinds = [*GUESSES, "hint", "needless hint", "unproven flag", "wrong flag"]
    counts = [f"{counted(verdicts['proved'], 'cell')} proved", *(counted(verdicts[k], k) for k in kinds if verdicts[k])]
    board = f"{layout.width}x{layout.height} with {counted(len(layout.mines), 'mine')}"
    return f"{ending} {counted(len(review.moves), 'move')} on {board}: {joined(counts)}."


def scores_text(review: Review) -> str:
    """`3BV 127; 151 clicks, an efficiency of 84%; 49.25 s; luck 42.0%, ...`."""
    bbbv, solved, clicks, seconds = scores = review.scores
    parts = [f"3BV {bbbv}" if solved == bbbv else f"3BV {solved} of {bbbv}"]
    if clicks and scores.efficiency is not None:
        parts += [f"{counted(clicks, 'click')}, an efficiency of {100 * scores.efficiency:.0f}%", f"{seconds:.2f} s"]
    if (luck := review.luck) is not None and luck < 1:
        odds = _probability_text(luck) if luck > 0.001 or not float(luck) else f"{float(luck):.2g}"
        parts.append(f"luck {odds}, the probability of getting through your guesses")
    return f"{'; '.join(parts)}."


def move_lines(move: ReviewedMove) -> Iterator[str]:
    """What a move did and how it was judged, then the best guess, or a missed reason that has no steps."""
    if move.step.action == "chord":
        notable = [finding for finding in move.findings if _is_notable(finding)]
        proved = len(move.findings) - len(notable)
        yield f"{_move_text(move)}, which opens {counted(len(move.findings), 'cell')}, {proved} of them provably safe."
        yield from (f"{finding.cell} is {_verdict_text(finding)}" for finding in notable)
    else:
        yield f"{_move_text(move)}: {_verdict_text(move.findings[0])}" if move.findings else f"{_move_text(move)}."
    yield from (_comparison_text(finding) for finding in move.findings if finding.verdict == "forced guess")
    if any(finding.missed is not None for finding in move.findings):
        why = missed_reason(move)
        if why is None or not why.steps:
            yield "The reason was not found within the limits." if why is None else headline(why)


def missed_reason(move: ReviewedMove) -> Explanation | None:
    """The cells of one move are judged on one position, so they all missed the same cell."""
    return next((finding.reason for finding in move.findings if finding.reason is not None), None)


def review_text(review: Review) -> str:
    lines = [answer(review), summary(review), scores_text(review)]
    for move in review.moves:
        if any(map(_is_notable, move.findings)):
            first, *others = move_lines(move)
            if why := missed_reason(move):
                others += step_lines(why.steps)
            lines += ["", first, *(f"  {line}" for line in others)]
    return "\n".join(map(printable, lines))


def review_record(review: Review) -> dict[str, object]:
    verdicts, scores = review.verdicts, review.scores
    clicked = {"clicks": scores.clicks, "efficiency": scores.efficiency, "seconds": scores.seconds}
    return {
        "status": "solved" if review.complete else "incomplete",
        "answer": answer(review),
        "outcome": review.outcome,
        "guesses": verdicts["forced guess"] + verdicts["needless guess"],
        "needless_guesses": verdicts["needless guess"],
        "hints": verdicts["hint"] + verdicts["needless hint"],
        "needless_hints": verdicts["needless hint"],
        "wrong_flags": verdicts["wrong flag"],
        "bbbv": scores.bbbv,
        **(clicked if scores.clicks is not None else {}),
        **_probability_keys("luck", review.luck),
        "moves": [{**move.step._asdict(), "cells": list(map(_record, move.findings))} for move in review.moves],
        "notes": list(review.notes),
    }


def _is_notable(finding: CellFinding) -> bool:
    return finding.fatal or finding.verdict in NOTABLE


def _move_text(move: ReviewedMove) -> str:
    """`Move 3 (line 7) opens (2, 5)`."""
    action, cell, line = move.step
    return f"Move {move.number}{f' (line {line})' if line else ''} {_VERBS[action]} {cell}"


def _verdict_text(finding: CellFinding) -> str:
    text = _VERDICT_WORDS.get(finding.verdict, f"a {finding.verdict}")
    if finding.verdict in GUESSES:
        text += f", {_risk_text(finding.risk)}"
    if finding.fatal and finding.risk != 1:
        text += ", and a mine"
    return f"{text}." if finding.missed is None else f"{text}. {finding.missed} was provably safe."


def _comparison_text(finding: CellFinding) -> str:
    """How a forced guess compared with the best one."""
    found = finding.comparison
    if found is None:
        return "The best guess was not found within the limits."
    best = f"{found.best}, {_risk_text(found.risk)}"
    if found.best_win is None:
        looks = "looks best" if found.complete else "looked best when time ran out"
        if found.best == finding.cell:
            return f"Estimate: {finding.cell} {looks}."
        return f"Estimate: {best}, {looks}. That does not prove {finding.cell} worse."
    wins = f"with probability {_probability_text(found.best_win)}"
    if found.best == finding.cell:
        return f"Exact: {finding.cell} was a best guess. Perfect play from it wins {wins}."
    if found.win is None:
        return f"Exact: a best guess was {best}, and wins {wins}. The search from {finding.cell} did not finish."
    own = f"from {finding.cell} with {_probability_text(found.win)}"
    return f"Exact: a better guess was {best}. Perfect play from it wins {wins}, and {own}."


def _record(finding: CellFinding) -> dict[str, object]:
    record: dict[str, object] = {"cell": finding.cell, "verdict": finding.verdict, "fatal": finding.fatal}
    if finding.verdict in GUESSES:
        record |= _probability_keys("risk", finding.risk)
    if finding.verdict == "forced guess":
        found = finding.comparison
        record |= _probability_keys("win", None if found is None else found.win)
        record["best"] = None if found is None else _best_record(found)
    if finding.missed is not None:
        record |= {"missed": finding.missed} | _reason_keys(finding.reason)
    return record


def _reason_keys(why: Explanation | None) -> dict[str, object]:
    if why is None:
        return {"reason": None, "steps": [], "steps_note": None}
    return {"reason": str(why), "steps": list(map(step_record, why.steps)), "steps_note": why.steps_note}


def _best_record(found: Comparison) -> dict[str, object]:
    method = "estimate" if found.best_win is None else "perfect"
    return (
        {"cell": found.best, "method": method}
        | _probability_keys("risk", found.risk)
        | _probability_keys("win", found.best_win)
    )


def _opened_cells(review: Review) -> list[CellFinding]:
    return [finding for move in review.moves if move.step.action != "flag" for finding in move.findings]


def _risk_text(risk: Fraction | None) -> str:
    if risk is None:
        return "whose risk was not counted within the limits"
    if risk == 1:
        return "on a cell that was provably a mine"
    return f"at a risk of {_probability_text(risk)}"


def _probability_text(probability: Fraction) -> str:
    """`1/8 (12.5%)`."""
    rounded = percent(probability, 1)
    return f"{fraction_text(probability)} ({rounded})" if 1 < probability.denominator < _SHORT else rounded


def _probability_keys(name: str, probability: Fraction | None) -> dict[str, object]:
    """Such as `risk`, a number, and `exact_risk`, a fraction."""
    if probability is None:
        return {name: None, f"exact_{name}": None}
    exact = f"{digits(probability.numerator)}/{digits(probability.denominator)}"  # scripts expect the slash even in 1/1
    return {name: as_float(probability), f"exact_{name}": exact}
