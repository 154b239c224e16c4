"""The conversation between two opponents."""

from ...core.errors import UsageError
from ...render.records import Record
from . import validation
from .match import Player
from .site import Site


async def say(site: Site, player: Player, request: Record) -> None:
    opponent = player.opponent
    if player.account is None or opponent is None or opponent.account is None:
        raise UsageError("you have no opponent to talk to")
    if request.get("to", opponent.name) != opponent.name:
        raise UsageError("your opponent is someone else now")
    text = validation.message(request.get("text"))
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
