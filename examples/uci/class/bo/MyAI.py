"""An agent that only uncovers the neighbours of a 0, and then leaves."""

from itertools import product

from Action import Action
from AI import AI


class MyAI(AI):
    def __init__(self, rowDimension, colDimension, totalMines, startX, startY):
        self.unseen = set(product(range(colDimension), range(rowDimension))) - {(startX, startY)}
        self.todo, self.last = [], (startX, startY)

    def getAction(self, number):
        x, y = self.last
        if number == 0:
            around = self.unseen.intersection(product((x - 1, x, x + 1), (y - 1, y, y + 1)))
            self.unseen -= around
            self.todo += around
        if not self.todo:
            return Action(AI.Action.LEAVE)
        self.last = self.todo.pop()
        return Action(AI.Action.UNCOVER, *self.last)
