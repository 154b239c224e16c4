"""The kernel: a board's single-clue rules, fronts, counts and probabilities, fast on the positions of games.

    memory.py    flat arrays
    grid.py      the cells, and the single-clue rules
    fronts.py    groups and fronts, and their exact counts
    counter.py   the weights that the total gives them, the probabilities, and "what if?"
    arrays.pyx   many positions in one call, without the GIL

The modules are plain Python. The `.pxd` file beside each gives its C types, and with those Cython compiles it as the
package is installed. Without a compiler they are interpreted: every result is the same to the last bit, but about a
hundred times slower, so only look-ahead uses them then.

The arrays are sized once, and each write that a board could push past an end is checked first. Such a board is
*too dear*, and goes to the general counter. That also keeps a count to about a millisecond, so it needs no deadline.
"""

from ..core.board import Board
from . import memory

COMPILED = not (memory.__file__ or "").endswith((".py", ".pyc"))

MOST_INDICES = 16_000
"""The longest board that the kernel takes, with its margins. That is a little over 120x120."""

MOST_GROUPS, MOST_NODES, MOST_EDGES = 4000, 40_000, 80_000  # see fronts.py

MEMORY = 4 << 20
"""More bytes than a counter's arrays take."""


def takes(board: Board) -> bool:
    return (board.height + 2) * (board.width + 1) < MOST_INDICES
