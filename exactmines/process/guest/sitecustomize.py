"""Makes a Python program's random numbers the same in every run, even if it asks for a fresh seed."""

import random
import sys

_entropy = random.Random(0)
_seed = random.Random.seed


def reseed(seed: str) -> None:
    _seed(_entropy, seed)
    random.seed(None)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(_entropy.getrandbits(32))


def _seed_from_entropy(self: random.Random, a: object = None, version: int = 2) -> None:
    _seed(self, _entropy.getrandbits(64) if a is None else a, version)  # type: ignore[arg-type]


if __name__ == "sitecustomize":
    random.Random.seed = _seed_from_entropy  # type: ignore[method-assign]
    random.seed = random._inst.seed  # it was bound to the method that is replaced
    random._urandom = _entropy.randbytes  # type: ignore[attr-defined]  # the source of SystemRandom, and so of NumPy
    reseed("start")
