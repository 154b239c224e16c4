"""What the person who runs the service decides."""

from typing import NamedTuple

from ..core.limits import usable_cores

MIB = 1 << 20


class Settings(NamedTuple):
    """`workers` searches may run long at a time, and `queue` requests may wait. Sizes are in bytes."""

    token: str | None = None
    workers: int = min(usable_cores(), 8)
    queue: int = 128
    timeout: float = 10.0
    memory: int = 1536 * MIB
    max_cells: int = 250_000
    max_bytes: int = 2 * MIB
    max_file_bytes: int = 16 * MIB  # for /v1/read, which takes screenshots
    origins: tuple[str, ...] = ()  # whose pages may read the answers of /v1/

    @property
    def spares(self) -> int:
        """The further workers, which long searches never fill."""
        return max(2, self.workers // 2)

    @property
    def kill_after(self) -> float:
        """Seconds. The margin is for reading and writing a large board, which no deadline interrupts."""
        return self.timeout + 3 * max(1, self.max_cells / 250_000)
