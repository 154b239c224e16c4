"""What the server does with each request on the hunt's WebSocket.

A `HuntConnection` reads the requests of one browser tab, and answers each with `done` or `error`. Those about logging
in go to its `Identity`, and moves go to `_make_move`. No request chooses a game or a chat. Both follow from who is
asking, so nobody can reach those of others.
"""

import asyncio
import logging
import sqlite3
from time import time

from starlette.websockets import WebSocket

from ...core.errors import UsageError
from ...core.records import Record
from ..game import Rules
from ..report import rules_record
from . import protocol
from .accounts import Accounts, Throttle
from .lobby import HostedGame, Lobby, Participant
from .protocol import Outbox
from .store import Account, Login, Store

PING_SECONDS = 2
SILENT_SECONDS = 10  # a client that sends nothing for so long is dropped
NO_ACCOUNTS = "accounts are off: this server was started without --data"


class Site:
    """What all connections share. On a server without a store, `store` and `accounts` raise UsageError."""

    def __init__(self, store: Store | None) -> None:
        self.lobby = Lobby()
        self.identities: set[Identity] = set()  # so that a logout reaches every tab
        self.scores: list[Record] | None = None  # as last announced
        self.score_readers: set[Outbox] = set()
        self.chat_throttle = Throttle("messages", burst=10, every=1)
        self.has_accounts = store is not None
        self._store, self._accounts = store, None if store is None else Accounts(store)

    @property
    def store(self) -> Store:
        if self._store is None:
            raise UsageError(NO_ACCOUNTS)
        return self._store

    @property
    def accounts(self) -> Accounts:
        if self._accounts is None:
            raise UsageError(NO_ACCOUNTS)
        return self._accounts


class HuntConnection:
    def __init__(self, site: Site, socket: WebSocket, address: str) -> None:
        self._site, self._socket, self._tab = site, socket, Outbox(socket)
        self._identity = Identity(site, self._tab, address)
        self._throttle = Throttle("requests", burst=100, every=0.05, slots=1)

    async def serve(self) -> None:
        """Answer one request at a time, until the client leaves or falls silent. A request is never cut short."""
        hello = {"accounts": self._site.has_accounts, "rules": rules_record(Rules()), "limits": protocol.LIMITS}
        self._tab.send("hello", hello)
        pinging = asyncio.create_task(_ping(self._tab))
        try:
            while not self._tab.writer.done():
                receiving = asyncio.create_task(self._socket.receive())
                either = (receiving, self._tab.writer)
                await asyncio.wait(either, timeout=SILENT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                # Cancelling succeeds only if nothing was received.
                if receiving.cancel() or (event := receiving.result())["type"] != "websocket.receive":
                    return
                await self._answer(event.get("text"))
        finally:
            pinging.cancel()
            self._identity.end()
            self._site.score_readers.discard(self._tab)
            self._tab.writer.cancel()

    async def _answer(self, frame: str | None) -> None:
        kind, receipt = None, {}
        try:
            fields = protocol.decode(frame)
            kind = fields["type"][: protocol.MAX_ECHO]
            if (request_id := protocol.request_id(fields)) is not None:
                receipt = {"request_id": request_id}
            self._throttle.take()
            await self._handle(protocol.request(fields))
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

    async def _handle(self, request: protocol.HuntRequest) -> None:
        site, player = self._site, self._identity.player
        match request:
            case protocol.LoginRequest(type="register"):
                await self._identity.register(request.name, request.password)
            case protocol.LoginRequest():
                await self._identity.log_in(request.name, request.password)
            case protocol.ResumeRequest():
                await self._identity.resume(request.token)
            case protocol.LogoutRequest():
                await self._identity.log_out(request.end_token)
            case protocol.RejoinRequest():
                self._identity.rejoin(request.secret)
            case protocol.MoveRequest():
                await player.receipts.once(request.request_id, lambda: _make_move(site, player, request))
            case protocol.ScoresRequest():
                site.score_readers.add(self._tab)
                self._tab.send("scores", {"scores": await site.store.scores() if site.has_accounts else []})
            case protocol.PongRequest():
                pass  # it only shows that the client is still there


async def _ping(tab: Outbox) -> None:
    """Let both sides notice a dead connection. A page cannot see the WebSocket's own pings, so these are messages.

    The server sends them, because a browser slows the timers of a tab in the background, but still lets it answer.
    """
    while True:
        await asyncio.sleep(PING_SECONDS)
        tab.send("ping", {})


class Identity:
    """Which `player` is at the other end of a connection. That is a guest until a login, and again after it."""

    def __init__(self, site: Site, tab: Outbox, address: str) -> None:
        self._site, self._tab, self._address = site, tab, address
        self.player = Participant(tabs={tab})
        self._login: Login | None = None
        self._expiry: asyncio.TimerHandle | None = None
        site.identities.add(self)

    def end(self) -> None:
        self._site.identities.remove(self)
        if self._expiry is not None:
            self._expiry.cancel()
        self._site.lobby.depart(self.player, self._tab)

    async def register(self, name: str, password: str) -> None:
        await self._enter(*await self._site.accounts.register(name, password, self._address))

    async def log_in(self, name: str, password: str) -> None:
        await self._enter(*await self._site.accounts.log_in(name, password, self._address))

    async def resume(self, token: str) -> None:
        if login := await self._login_with(token):
            await self._enter(login, token)
        else:
            self._become_guest("expired")

    async def log_out(self, token: str) -> None:
        """End the login with this token, in every tab. A guest may ask too, so it can be sent on a new connection."""
        if login := await self._login_with(token):
            await self._site.store.remove_login(login)
            for identity in self._site.identities:
                if identity._login == login:
                    identity._become_guest("logged out")

    def rejoin(self, secret: str) -> None:
        """Return to a solo game. The secret is no login: only the same account can rejoin an account's game."""
        player = self._site.lobby.solo_player(secret)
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
        before, player = self.player, self._site.lobby.player(login.account)
        as_guest = before.game if before.account is None else None
        if before.account is None:
            self._site.lobby.depart(before, self._tab)
            self._site.lobby.hand_over(before, player)
        self._become(player, login, {"token": token})
        self._expiry = asyncio.get_running_loop().call_later(login.expires - time(), self._become_guest, "expired")
        await _send_chat_history(self._site, player)
        if as_guest is not None and as_guest.has_score_to_save:
            await _save_score(self._site, login.account, as_guest)
            await _announce_scores(self._site)

    def _become_guest(self, reason: str) -> None:
        self._become(self.player if self._login is None else Participant(), None, {"token": None, "reason": reason})

    def _become(self, player: Participant, login: Login | None, details: Record) -> None:
        if self._expiry is not None:
            self._expiry.cancel()
        if player is not self.player:
            self._site.lobby.depart(self.player, self._tab)
        self.player, self._login = player, login
        self._tab.send("account", {"name": player.name} | details)
        self._site.lobby.arrive(player, self._tab)


async def _make_move(site: Site, player: Participant, request: protocol.MoveRequest) -> None:
    if not request.is_meant_for(player.game.id if player.game else None):
        raise UsageError("the game changed before your move arrived, so it was not made")
    match request:
        case protocol.SoloRequest():
            site.lobby.solo(player, Rules(**request.rules.model_dump()))
        case protocol.QueueRequest():
            await _queue(site, player, request.role)
        case protocol.UnqueueRequest():
            site.lobby.unqueue(player)
        case protocol.PlaceRequest():
            _game_of(player).place(player, request.cell)
        case protocol.ClickRequest():
            await _click(site, player, request)
        case protocol.GiveUpRequest():
            _game_of(player).give_up(player)
        case protocol.LeaveRequest():
            site.lobby.leave(player)
        case protocol.SayRequest():
            await _say(site, player, request)


def _game_of(player: Participant) -> HostedGame:
    if player.game is None:
        raise UsageError("you are not in a game")
    return player.game


async def _queue(site: Site, player: Participant, role: str) -> None:
    if player.account is None:
        raise UsageError("log in to play against someone" if site.has_accounts else NO_ACCOUNTS)
    if opponent := site.lobby.queue(player, role):
        await _send_chat_history(site, player, opponent)


async def _click(site: Site, player: Participant, request: protocol.ClickRequest) -> None:
    game = _game_of(player)
    if request.click_number not in (None, game.next_click):
        raise UsageError("another click came first, so that one was not counted")
    game.click(player, request.cell)
    if player.account is None or not game.has_score_to_save:
        return game.show()
    await _save_score(site, player.account, game)
    await _announce_scores(site)


async def _save_score(site: Site, account: Account, game: HostedGame) -> None:
    assert game.hunt is not None
    game.saving = game.scored = True
    try:
        await site.store.add_score(account, game.hunt.score)
    finally:
        game.saving = False
        game.show()


async def _announce_scores(site: Site) -> None:
    """To all who have asked for the scores, if they have changed."""
    if (scores := await site.store.scores()) != site.scores:
        site.scores = scores
        for tab in site.score_readers:
            tab.send("new_scores", {"scores": scores})


async def _say(site: Site, player: Participant, request: protocol.SayRequest) -> None:
    opponent = player.opponent
    if player.account is None or opponent is None or opponent.account is None:
        raise UsageError("you have no opponent to talk to")
    if request.to not in (None, opponent.name):
        raise UsageError("your opponent is someone else now")
    site.chat_throttle.take(player.account)
    said = await site.store.add_message(player.account, opponent.account, request.text)
    for reader, other in ((player, opponent), (opponent, player)):
        if reader.opponent is other:  # one who has left the game reads it when they meet again
            reader.send("said", said)


async def _send_chat_history(site: Site, player: Participant, *others: Participant) -> None:
    """Send the chat with the player's opponent, if there is one, to the player and to `others`."""
    game, opponent = player.game, player.opponent
    if player.account is None or opponent is None or opponent.account is None:
        return
    messages = await site.store.messages(player.account, opponent.account)
    for reader in (player, *others):
        if reader.game is game and reader.opponent is not None:  # the game may have changed during the wait
            reader.send("chat", {"with": reader.opponent.name, "messages": messages})
