"""Sending without waiting, so that a slow reader stalls nobody else."""

import asyncio
import json
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...render.records import Record

BACKLOG = 2 << 20  # bytes; the longest chat history fits


class Outbox:
    """`writer` ends when the client has gone, or has fallen too far behind."""

    def __init__(self, socket: WebSocket) -> None:
        self._frames: asyncio.Queue[str] = asyncio.Queue()
        self._size = 0
        self.writer = asyncio.create_task(self._write(socket))

    def send(self, kind: str, fields: Record) -> None:
        frame = json.dumps({"type": kind} | fields, separators=(",", ":"))
        self._size += len(frame)
        if self._size > BACKLOG:
            self.writer.cancel()
        else:
            self._frames.put_nowait(frame)

    async def _write(self, socket: WebSocket) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the latter is uvicorn's word for a socket that it closed
            while True:
                frame = await self._frames.get()
                await socket.send_text(frame)
                self._size -= len(frame)
