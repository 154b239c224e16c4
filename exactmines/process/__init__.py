"""The one pool of worker processes.

    executor.py   for ordinary code: `ProcessPool`, with `submit` and an ordered `map`
    pool.py       for asyncio code: `AsyncPool`, which keeps workers alive and hands jobs to them
    worker.py     one worker, as its parent sees it
    child.py      the worker's own program
    protocol.py   what passes between the two

No library serves, because a hard board must be stopped without harm to other jobs or to its warm worker:

- Pebble 5.2 cancels a job only by killing its worker, and its pool breaks if a worker is killed while no job runs.
- loky 3.7 cannot cancel a running job, and one dead worker fails the jobs of all the others.
- Both leave a busy worker running when the parent is killed.
- The standard `ProcessPoolExecutor` cannot stop one job, and hangs if a worker is killed half way through a result.

Nothing is imported here, so that a worker does not load asyncio.
"""
