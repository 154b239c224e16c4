"""One game on the server: who plays it, its clock, and what each of them may see."""

import asyncio
import secrets
from collections import deque
from dataclasses import dataclass, field
from time import monotonic

from ...core.board import Cell
from ...core.errors import UsageError
from ...render.records import Record
from ..game import Hunt
from ..records import click_record, ending_record, rules_record
from ..rules import Rules
from .outbox import Outbox
from .receipts import Receipts
from .stopwatch import Stopwatch
from .store import Account

PLACING_SECONDS = 60
MAX_SET_ASIDE = 4


@dataclass(eq=False)
class Player:
    """An account with all its open tabs, or a guest. The solo games `set_aside` wait for `match` to be dismissed."""

    account: Account | None = None
    tabs: set[Outbox] = field(default_factory=set)
    match: "Match | None" = None
    set_aside: "deque[Match]" = field(default_factory=lambda: deque(maxlen=MAX_SET_ASIDE))
    receipts: Receipts = field(default_factory=Receipts)

    @property
    def name(self) -> str | None:
        return None if self.account is None else self.account.name

    @property
    def opponent(self) -> "Player | None":
        if self.match is None:
            return None
        return self.match.bomber if self is self.match.hunter else self.match.hunter

    def send(self, kind: str, fields: Record) -> None:
        for tab in self.tabs:
            tab.send(kind, fields)

    def show_game(self) -> None:
        if self.match is None or not self.match.saving:
            self.send("game", {"game": self.match and self.match.record(self)})


class Match:
    """Without a bomber it is a solo game. While `saving` a score, it shows nobody the win."""

    def __init__(self, rules: Rules, hunter: Player, bomber: Player | None = None) -> None:
        self.rules, self.hunter, self.bomber = rules, hunter, bomber
        self.id, self.secret = secrets.token_hex(8), None if bomber else secrets.token_urlsafe(32)
        self._stopwatch = Stopwatch()
        self.hunt = None if bomber else Hunt(rules=rules, clock=self._stopwatch.seconds)
        self.saving = False
        self._mine: Cell | None = None
        self._reason: str | None = None
        self._gave_up: Player | None = None
        self._placing_ends = monotonic() + PLACING_SECONDS
        self._set_alarm()

    @property
    def phase(self) -> str:
        if self.hunt is not None:
            return "hunting" if self.hunt.outcome is None else "over"
        return "placing" if self._reason is None and self._seconds_left() else "over"

    @property
    def players(self) -> list[Player]:
        return [player for player in (self.hunter, self.bomber) if player and player.match is self]

    @property
    def attended(self) -> bool:
        return any(player.tabs for player in self.players)

    @property
    def next_click(self) -> int:
        return 1 if self.hunt is None else len(self.hunt.clicks) + 1

    def place(self, player: Player, cell: Cell) -> None:
        if player is not self.bomber or self.phase != "placing":
            raise UsageError("only the bomber places the mine, once, before the hunt")
        self.hunt, self._mine = Hunt(rules=self.rules, mine=cell), cell
        self._ring()

    def click(self, player: Player, cell: Cell) -> Hunt:
        if player is not self.hunter:
            raise UsageError("only the disarmer clicks")
        if self.hunt is None or self.hunt.click(cell) is None:
            raise UsageError("the game is over" if self.phase == "over" else "the mine has not been placed yet")
        if self._stopwatch.paused:
            self._stopwatch.resume()
            self._set_alarm()
        return self.hunt

    def give_up(self, player: Player, wording: str) -> None:
        """Unless the game is over."""
        if self.phase == "over":
            return
        self._gave_up = player
        if self.bomber is not None:
            self._reason = f"{player.name} {wording}."
        if self.hunt is not None:
            self.hunt.give_up()
        self.show()

    def pause(self) -> None:
        """A solo game, until its next click."""
        self._stopwatch.pause()
        self.stop_clock()

    def stop_clock(self) -> None:
        self._alarm.cancel()

    def show(self) -> None:
        if self.phase == "over":
            self.stop_clock()
            if self.hunt is None and self._reason is None:
                self._reason = "The mine was not placed in time."
        for player in self.players:
            player.show_game()

    def record(self, player: Player) -> Record:
        phase, hunt, opponent = self.phase, self.hunt, player.opponent
        mine = self._mine if player is self.bomber else hunt.mine if hunt and phase == "over" else None
        return {
            "id": self.id,
            "role": self._role(player),
            "opponent": opponent and opponent.name,
            "opponent_online": bool(opponent and opponent.match is self and opponent.tabs),
            "opponent_left": bool(opponent and opponent.match is not self),
            "phase": phase,
            "paused": self._stopwatch.paused,
            "rules": rules_record(self.rules),
            "placed": self._mine is not None,
            "seconds_left": 0 if phase == "over" else self._seconds_left(),
            "clicks": [click_record(click) for click in hunt.clicks] if hunt else [],
            "mine": mine,
            "ending": ending_record(hunt) if hunt and phase == "over" else None,
            "reason": self._reason,
            "gave_up": self._gave_up and self._role(self._gave_up),
            "rejoin": self.secret,
            "set_aside": len(player.set_aside),
        }

    def _role(self, player: Player) -> str:
        return "solo" if self.bomber is None else "bomber" if player is self.bomber else "disarmer"

    def _seconds_left(self) -> float:
        return max(0.0, self._placing_ends - monotonic()) if self.hunt is None else self.hunt.seconds_left

    def _ring(self) -> None:
        """End the game if its time is up. Otherwise set the alarm anew: a timer may be a little early."""
        self.stop_clock()
        if self.phase == "over":
            self.show()
        else:
            self._set_alarm()

    def _set_alarm(self) -> None:
        self._alarm = asyncio.get_running_loop().call_later(self._seconds_left(), self._ring)
