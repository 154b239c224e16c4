"""How a reading of a made-up screenshot compares with the truth."""

from exactmines import BoardError
from exactmines.formats import read_board

OUTCOMES = ("exact", "unsure", "cut", "refused", "misread")


def whole_board(shot, also_cut=frozenset()):
    """The rows that should be read: those in view, and a line of hidden cells on each side that is cut off."""
    cut = shot.lattice.cut_off | also_cut
    rows = ["?" * ("left" in cut) + row + "?" * ("right" in cut) for row in shot.rows]
    line = ["?" * len(rows[0])]
    return line * ("top" in cut) + rows + line * ("bottom" in cut)


def compare(shot, rows, seen, total):
    """One of OUTCOMES, and its cause.

    A cell may differ only if it is read as hidden and listed as unsure. A side may be called cut off though it is not,
    which loses answers and gives no wrong one. Any other difference in size is a misread.
    """
    truth, doubted = whole_board(shot), seen.lattice.cut_off - shot.lattice.cut_off
    size = f"{len(truth[0])}x{len(truth)} read as {len(rows[0])}x{len(rows)}"
    truth = whole_board(shot, doubted)
    if (len(rows), len(rows[0])) != (len(truth), len(truth[0])):
        return "misread", size
    differing = [(y, x) for y, row in enumerate(rows) for x, shown in enumerate(row) if shown != truth[y][x]]
    if wrong := [(y, x) for y, x in differing if rows[y][x] != "?" or (y, x) not in seen.unsure]:
        y, x = wrong[0]
        return "misread", f"{len(wrong)} wrong, first {truth[y][x]} read as {rows[y][x]} at {(y, x)}"
    if total not in (None, shot.total):
        return "misread", f"a total of {shot.total} read as {total}"
    if doubted:
        return "cut", f"{size}, with doubt of {', '.join(sorted(doubted))}"
    return ("unsure", f"{len(differing)} hidden for doubt") if differing else ("exact", "")


def outcome(shot):
    """Read the picture as a user's file, with no options, and `compare` what comes of it."""
    try:
        reading = read_board(shot.data)
    except BoardError as error:
        return "refused", str(error)
    return compare(shot, reading.board.rows, reading.screenshot.seen, reading.board.total_mines)
