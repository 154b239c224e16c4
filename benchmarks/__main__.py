"""python -m benchmarks [NAME...]: run the benchmarks, alone on the machine, and print Markdown tables."""

import platform
import sys
from importlib import import_module

NAMES = [
    "solve",
    "odds",
    "clauses",
    "bulk",
    "explain",
    "sampling",
    "endgames",
    "play",
    "strength",
    "referee",
    "grade",
    "programs",
    "serve",
    "batch",
    "scale",
    "deadlines",
    "lattice",
    "totals",
    "stalls",
    "reading",
    "screenshots",
    "startup",
]


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"unknown benchmark {', '.join(sorted(unknown))}: choose from {', '.join(NAMES)}")
    print(f"Python {platform.python_version()} on {platform.platform()}")
    for name in names or NAMES:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").main()


if __name__ == "__main__":
    main(sys.argv[1:])
