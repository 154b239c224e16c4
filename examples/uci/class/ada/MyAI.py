"""An agent for UC Irvine's shell. It uses single clues and pairs of clues, and guesses when those prove nothing."""

from itertools import permutations, product

from Action import Action
from AI import AI


class MyAI(AI):
    def __init__(self, rowDimension, colDimension, totalMines, startX, startY):
        self.covered = set(product(range(colDimension), range(rowDimension)))  # (x, y), without the known mines
        self.mines, self.safe, self.clues = set(), set(), {}
        self.total, self.last = totalMines, (startX, startY)

    def getAction(self, number):
        self.covered.remove(self.last)
        x, y = self.last
        self.clues[self.last] = set(product((x - 1, x, x + 1), (y - 1, y, y + 1))), number
        while not self.safe and self.deduce():
            pass
        if not self.covered:
            return Action(AI.Action.LEAVE)
        self.last = self.safe.pop() if self.safe else min(self.covered, key=self.risk)
        return Action(AI.Action.UNCOVER, *self.last)

    def deduce(self):
        """Whether anything new was found."""
        self.clues = {
            at: (cells & self.covered, count - len(cells & self.mines))
            for at, (cells, count) in self.clues.items()
            if cells & self.covered
        }
        clues = [(set(), 0), *self.clues.values()]  # beside the empty clue, the rule for pairs is that for one
        for (first, more), (second, fewer) in permutations(clues, 2):
            if more - fewer == len(first - second) and first != second:
                self.mines |= first - second
                self.safe |= second - first
        found = bool(self.safe or self.mines & self.covered)
        self.covered -= self.mines
        return found

    def risk(self, cell):
        near = [count / len(cells) for cells, count in self.clues.values() if cell in cells]
        return max(near, default=(self.total - len(self.mines)) / len(self.covered)), cell
