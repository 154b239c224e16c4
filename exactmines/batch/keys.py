"""Where a data set's records keep things, and the board that a record holds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..core.board import MAX_CELLS
from ..core.errors import BoardError, UsageError
from ..core.phrases import first_few
from ..formats import Reading, ReadOptions, TooLarge, board_from_json
from ..formats.arrays import load
from ..formats.reading import quoted
from ..formats.statements import count_kind


class Keys(NamedTuple):
    """For each role, the dotted path that the user named."""

    board: str | None = None
    total: str | None = None
    id: str | None = None
    mines: str | None = None
    safe: str | None = None
    claims: str | None = None
    move: str | None = None

    @property
    def has_claims(self) -> bool:
        return bool(self.mines or self.safe or self.claims)


def named_keys(given: Iterable[str], options: ReadOptions) -> Keys:
    """The keys in texts such as `board=question`."""
    paths: dict[str, str] = {}
    for text in given:
        role, _, path = text.partition("=")
        if role not in Keys._fields or not path:
            raise UsageError(f"--key takes ROLE=PATH, not {quoted(text)}: the roles are {', '.join(Keys._fields)}")
        if paths.setdefault(role, path) != path:
            raise UsageError(f"--key names two keys for {role}")
    keys = Keys(**paths)
    if keys.claims and (keys.mines or keys.safe):
        raise UsageError("--key claims= holds both kinds, so it does not go with mines= or safe=")
    if keys.move and keys.has_claims:
        raise UsageError("a move is judged with its flags checked, and claims with them trusted: use two batches")
    if keys.mines and keys.mines == keys.safe:
        raise UsageError("for one key that holds both mines and safe cells, use --key claims=")
    if keys.total and (options.mines is not None or options.mines_left is not None or options.no_total):
        raise UsageError("--key total= does not go with --mines, --mines-left or --no-total")
    return keys


def value_at(record: Any, path: str) -> Any:
    return _trail(record, path)[-1]


def decoded(value: Any) -> Any:
    """The list or object that a string holds as JSON. Any other value, text included, stays as it is."""
    if not (isinstance(value, str) and value.lstrip().startswith(("[", "{"))):
        return value
    try:
        return load(value, MAX_CELLS)
    except TooLarge:
        raise
    except BoardError:
        return value


def keyed_reading(record: Any, keys: Keys, options: ReadOptions) -> Reading:
    """The board of a record. A role without a named key is looked for as in any JSON board."""
    if keys.total:
        total = _total(value_at(record, keys.total), keys.total)
        options = options._replace(mines=total, no_total=total is None)
    if not keys.board:
        answers = keys.mines, keys.safe, keys.claims, keys.move
        if isinstance(record, dict):  # claims under `mines` must not be taken for a total or a layout
            record = {key: item for key, item in record.items() if key not in answers}
        return board_from_json(record, options)
    *parents, found = _trail(record, keys.board)
    board = decoded(found)
    if not isinstance(board, str | list | dict):
        raise BoardError(f"the key {quoted(keys.board)} holds no board, which is text or a list of rows")
    members = board if isinstance(board, dict) else {"board": board}
    return board_from_json(members if keys.total else _totals(parents, keys) | members, options)


def _trail(record: Any, path: str) -> list[Any]:
    """The values on the way from `record` to the end of `path`. A key with dots of its own comes before nesting."""
    trail, steps, done = [record], path.split("."), 0
    while done < len(steps):
        trail[-1] = parent = decoded(trail[-1])
        members = {str(at): item for at, item in enumerate(parent)} if isinstance(parent, list) else parent
        ends = range(len(steps), done, -1) if isinstance(members, dict) else ()
        end = next((end for end in ends if ".".join(steps[done:end]) in members), None)
        if end is None:
            place = quoted(".".join(steps[:done])) if done else "the line"
            raise BoardError(f"no key {quoted(path)}: {place} {_contents(parent)}")
        trail.append(members[".".join(steps[done:end])])
        done = end
    return trail


def _contents(value: Any) -> str:
    if isinstance(value, list):
        return f"is a list of {len(value)}, numbered from 0"
    if isinstance(value, dict) and value:
        return f"has {first_few(list(map(quoted, value)), 30)}"
    return "has no keys"


def _total(value: Any, path: str) -> int | None:
    """The number of mines in `value`. Tables often turn a whole number into a float or a string, so those count."""
    text = str(value).strip().removesuffix(".0")
    if value is not None and not (text.isascii() and text.isdigit() and len(text) < 100):
        raise BoardError(f"the key {quoted(path)} must hold the number of mines, not {quoted(str(value))}")
    return None if value is None else int(text)


def _totals(parents: list[Any], keys: Keys) -> dict[str, Any]:
    """Members such as `num_mines` in the objects around the board: a total that is stated is used."""
    claimed = {path.rpartition(".")[2] for path in (keys.mines, keys.safe, keys.claims) if path}
    totals: dict[str, Any] = {}
    for parent in parents:
        for key, item in parent.items() if isinstance(parent, dict) else ():
            states = key not in claimed and isinstance(item, int | float | str) and count_kind(key)
            if states and totals.setdefault(key, item) != item:
                raise BoardError(f"two totals under {quoted(key)} disagree: name one with --key total=PATH")
    return totals
