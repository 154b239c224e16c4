"""The files of each kind of exercise: a text to hand out, and a key to keep back."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...analysis.forced_cells import solve
from ...analysis.solve.question import SolveAnswer, SolveOptions
from ...analysis.solve.report import answer_text, comment
from ...core.errors import TooHard
from ...core.files import write_new
from ...core.layout import Layout
from ...core.phrases import cell_list, counted, joined
from ...core.records import board_record, sorted_pairs
from ...core.result import Result
from ...csp import Assignment
from ...formats.problems import StatedProblem
from ...strategies.faulty import FAULTS, NO_SAMPLE
from .catching import USUAL_SAMPLES, TrapSet, TrapTerms
from .exercises import Exercise
from .problems import problem_text

KEYS = "key"
"""The folder for the keys, inside that of the handouts."""


class Handout(NamedTuple):
    """A file for the class, with its `key` if it has one. `remark` is shown to the instructor as it is made."""

    name: str
    text: str
    key: str | None = None
    remark: str | None = None


def write_handout(handout: Handout, folder: Path) -> None:
    """The key is written first, so that no board is ever left without one."""
    texts = {folder / KEYS / handout.name: handout.key, folder / handout.name: handout.text}
    write_new({path: f"{text}\n".encode() for path, text in texts.items() if text is not None})


def layout_files(layouts: Iterable[Layout], prefix: str) -> Iterator[Handout]:
    for number, layout in enumerate(layouts, 1):
        yield Handout(_name(prefix, number), str(layout))


def exercise_files(exercises: Iterable[Exercise], prefix: str) -> Iterator[Handout]:
    for number, exercise in enumerate(exercises, 1):
        name = _name(prefix, number)
        heading = comment(f"needs level {exercise.level}", cell_list(exercise.needed, most=len(exercise.needed)))
        solved = _solved(name, exercise.answer, exercise.level, exercise.window)
        yield Handout(name, str(exercise.board), f"{heading}\n{solved}")


def exercise_lines(exercises: Iterable[Exercise], prefix: str, timeout: float | None) -> Iterator[bytes]:
    """A data set's JSON Lines. Each key has one type throughout, as Arrow needs."""
    for number, exercise in enumerate(exercises, 1):
        whole = solve(exercise.board, timeout=timeout)
        record = {
            "id": _name(prefix, number).removesuffix(".txt"),
            **board_record(exercise.board),
            "safe": sorted_pairs(whole.safe),
            "mines": sorted_pairs(whole.mines),
            "level": exercise.level,
            "needed": sorted_pairs(exercise.needed),
        }
        yield f"{json.dumps(record)}\n".encode()


def problem_files(problems: Iterable[tuple[StatedProblem, Sequence[Assignment]]], prefix: str) -> Iterator[Handout]:
    for number, (problem, forced) in enumerate(problems, 1):
        yield Handout(_name(prefix, number), problem_text(problem), "\n".join(map(str, forced)))


def trap_files(found: TrapSet, terms: TrapTerms, times: int, prefix: str) -> Iterator[Handout]:
    """Raises TooHard after the last file, if a fault is not caught `times` times."""
    for number, (answer, faults) in enumerate(found.traps, 1):
        name, caught = _name(prefix, number), "; ".join(fault.name for fault in faults)
        lines = [comment("catches", caught)]
        if NO_SAMPLE in faults:
            most = f"at most {terms.risk:g} with up to {terms.samples or USUAL_SAMPLES:,} samples"
            lines.append(comment("note", f"the faulty sampler escapes with probability {most}"))
        if terms.samples is not None:
            risk = f"at most {terms.risk:g} with {terms.samples:,} samples"
            lines.append(comment("note", f"a correct sampler loses marks with probability {risk}"))
        lines.append(_solved(name, answer, terms.level, terms.window))
        yield Handout(name, str(answer.board), "\n".join(lines), f"{name} catches: {caught}")
    if found.short:
        raise TooHard(_shortfall(found, terms, times))


def no_fault_at(level: str) -> str | None:
    """A note on the faults that are not looked for at `level`, if there are any."""
    names = [f'"{fault.name}"' for fault in FAULTS if level not in fault.levels]
    return f"not looked for at level {level}: {joined(names)}" if names else None


def _shortfall(found: TrapSet, terms: TrapTerms, times: int) -> str:
    names = joined([f'"{fault.name}"' for fault in found.short])
    how = "not caught" if times == 1 else f"not caught {counted(times, 'time')}"
    fair = "" if terms.samples is None else f" on a board where a correct sampler of {terms.samples:,} is safe"
    if NO_SAMPLE not in found.short:
        advice = "Try another size or number of mines" + (", or more samples" if fair else "")
    elif terms.level == "total":
        advice = "A sampler accepts nothing only among many hidden cells: try a larger board, or fewer samples"
    else:
        advice = "A window seldom rejects every sample, and then a correct sampler is at risk too: try level total"
    return f"{how}{fair}: {names} ({found.cause}). {advice}"


def _name(prefix: str, number: int) -> str:
    return f"{prefix}-{number:04}.txt"


def _solved(name: str, result: Result, level: str, window: int) -> str:
    """What `solve` prints for the board called `name`."""
    options = SolveOptions(level=level, window=window)
    return answer_text(name, SolveAnswer(board=result.board, options=options, result=result))
