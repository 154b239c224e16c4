"""Made-up screenshots of real positions, each settled by a seed."""

import io
from dataclasses import replace
from math import ceil, floor
from random import Random
from typing import NamedTuple

from PIL import Image

from exactmines.formats.image.model import Lattice
from exactmines.formats.reading import SIDES

from . import scene
from .invented import invented
from .looks import SKINS
from .marks import SIDE

SIZES = [(9, 9, 10), (8, 8, 10), (10, 8, 14), (16, 16, 40), (18, 14, 40), (12, 20, 50), (30, 16, 99)]


class Shot(NamedTuple):
    """A picture's file and the truth about it.

    `rows` are the cells wholly in view: a digit, ? or F. `total` is None unless the counter and all the board show.
    """

    data: bytes
    rows: list
    lattice: Lattice
    total: int | None


def position(rng, width, height, mines):
    """The rows of an unfinished game: an opening, more safe clicks beside it, and flags on some mines there."""
    cells = [(y, x) for y in range(height) for x in range(width)]

    def around(y, x):
        return [(j, i) for j in (y - 1, y, y + 1) for i in (x - 1, x, x + 1) if 0 <= j < height and 0 <= i < width]

    def frontier():
        return sorted({near for cell in shown for near in around(*cell)} - shown.keys())

    def click(cell):
        waiting = [cell]
        while waiting:
            cell = waiting.pop()
            if cell not in shown:
                shown[cell] = str(len(mined.intersection(around(*cell))))
                waiting += around(*cell) if shown[cell] == "0" else []

    start, shown = rng.choice(cells), {}
    mined = set(rng.sample([cell for cell in cells if cell not in around(*start)], mines))
    click(start)
    wanted = rng.uniform(0.2, 0.75) * (len(cells) - mines)
    while len(shown) < wanted and (safe := [cell for cell in frontier() if cell not in mined]):
        for cell in rng.sample(safe, ceil(len(safe) / 4)):
            click(cell)
    if len(shown) == len(cells) - mines:
        return position(rng, width, height, mines)
    flagging = rng.choice([0, 0.4, 0.9])
    shown |= {cell: "F" for cell in frontier() if cell in mined and rng.random() < flagging}
    return ["".join(shown.get((y, x), "?") for x in range(width)) for y in range(height)]


def screenshot(seed, skins=SKINS, *, screen=None, pitch=None):
    """Draw a Shot in one of `skins`: names, or a mapping from names to Skins.

    `screen` asks for a whole Expert board on a desktop of that width and height, and `pitch` for a cell's size.
    """
    rng = Random(seed)
    name = rng.choice(list(skins))
    skin = skins[name] if isinstance(skins, dict) else SKINS[name]
    width, height, mines = SIZES[-1] if screen else rng.choice(SIZES)
    rows = position(rng, width, height, mines)
    setting = "desktop" if screen else rng.choice(["bare", "bare", "window", "window", "desktop", "desktop", "cut"])
    mines_left = None if setting == "bare" else mines - "".join(rows).count("F")
    full, corner = scene.window(rng, skin, rows, mines_left, framed=setting != "bare")
    image, lattice = scaled(full, Lattice(*corner, *skin.cell, width, height), pitch or 12 * 3.5 ** rng.random())
    if setting == "desktop":
        image, lattice = on_desktop(rng, image, lattice, screen)
    if setting == "cut":
        image, rows, lattice = cut(rng, image, rows, lattice)
    if rng.random() < 0.3:
        scene.cursor(image, rng.randrange(image.width), rng.randrange(image.height))
    return Shot(saved(rng, image), rows, lattice, None if setting in ("bare", "cut") else mines)


def invented_screenshot(seed):
    """Draw a Shot in the skin `invented(seed)`, in more varied surroundings than `screenshot` has."""
    rng, skin = Random(seed), invented(seed)
    width, height, mines = rng.choice(SIZES)
    setting = rng.choice(["window", "window", "window", "desktop", "desktop", "cropped", "cropped", "cut"])
    rows = position(rng, width, height, mines)
    while skin.lineless and not edges_show(rows, setting):
        rows = position(rng, width, height, mines)
    # The counter of a board that is cut off would not give its total, as flags may be out of view.
    counter = setting != "cut" and rng.random() < 0.75
    mines_left = mines - "".join(rows).count("F") if counter else None
    image, corner = scene.window(rng, skin, rows, mines_left, framed=setting == "desktop" or rng.random() < 0.5)
    lattice = Lattice(*corner, *skin.cell, width, height)
    if rng.random() < 0.25:
        scene.highlight(rng, image, lattice.box(rng.randrange(height), rng.randrange(width)))
    if setting == "cropped":
        sides = rng.sample(SIDES, rng.choice([1, 2, 3, 4, 4, 4]))
        image, lattice = cropped(image, lattice, sides)
        counter = counter and "top" not in sides
    image, lattice = scaled(image, lattice, pitch=16 * 3 ** rng.random())
    if setting == "desktop":
        image, lattice = on_desktop(rng, image, lattice)
    if setting == "cut":
        image, rows, lattice = cut(rng, image, rows, lattice, aspect=skin.cell[0] / skin.cell[1])
    if rng.random() < 0.3:
        left, top, right, bottom = lattice.bounds
        scene.cursor(image, rng.uniform(left, right), rng.uniform(top, bottom), size=rng.choice([1, 1, 1.5, 2, 3]))
    return Shot(saved(rng, image), rows, lattice, mines if counter else None)


def edges_show(rows, setting):
    """Whether a person can tell where the board ends, although its empty cells cannot be seen."""
    columns = ["".join(column) for column in zip(*rows)]
    if setting == "cut":  # a sliver of either of the two outer lines may be left, and only a covered cell shows in it
        return all(set(lines[i]) & set("?F") for lines in (rows, columns) for i in (0, 1, -2, -1))
    return all(lines[i].strip("0") for lines in (rows, columns) for i in (0, -1))


def scaled(full, lattice, pitch):
    """Resize a window so that the shorter side of a cell is about `pitch`."""
    scale = pitch / SIDE
    image = full.resize((ceil(full.width * scale), ceil(full.height * scale)), Image.Resampling.LANCZOS)
    across, down = image.width / full.width, image.height / full.height
    pitches = lattice.pitch_x * across, lattice.pitch_y * down
    return image, Lattice(lattice.left * across, lattice.top * down, *pitches, lattice.columns, lattice.rows)


def on_desktop(rng, game, lattice, screen=None):
    size = screen or (game.width + rng.randrange(100, 500), game.height + rng.randrange(80, 300))
    x, y = rng.randrange(size[0] - game.width), rng.randrange(size[1] - game.height - 32)
    image = scene.desktop(rng, size)
    image.paste(game, (x, y))
    return image, replace(lattice, left=lattice.left + x, top=lattice.top + y)


def cropped(image, lattice, sides):
    """Crop exactly at the board's edge on these sides. The board stays whole."""
    edges = zip(("left", "top", "right", "bottom"), lattice.bounds, (0, 0, *image.size))
    box = [of_board if side in sides else of_image for side, of_board, of_image in edges]
    return image.crop(box), replace(lattice, left=lattice.left - box[0], top=lattice.top - box[1])


def cut(rng, image, rows, lattice, aspect=1):
    """Crop one or two sides, each through the middle of a line of cells. `aspect` is a cell's width over its height."""
    sides = frozenset(rng.sample(SIDES, rng.choice([1, 2])))
    lost = {side: rng.choice([1, 2]) if side in sides else 0 for side in SIDES}
    kept = [row[lost["left"] : len(row) - lost["right"]] for row in rows[lost["top"] : len(rows) - lost["bottom"]]]
    left, top = lattice.box(lost["top"], lost["left"])[:2]
    right, bottom = left + len(kept[0]) * lattice.pitch_x, top + len(kept) * lattice.pitch_y
    sliver = rng.uniform(0.25, 0.65) * lattice.pitch_x
    x0 = floor(left - sliver) if lost["left"] else 0
    y0 = floor(top - sliver / aspect) if lost["top"] else 0
    x1 = ceil(right + sliver) if lost["right"] else image.width
    y1 = ceil(bottom + sliver / aspect) if lost["bottom"] else image.height
    seen = Lattice(left - x0, top - y0, lattice.pitch_x, lattice.pitch_y, len(kept[0]), len(kept), sides)
    return image.crop((x0, y0, x1, y1)), kept, seen


def saved(rng, image):
    file = io.BytesIO()
    if rng.random() < 0.4:
        image.save(file, "JPEG", quality=rng.randrange(60, 96))
    else:
        image.save(file, "PNG", compress_level=1)
    return file.getvalue()
