"""The requests that a player makes, from whichever tab.

No request chooses a game or a chat. Both follow from who is asking, so nobody can reach those of others. A request may
say which it was meant for, though, and is then refused if it comes too late for that one.
"""

from collections.abc import Awaitable, Callable

from ...core.errors import UsageError
from ...render.records import Record
from ..rules import Rules
from . import validation
from .chat import say, send_history
from .lobby import OTHER_ROLE
from .match import Match, Player
from .site import NO_ACCOUNTS, Site


async def solo(site: Site, player: Player, request: Record) -> None:
    rules = validation.rules(request.get("rules"))
    site.lobby.solo(player, rules, keep_queue=validation.flag(request, "keep_queue"))


async def queue(site: Site, player: Player, request: Record) -> None:
    role = request.get("role")
    if player.account is None:
        raise UsageError("log in to play against someone" if site.has_accounts else NO_ACCOUNTS)
    if not isinstance(role, str) or role not in OTHER_ROLE:
        raise UsageError("the role is 'bomber' or 'disarmer'")
    if other := site.lobby.queue(player, role, keep_solo=validation.flag(request, "keep_solo")):
        await send_history(site, player, other)


async def unqueue(site: Site, player: Player, _request: Record) -> None:
    site.lobby.unqueue(player)


async def place(_site: Site, player: Player, request: Record) -> None:
    match = _match(player)
    match.place(player, validation.cell(request.get("cell")))
    match.show()


async def click(site: Site, player: Player, request: Record) -> None:
    match = _match(player)
    if request.get("click_number", match.next_click) != match.next_click:
        raise UsageError("another click came first, so that one was not counted")
    hunt = match.click(player, validation.cell(request.get("cell")))
    try:
        if hunt.won and player.account is not None and match.rules == Rules():
            match.saving = True
            await site.store.add_score(player.account, hunt.score)
    finally:
        match.saving = False
        match.show()


async def give_up(_site: Site, player: Player, _request: Record) -> None:
    """Unlike `leave`, it does not dismiss a game that ended while the request was on its way."""
    _match(player).give_up(player, "gave up")


async def leave(site: Site, player: Player, _request: Record) -> None:
    if player.match is not None and player.match.phase != "over":
        player.match.give_up(player, "left the game")
    else:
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
