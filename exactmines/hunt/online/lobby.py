"""The players and games that the server holds in memory.

A `Participant` is a player, with an `Outbox` for each open tab. A `HostedGame` is a `Hunt` with its players and its
clock. The `Lobby` pairs players, and opens and closes games. None of the three awaits, so no two changes interleave.
"""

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
from ...core.records import Record
from ..game import Hunt, Rules
from ..report import click_record, ending_record, rules_record
from .protocol import Outbox
from .store import Account

MAX_CONNECTIONS = 500
MAX_GAMES = MAX_CONNECTIONS + 100  # more than the connections, so that at this limit some game is unattended
MAX_SET_ASIDE = 4  # solo games of one player
MAX_RECEIPTS = 256  # of one player; a connection may send only 100 requests at once
PLACING_SECONDS = 60
KEPT_SECONDS = 600  # how long an unattended game is kept after its clock has run out
OTHER_ROLE = {"bomber": "disarmer", "disarmer": "bomber"}
_STILL_PLAYING = "finish or give up your game first"


class Receipts:
    """The ids of a player's latest moves that succeeded, so that a move counts once however often it is sent."""

    def __init__(self) -> None:
        self._done: deque[str] = deque(maxlen=MAX_RECEIPTS)
        self._turn = asyncio.Lock()  # a copy may come on a new connection while the first still waits for the disk

    async def once(self, request_id: str | None, work: Callable[[], Awaitable[None]]) -> None:
        """Do `work`, unless it was done under this id. A move that was refused may be tried again."""
        if request_id is None:
            return await work()
        async with self._turn:
            if request_id not in self._done:
                await work()
                self._done.append(request_id)


@dataclass(eq=False)
class Participant:
    """An account with all its open tabs, or a guest. The solo games `set_aside` return when `game` is left."""

    account: Account | None = None
    tabs: set[Outbox] = field(default_factory=set)
    game: "HostedGame | None" = None
    set_aside: "deque[HostedGame]" = field(default_factory=lambda: deque(maxlen=MAX_SET_ASIDE))
    receipts: Receipts = field(default_factory=Receipts)

    @property
    def name(self) -> str | None:
        return None if self.account is None else self.account.name

    @property
    def opponent(self) -> "Participant | None":
        if self.game is None:
            return None
        return self.game.bomber if self is self.game.hunter else self.game.hunter

    def send(self, kind: str, fields: Record) -> None:
        for tab in self.tabs:
            tab.send(kind, fields)

    def show_game(self) -> None:
        if self.game is None or not self.game.saving:
            self.send("game", {"game": self.game and self.game.record(self)})


class HostedGame:
    """One game, and what each of its players may see. Without a bomber it is a solo game.

    While the score is `saving`, the game is sent to nobody, so that no player sees a win that could still be lost.
    """

    def __init__(self, rules: Rules, hunter: Participant, bomber: Participant | None = None) -> None:
        self.rules, self.hunter, self.bomber = rules, hunter, bomber
        self.id, self.secret = secrets.token_hex(8), None if bomber else secrets.token_urlsafe(32)
        self._stopwatch = Stopwatch()
        self.hunt = None if bomber else Hunt(rules=rules, clock=self._stopwatch.seconds)
        self.saving = self.scored = False
        self._mine: Cell | None = None
        self._gave_up: Participant | None = None
        self._placing_ends = monotonic() + PLACING_SECONDS
        self._set_alarm()

    @property
    def phase(self) -> str:
        if self.hunt is not None:
            return "hunting" if self.hunt.outcome is None else "over"
        return "placing" if self._gave_up is None and self._seconds_left() else "over"

    @property
    def players(self) -> list[Participant]:
        return [player for player in (self.hunter, self.bomber) if player and player.game is self]

    @property
    def attended(self) -> bool:
        return any(player.tabs for player in self.players)

    @property
    def has_score_to_save(self) -> bool:
        """Only a win at the default settings is ranked, and only once."""
        return self.hunt is not None and self.hunt.won and self.rules == Rules() and not self.scored

    @property
    def next_click(self) -> int:
        return 1 if self.hunt is None else len(self.hunt.clicks) + 1

    def place(self, player: Participant, cell: Cell) -> None:
        if player is not self.bomber or self.phase != "placing":
            raise UsageError("only the bomber places the mine, once, before the hunt")
        self.hunt, self._mine = Hunt(rules=self.rules, mine=cell), cell
        self._check_time()
        self.show()

    def click(self, player: Participant, cell: Cell) -> None:
        if player is not self.hunter:
            raise UsageError("only the disarmer clicks")
        if self.hunt is None or self.hunt.click(cell) is None:
            raise UsageError("the game is over" if self.phase == "over" else "the mine has not been placed yet")
        if self._stopwatch.paused:
            self._stopwatch.resume()
            self._set_alarm()

    def give_up(self, player: Participant) -> None:
        """End the game, unless it is over already."""
        if self.phase == "over":
            return
        self._gave_up = player
        if self.hunt is not None:
            self.hunt.give_up()
        self.show()

    def pause(self) -> None:
        """Stop the clock of a solo game until its next click."""
        self._stopwatch.pause()
        self.stop_clock()

    def stop_clock(self) -> None:
        self._alarm.cancel()

    def show(self) -> None:
        if self.phase == "over":
            self.stop_clock()
        for player in self.players:
            player.show_game()

    def record(self, player: Participant) -> Record:
        phase, hunt, opponent = self.phase, self.hunt, player.opponent
        mine = self._mine if player is self.bomber else hunt.mine if hunt and phase == "over" else None
        return {
            "id": self.id,
            "role": self._role(player),
            "opponent": opponent and opponent.name,
            "opponent_online": bool(opponent and opponent.game is self and opponent.tabs),
            "opponent_left": bool(opponent and opponent.game is not self),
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

    def _role(self, player: Participant) -> str:
        return "solo" if self.bomber is None else "bomber" if player is self.bomber else "disarmer"

    def _seconds_left(self) -> float:
        return max(0.0, self._placing_ends - monotonic()) if self.hunt is None else self.hunt.seconds_left

    def _check_time(self) -> None:
        """End the game if its time is up. Otherwise set the alarm anew: a timer may be a little early."""
        self.stop_clock()
        if self.phase == "over":
            self.show()
        else:
            self._set_alarm()

    def _set_alarm(self) -> None:
        self._alarm = asyncio.get_running_loop().call_later(self._seconds_left(), self._check_time)


class Lobby:
    """Who is here, who waits and who plays. A game is unattended while none of its players has a tab open."""

    def __init__(self) -> None:
        self._players: WeakValueDictionary[Account, Participant] = WeakValueDictionary()
        self._waiting: dict[Participant, str] = {}  # in order of arrival; one role each, so nobody meets themselves
        self._games: set[HostedGame] = set()
        self._unattended: dict[HostedGame, asyncio.TimerHandle] = {}

    def player(self, account: Account) -> Participant:
        return self._players.setdefault(account, Participant(account))

    def solo_player(self, secret: str) -> Participant | None:
        wanted = secret.encode(errors="replace")
        for game in self._games:
            if game.secret and compare_digest(game.secret.encode(), wanted):
                return game.hunter
        return None

    def arrive(self, player: Participant, tab: Outbox) -> None:
        player.tabs.add(tab)
        if player in self._waiting:
            tab.send("queued", {"role": self._waiting[player]})
        if player.game is None:
            tab.send("game", {"game": None})
        else:
            self._players_changed(player.game)

    def depart(self, player: Participant, tab: Outbox) -> None:
        player.tabs.discard(tab)
        if player in self._waiting:
            tab.send("queued", {"role": None})
        if not player.tabs:
            self._waiting.pop(player, None)
            if player.game is not None:
                self._players_changed(player.game)

    def solo(self, player: Participant, rules: Rules) -> None:
        self._take_out_of_game(player)
        self._open(HostedGame(rules, player))

    def queue(self, player: Participant, role: str) -> Participant | None:
        """Pair the player with the first who waits in the other role, and return that one. Otherwise wait too."""
        if player.game is not None and player.game.bomber is not None:
            self.leave(player)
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
            self._open(HostedGame(Rules(), other, player) if role == "bomber" else HostedGame(Rules(), player, other))
        return other

    def unqueue(self, player: Participant) -> None:
        self._waiting.pop(player, None)
        player.send("queued", {"role": None})

    def leave(self, player: Participant) -> None:
        """Go from a game that is over to the solo game that was set aside last, or to none."""
        if player.game is not None and player.game.phase != "over":
            raise UsageError(_STILL_PLAYING)
        self._take_out_of_game(player)
        if player.set_aside:
            self._open(player.set_aside.pop())
        else:
            player.show_game()

    def hand_over(self, guest: Participant, player: Participant) -> None:
        """Give a guest's solo game to the account that logs in. It is set aside if the account has a game already."""
        if (game := guest.game) is None:
            return
        if player.game is not None and player.game.bomber is None and player.game.phase == "over":
            self._take_out_of_game(player)
        if player.game is None:
            guest.game, game.hunter, player.game = None, player, game
        else:
            self._set_aside(guest, player)
        guest.show_game()

    def _set_aside(self, player: Participant, owner: Participant) -> None:
        """Take the player out of their game. A solo game that is going on is paused, and kept for `owner`."""
        game = player.game
        self._take_out_of_game(player)
        if game is not None and game.phase != "over":
            game.pause()
            game.hunter = owner
            owner.set_aside.append(game)

    def _take_out_of_game(self, player: Participant) -> None:
        if (game := player.game) is None:
            return
        if game.bomber is not None and game.phase != "over":
            raise UsageError(_STILL_PLAYING)
        player.game = None
        self._players_changed(game)

    def _open(self, game: HostedGame) -> None:
        if len(self._games) >= MAX_GAMES:
            # Close the game that has been unattended longest. Guests' games go first, since anyone can open many.
            self._close(min(self._unattended, key=lambda old: old.hunter.account is not None))
        self._games.add(game)
        for player in filter(None, (game.hunter, game.bomber)):
            player.game = game
        game.show()

    def _players_changed(self, game: HostedGame) -> None:
        if not game.players:
            return self._close(game)
        self._cancel_closing(game)
        if not game.attended:
            seconds = KEPT_SECONDS + (game.hunt.seconds_left if game.hunt else 0)
            self._unattended[game] = asyncio.get_running_loop().call_later(seconds, self._close, game)
        game.show()

    def _cancel_closing(self, game: HostedGame) -> None:
        if timer := self._unattended.pop(game, None):
            timer.cancel()

    def _close(self, game: HostedGame) -> None:
        self._cancel_closing(game)
        self._games.remove(game)
        game.stop_clock()
        for player in game.players:
            player.game = None
            player.set_aside.clear()


class Stopwatch:
    """A clock that can be paused."""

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
