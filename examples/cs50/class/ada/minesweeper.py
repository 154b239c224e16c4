"""A right answer, in the shape of the course's starter file."""

import random
from itertools import permutations, product


class Sentence:
    """Exactly `count` of `cells` are mines."""

    def __init__(self, cells, count):
        self.cells, self.count = set(cells), count

    def __eq__(self, other):
        return self.cells == other.cells and self.count == other.count

    def known_mines(self):
        return set(self.cells) if self.count == len(self.cells) else set()

    def known_safes(self):
        return set(self.cells) if self.count == 0 else set()

    def mark_mine(self, cell):
        if cell in self.cells:
            self.cells.remove(cell)
            self.count -= 1

    def mark_safe(self, cell):
        self.cells.discard(cell)


class MinesweeperAI:
    def __init__(self, height=8, width=8):
        self.height, self.width = height, width
        self.moves_made, self.safes, self.mines = set(), set(), set()
        self.knowledge = []

    def mark_mine(self, cell):
        self.mines.add(cell)
        for sentence in self.knowledge:
            sentence.mark_mine(cell)

    def mark_safe(self, cell):
        self.safes.add(cell)
        for sentence in self.knowledge:
            sentence.mark_safe(cell)

    def add_knowledge(self, cell, count):
        self.moves_made.add(cell)
        self.mark_safe(cell)
        nearby = product(range(cell[0] - 1, cell[0] + 2), range(cell[1] - 1, cell[1] + 2))
        around = {(i, j) for i, j in nearby if 0 <= i < self.height and 0 <= j < self.width}
        self.knowledge.append(Sentence(around - self.safes - self.mines, count - len(around & self.mines)))
        while self.mark_known_cells() | self.subtract_subsets():
            pass

    def mark_known_cells(self):
        mines = {cell for sentence in self.knowledge for cell in sentence.known_mines()}
        safes = {cell for sentence in self.knowledge for cell in sentence.known_safes()}
        for cell in mines:
            self.mark_mine(cell)
        for cell in safes:
            self.mark_safe(cell)
        self.knowledge = [sentence for sentence in self.knowledge if sentence.cells]
        return bool(mines or safes)

    def subtract_subsets(self):
        before = len(self.knowledge)
        for part, whole in permutations(self.knowledge, 2):
            if part.cells < whole.cells:
                rest = Sentence(whole.cells - part.cells, whole.count - part.count)
                if rest not in self.knowledge:
                    self.knowledge.append(rest)
        return len(self.knowledge) > before

    def make_safe_move(self):
        return min(self.safes - self.moves_made, default=None)

    def make_random_move(self):
        choices = set(product(range(self.height), range(self.width))) - self.moves_made - self.mines
        return random.choice(sorted(choices)) if choices else None
