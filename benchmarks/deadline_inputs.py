"""The large files on which `deadlines` runs each command."""

import json
from itertools import product
from pathlib import Path
from random import Random

from exactmines.formats.problems import MAX_VARIABLES
from exactmines.game import play
from exactmines.game.random_layouts import random_layout
from tests.support.skins import SKINS, scene

from .scale import position

PICTURE_SIDE = 4000  # pixels: the most that are read


def write_inputs(folder: Path) -> None:
    cells = list(product(range(316), repeat=2))
    all_safe, board = "".join(f"{cell} is safe\n" for cell in cells), _board(316, 0.1, flood=True)
    layout = random_layout(width=1000, height=1000, mines=100_000, clear=[(0, 0), (0, 1), (1, 0), (1, 1)])
    played = random_layout(width=316, height=316, mines=15_000)
    rows, mines = position(1000, 0.1, True)
    files = {
        "316x316": board,
        "316x316-open": _board(316, 0.3, flood=False),
        "1000x1000": _board(1000, 0.1, flood=True),
        "all-safe": all_safe,
        "one-line": " ".join(f"{cell} is safe." for cell in cells),
        "claims.json": json.dumps({"safe": cells}),
        "1000x1000-layout": str(layout),
        "316x316-layout": str(played),
        "moves": "\n".join(map(str, play(played).moves)),
        "boards/large.txt": board,
        "class/student/large.txt": all_safe,
        "problem": _problem(),
        "line.jsonl": json.dumps({"board": rows, "total_mines": mines}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    picture, _ = scene.window(Random(0), SKINS["bevelled"], position(100, 0.1, True)[0], None, framed=False)
    picture.resize((PICTURE_SIDE, PICTURE_SIDE)).save(folder / "picture.png", compress_level=1)


def _board(size: int, clicked: float, *, flood: bool) -> str:
    rows, mines = position(size, clicked, flood)
    return "\n".join([f"mines: {mines}", *rows])


def _problem() -> str:
    """A chain over the most variables that a file may have, with a planted solution."""
    random = Random(0)
    true = [random.random() < 0.3 for _ in range(MAX_VARIABLES)]
    starts = range(0, MAX_VARIABLES - 3, 3)
    lines = (f"{sum(true[at : at + 4])} of {{{at} {at + 1} {at + 2} {at + 3}}}" for at in starts)
    return "\n".join([f"{MAX_VARIABLES} vars:", *lines])
