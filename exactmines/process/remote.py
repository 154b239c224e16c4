"""A stranger's Python module in a Workspace, as objects that can be called from here.

Its classes, functions and instances arrive as stand-ins that pass each call on. So the adapters that drive a strategy
or a player in our own process work unchanged, and stay outside the sandbox with the layouts and the marks.

Each request and reply is a line of JSON, which unlike a pickle can run no code here. `guest/remote_calls.py` answers. A
request has the seconds that are left, followed by one of:

    ["import", file]   ["get", handle, name]   ["call", handle, method or null, arguments, keywords]
    ["fork", seed]     a copy of the process answers from here on, so that no task sees what another has left behind
    ["end"]            that copy ends

A reply is ["value", value], ["raised", error], or ["ended", exit code] once the copy has ended, asked or not. In a
value, each list begins with a word for what it holds.
"""

import json
import os
import re
import sys
from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from inspect import Parameter, Signature
from types import SimpleNamespace
from typing import Any

from ..core.board import Board
from ..core.limits import Deadline
from ..core.phrases import printable
from .failures import CodeFailed, CodeRaised, TookTooLong, process_ended
from .output import Tail
from .programs import Program
from .sandbox import Workspace

_ANY_LINE = re.compile(rb"^.+$", re.MULTILINE)
_COMMAND = sys.executable, "-c", "import remote_calls; remote_calls.main()"
_CAN_FORK = hasattr(os, "fork")
_GRACE = 0.5  # seconds after the limit, in which the code can still say which line it was on


class RemoteModule:
    """The module in `file`, which is a path in the workspace. What it prints goes to `printed`.

    `failure` is the latest one since `fresh` began, for a caller whose adapter has turned that into a sentence.
    """

    def __init__(self, workspace: Workspace, file: str, printed: Tail) -> None:
        self._workspace, self._file, self._printed = workspace, file, printed
        self._program: Program | None = None
        self._module: Any = None
        self._deadline, self._seconds = Deadline(), 0.0
        self.failure: CodeFailed | None = None

    def load(self, seconds: float) -> None:
        """Start the process and import the module, unless that is done. Raises CodeFailed."""
        if self._program is None:
            self._program = self._workspace.start(_COMMAND, self._printed)
            self._deadline, self._seconds = Deadline(seconds), seconds
            try:
                self._module = self.ask("import", self._file)
            except BaseException:
                self.close()
                raise

    @contextmanager
    def fresh(self, seed: str, seconds: float) -> Iterator[Any]:
        """The module as it was after `load`, with `random` seeded. All calls in the block share the `seconds`."""
        self._deadline, self._seconds, self.failure = Deadline(seconds), seconds, None
        if _CAN_FORK:
            self.ask("fork", seed)
        try:
            yield self._module
        finally:
            self._end_fork()

    def ask(self, *request: object) -> Any:
        try:
            return self._decoded_reply(self._exchange(request))
        except CodeFailed as failed:
            self.failure = failed
            if isinstance(failed, TookTooLong) and failed.trace:  # it has stopped, so its objects can still be read
                self._deadline = Deadline(_GRACE)
            elif not isinstance(failed, CodeRaised):
                self.close()
            raise
        except BaseException:  # a reply may be left unread
            self.close()
            raise

    def close(self) -> None:
        program, self._program = self._program, None
        if program is not None:
            program.close()

    def _end_fork(self) -> None:
        if self._program is not None and _CAN_FORK:
            self._deadline = Deadline(self._seconds)
            with suppress(CodeFailed):
                if self._exchange(["end"]).strip() == b'["ended", 0]':
                    return
        self.close()

    def _exchange(self, request: Sequence[object]) -> bytes:
        if (program := self._program) is None:
            raise self.failure or process_ended(None)
        seconds = max(self._deadline.remaining() or 0, 0.001)
        program.send(json.dumps([seconds, *request]) + "\n")
        if not program.wait(lambda: program.has_line(_ANY_LINE), seconds + _GRACE):
            raise TookTooLong(self._seconds)
        return program.take_line()

    def _decoded_reply(self, line: bytes) -> Any:
        """The code shares its process with what replies, so a reply may be anything."""
        failure: CodeFailed
        try:
            kind, content = json.loads(line)
            if kind == "value" and self._deadline.reached() != "time":
                return self._decoded(content)
            raised = CodeRaised(**content) if kind == "raised" else None
            if self._deadline.reached() == "time":  # whatever the reply, since the code may have caught the alarm
                failure = TookTooLong(self._seconds, raised)
            else:
                failure = raised or process_ended(int(content))
        except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
            failure = CodeFailed("returned something that cannot be read")
        raise failure

    def _decoded(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        kind, *parts = value
        if kind == "enum":
            return SimpleNamespace(name=parts[0])
        if kind == "tuple":
            fields, items = parts[0], tuple(map(self._decoded, parts[1:]))
            return namedtuple("Named", fields, rename=True)(*items) if fields else items
        if kind in ("list", "set"):
            return (list if kind == "list" else set)(map(self._decoded, parts))
        handle, name, methods, parameters = parts
        stand_in = RemoteObject(self, int(handle), printable(str(name)), methods)
        if kind == "object":
            return stand_in
        call, signature = stand_in.method(None), _signature(parameters)
        if kind == "function":
            call.__signature__ = signature  # type: ignore[attr-defined]
            return call
        # A real class, since the adapters tell a class from a function, and look at its methods.
        members = {method: stand_in.method(method) for method in methods if not method.startswith("_")}
        make = {"__new__": lambda _class, *given, **named: call(*given, **named), "__signature__": signature}
        return type(repr(stand_in), (), members | make)


class RemoteObject:
    """Stands in for an object in the other process."""

    def __init__(self, module: RemoteModule, handle: int, name: str, methods: Sequence[str]) -> None:
        self._module, self._handle, self._name, self._methods = module, handle, name, methods

    def __repr__(self) -> str:
        return self._name

    def __getattr__(self, name: str) -> Any:
        if name in self._methods:
            return self.method(name)
        earlier = self._module.failure
        try:
            return self._module.ask("get", self._handle, name)
        except CodeRaised as raised:
            if "AttributeError" not in raised.classes:
                raise
            self._module.failure = earlier  # the caller may have a default
            raise AttributeError(f"{self._name} has no attribute {name!r}") from None

    def method(self, name: str | None) -> Callable[..., Any]:
        """A function that calls the method, or with None the object itself."""

        def call(*given: object, **named: object) -> Any:
            keywords = {key: _encoded(value) for key, value in named.items()}
            return self._module.ask("call", self._handle, name, list(map(_encoded, given)), keywords)

        return call


def _encoded(value: object) -> object:
    if isinstance(value, Board):
        return ["board", value.rows, value.total_mines]
    if isinstance(value, RemoteObject):
        return ["object", value._handle]
    if isinstance(value, tuple | list | set):
        return [type(value).__name__, *map(_encoded, value)]
    return value


def _signature(parameters: Sequence[tuple[str, Any, bool]] | None) -> Signature | None:
    if parameters is None:
        return None
    return Signature(
        [Parameter(name, kind, default=None if optional else Parameter.empty) for name, kind, optional in parameters]
    )
