"""One connection: reading its requests, passing each to its handler, and answering with `done` or `error`."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable

from starlette.websockets import WebSocket

from ...core.errors import UsageError
from ...render.records import Record
from ..records import rules_record
from ..rules import Rules
from . import validation
from .heartbeat import Heartbeat
from .identity import Identity
from .moves import MOVES, make_move
from .outbox import Outbox
from .site import Site
from .throttle import Throttle


class Connection:
    def __init__(self, site: Site, socket: WebSocket, address: str, everyone: set[Identity]) -> None:
        self._site, self._socket, self._tab = site, socket, Outbox(socket)
        self._who, self._heartbeat = Identity(site, self._tab, address, everyone), Heartbeat(self._tab)
        self._pace = Throttle("requests", burst=100, every=0.05, slots=1)
        self._handlers: dict[str, Callable[[Record], Awaitable[None]]] = {
            "register": self._who.register,
            "login": self._who.login,
            "resume": self._who.resume,
            "logout": self._who.logout,
            "rejoin": self._who.rejoin,
            **dict.fromkeys(MOVES, self._move),
            "scores": self._scores,
            "heartbeat": self._start_heartbeat,
            "pong": self._pong,
        }

    async def converse(self) -> None:
        """One request at a time, and each to its end, even if the client goes meanwhile."""
        hello = {"accounts": self._site.has_accounts, "rules": rules_record(Rules()), "limits": validation.LIMITS}
        self._tab.send("hello", hello)
        try:
            while not self._tab.writer.done():
                receiving = asyncio.create_task(self._socket.receive())
                either = (receiving, self._tab.writer)
                await asyncio.wait(either, timeout=self._heartbeat.patience, return_when=asyncio.FIRST_COMPLETED)
                if receiving.cancel() or (event := receiving.result())["type"] != "websocket.receive":
                    return
                await self._answer(event.get("text"))
        finally:
            self._heartbeat.stop()
            self._who.end()
            self._tab.writer.cancel()
            self._handlers.clear()  # they refer back to the connection, which would keep its player in memory

    async def _answer(self, frame: str | None) -> None:
        kind, receipt = None, {}
        try:
            request = validation.request(frame)
            kind = request["type"]
            if (request_id := validation.request_id(request)) is not None:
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

    async def _start_heartbeat(self, _request: Record) -> None:
        self._heartbeat.beat()

    async def _pong(self, _request: Record) -> None:
        """That it came is all that matters."""
