"""Who is here, who waits and who plays. Nothing here awaits, so no two changes can interleave."""

import asyncio
from hmac import compare_digest
from weakref import WeakValueDictionary

from ...core.errors import UsageError
from ..rules import Rules
from .match import Match, Player
from .outbox import Outbox
from .store import Account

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

    def solo(self, player: Player, rules: Rules, *, keep_queue: bool = False) -> None:
        self._free(player)
        if player in self._waiting and not keep_queue:
            self.unqueue(player)
        self._open(Match(rules, player))

    def queue(self, player: Player, role: str, *, keep_solo: bool = False) -> Player | None:
        """The opponent, if one was waiting."""
        if player.match is not None and not (keep_solo and player.match.bomber is None):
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
            raise UsageError("finish or leave your game first")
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
