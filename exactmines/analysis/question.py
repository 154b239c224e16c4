"""Messages in the caller's terms: a command's user knows files and flags, and a service's client knows fields."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..core.errors import Contradiction
from ..formats import Reading


class Wording(NamedTuple):
    """`source` is what held the board. `option` spells an option's name, and `settings` some options with values."""

    source: str
    option: Callable[[str], str]
    settings: Callable[[Mapping[str, object]], str]

    def message(self, stop: Exception, reading: Reading) -> str:
        """What `stop` says. A contradiction adds how `x` or `*` were read, since that may be its cause."""
        if isinstance(stop, Contradiction):
            return reading.cautioned(stop, self.source, self.option("symbols"))
        return str(stop)


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _flags(settings: Mapping[str, object]) -> str:
    return " ".join(f"{_flag(option)} {value}" for option, value in settings.items())


COMMAND_LINE = Wording("file", _flag, _flags)
