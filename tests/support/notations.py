"""Real positions and layouts, written in random plain notations. Nothing here knows how they are read.

Every text determines its boards for a careful person: a notation that would lose something is drawn again.
"""

from itertools import product
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

SIZES = [(3, 3, 2), (4, 5, 3), (5, 5, 4), (7, 4, 4), (6, 8, 7), (8, 8, 10), (9, 9, 10), (16, 16, 40), (16, 30, 99)]
KEYCAPS = [f"{digit}\ufe0f\u20e3" for digit in range(9)]
ALPHABETS = [  # the choices for hidden, for 0 and for a flag
    ("?#", "0", "F*"),
    ("?#■□.-_xX", "0 .-_/·", "Ff*!M⚑"),
    ("#■█▒~@", "0 ._", "F!P⚑"),
    ("HUuXo", "0 .", "FM"),
    ("🟦❓⬛⬜🟩", [KEYCAPS[0], "⬜"], "🚩💣"),
    (["-1"], "0", ["-2", "F"]),
    (["10"], "0", ["11"]),
]
SEPARATORS = ["", "", "", " ", " ", " ", "  ", "   ", "\t", ",", ", ", ";", "|", " | ", "[]"]
FRAMES = {"ascii": "++++-|", "box": "┌┐└┘─│", "double": "╔╗╚╝═║"}
TITLES = ["Minesweeper", "Current board:", "My game", "=== Puzzle ===", "Where do I click next?"]
COMMENTS = ["# saved from the terminal", "# stuck here", "// from the forum"]
TOTALS = ["mines: {total}", "Mines = {total}", "{total} mines", "Bombs: {total}", "Total mines: {total}"]
TOTALS += ["# mines: {total}", "MINES {total}", "n = {total}", "Mines left: {left}", "Flags: {flags}/{total}"]


class Field(NamedTuple):
    height: int
    width: int
    mines: frozenset

    def cells(self):
        return list(product(range(self.height), range(self.width)))

    def around(self, cell):
        rows, cols = (range(max(at - 1, 0), min(at + 2, size)) for at, size in zip(cell, (self.height, self.width)))
        return set(product(rows, cols)) - {cell}

    def clue(self, cell):
        return len(self.around(cell) & self.mines)

    def drawn(self, symbol_at):
        return [[symbol_at((r, c)) for c in range(self.width)] for r in range(self.height)]


class Style(NamedTuple):
    separator: str
    frame: str | None
    ruler: str | None
    indent: str
    double_spaced: bool
    stripped: bool
    line_end: str


def random_field(rng):
    height, width, count = rng.choice(SIZES)
    return Field(height, width, frozenset(rng.sample(list(product(range(height), range(width))), count)))


def opened_by_play(rng, field):
    """The open cells of a game that was stopped somewhere between its first click and its last."""
    safe = [cell for cell in field.cells() if cell not in field.mines]
    rng.shuffle(safe)
    goal, opened = rng.uniform(0.05, 0.9) * len(safe), set()
    while len(opened) < goal:
        flood = [safe.pop()]
        while flood:
            if (cell := flood.pop()) not in opened:
                opened.add(cell)
                flood.extend(() if field.clue(cell) else field.around(cell))
    return opened


def random_position(rng):
    """Rows and a total. The clues show that the hidden symbol is neither a 0 nor a mine."""
    while True:
        field = random_field(rng)
        opened, flag_share = opened_by_play(rng, field), rng.choice([0, 0, 0.3, 0.8])
        flags = {mine for mine in sorted(field.mines) if field.around(mine) & opened and rng.random() < flag_share}
        hidden = set(field.cells()) - opened - flags
        not_zero = any(field.around(mine) & opened for mine in field.mines - flags)
        if not_zero and any(len(field.around(cell) & hidden) > field.clue(cell) for cell in opened):
            shown = {cell: str(field.clue(cell)) for cell in opened} | dict.fromkeys(flags, "F")
            return tuple(map("".join, field.drawn((dict.fromkeys(hidden, "?") | shown).get))), len(field.mines)


def random_alphabet(rng):
    while True:
        hidden, zero, flag = map(rng.choice, rng.choice(ALPHABETS))
        if hidden != zero:
            clues = KEYCAPS if flag in "🚩💣" else "012345678"
            return dict(zip("012345678", clues)) | {"?": hidden, "0": zero, "F": flag}


def random_style(rng, symbols):
    long_numbers = any(len(symbol) > 1 and symbol.isascii() for symbol in symbols)
    separator = rng.choice([choice for choice in SEPARATORS if choice or not long_numbers])
    drawn = separator.strip(" ") in ("", "|", "[]")  # for the eye, and not for a spreadsheet
    frame = rng.choice([None] * 5 + ["fence"] + [*FRAMES, "table"] * drawn)
    return Style(
        separator=" | " if frame == "table" else separator,
        frame=frame,
        ruler=rng.choice([None] * 6 + ["from 0", "from 1", "letters"] * (separator != "" or frame == "table")),
        indent=rng.choice(["", "", "", "  ", "    "]) if drawn else "",
        double_spaced=frame is None and rng.random() < 0.1,
        stripped=rng.random() < 0.5,
        line_end=rng.choice(["\n"] * 5 + ["\r\n", "\r\n", "\r"]),
    )


def loses_cells(rows, alphabet, style):
    """Whether blank zeros make a row look like a gap, or an outer column like a margin."""
    if alphabet["0"] != " " or style.frame in FRAMES or style.separator == "[]":
        return False
    edges = ["".join(row[at] for row in rows) for at in (0, -1)]
    return any(set(line) == {"0"} for line in [*rows, *edges])


def grid_lines(cells, style):
    first, width = int(style.ruler != "from 0"), len(cells[0])
    labels = [str(first + c) for c in range(width)] if style.ruler else []
    if style.ruler == "letters" and width <= len(ascii_uppercase):
        labels = list(ascii_uppercase[:width])
    if style.frame == "table" or style.separator in ("\t", ",", ", ", ";"):
        if labels:
            cells = [["", *labels], *([str(first + r), *row] for r, row in enumerate(cells))]
        return table_lines(cells) if style.frame == "table" else [style.separator.join(row) for row in cells]
    return drawn_lines(cells, labels, first, style)


def table_lines(cells):
    header, *body = [f"| {' | '.join(row)} |" for row in cells]
    return [header, "|---" * len(cells[0]) + "|", *body]


def drawn_lines(cells, labels, first, style):
    """Columns that line up, inside the frame, with the rulers outside it."""
    pad = max(len(text) if text.isascii() else 1 for row in [labels, *cells] for text in row)

    def joined(row, brackets):
        padded = [text.rjust(pad) for text in row]
        return "".join(map(brackets.format, padded)) if style.separator == "[]" else style.separator.join(padded)

    lines, ruler = [joined(row, "[{}]") for row in cells], joined(labels, " {} ")
    margins = [f"{first + r:>2} " if labels else "" for r in range(len(cells))]
    if style.frame in FRAMES:
        top_left, top_right, bottom_left, bottom_right, level, upright = FRAMES[style.frame]
        gap = " " * (" " in style.separator)
        edge = level * (len(joined(["0"] * len(cells[0]), "[{}]")) + 2 * len(gap))
        lines = [upright + gap + line + gap + upright for line in lines]
        lines = [top_left + edge + top_right, *lines, bottom_left + edge + bottom_right]
        margins, ruler = [" " * len(margins[0]), *margins, " " * len(margins[0])], " " + gap + ruler
    return ["   " + ruler] * bool(labels) + [margin + line for margin, line in zip(margins, lines)]


def block(cells, style):
    lines = [style.indent + line for line in grid_lines(cells, style)]
    if style.double_spaced:
        lines = [part for line in lines for part in (line, "")][:-1]
    return ["```", *lines, "```"] if style.frame == "fence" else lines


def finished(rng, lines, style):
    lines = [""] * (rng.random() < 0.1) + lines + [""] * rng.choice([0, 1, 1, 1, 2])
    return style.line_end.join(line.rstrip(" ") if style.stripped else line for line in lines)


def written_positions(seed):
    """A text, and the rows and the total (None if it is not stated) of each board in it."""
    rng = Random(seed)
    positions = [random_position(rng) for _ in range(rng.choice([1] * 12 + [2, 3]))]
    while True:
        alphabet = random_alphabet(rng)
        style = random_style(rng, alphabet.values())
        if not any(loses_cells(rows, alphabet, style) for rows, _ in positions):
            break
    spelling = rng.choice(TOTALS) if rng.random() < 0.6 else None
    total_below, gap = rng.random() < 0.3, [""] * (rng.random() < 0.3)
    lines = [rng.choice(COMMENTS)] * (rng.random() < 0.15)
    for number, (rows, total) in enumerate(positions, 1):
        flags = "".join(rows).count("F")
        stated = [spelling.format(total=total, flags=flags, left=total - flags)] if spelling else []
        title = [f"Board {number}"] if len(positions) > 1 else [rng.choice(TITLES)] * (rng.random() < 0.3)
        grid = block([[alphabet[symbol] for symbol in row] for row in rows], style)
        lines += [""] * (number > 1) + title + (gap + grid + stated if total_below else stated + gap + grid)
    return finished(rng, lines, style), [(rows, total if spelling else None) for rows, total in positions]


LABELS = ["Board: ", "top ", "first row: ", "note ", "Grid = ", "see ", "# "]
REMARKS = ["  # my flag", " // stuck here", "  <- this one", " oops", " (last row)", "  # 2 left", ", mines: 3", " ok"]


def small_position(rng):
    """Rows of any small size, with cells opened one by one."""
    height, width = rng.randint(2, 5), rng.randint(2, 6)
    cells = list(product(range(height), range(width)))
    field = Field(height, width, frozenset(rng.sample(cells, rng.randint(1, len(cells) // 3))))
    shown = {cell: rng.choice("??F" if cell in field.mines else f"?{field.clue(cell)}") for cell in cells}
    return tuple(map("".join, field.drawn((shown | {min(field.mines): "?"}).get)))


def damaged_position(seed):
    """A text, the same with one row damaged, and the rows that were meant."""
    rng = Random(seed)
    if rng.random() < 0.5:
        rows, alphabet = small_position(rng), {"?": rng.choice("???#H")}
    else:
        rows, alphabet = random_position(rng)[0], random_alphabet(rng) | {"0": rng.choice(["0", "0", "/"])}
    cells = [[alphabet.get(symbol, symbol) for symbol in row] for row in rows]
    is_coded = any(len(cell) > 1 and cell.isascii() for row in cells for cell in row)
    separator = rng.choice([" ", ",", " | ", "list", "nested list"] + [""] * 3 * (not is_coded))

    def line(row):
        if "list" not in separator:
            return separator.join(row)
        listed = str([int(cell) if cell.isascii() and cell.lstrip("-").isdigit() else cell for cell in row])
        return listed if separator == "list" else f"{listed},"

    lines = list(map(line, cells))
    at = rng.choice([0, len(rows) - 1, rng.randrange(len(rows))])
    row, col = cells[at], rng.randrange(len(rows[0]))
    is_wide = len(row) > 2  # one cell of two is not most of a row: `1` is a total, and `oops 1` a title
    typos = [*"lIOZ9", *["oops"] * (is_wide and separator != "")]
    damaged = rng.choice(
        [
            *[rng.choice(LABELS[:-1] if "list" in separator else LABELS) + lines[at]] * 2,
            *[lines[at] + rng.choice(REMARKS)] * 2,
            line([*row[:col], rng.choice(typos), *row[col + 1 :]]),
            *[line(row[:col] + row[col + 1 :])] * is_wide,
            line(row[: col + 1] + row[col:]),
        ]
    )
    above = rng.choice([[], [], ["mines: 3"], ["Board 1"], ["# stuck here"], [f"Game {len(rows[0])}x{len(rows)}"]])
    above, below = ([*above, "["], ["]"]) if separator == "nested list" else (above, [])
    texts = ("\n".join([*above, *lines[:at], middle, *lines[at + 1 :], *below]) for middle in (lines[at], damaged))
    return *texts, rows


def doubtful_position(seed):
    """A text whose symbols the reader cannot know, and its rows with `M` for a known mine."""
    rng = Random(seed)
    rows = small_position(rng) if rng.random() < 0.7 else random_position(rng)[0]
    kind = rng.choice(["letters", "look-alike", "zero", "flag"] if len(rows) < 6 else ["look-alike", "zero", "flag"])
    if kind == "letters":  # a first row or column of nothing but letters may be a ruler
        while not (any(map(str.isdigit, rows[0])) and any(row[0].isdigit() for row in rows)):
            rows = small_position(rng)
    mark = rng.choice("FM")
    rows = tuple(row.replace("F", mark) for row in rows)
    names = iter(rng.choice([ascii_uppercase, ascii_uppercase.lower()]).replace(mark * (mark in "".join(rows)), "") * 2)
    typed, share = rng.choice(["1l", "1I", "0O"]), rng.choice([0.3, 1])
    symbols = {"zero": {"0": rng.choice("./·")}, "flag": {"F": rng.choice("@Vz$")}}.get(kind, {})

    def written(cell):
        if kind == "letters" and cell == "?":
            return next(names)
        return (
            typed[1] if kind == "look-alike" and cell == typed[0] and rng.random() < share else symbols.get(cell, cell)
        )

    separator = rng.choice(["", " ", ","])
    return "\n".join(separator.join(map(written, row)) for row in rows), rows


def written_layout(seed):
    """A text, and the field in it: a mask of two symbols, or the solved board."""
    rng = Random(seed)
    field = random_field(rng)
    if rng.random() < 0.6:
        mine, safe = rng.choice(["10", ("True", "False"), *product("*XxM#", ".-0")])
        cells = field.drawn(lambda cell: mine if cell in field.mines else safe)
    else:
        mine, zero = rng.choice(["*", "*", "X", "M", "9", "-1", "💣"]), rng.choice("000.")
        cells = field.drawn(lambda cell: mine if cell in field.mines else str(field.clue(cell) or zero))
    style = random_style(rng, {symbol for row in cells for symbol in row})
    heading = rng.choice([[], [], [], ["Solution"], [f"mines: {len(field.mines)}"], COMMENTS[:1]])
    return finished(rng, heading + block(cells, style), style), field
