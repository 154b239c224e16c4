"""How made-up screenshots are read, by skin, and the time that a whole screen takes.

python -m benchmarks.screenshots [FIRST_SEED [PICTURES_A_SKIN]] measures on other seeds, and names each misreading.
As many pictures again have invented skins.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from tests.support.skins import SKINS, invented_screenshot, marks, screenshot
from tests.support.skins.judge import OUTCOMES, outcome

from .harness import in_fresh_process, table

# Training leaves these fonts out. Each is used where it is installed.
FONTS = {"Lato-Bold": "chessboard", "FreeSansBold": "gaps", "FreeSerifBold": "thin lines"}
SCREENS = [((1920, 1080), 31.3), ((3840, 2160), 62.6)]  # each with the size of a cell


def all_skins():
    skins = dict(SKINS)
    for font, name in FONTS.items():
        if path := next(Path("/usr/share/fonts").rglob(f"{font}.*"), None):
            skins[f"{name}, {font}"] = SKINS[name]._replace(digit=partial(marks.typed_digit, bold=0, path=str(path)))
    return skins


def accuracy(first_seed: int, each: int) -> None:
    skins, counts, misread = all_skins(), {}, []
    draws = {name: partial(screenshot, skins={name: skin}) for name, skin in skins.items()}
    for place, (name, draw) in enumerate({**draws, "invented": invented_screenshot}.items()):
        start = first_seed + place * each
        seeds = range(start, start + each * (1 if name in skins else len(skins)))
        found = {seed: outcome(draw(seed)) for seed in seeds}
        counts[name] = Counter(kind for kind, _ in found.values())
        misread += [f"{name}, seed {seed}: {cause}" for seed, (kind, cause) in found.items() if kind == "misread"]
    counts["all"] = sum(counts.values(), Counter())
    table(["skin", *OUTCOMES], ([name, *(count[kind] for kind in OUTCOMES)] for name, count in counts.items()))
    print("", *(f"Misread: {line}" for line in misread), "", sep="\n")


def seconds_to_read(shot) -> float:
    start = perf_counter()
    outcome(shot)
    return perf_counter() - start


def times() -> list[list[float]]:
    """For each screen, the best of two rounds in each skin. The screens take turns, so that drift hits both."""
    by_skin = []
    for seed, name in enumerate(SKINS):
        shots = [screenshot(seed, [name], screen=screen, pitch=pitch) for screen, pitch in SCREENS]
        rounds = [[seconds_to_read(shot) for shot in shots] for _ in range(2)]
        by_skin.append([min(pair) for pair in zip(*rounds)])
    return [list(seconds) for seconds in zip(*by_skin)]


def speed() -> None:
    taken = in_fresh_process(times)
    rows = (
        [
            f"{width}x{height}",
            f"{median(seconds):.2f} s",
            f"{max(seconds):.2f} s",
            f"{sum(seconds) / sum(taken[0]):.1f}x",
        ]
        for ((width, height), _), seconds in zip(SCREENS, taken)
    )
    table(["Expert on a desktop of", "median", "worst", "all skins, to the smaller's"], rows)


def main(first_seed: int = 71_000_000, each: int = 20) -> None:
    accuracy(first_seed, each)
    speed()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
