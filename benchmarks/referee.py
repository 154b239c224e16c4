"""What refereeing costs, beyond the player's own time, in units of our own agent's game on the same layout."""

from collections.abc import Callable
from random import Random
from time import process_time

from exactmines import Board, Layout, solve
from exactmines.game import Game, play, random_layout
from exactmines.game.state import GameState

from .harness import in_fresh_process, table

COURSE = {"width": 50, "height": 50, "mines": 500}
GAMES, SLOW_GAMES = 20, 5

Script = Callable[[Layout, Game], list[object]]
"""The moves to try, in order. They are listed before the clock starts, so the player takes next to no time."""


def as_ours(_layout: Layout, ours: Game) -> list[object]:
    return [{"open": move.cell, "flag": ("flag", move.cell), "hint": "hint"}[move.action] for move in ours.moves]


def without_flags(_layout: Layout, ours: Game) -> list[object]:
    return [move.cell if move.action == "open" else "hint" for move in ours.moves if move.action != "flag"]


def only_hints(layout: Layout, _ours: Game) -> list[object]:
    return ["hint"] * (layout.width * layout.height)


def lucky_guesses(layout: Layout, _ours: Game) -> list[object]:
    """The safe cells in random order. No honest player survives that: it is the referee's hard case."""
    cells = [(row, col) for row in range(layout.height) for col in range(layout.width)]
    Random(0).shuffle(cells)
    return [cell for cell in cells if cell not in layout.mines]


def following(moves: list[object]) -> Callable[[Board], object]:
    """A player that makes these moves, but for those that a 0 has made for it."""
    ahead = iter(moves)

    def player(board: Board) -> object:
        for move in ahead:
            match move:
                case (int(row), int(col)) if board.rows[row][col] != "?":
                    continue
            return move
        return None

    return player


def refereed(layout: Layout, seed: int, moves: list[object]) -> None:
    if not play(layout, seed=seed, player=following(moves)).won:
        raise AssertionError(f"the game of seed {seed} was not played to its end")


def solved_at_each_move(layout: Layout, seed: int, moves: list[object]) -> None:
    """The baseline. It only solves, and gives no verdicts."""
    state = GameState(layout)
    hints = state.hints(Random(f"hints {seed}"))
    player = following(moves)
    while not state.over:
        solve(board := state.view.board())
        move = player(board)
        index = next(hints) if move == "hint" else state.view.index(move)
        state.open(index, "script")
        state.flood(index)


def row(name: str, script: Script, judge: Callable[..., None], games: int) -> list[object]:
    own, costs = [], []
    for seed in range(games):
        layout = random_layout(**COURSE, seed=seed)
        began = process_time()
        ours = play(layout, seed=seed)
        own.append(process_time() - began)
        moves = script(layout, ours)
        began = process_time()
        judge(layout, seed, moves)
        costs.append(process_time() - began)
    means = [f"{1000 * sum(times) / games:.0f} ms" for times in (own, costs)]
    return [name, games, *means, f"{sum(costs) / sum(own):.1f}x", f"{max(c / o for c, o in zip(costs, own)):.1f}x"]


def rows() -> list[list[object]]:
    play(random_layout(**COURSE))  # loads the solver
    return [
        row("our agent's moves", as_ours, refereed, GAMES),
        row("the same without flags", without_flags, refereed, GAMES),
        row("only hints", only_hints, refereed, GAMES),
        row("safe cells in random order", lucky_guesses, refereed, SLOW_GAMES),
        row("baseline: no flags, `solve` at each move", without_flags, solved_at_each_move, SLOW_GAMES),
    ]


def main() -> None:
    table(["player", "games", "our agent's game", "refereed game", "ratio", "worst ratio"], in_fresh_process(rows))
