"""Imports a stranger's module, and calls into it as `process/remote.py` asks. That file describes the messages."""

import enum
import importlib
import inspect
import json
import linecache
import operator
import os
import reprlib
import signal
import sys
import traceback
from collections.abc import Iterator, Set
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path
from typing import IO, Any, NoReturn

_FOLDER = Path.cwd()
_objects: list[Any] = []  # by handle; the first is the module


class OutOfTime(BaseException):
    """Raised in code that has used up its time, only to learn which line it is on. The other end keeps the time."""


def main() -> None:
    # The code may print and read, so the pipes are moved off the standard streams.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, _on_alarm)
    for line in requests:
        seconds, kind, *arguments = json.loads(line)
        if kind != "fork":
            _reply(replies, _outcome(kind, arguments, seconds))
        elif child := os.fork():
            _reply(replies, ["ended", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])])
        else:
            _serve_fork(requests, replies, *arguments)


def _serve_fork(requests: IO[bytes], replies: IO[bytes], seed: str) -> NoReturn:
    try:
        sys.modules["sitecustomize"].reseed(seed)
        _reply(replies, ["value", None])
        for line in requests:
            seconds, kind, *arguments = json.loads(line)
            if kind == "end":
                break
            _reply(replies, _outcome(kind, arguments, seconds))
    finally:
        os._exit(0)


def _reply(replies: IO[bytes], message: object) -> None:
    with suppress(Exception):  # the code may have closed or replaced it
        sys.stdout.flush()
    replies.write(json.dumps(message).encode() + b"\n")
    replies.flush()


def _outcome(kind: str, arguments: list[Any], seconds: float) -> list[Any]:
    try:
        try:
            _set_alarm(seconds)
            return ["value", _encoded(_ACTIONS[kind](*arguments))]
        finally:
            _set_alarm(0)
    except BaseException as error:
        return ["raised", _described(error)]


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _on_alarm(_signal: int, _frame: object) -> NoReturn:
    raise OutOfTime


def _import(file: str) -> Any:
    path = _FOLDER / file
    sys.path[:1] = dict.fromkeys([str(path.parent), str(_FOLDER)])
    sys.argv[:] = [file]
    sys.modules.pop(path.stem, None)  # it may have the name of a module that is loaded already
    return importlib.import_module(path.stem)


def _get(handle: int, name: str) -> Any:
    return reduce(getattr, name.split("."), _objects[handle])


def _call(handle: int, method: str | None, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    function = _objects[handle] if method is None else _get(handle, method)
    return function(*map(_decoded, arguments), **{name: _decoded(value) for name, value in keywords.items()})


_ACTIONS: dict[str, Any] = {"import": _import, "get": _get, "call": _call}


def _decoded(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    kind, *parts = value
    if kind == "board":
        return importlib.import_module("exactmines").Board(*parts)
    if kind == "object":
        return _objects[parts[0]]
    return {"tuple": tuple, "list": list, "set": set}[kind](map(_decoded, parts))


def _encoded(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return ["enum", value.name]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, tuple):
        return ["tuple", getattr(value, "_fields", None), *map(_encoded, value)]
    if isinstance(value, Set | list | Iterator):
        return ["set" if isinstance(value, Set) else "list", *map(_encoded, value)]
    if type(value).__module__ == "numpy":
        return _encoded(value.tolist())
    if hasattr(type(value), "__index__"):
        return operator.index(value)
    _objects.append(value)
    kind = "class" if isinstance(value, type) else "function" if callable(value) else "object"
    owner: Any = value if kind == "class" else type(value)
    return [kind, len(_objects) - 1, _name(value), _methods(owner), _parameters(value) if callable(value) else None]


def _name(value: Any) -> str:
    if isinstance(value, dict | bytes):
        return reprlib.repr(value)
    return value.__name__ if isinstance(value, type) else f"<{type(value).__name__} object>"


@cache
def _methods(kind: type) -> list[str]:
    return [name for name in dir(kind) if not name.startswith("_") and callable(getattr(kind, name, None))]


def _parameters(function: Any) -> list[tuple[str, int, bool]] | None:
    """The name and kind of each parameter, and whether it has a default."""
    try:
        return [(p.name, p.kind, p.default is not p.empty) for p in inspect.signature(function).parameters.values()]
    except (TypeError, ValueError):
        return None


def _described(error: BaseException) -> dict[str, Any]:
    """The error in one line, the names of its classes, and the lines of the stranger's own files that led to it."""
    places = [(frame.filename, frame.lineno, frame.name) for frame in traceback.extract_tb(error.__traceback__)]
    text = "".join(traceback.format_exception_only(error))
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno, "<module>"))
        text = f"{type(error).__name__}: {error.msg}"
    return {
        "text": " ".join(text.replace(f"{_FOLDER}{os.sep}", "").split())[:300],
        "classes": [kind.__name__ for kind in type(error).__mro__],
        "places": [
            [Path(file).relative_to(_FOLDER).as_posix(), line, name, linecache.getline(file, line or 0).strip()[:200]]
            for file, line, name in places
            if Path(file).is_relative_to(_FOLDER)
        ][-5:],
    }


if __name__ == "__main__":
    main()
