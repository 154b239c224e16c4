"""Timing one solver beside another on the stored positions."""

import json
import math
import multiprocessing
import os
import resource
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

POSITIONS = Path(__file__).parent / "positions"
PATIENCE = 3.0  # seconds that the peer gets for a position
ROUNDS = 9
SPAWN = multiprocessing.get_context("spawn")

Case = dict[str, Any]
Contender = Callable[[Case], tuple[float, bool]]
"""Answers a position, and returns the seconds that it took and whether the answer was right."""


class Run(NamedTuple):
    seconds: list[float]  # infinite where there was no answer
    wrong: int


def cases(family: str) -> list[Case]:
    return [json.loads(line) for line in (POSITIONS / f"{family}.jsonl").read_text().splitlines()]


def marked(case: Case, mark: str) -> set[tuple[int, int]]:
    return {(r, c) for r, row in enumerate(case["verdict"]) for c, found in enumerate(row) if found == mark}


def matrix(rows: Iterable[str]) -> list[list[int]]:
    """A board as ms-toollib takes it."""
    return [[{"?": 10, "F": 11, "S": 12}.get(symbol) or int(symbol) for symbol in row] for row in rows]


def one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def peak_megabytes(of: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(of).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, SPAWN, initializer=one_core) as pool:
        return pool.submit(function, *arguments).result()


def _serve(contender: Contender, batch: list[Case], pipe: Connection) -> None:
    one_core()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # the peer's panics
    contender({"rows": ["1???", "2???", "????", "??1?"], "mines": 4, "verdict": [], "odds": [], "layouts": "0"})
    pipe.send(None)
    for case in batch:
        pipe.send(contender(case))


def run(contender: Contender, batch: list[Case], patience: float) -> Run:
    """Each position once, in a fresh process that is replaced whenever it stalls or dies."""
    seconds: list[float] = []
    wrong = 0
    while len(seconds) < len(batch):
        ours, theirs = SPAWN.Pipe()
        process = SPAWN.Process(target=_serve, args=(contender, batch[len(seconds) :], theirs))
        process.start()
        theirs.close()
        ours.recv()  # the imports are done
        try:
            while len(seconds) < len(batch):
                if not ours.poll(patience):
                    raise EOFError
                took, right = ours.recv()
                seconds.append(took)
                wrong += not right
        except EOFError:
            seconds.append(math.inf)
        process.kill()
        process.join()
    return Run(seconds, wrong)


class Contest(NamedTuple):
    """The seconds that each side took for each position of a family."""

    ours: list[float]
    peer: list[float]  # infinite where there was no answer
    peer_wrong: int

    @property
    def ratio(self) -> float | None:
        """Of the medians. There is none unless the peer answered more than half of the positions."""
        return median(self.ours) / median(self.peer) if median(self.peer) < math.inf else None


def side_by_side(family: str, ours: Contender, peer: Contender) -> Contest:
    """The two take turns, and a position counts with its best round: noise only adds time."""
    batch = cases(family)
    rounds: list[tuple[Run, Run]] = []
    while len(rounds) < ROUNDS and not (rounds and sum(rounds[0][1].seconds) > 20):
        rounds.append((run(ours, batch, 60), run(peer, batch, PATIENCE)))
    if any(our_run.wrong or math.inf in our_run.seconds for our_run, _ in rounds):
        sys.exit(f"exactmines failed on a position of {family}")
    mine, theirs = ([min(times) for times in zip(*[r[side].seconds for r in rounds])] for side in (0, 1))
    return Contest(mine, theirs, rounds[0][1].wrong)


def compare(ours: Contender, peers: Mapping[str, Contender]) -> None:
    """Print a row for each family, and the geometric mean of their ratios."""
    contests = {family: side_by_side(family, ours, peer) for family, peer in peers.items()}
    header = ["family", "our median", "our worst", "peer median", "peer worst", "peer answered", "peer wrong", "ratio"]
    table(header, ([family, *_figures(contest)] for family, contest in contests.items()))
    if ratios := [contest.ratio for contest in contests.values() if contest.ratio is not None]:
        print(f"\nGeometric mean of the {len(ratios)} ratios: {geometric_mean(ratios):.3f}x")


def _figures(contest: Contest) -> list[object]:
    times = [_ms(summary(side)) for side in (contest.ours, contest.peer) for summary in (median, max)]
    answered = f"{sum(map(math.isfinite, contest.peer))}/{len(contest.peer)}"
    return [*times, answered, contest.peer_wrong, "-" if contest.ratio is None else f"{contest.ratio:.3f}x"]


def _ms(seconds: float) -> str:
    if seconds == math.inf:
        return "none"
    return f"{seconds * 1000:.{3 if seconds < 0.0001 else 2 if seconds < 0.01 else 0}f} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("|", " | ".join(header), "|")
    print("|", " | ".join("---" for _ in header), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
