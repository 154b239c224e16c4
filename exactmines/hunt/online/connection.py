"""One connection: reading its requests, passing each to its handler, and answering with `done` or `error`."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from time import time

from starlette.websockets import WebSocket

from ...core.errors import UsageError
from ...render.records import Record
from ..game import Rules
from ..report import rules_record
from . import protocol
from .accounts import Accounts, Throttle
from .lobby import OTHER_ROLE, Lobby, Match, Player
from .protocol import Outbox
from .store import Login, Store

NO_ACCOUNTS = "accounts are off: this server was started without --data"


class Site:
    """Without a store there are no accounts, and `store` and `accounts` raise UsageError."""

    def __init__(self, store: Store | None) -> None:
        self.lobby = Lobby()
        self.chatter = Throttle("messages", burst=10, every=1)
        self._kept = None if store is None else (store, Accounts(store))
        self.has_accounts = store is not None

    @property
    def store(self) -> Store:
        return self._storage()[0]

    @property
    def accounts(self) -> Accounts:
        return self._storage()[1]

    def _storage(self) -> tuple[Store, Accounts]:
        if self._kept is None:
            raise UsageError(NO_ACCOUNTS)
        return self._kept


PING_SECONDS, SILENT_SECONDS = 2, 10


class Identity:
    """A guest at first. It is one of `everyone` until it ends, so that a logout reaches every tab."""

    def __init__(self, site: Site, tab: Outbox, address: str, everyone: set["Identity"]) -> None:
        self._site, self._tab, self._address, self._everyone = site, tab, address, everyone
        self.player = Player(tabs={tab})
        self._login: Login | None = None
        self._expiry: asyncio.TimerHandle | None = None
        everyone.add(self)

    def end(self) -> None:
        self._everyone.remove(self)
        if self._expiry is not None:
            self._expiry.cancel()
        self._site.lobby.depart(self.player, self._tab)

    async def register(self, request: Record) -> None:
        await self._enter(*await self._site.accounts.register(*_credentials(request), self._address))

    async def login(self, request: Record) -> None:
        await self._enter(*await self._site.accounts.log_in(*_credentials(request), self._address))

    async def resume(self, request: Record) -> None:
        token = _secret(request, "token")
        if login := await self._login_with(token):
            await self._enter(login, token)
        else:
            self._become_guest("expired")

    async def logout(self, request: Record) -> None:
        """It names the login by its token, so that it can be sent again on a new connection."""
        if login := await self._login_with(_secret(request, "end_token")):
            await self._site.store.remove_login(login)
            for identity in self._everyone:
                if identity._login == login:
                    identity._become_guest("logged out")

    async def rejoin(self, request: Record) -> None:
        """The secret never stands in for a login: an account's game is rejoined only as that account."""
        player = self._site.lobby.solo_player(_secret(request, "secret"))
        if player is None or player.account != self.player.account:
            raise UsageError("that game is gone")
        if player is self.player:
            return player.show_game()
        self._site.lobby.depart(self.player, self._tab)
        self.player = player
        self._site.lobby.arrive(player, self._tab)

    async def _login_with(self, token: str) -> Login | None:
        return await self._site.accounts.resume(token) if self._site.has_accounts else None

    async def _enter(self, login: Login, token: str) -> None:
        guest, player = self.player, self._site.lobby.player(login.account)
        if guest.account is None:
            self._site.lobby.depart(guest, self._tab)
            self._site.lobby.hand_over(guest, player)
        self._become(player, login, {"token": token})
        self._expiry = asyncio.get_running_loop().call_later(login.expires - time(), self._become_guest, "expired")
        await send_history(self._site, player)

    def _become_guest(self, reason: str) -> None:
        self._become(self.player if self._login is None else Player(), None, {"token": None, "reason": reason})

    def _become(self, player: Player, login: Login | None, details: Record) -> None:
        if self._expiry is not None:
            self._expiry.cancel()
        if player is not self.player:
            self._site.lobby.depart(self.player, self._tab)
        self.player, self._login = player, login
        self._tab.send("account", {"name": player.name} | details)
        self._site.lobby.arrive(player, self._tab)


def _credentials(request: Record) -> tuple[str, str]:
    return protocol.name(request.get("name")), protocol.password(request.get("password"))


def _secret(request: Record, field: str) -> str:
    if not isinstance(secret := request.get(field), str):
        raise UsageError(f"the {field} must be a string")
    return secret


async def say(site: Site, player: Player, request: Record) -> None:
    opponent = player.opponent
    if player.account is None or opponent is None or opponent.account is None:
        raise UsageError("you have no opponent to talk to")
    if request.get("to", opponent.name) != opponent.name:
        raise UsageError("your opponent is someone else now")
    text = protocol.message(request.get("text"))
    site.chatter.take(player.account)
    said = await site.store.add_message(player.account, opponent.account, text)
    for reader, other in ((player, opponent), (opponent, player)):
        if reader.opponent is other:  # one who has moved on reads it when they meet again
            reader.send("said", said)


async def send_history(site: Site, player: Player, *others: Player) -> None:
    """Of the player's chat, to the player and to `others` in it."""
    match, opponent = player.match, player.opponent
    if player.account is None or opponent is None or opponent.account is None:
        return
    messages = await site.store.messages(player.account, opponent.account)
    for reader in (player, *others):
        if reader.match is match and reader.opponent is not None:
            reader.send("chat", {"with": reader.opponent.name, "messages": messages})


async def solo(site: Site, player: Player, request: Record) -> None:
    rules = protocol.rules(request.get("rules"))
    site.lobby.solo(player, rules)


async def queue(site: Site, player: Player, request: Record) -> None:
    role = request.get("role")
    if player.account is None:
        raise UsageError("log in to play against someone" if site.has_accounts else NO_ACCOUNTS)
    if not isinstance(role, str) or role not in OTHER_ROLE:
        raise UsageError("the role is 'bomber' or 'disarmer'")
    if other := site.lobby.queue(player, role):
        await send_history(site, player, other)


async def unqueue(site: Site, player: Player, _request: Record) -> None:
    site.lobby.unqueue(player)


async def place(_site: Site, player: Player, request: Record) -> None:
    match = _match(player)
    match.place(player, protocol.cell(request.get("cell")))
    match.show()


async def click(site: Site, player: Player, request: Record) -> None:
    match = _match(player)
    if request.get("click_number", match.next_click) != match.next_click:
        raise UsageError("another click came first, so that one was not counted")
    hunt = match.click(player, protocol.cell(request.get("cell")))
    try:
        if hunt.won and player.account is not None and match.rules == Rules():
            match.saving = True
            await site.store.add_score(player.account, hunt.score)
    finally:
        match.saving = False
        match.show()


async def give_up(_site: Site, player: Player, _request: Record) -> None:
    _match(player).give_up(player)


async def leave(site: Site, player: Player, _request: Record) -> None:
    if player.match is not None and player.match.phase != "over":
        raise UsageError("finish or give up your game first")
    site.lobby.dismiss(player)


MOVES: dict[str, Callable[[Site, Player, Record], Awaitable[None]]] = {
    move.__name__: move for move in (solo, queue, unqueue, place, click, give_up, leave, say)
}


async def make_move(site: Site, player: Player, request: Record) -> None:
    current = player.match and player.match.id
    if request.get("game_id", current) != current:
        raise UsageError("the game changed before your move arrived, so it was not made")
    await MOVES[request["type"]](site, player, request)


def _match(player: Player) -> Match:
    if player.match is None:
        raise UsageError("you are not in a game")
    return player.match


class Connection:
    def __init__(self, site: Site, socket: WebSocket, address: str, everyone: set[Identity]) -> None:
        self._site, self._socket, self._tab = site, socket, Outbox(socket)
        self._who = Identity(site, self._tab, address, everyone)
        self._pace = Throttle("requests", burst=100, every=0.05, slots=1)
        self._handlers: dict[str, Callable[[Record], Awaitable[None]]] = {
            "register": self._who.register,
            "login": self._who.login,
            "resume": self._who.resume,
            "logout": self._who.logout,
            "rejoin": self._who.rejoin,
            **dict.fromkeys(MOVES, self._move),
            "scores": self._scores,
            "pong": self._pong,
        }

    async def converse(self) -> None:
        """One request at a time, and each to its end, even if the client goes meanwhile."""
        hello = {"accounts": self._site.has_accounts, "rules": rules_record(Rules()), "limits": protocol.LIMITS}
        self._tab.send("hello", hello)
        pinging = asyncio.create_task(_ping(self._tab))
        try:
            while not self._tab.writer.done():
                receiving = asyncio.create_task(self._socket.receive())
                either = (receiving, self._tab.writer)
                await asyncio.wait(either, timeout=SILENT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                if receiving.cancel() or (event := receiving.result())["type"] != "websocket.receive":
                    return
                await self._answer(event.get("text"))
        finally:
            pinging.cancel()
            self._who.end()
            self._tab.writer.cancel()
            self._handlers.clear()  # they refer back to the connection, which would keep its player in memory

    async def _answer(self, frame: str | None) -> None:
        kind, receipt = None, {}
        try:
            request = protocol.request(frame)
            kind = request["type"]
            if (request_id := protocol.request_id(request)) is not None:
                receipt = {"request_id": request_id}
            self._pace.take()
            if kind not in self._handlers:
                raise UsageError(f"a request's type is one of: {', '.join(self._handlers)}")
            await self._handlers[kind](request)
        except UsageError as error:
            refusal = str(error)
        except sqlite3.Error as error:
            logging.getLogger(__name__).error("the hunt's database failed: %s", error)
            refusal = "the server's storage failed, and nothing was saved"
        else:
            if receipt:
                self._tab.send("done", receipt)
            return
        self._tab.send("error", {"request": kind, "message": refusal} | receipt)

    async def _move(self, request: Record) -> None:
        player = self._who.player
        await player.receipts.once(request.get("request_id"), lambda: make_move(self._site, player, request))

    async def _scores(self, _request: Record) -> None:
        self._tab.send("scores", {"scores": await self._site.store.scores() if self._site.has_accounts else []})

    async def _pong(self, _request: Record) -> None:
        """That it came is all that matters."""


async def _ping(tab: Outbox) -> None:
    """Let both sides notice a dead connection. A page cannot see the WebSocket's own pings, so these are messages.

    The server sends them, because a browser slows the timers of a tab in the background, but still lets it answer.
    """
    while True:
        await asyncio.sleep(PING_SECONDS)
        tab.send("ping", {})
