"""The hunt's protocol, spoken to the real server."""

import asyncio
import sqlite3
from contextlib import closing
from time import time
from types import SimpleNamespace

import httpx
import pytest
from support.hunt_client import PASSWORD, match, place
from support.serving import running_server
from websockets.exceptions import InvalidStatus

from exactmines.hunt import Hunt, Rules
from exactmines.hunt.online import lobby
from exactmines.hunt.online.protocol import MAX_BACKLOG, Outbox
from exactmines.hunt.online.routes import MAX_FROM_ONE_ADDRESS
from exactmines.hunt.online.store import FILE
from exactmines.hunt.report import click_record


@pytest.fixture
def visit(new_client):
    return new_client


def test_the_page_and_its_files_are_served(server):
    for path, status in [("", 200), ("/static/hunt.js", 200), ("/static/..%2Fstore.py", 404), ("/static/%00", 404)]:
        reply = httpx.get(f"{server.url}/hunt{path}", trust_env=False)
        assert reply.status_code == status
        assert status == 404 or reply.headers["cache-control"] == "no-cache"


def test_a_solo_game_is_rejoined_and_ends_on_time(visit):
    first, second = visit(), visit()
    game = first.ask("solo", "game", rules={"width": 30})
    first.socket.close()
    assert "gone" in second.refused("rejoin", secret=game["id"])
    assert second.ask("rejoin", "game", secret=game["rejoin"])["id"] == game["id"]
    assert second.ask("give_up", "game")["ending"]["outcome"] == "given up"
    assert not second.ask("leave", "game")
    second.ask("solo", "game", rules={"seconds": 0.2})
    assert second.hear("game", phase="over")["ending"]["outcome"] == "out of time"
    assert "over" in second.refused("click", cell=[0, 0])


def test_only_the_default_settings_score(visit):
    player = visit().register()
    player.ask("solo", "game", rules={"width": 1, "height": 1})
    assert player.ask("click", "game", cell=[0, 0])["ending"]["score"] == 600
    assert player.name not in [row["name"] for row in player.catch_up()]


def test_a_game_of_two_is_closed_to_a_third(visit):
    bomber, disarmer, third = (visit().register() for _ in range(3))
    match(bomber, disarmer)
    assert "only the bomber" in disarmer.refused("place", cell=[0, 0])
    assert "not been placed" in disarmer.refused("click", cell=[0, 0])
    assert "off the board" in bomber.refused("place", cell=[10, 0])
    place(bomber, disarmer, [3, 4])
    assert "once" in bomber.refused("place", cell=[0, 0])
    assert "only the disarmer" in bomber.refused("click", cell=[3, 4])
    assert "your game first" in disarmer.refused("solo")
    assert bomber.ask("say", "said", text="<b>private</b>") == disarmer.hear("said")
    game = disarmer.ask("click", "game", cell=[0, 0])
    assert (game["mine"], game["ending"], game["rejoin"]) == (None, None, None)
    assert game["clicks"] == [click_record(Hunt(mine=(3, 4)).click((0, 0)))]
    for kind in ("click", "place", "say", "rejoin"):
        third.refused(kind, id=game["id"], secret=game["id"], cell=[3, 4], text="hello")
    assert disarmer.ask("click", "game", cell=[3, 4])["ending"] == bomber.hear("game", phase="over")["ending"]
    assert match(bomber, third) == []
    assert "private" not in str(third.heard)


def test_queues_are_first_come_first_served(visit):
    gone, first, second, disarmer = (visit().register() for _ in range(4))
    for bomber in (gone, first, second):
        assert bomber.ask("queue", "queued", role="bomber")["role"] == "bomber"
    gone.socket.close()
    disarmer.catch_up()
    assert disarmer.ask("queue", "game", role="disarmer")["opponent"] == first.name
    other_tab = visit().enter("resume", token=second.token)
    assert other_tab.ask("queue", "queued", role="disarmer")["role"] == "disarmer"
    second.hear("queued", role="disarmer")
    assert second.ask("unqueue", "queued")["role"] is None
    assert not any(message.get("game") for message in second.heard)


def test_a_dropped_player_comes_back_and_may_give_up(visit):
    bomber, disarmer = visit().register(), visit().register()
    match(bomber, disarmer)
    place(bomber, disarmer, [9, 9])
    disarmer.socket.close()
    bomber.hear("game", opponent_online=False)
    bomber.ask("say", "said", text="still there?")
    back = visit().enter("resume", token=disarmer.token)
    assert (back.game["phase"], back.game["mine"]) == ("hunting", None)
    assert back.hear("chat")["messages"][0]["text"] == "still there?"
    bomber.hear("game", opponent_online=True)
    back.ask("give_up", "game")
    assert bomber.hear("game", phase="over")["gave_up"] == "disarmer"


def test_messages_are_limited(visit):
    bomber, disarmer = visit().register(), visit().register()
    match(bomber, disarmer)
    for text in ("", " ", "x" * 501, "a\0", "\ud800", "\u202eabc"):
        assert "a message must" in bomber.refused("say", text=text)
    assert bomber.ask("say", "said", text="💣" * 500)["text"] == "💣" * 500
    for _ in range(40):
        bomber.socket.send('{"type": "say", "text": "again"}')
    assert "too many messages" in bomber.hear("error")["message"]


def test_names_are_unique_and_visible(visit):
    client = visit().enter("register", name="Café Straße", password=PASSWORD)
    assert "taken" in client.refused("register", name="CAFE\u0301  \uff33trasse ", password=PASSWORD)
    for name in ("", " ", "x" * 33, "a\nb", "a\u202eb", "a\u200bb", "\u3164", "\udc00"):
        assert "a name must" in client.refused("register", name=name, password=PASSWORD)
    assert "a password must" in client.refused("register", name="Short", password="1234567")


def test_a_login_ends_by_logout_or_by_time_in_every_tab(visit, data):
    client = visit().register()
    other_tab = visit().enter("resume", token=client.token)
    assert client.ask("logout", "account", end_token=client.token)["name"] is None
    assert other_tab.hear("account")["name"] is None
    assert visit().enter("resume", token=client.token).name is None
    client.enter("login", name=client.name, password=PASSWORD)
    with closing(sqlite3.connect(data / FILE)) as db, db:
        db.execute("UPDATE logins SET expires = ?", (time() + 1.5,))
    assert other_tab.enter("resume", token=client.token).name == client.name
    assert other_tab.hear("account")["name"] is None
    assert "log in" in other_tab.refused("queue", role="bomber")


def test_malformed_input_gets_an_error(visit):
    client = visit().register()
    for frame in (b"{}", "", "[]", "{}", '{"type": []}', '{"type": "\\ud800"}', "[" * 8000, "9" * 5000, "x" * 99_999):
        client.socket.send(frame)
        assert "a request" in client.hear("error")["message"]
    for odd in (None, True, -1, 10**400, float("nan"), float("inf"), "\ud800\0", [[]], [True, 0], [10**400, 0], {}):
        tab = visit().enter("resume", token=client.token)
        tab.ask("solo", "game")
        for kind in ("register", "login", "rejoin", "queue", "place", "click", "say"):
            tab.refused(kind, **dict.fromkeys(("name", "password", "secret", "role", "cell", "text"), odd))
        for setting in ("width", "clicks", "seconds", "steps", "unknown"):
            tab.refused("solo", rules={setting: odd})
    assert client.enter("resume", token="\ud800").name is None


@pytest.mark.parametrize(
    ("kind", "fields", "said"),
    [
        ("solo", {"rules": {"height": 31}}, "'solo.rules.height': Input should be less than or equal to 30"),
        ("solo", {"rules": {"height": "3"}}, "'solo.rules.height': Input should be a valid integer"),
        ("click", {"cell": [0, 1.0]}, "'click.cell.1': Input should be a valid integer"),
        ("say", {"text": 5}, "'say.text': Input should be a valid string"),
        ("login", {"name": None, "password": PASSWORD}, "'login.name': Input should be a valid string"),
        ("logout", {}, "'logout.end_token': Field required"),
        ("heartbeat", {}, "a request's type is one of: 'register', 'login', "),
    ],
)
def test_a_refusal_says_what_is_wrong(visit, kind, fields, said):
    assert visit().refused(kind, **fields).startswith(said)


def test_a_refusal_repeats_little_of_the_request_but_keeps_its_id(visit):
    client, long = visit(), "\ud800x" * 500
    for kind, fields in [
        (long, {}),
        ("solo", {"rules": {long[1::2]: 1}}),
        ("queue", {"role": long}),
        ("say", {"text": long}),
    ]:
        error = client.ask(kind, "error", **fields, request_id="a")
        assert error["request_id"] == "a"
        assert len(str(error)) < 500


def test_connections_and_requests_are_limited(server, visit):
    with pytest.raises(InvalidStatus, match="403"):
        visit(origin="http://elsewhere.example")
    client = visit(origin=server.url)
    for _ in range(300):
        client.socket.send('{"type": "unqueue"}')
    assert "too many requests" in client.hear("error")["message"]
    with pytest.raises(InvalidStatus, match="403"):
        [visit() for _ in range(MAX_FROM_ONE_ADDRESS)]


def test_a_killed_server_loses_nothing_that_it_acknowledged(visit, tmp_path):
    with running_server("--workers", 1, "--data", tmp_path) as server:
        players = bomber, disarmer = visit(server.url).register(), visit(server.url).register()
        match(bomber, disarmer)
        place(bomber, disarmer, [3, 4])
        said = bomber.ask("say", "said", text="'); DROP TABLE messages; --")
        assert disarmer.ask("click", "game", cell=[3, 4])["ending"]["score"] == 6
        server.process.kill()
    with running_server("--workers", 1, "--data", tmp_path) as server:
        bomber, disarmer = (visit(server.url).enter("resume", token=player.token) for player in players)
        assert [(row["name"], row["score"]) for row in bomber.catch_up()] == [(disarmer.name, 6)]
        assert [{"type": "said"} | message for message in match(disarmer, bomber)] == [said]
        server.process.terminate()  # with sockets open and a clock running
        assert (server.process.wait(10), server.errors()) == (0, "")


def test_without_data_there_is_solo_play_even_behind_a_token(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with running_server("--workers", 1, "--token", "secret") as server:
        client = visit(server.url)
        assert not client.hello["accounts"]
        assert "--data" in client.refused("register", name="Somebody", password=PASSWORD)
        assert client.ask("solo", "game")["phase"] == "hunting"
        assert client.catch_up() == []
    assert not list(tmp_path.iterdir())


def test_placing_ends_on_time(monkeypatch):
    monkeypatch.setattr(lobby, "PLACING_SECONDS", 0.05)

    async def endings():
        room, games = lobby.Lobby(), asyncio.Queue()
        tab = type("Tab", (), {"send": lambda _, kind, fields: kind == "game" and games.put_nowait(fields["game"])})
        for role in ("bomber", "disarmer"):
            room.queue(lobby.Participant(tabs={tab()}), role)
        ended = [await games.get() for _ in range(4)][2:]
        return [(game["phase"], game["ending"], game["gave_up"]) for game in ended]

    assert asyncio.run(endings()) == [("over", None, None)] * 2


def test_unattended_games_make_room(monkeypatch):
    monkeypatch.setattr(lobby, "MAX_GAMES", 2)

    async def still_playing():
        room, players = lobby.Lobby(), [lobby.Participant() for _ in range(3)]
        for player in players:
            room.solo(player, Rules())
            room.depart(player, None)
        return [player.game is not None for player in players]

    assert asyncio.run(still_playing()) == [False, True, True]


def test_a_reader_that_falls_behind_is_dropped():
    async def dropped_after(size):
        outbox = Outbox(SimpleNamespace(send_text=lambda _: asyncio.Event().wait()))
        outbox.send("said", {"text": "x" * size})
        await asyncio.sleep(0)
        return outbox.writer.done()

    assert [asyncio.run(dropped_after(size)) for size in (MAX_BACKLOG // 2, MAX_BACKLOG)] == [False, True]
