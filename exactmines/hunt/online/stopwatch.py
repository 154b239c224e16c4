"""A clock that can be paused."""

from time import monotonic


class Stopwatch:
    def __init__(self) -> None:
        self._counted = 0.0
        self._running_since: float | None = monotonic()

    @property
    def paused(self) -> bool:
        return self._running_since is None

    def seconds(self) -> float:
        return self._counted + (0 if self._running_since is None else monotonic() - self._running_since)

    def pause(self) -> None:
        self._counted, self._running_since = self.seconds(), None

    def resume(self) -> None:
        self._counted, self._running_since = self.seconds(), monotonic()
