"""Minesweeper as a Gymnasium environment, with the exact probabilities beside each observation."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ..analysis.odds_array import probability_array
from ..core.board import CLUES, MINE, Cell, check_size, redrawn, whole_number
from ..core.errors import UsageError
from ..game.generate.series import generate_layouts
from ..game.judging.verdicts import Kind, kind_of_opening
from ..game.random_layouts import check_room
from ..game.state import GameState

Cells = NDArray[np.int8]

MINE_REWARD, ILLEGAL_REWARD = -1.0, -0.1

_VALUES = np.full(256, -1, np.int8)  # of each symbol of a view
_VALUES[list(CLUES.encode())] = range(9)

# The digits 1 to 8, as five rows of three pixels. Each row is one octal digit.
_DIGITS = "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757"
_INKS = "0000d0", "007800", "d00000", "000070", "700000", "007070", "000000", "505050"


class MinesweeperEnv(gymnasium.Env[Cells, int]):
    """An action, `row * width + col`, opens a cell. The first is safe, and with `no_guess` reasoning wins from it.

    The reward is the share of all safe cells that the step opened, so a win adds up to 1. Without `judge`, `info` has
    no `probabilities` and no `kind`.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        width: int = 9,
        height: int = 9,
        mines: int = 10,
        *,
        no_guess: bool = False,
        judge: bool = True,
        render_mode: str | None = None,
    ) -> None:
        check_size(whole_number(height, "height"), whole_number(width, "width"))
        check_room(width, height, mines, min(width, 3) * min(height, 3) if no_guess else 1)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise UsageError(f"the render mode is ansi or rgb_array, not {render_mode!r}")
        self._width, self._height, self._mines, self._no_guess, self._judge = width, height, mines, no_guess, judge
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(-1, 8, (height, width), np.int8)
        self.action_space = gymnasium.spaces.Discrete(height * width)  # type: ignore[assignment]
        self._begin()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        super().reset(seed=seed)
        self._begin()
        return self._cells.copy(), self._info()

    def step(self, action: int) -> tuple[Cells, float, bool, bool, dict[str, Any]]:
        cell = divmod(whole_number(action, "action", most=self._cells.size - 1), self._width)
        if self._state is not None and self._state.over:
            raise UsageError("the game is over: call reset")
        self._steps += 1
        is_legal = self._cells[cell] < 0
        kind = {"kind": self._kind(cell) if is_legal else "illegal"} if self._judge else {}
        reward = self._open(cell) if is_legal else ILLEGAL_REWARD
        over = self._state is not None and self._state.over
        # Only illegal moves can make a game this long.
        return self._cells.copy(), reward, over, not over and self._steps >= 2 * self._cells.size, self._info() | kind

    def render(self) -> Any:
        exploded = [self._state.exploded] if self._state and self._state.exploded else []
        if self.render_mode == "ansi":
            hidden = ["?" * self._width] * self._height
            return "\n".join(redrawn(self._state.view.board(), {MINE: exploded}) if self._state else hidden)
        return _picture(self._cells, exploded) if self.render_mode == "rgb_array" else None

    def _begin(self) -> None:
        self._state: GameState | None = None  # the mines are dealt around the first click
        self._cells = np.full((self._height, self._width), -1, np.int8)
        self._steps = 0
        self._count()

    def _open(self, cell: Cell) -> float:
        if self._state is None:
            (layout,) = generate_layouts(
                width=self._width,
                height=self._height,
                mines=self._mines,
                no_guess=self._no_guess,
                start=cell,
                seed=int(self.np_random.integers(2**63)),
            )
            self._state = GameState(layout)
        state, view, before = self._state, self._state.view, self._state.unopened
        state.open(view.index(cell), "player")
        if state.exploded:
            return MINE_REWARD
        state.flood(view.index(cell))
        symbols = np.frombuffer(bytes(view.symbols), np.uint8, self._height * view.stride, view.stride)
        self._cells = _VALUES.take(symbols.reshape(self._height, view.stride)[:, :-1])
        self._count()
        return (before - state.unopened) / (self._cells.size - self._mines)

    def _count(self) -> None:
        self._chances = probability_array(self._cells, self._mines) if self._judge else np.empty(0)

    def _kind(self, cell: Cell) -> Kind:
        """Only a forced cell has a probability of exactly 0 or 1."""
        risk = self._chances[cell]
        return kind_of_opening(None if 0 < risk < 1 else bool(risk), lambda: bool((self._chances == 0).any()))

    def _info(self) -> dict[str, Any]:
        won = self._state is not None and self._state.outcome == "won"
        info: dict[str, Any] = {"action_mask": (self._cells < 0).view(np.int8).ravel(), "won": won}
        # An open cell has no mine. Gymnasium's checker would take two NaNs for a difference between equal games.
        return info | {"probabilities": np.fmax(self._chances, 0)} if self._judge else info


def _picture(cells: Cells, exploded: list[Cell]) -> NDArray[np.uint8]:
    tiles = np.full((11, 16, 16, 3), 128, np.uint8)  # for the clues, the mine that was hit, and last a hidden cell
    tiles[:, 1:, 1:], tiles[9, 1:, 1:], tiles[10, 1:, 1:] = 240, (220, 30, 30), (170, 180, 195)
    for clue, (rows, ink) in enumerate(zip(_DIGITS, _INKS), 1):
        inked = np.array([[int(row) & bit > 0 for bit in (4, 2, 1)] for row in rows]).repeat(2, 0).repeat(2, 1)
        tiles[clue, 3:13, 5:11][inked] = list(bytes.fromhex(ink))
    shown = cells.copy()
    for cell in exploded:
        shown[cell] = 9
    picture: NDArray[np.uint8] = tiles[shown].swapaxes(1, 2).reshape(16 * len(cells), -1, 3)
    return picture
