"""The time and the memory that one count may take."""

from ...core.errors import TooHard
from ...core.limits import Deadline

DEFAULT_MEMORY = 768 * 2**20


class Budget:
    """Memory is asked for before it is taken, by a generous estimate, so a count stops rather than being killed."""

    __slots__ = ("_left", "deadline", "memory")

    def __init__(self, deadline: Deadline, memory: int = DEFAULT_MEMORY) -> None:
        self.deadline = deadline
        self.memory = self._left = memory

    def afford(self, size: int) -> None:
        """Raise TooHard unless there is time left, and `size` bytes for a moment."""
        self.deadline.check()
        if size > self._left:
            raise TooHard(
                f"counting needs more than its memory budget of {self.memory / 2**20:.4g} MiB", limit="memory"
            )

    def spend(self, size: int) -> None:
        """Keep `size` bytes, or raise TooHard as `afford` does. A negative size gives them back."""
        self.afford(size)
        self._left -= size
