"""Each rule's arithmetic in plain English."""

from collections.abc import Set

from ....core.board import Cell
from ....core.phrases import cell_list, counted, joined
from .rules import Finding, Known, Position, Reading, Rule, count

MOST_LISTED = 12


def value(cell: Cell, mine: bool) -> str:
    return _are({cell}, mine)


def one(clue: Reading, finding: Finding, cleared: Set[Cell]) -> str:
    """`cleared` are the clue's neighbours that earlier steps made safe, which the board still shows as hidden."""
    placed = _placed(clue.flags, clue.found)
    if clue.needs < 0:
        return f"The {clue} touches {placed}, which is {_less(clue.flags + clue.found, clue.shows)} too many."
    if not clue.shows:
        return f"The {clue} has no mine around it, so {_are(clue.cells, False)}."
    if not clue.needs:
        return f"The {clue} already touches {placed}, so it needs no more: {_are(clue.cells, False)}."
    since = f"with {cell_list(cleared)} safe, " if cleared else ""
    if finding.clash:
        room = f"room for only {len(clue.cells)}, in {cell_list(clue.cells)}" if clue.cells else "no room for any"
        return f"The {clue} {_needs(clue)}. But {since}it has {room}."
    room = f"{since}it has just {counted(clue.needs, 'undecided neighbour')}".capitalize()
    return f"The {clue} {_needs(clue)}. {room}, so {_are(clue.cells, True)}."


def two(first: Reading, second: Reading, finding: Finding) -> str:
    shared, own = first.cells & second.cells, first.cells - second.cells
    text = f"The {first} {_needs(first)} among {cell_list(first.cells)}. The {second} {_needs(second)}."
    if not own:
        text += f" It touches {'both' if len(shared) == 2 else 'all'} of those cells"
        if finding.clash:
            return f"{text}, which would give it {_less(first.needs, second.needs)} too many."
        others = "other neighbour" if len(finding.safe) == 1 else "other neighbours"
        return (
            f"{text}, which leaves {_less(second.needs, first.needs)} for its {others}, so {_are(finding.safe, False)}."
        )
    text += f" The cells that they share, {cell_list(shared)}, can therefore hold at most {second.needs}."
    text += f" That leaves at least {_less(first.needs, second.needs)} for"
    if finding.clash:
        return f"{text} {cell_list(own)}, where there is room for only {len(own)}."
    text += f" {cell_list(own)}, so {'it is a mine' if len(own) == 1 else 'they are mines'}."
    if finding.safe:
        text += f" The shared cells then hold exactly {second.needs}, which is all that the {second} needs,"
        text += f" so {_are(finding.safe, False)}."
    return text


def naming(pattern: str, clues: list[Reading]) -> str:
    part = "part of " if pattern.count("-") > 1 else ""
    reduced = ", counting only the mines still needed" if any(clue.needs != clue.shows for clue in clues) else ""
    return f"This is {part}the {pattern} pattern{reduced}."


def total(rule: Rule, clues: list[Reading], finding: Finding, position: Position, known: Known) -> str:
    terms, covered, others = count(rule, clues, position, known)
    mines, left, held = position.board.total_mines or 0, position.mines_left(known), sum(terms)
    text = f"The board has {counted(mines, 'mine')}"
    placed = _placed(position.flags, sum(known.values()))
    if left < 0:
        return f"{text}, but we have {placed}, which is {_less(mines - left, mines)} too many."
    text += f". With {placed}, that leaves {_less(mines, mines - left)} to place." if placed else "."
    if not clues:
        room, there = counted(others, "undecided cell"), "is" if others < 2 else "are"
        if finding.clash:
            return f"{text} But there {there} {f'only {room}' if others else 'no undecided cell'}."
        if finding.safe:
            return f"{text} So no undecided cell holds a mine, and {_are(finding.safe, False)}."
        return f"{text} There {there} just {room}, so {_all(finding, others)}."
    overlap = len(covered) < sum(len(clue.cells) for clue in clues)
    text += f" {_held(rule, clues, terms, overlap)}"
    if finding.clash and rule == "at least":
        return f"{text} That is {_less(held, left)} too many."
    bound = f"{'at most' if rule == 'at least' else 'at least'} " if overlap else ""
    text += f" That leaves {bound}{_less(left, held)}"
    room = counted(others, "other undecided cell")
    if finding.clash:
        return f"{text} to go elsewhere, but the board has {f'only {room}' if others else 'no other undecided cell'}."
    return f"{text} for the {'only other undecided cell' if others == 1 else room}, so {_all(finding, others)}."


def _held(rule: Rule, clues: list[Reading], terms: list[int], overlap: bool) -> str:
    """What some clues hold between them."""
    if len(clues) == 1:
        return f"The {clues[0]} {_needs(clues[0])} among {cell_list(clues[0].cells)}."
    named = f"The clues at {cell_list([clue.cell for clue in clues], MOST_LISTED)}"
    mines = _sum(terms) + counted(sum(terms), "mine")
    if not overlap:
        return f"{named} share no undecided cell, and still need {mines}."
    if rule == "at most":
        return f"{named} still need {mines}. They may share some, so they hold at most {sum(terms)}."
    needs = [clue.needs for clue in clues]
    repeats = sum(needs) - sum(terms)
    return (
        f"{named} still need {_sum(needs)}{counted(sum(needs), 'mine')}. Mines in the cells that they share "
        f"can save at most {repeats} of those, so they hold at least {_less(sum(needs), repeats)}."
    )


def _sum(terms: list[int]) -> str:
    return f"{' + '.join(map(str, terms))} = " if len(terms) <= MOST_LISTED else ""


def _all(finding: Finding, cells: int) -> str:
    """The value of as many `cells`, of which a finding names only those that matter to the reason."""
    named, mine = finding.mines or finding.safe, bool(finding.mines)
    if len(named) == cells:
        return _are(named, mine)
    return f"they are {'both' if cells == 2 else 'all'} {'mines' if mine else 'safe'}, including {cell_list(named)}"


def _are(cells: Set[Cell], mine: bool) -> str:
    if len(cells) == 1:
        return f"{cell_list(cells)} is {'a mine' if mine else 'safe'}"
    return f"{cell_list(cells)} are {'mines' if mine else 'safe'}"


def _less(number: int, taken: int) -> str:
    return f"{number} - {taken} = {number - taken}"


def _placed(flags: int, found: int) -> str:
    return joined([counted(number, noun) for number, noun in ((flags, "flag"), (found, "known mine")) if number])


def _needs(clue: Reading) -> str:
    if clue.needs == clue.shows:
        return f"needs {counted(clue.needs, 'mine')}"
    if not clue.needs:
        return f"touches {_placed(clue.flags, clue.found)}, so it needs no more mines"
    more = f"{clue.shows} - {clue.shows - clue.needs} = {counted(clue.needs, 'more mine')}"
    return f"touches {_placed(clue.flags, clue.found)}, so it needs {more}"
