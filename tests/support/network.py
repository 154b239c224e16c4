"""A bad network: a TCP proxy on loopback that can delay, stall and cut what passes through it."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

UP, DOWN = "to the server", "to the client"
BOTH = (UP, DOWN)


class Proxy:
    """Clients connect to `url`. The methods may be called from any thread, and have taken effect when they return."""

    def __init__(self, target, delay):
        self.delay = delay  # seconds that each byte takes, each way
        self.url = None
        self._target = urlsplit(target)
        self._loop = asyncio.get_running_loop()
        self._links = set()
        self._flowing = {way: asyncio.Event() for way in BOTH}
        for flowing in self._flowing.values():
            flowing.set()

    def stall(self, ways=BOTH):
        """Hold back all bytes, on new connections too, until `resume`."""
        self._each(asyncio.Event.clear, [self._flowing[way] for way in ways])

    def resume(self):
        """Deliver what was held back."""
        self._each(asyncio.Event.set, self._flowing.values())

    def cut(self):
        """Drop the open connections and whatever they had not yet delivered. Both ends are told."""
        self._each(_Link.cut, self._links)

    def silence(self):
        """Let the open connections die with no word to either end, as when a router forgets them."""
        self._each(_Link.silence, self._links)

    def _each(self, action, subjects):
        async def apply():
            for subject in list(subjects):
                action(subject)

        asyncio.run_coroutine_threadsafe(apply(), self._loop).result()

    async def _connect(self, from_client, to_client):
        try:
            from_server, to_server = await asyncio.open_connection(self._target.hostname, self._target.port)
        except OSError:
            return to_client.transport.abort()
        link = _Link(to_client, to_server)
        self._links.add(link)
        try:
            with suppress(asyncio.CancelledError):  # the test is over
                await asyncio.gather(
                    self._carry(link, UP, from_client, to_server), self._carry(link, DOWN, from_server, to_client)
                )
        finally:
            self._links.remove(link)
            link.cut()

    async def _carry(self, link, way, reader, writer):
        """Reading runs ahead of writing, so that the delays of a burst overlap as on a real line."""
        in_flight = asyncio.Queue()

        async def read():
            with suppress(OSError):
                while data := await reader.read(65536):
                    in_flight.put_nowait((self._loop.time() + self.delay, data))
            in_flight.put_nowait((self._loop.time() + self.delay, b""))

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(read())
            while True:
                due, data = await in_flight.get()
                await asyncio.sleep(due - self._loop.time())
                await self._flowing[way].wait()
                link.deliver(data, writer)
                if not data:
                    return


class _Link:
    """One client's connection, and ours to the server on its behalf."""

    def __init__(self, *writers):
        self._writers, self._silent = writers, False

    def deliver(self, data, writer):
        if self._silent or writer.is_closing():
            return
        if data:
            writer.write(data)
        else:
            writer.close()

    def silence(self):
        self._silent = True

    def cut(self):
        for writer in self._writers:
            if not writer.is_closing():
                writer.transport.abort()


@contextmanager
def proxy_to(url, *, delay=0.0):
    """A `Proxy` in front of the server at `url`, until the block ends."""
    started = Future()

    async def serve():
        proxy, stop = Proxy(url, delay), asyncio.Event()
        server = await asyncio.start_server(proxy._connect, "127.0.0.1", 0)
        proxy.url = f"{urlsplit(url).scheme}://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        started.set_result((proxy, stop))
        await stop.wait()
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    proxy, stop = started.result(10)
    try:
        yield proxy
    finally:
        proxy._each(asyncio.Event.set, [stop])
        thread.join(10)
