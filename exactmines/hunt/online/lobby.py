"""Who is here, who waits and who plays. Nothing here awaits, so no two changes can interleave."""

import asyncio
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from hmac import compare_digest
from time import monotonic
from weakref import WeakValueDictionary

from ...core.board import Cell
from ...core.errors import UsageError
from ...render.records import Record
from ..game import Hunt, Rules
from ..report import click_record, ending_record, rules_record
from .protocol import Outbox
from .store import Account


class Stopwatch:
    def __init__(self) -> None:
        self._counted = 0.0
        self._running_since: float | None = monotonic()

    @property
    def paused(self) -> bool:
        return self._running_since is None

    def seconds(self) -> float:
        return self._counted + (0 if self._running_since is None else monotonic() - self._running_since)

    def pause(self) -> None:
        self._counted, self._running_since = self.seconds(), None

    def resume(self) -> None:
        self._counted, self._running_since = self.seconds(), monotonic()


REMEMBERED = 256  # a connection may send only 100 requests at once


class Receipts:
    """The ids of one player's latest requests that succeeded. One that was refused may be tried again."""

    def __init__(self) -> None:
        self._done: deque[str] = deque(maxlen=REMEMBERED)
        self._turn = asyncio.Lock()  # a copy may come on a new connection while the first still waits for the disk

    async def once(self, request_id: str | None, work: Callable[[], Awaitable[None]]) -> None:
        if request_id is None:
            return await work()
        async with self._turn:
            if request_id not in self._done:
                await work()
                self._done.append(request_id)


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
        self._gave_up: Player | None = None
        self._placing_ends = monotonic() + PLACING_SECONDS
        self._set_alarm()

    @property
    def phase(self) -> str:
        if self.hunt is not None:
            return "hunting" if self.hunt.outcome is None else "over"
        return "placing" if self._gave_up is None and self._seconds_left() else "over"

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

    def give_up(self, player: Player) -> None:
        """Unless the game is over."""
        if self.phase == "over":
            return
        self._gave_up = player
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


MAX_CONNECTIONS = 500
MAX_MATCHES = MAX_CONNECTIONS + 100  # so that when they run out, some are unattended
KEPT_SECONDS = 600
OTHER_ROLE = {"bomber": "disarmer", "disarmer": "bomber"}


class Lobby:
    def __init__(self) -> None:
        self._players: WeakValueDictionary[Account, Player] = WeakValueDictionary()
        self._waiting: dict[Player, str] = {}  # in order of arrival; one role each, so nobody meets themselves
        self._matches: set[Match] = set()
        self._unattended: dict[Match, asyncio.TimerHandle] = {}

    def player(self, account: Account) -> Player:
        return self._players.setdefault(account, Player(account))

    def solo_player(self, secret: str) -> Player | None:
        wanted = secret.encode(errors="replace")
        return next((m.hunter for m in self._matches if m.secret and compare_digest(m.secret.encode(), wanted)), None)

    def arrive(self, player: Player, tab: Outbox) -> None:
        player.tabs.add(tab)
        if player in self._waiting:
            tab.send("queued", {"role": self._waiting[player]})
        if player.match is None:
            tab.send("game", {"game": None})
        else:
            self._players_changed(player.match)

    def depart(self, player: Player, tab: Outbox) -> None:
        player.tabs.discard(tab)
        if player in self._waiting:
            tab.send("queued", {"role": None})
        if not player.tabs:
            self._waiting.pop(player, None)
            if player.match is not None:
                self._players_changed(player.match)

    def solo(self, player: Player, rules: Rules) -> None:
        self._free(player)
        self._open(Match(rules, player))

    def queue(self, player: Player, role: str) -> Player | None:
        """The opponent, if one was waiting."""
        if player.match is not None and player.match.bomber is not None:
            self.dismiss(player)
        if self._waiting.get(player) != role:
            self._waiting.pop(player, None)
        other = next((other for other, wants in self._waiting.items() if wants == OTHER_ROLE[role]), None)
        if other is None:
            self._waiting[player] = role
            player.send("queued", {"role": role})
        else:
            for paired in (other, player):
                self.unqueue(paired)
                self._set_aside(paired, paired)
            self._open(Match(Rules(), other, player) if role == "bomber" else Match(Rules(), player, other))
        return other

    def unqueue(self, player: Player) -> None:
        self._waiting.pop(player, None)
        player.send("queued", {"role": None})

    def dismiss(self, player: Player) -> None:
        """Go back from the player's game to the one that was set aside for it, or to none."""
        self._free(player)
        if player.set_aside:
            self._open(player.set_aside.pop())
        else:
            player.show_game()

    def hand_over(self, guest: Player, player: Player) -> None:
        """Give a guest's solo game to the account that it logs in to. The account's own game comes first."""
        if (match := guest.match) is None:
            return
        if player.match is not None and player.match.bomber is None and player.match.phase == "over":
            self._free(player)
        if player.match is None:
            guest.match, match.hunter, player.match = None, player, match
        else:
            self._set_aside(guest, player)
        guest.show_game()

    def _set_aside(self, player: Player, keeper: Player) -> None:
        """Free the player. A solo game that is going on is paused, and waits for `keeper`."""
        match = player.match
        self._free(player)
        if match is not None and match.phase != "over":
            match.pause()
            match.hunter = keeper
            keeper.set_aside.append(match)

    def _free(self, player: Player) -> None:
        if (match := player.match) is None:
            return
        if match.bomber is not None and match.phase != "over":
            raise UsageError("finish or give up your game first")
        player.match = None
        self._players_changed(match)

    def _open(self, match: Match) -> None:
        if len(self._matches) >= MAX_MATCHES:
            # The longest unattended, and a guest's before an account's, for those cost nothing to make.
            self._close(min(self._unattended, key=lambda old: old.hunter.account is not None))
        self._matches.add(match)
        for player in filter(None, (match.hunter, match.bomber)):
            player.match = match
        match.show()

    def _players_changed(self, match: Match) -> None:
        if not match.players:
            return self._close(match)
        self._keep(match)
        if not match.attended:
            seconds = KEPT_SECONDS + (match.hunt.seconds_left if match.hunt else 0)
            self._unattended[match] = asyncio.get_running_loop().call_later(seconds, self._close, match)
        match.show()

    def _keep(self, match: Match) -> None:
        if timer := self._unattended.pop(match, None):
            timer.cancel()

    def _close(self, match: Match) -> None:
        self._keep(match)
        self._matches.remove(match)
        match.stop_clock()
        for player in match.players:
            player.match = None
            player.set_aside.clear()
