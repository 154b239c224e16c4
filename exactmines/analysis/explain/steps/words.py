"""Each rule's arithmetic in plain English."""

from collections.abc import Collection, Set

from ....core.board import Cell
from ....core.phrases import Spell, cell_list, counted, joined
from .rules import Clue, Finding, Known, Premises, Rule, count

MOST_LISTED = 12


class StepWords:
    """The text of each kind of step, with its cells written by `spell`."""

    def __init__(self, spell: Spell) -> None:
        self._spell = spell

    def value(self, cell: Cell, mine: bool) -> str:
        return self._are({cell}, mine)

    def one(self, clue: Clue, finding: Finding, cleared: Set[Cell]) -> str:
        """`cleared` are the clue's neighbours that earlier steps made safe, though the board shows them hidden."""
        name, placed = self._name(clue), _placed(clue.flags, clue.found)
        if clue.needs < 0:
            return f"The {name} touches {placed}, which is {_less(clue.flags + clue.found, clue.shows)} too many."
        if not clue.shows:
            return f"The {name} has no mine around it, so {self._are(clue.cells, False)}."
        if not clue.needs:
            return f"The {name} already touches {placed}, so it needs no more: {self._are(clue.cells, False)}."
        since = f"with {self._cells(cleared)} safe, " if cleared else ""
        if finding.clash:
            room = f"room for only {len(clue.cells)}, in {self._cells(clue.cells)}" if clue.cells else "no room for any"
            return f"The {name} {_needs(clue)}. But {since}it has {room}."
        room = f"{since}it has just {counted(clue.needs, 'undecided neighbour')}".capitalize()
        return f"The {name} {_needs(clue)}. {room}, so {self._are(clue.cells, True)}."

    def two(self, first: Clue, second: Clue, finding: Finding) -> str:
        shared, own = first.cells & second.cells, first.cells - second.cells
        text = f"The {self._name(first)} {_needs(first)} among {self._cells(first.cells)}."
        text += f" The {self._name(second)} {_needs(second)}."
        if not own:
            text += f" It touches {'both' if len(shared) == 2 else 'all'} of those cells"
            if finding.clash:
                return f"{text}, which would give it {_less(first.needs, second.needs)} too many."
            others = "other neighbour" if len(finding.safe) == 1 else "other neighbours"
            rest = _less(second.needs, first.needs)
            return f"{text}, which leaves {rest} for its {others}, so {self._are(finding.safe, False)}."
        text += f" The cells that they share, {self._cells(shared)}, can therefore hold at most {second.needs}."
        text += f" That leaves at least {_less(first.needs, second.needs)} for"
        if finding.clash:
            return f"{text} {self._cells(own)}, where there is room for only {len(own)}."
        text += f" {self._cells(own)}, so {'it is a mine' if len(own) == 1 else 'they are mines'}."
        if finding.safe:
            text += f" The shared cells then hold exactly {second.needs}, which is all that"
            text += f" the {self._name(second)} needs, so {self._are(finding.safe, False)}."
        return text

    def total(self, rule: Rule, clues: list[Clue], finding: Finding, premises: Premises, known: Known) -> str:
        terms, covered, others = count(rule, clues, premises, known)
        mines, left, held = premises.board.total_mines or 0, premises.mines_left(known), sum(terms)
        text = f"The board has {counted(mines, 'mine')}"
        placed = _placed(premises.flags, sum(known.values()))
        if left < 0:
            return f"{text}, but we have {placed}, which is {_less(mines - left, mines)} too many."
        text += f". With {placed}, that leaves {_less(mines, mines - left)} to place." if placed else "."
        if not clues:
            room, there = counted(others, "undecided cell"), "is" if others < 2 else "are"
            if finding.clash:
                return f"{text} But there {there} {f'only {room}' if others else 'no undecided cell'}."
            if finding.safe:
                return f"{text} So no undecided cell holds a mine, and {self._are(finding.safe, False)}."
            return f"{text} There {there} just {room}, so {self._all(finding, others)}."
        overlap = len(covered) < sum(len(clue.cells) for clue in clues)
        text += f" {self._held(rule, clues, terms, overlap)}"
        if finding.clash and rule == "at least":
            return f"{text} That is {_less(held, left)} too many."
        bound = f"{'at most' if rule == 'at least' else 'at least'} " if overlap else ""
        text += f" That leaves {bound}{_less(left, held)}"
        room = counted(others, "other undecided cell")
        if finding.clash:
            room = f"only {room}" if others else "no other undecided cell"
            return f"{text} to go elsewhere, but the board has {room}."
        room = "only other undecided cell" if others == 1 else room
        return f"{text} for the {room}, so {self._all(finding, others)}."

    def _held(self, rule: Rule, clues: list[Clue], terms: list[int], overlap: bool) -> str:
        """What some clues hold between them."""
        if len(clues) == 1:
            return f"The {self._name(clues[0])} {_needs(clues[0])} among {self._cells(clues[0].cells)}."
        named = f"The clues at {self._cells([clue.cell for clue in clues], MOST_LISTED)}"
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

    def _all(self, finding: Finding, cells: int) -> str:
        """The value of as many `cells`, of which a finding names only those that matter to the reason."""
        named, mine = finding.mines or finding.safe, bool(finding.mines)
        if len(named) == cells:
            return self._are(named, mine)
        every = "both" if cells == 2 else "all"
        return f"they are {every} {'mines' if mine else 'safe'}, including {self._cells(named)}"

    def _are(self, cells: Set[Cell], mine: bool) -> str:
        if len(cells) == 1:
            return f"{self._cells(cells)} is {'a mine' if mine else 'safe'}"
        return f"{self._cells(cells)} are {'mines' if mine else 'safe'}"

    def _cells(self, cells: Collection[Cell], most: int = 8) -> str:
        return cell_list(cells, most, self._spell)

    def _name(self, clue: Clue) -> str:
        return clue.name(self._spell)


def pattern_sentence(pattern: str, clues: list[Clue]) -> str:
    part = "part of " if pattern.count("-") > 1 else ""
    reduced = ", counting only the mines still needed" if any(clue.needs != clue.shows for clue in clues) else ""
    return f"This is {part}the {pattern} pattern{reduced}."


def _sum(terms: list[int]) -> str:
    return f"{' + '.join(map(str, terms))} = " if len(terms) <= MOST_LISTED else ""


def _less(number: int, taken: int) -> str:
    return f"{number} - {taken} = {number - taken}"


def _placed(flags: int, found: int) -> str:
    return joined([counted(number, noun) for number, noun in ((flags, "flag"), (found, "known mine")) if number])


def _needs(clue: Clue) -> str:
    if clue.needs == clue.shows:
        return f"needs {counted(clue.needs, 'mine')}"
    if not clue.needs:
        return f"touches {_placed(clue.flags, clue.found)}, so it needs no more mines"
    more = f"{clue.shows} - {clue.shows - clue.needs} = {counted(clue.needs, 'more mine')}"
    return f"touches {_placed(clue.flags, clue.found)}, so it needs {more}"
