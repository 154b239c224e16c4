"""A faulty answer: it never compares two sentences, and its Sentence returns None when it knows nothing."""

from itertools import product


class Sentence:
    def __init__(self, cells, count):
        self.cells, self.count = set(cells), count

    def known_mines(self):
        return self.cells if self.count == len(self.cells) else None

    def known_safes(self):
        return self.cells if self.count == 0 else None

    def mark_mine(self, cell):
        self.count -= cell in self.cells
        self.mark_safe(cell)

    def mark_safe(self, cell):
        self.cells = self.cells - {cell}


class MinesweeperAI:
    def __init__(self, height=8, width=8):
        self.board = set(product(range(height), range(width)))
        self.moves_made, self.safes, self.mines, self.knowledge = set(), set(), set(), []

    def mark_mine(self, cell):
        self.mines.add(cell)

    def mark_safe(self, cell):
        self.safes.add(cell)

    def add_knowledge(self, cell, count):
        self.moves_made.add(cell)
        self.mark_safe(cell)
        around = {(i, j) for i, j in self.board if abs(i - cell[0]) <= 1 and abs(j - cell[1]) <= 1}
        self.knowledge.append(Sentence(around, count))
        known = None
        while known != (known := len(self.safes) + len(self.mines)):
            for sentence in self.knowledge:
                for other in sentence.cells & (self.safes | self.mines):
                    (sentence.mark_mine if other in self.mines else sentence.mark_safe)(other)
                self.mines |= sentence.known_mines() or set()
                self.safes |= sentence.known_safes() or set()

    def make_safe_move(self):
        return min(self.safes - self.moves_made, default=None)

    def make_random_move(self):
        return min(self.board - self.moves_made - self.mines, default=None)
