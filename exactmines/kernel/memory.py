"""Flat arrays of zeros. Where there is a compiler, `memory.pyx` takes this file's place, and they are C arrays."""


class Memory:
    def ints(self, size: int) -> list[int]:
        return [0] * size

    def longs(self, size: int) -> list[int]:
        return [0] * size

    def floats(self, size: int) -> list[float]:
        return [0.0] * size
