"""Who is at the other end of a connection, and the requests that change it."""

import asyncio
from time import time

from ...core.errors import UsageError
from ...render.records import Record
from . import validation
from .chat import send_history
from .match import Player
from .outbox import Outbox
from .site import Site
from .store import Login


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
        keep_solo = validation.flag(request, "keep_solo")
        await self._enter(*await self._site.accounts.register(*_credentials(request), self._address), keep_solo)

    async def login(self, request: Record) -> None:
        keep_solo = validation.flag(request, "keep_solo")
        await self._enter(*await self._site.accounts.log_in(*_credentials(request), self._address), keep_solo)

    async def resume(self, request: Record) -> None:
        token, keep_solo = _secret(request, "token"), validation.flag(request, "keep_solo")
        if login := await self._login_with(token):
            await self._enter(login, token, keep_solo)
        else:
            self._become_guest("expired")

    async def logout(self, request: Record) -> None:
        """With `end_token` it ends that login and no other, so it can be sent again on a new connection."""
        login = self._login
        if "end_token" in request:
            login = await self._login_with(_secret(request, "end_token"))
        elif login is None:
            self._become_guest("logged out")
        if login is not None:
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

    async def _enter(self, login: Login, token: str, keep_solo: bool) -> None:
        guest, player = self.player, self._site.lobby.player(login.account)
        if keep_solo and guest.account is None:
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
    return validation.name(request.get("name")), validation.password(request.get("password"))


def _secret(request: Record, field: str) -> str:
    if not isinstance(secret := request.get(field), str):
        raise UsageError(f"the {field} must be a string")
    return secret
