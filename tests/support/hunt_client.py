"""A program that speaks the hunt's protocol."""

import json
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from queue import Queue
from threading import Thread

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PASSWORD = "made-up password"
NUMBERS = count()


class Client:
    def __init__(self, socket):
        self.socket, self.heard = socket, []
        self._unread = Queue()
        Thread(target=self._listen, daemon=True).start()
        self.hello = self.hear("hello")

    def _listen(self):
        """Answer pings even while the test is busy elsewhere, or the server would drop this client."""
        with suppress(ConnectionClosed):
            for message in map(json.loads, self.socket):
                if message["type"] == "ping":
                    self.socket.send('{"type": "pong"}')
                else:
                    self._unread.put(message)

    def hear(self, kind, **wanted):
        """The next message of this type with these fields. For a game, the game itself."""
        while True:
            self.heard.append(message := self._unread.get(timeout=20))
            assert message["type"] != "error" or kind == "error", message
            found = message.get("game") or {} if kind == "game" else message
            if message["type"] == kind and wanted.items() <= found.items():
                return found

    def ask(self, kind, answer, /, **fields):
        self.socket.send(json.dumps({"type": kind} | fields))
        return self.hear(answer)

    def refused(self, kind, **fields):
        error = self.ask(kind, "error", **fields)
        assert error["request"] == kind
        return error["message"]

    def catch_up(self):
        return self.ask("scores", "scores")["scores"]

    def enter(self, kind, **fields):
        account = self.ask(kind, "account", **fields)
        self.name, self.token, self.game = account["name"], account["token"], self.hear("game")
        return self

    def register(self):
        return self.enter("register", name=f"Player {next(NUMBERS)}", password=PASSWORD)


@contextmanager
def clients_of(default_url):
    """A function that connects a new `Client`. All are closed when the block ends."""
    with ExitStack() as stack:

        def new_client(url=default_url, **options):
            return Client(stack.enter_context(connect(f"ws{url[4:]}/hunt/ws", proxy=None, **options)))

        yield new_client


def match(bomber, disarmer):
    """The chat that they find."""
    bomber.ask("queue", "queued", role="bomber")
    disarmer.ask("queue", "queued", role="disarmer")
    assert bomber.hear("game", phase="placing")["opponent"] == disarmer.name
    history = bomber.hear("chat")["messages"]
    assert disarmer.hear("chat") == {"type": "chat", "with": bomber.name, "messages": history}
    return history


def place(bomber, disarmer, cell):
    assert bomber.ask("place", "game", cell=cell)["mine"] == cell
    assert disarmer.hear("game", phase="hunting")["mine"] is None
