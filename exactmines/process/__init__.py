"""Running code where it can be stopped: other people's code, and our own long jobs.

The package holds mechanisms only, and knows nothing of boards. `claims/` and `game/` adapt them to claims and turns.
Somebody's code runs in one of three places, and in each its failure is raised as `CodeFailed`:

    containment.py   in our own process, for a function or class that may not survive pickling
    executor.py      in a worker, for Python code that is given by name, and may hang, crash or exit
    programs.py      as a program in any language, which we talk to over pipes

Those three run it with all our rights. For a stranger's code there are:

    sandbox.py       a place for a program's files, in which it sees nothing else and has limits
    remote.py        calling into a Python module that runs there, with `guest/` at the other end

They all share:

    loading.py       finding `module:name` or `file.py:name`
    failures.py      what the code raised and on which of its lines, or how its process ended
    output.py        what it printed
    windows_jobs.py  ending it with its children on Windows

The workers come from the one pool, which also serves the service and `batch`:

    executor.py      for ordinary code: `ProcessPool`, with `submit` and an ordered `map`
    pool.py          for asyncio code: `AsyncPool`, which keeps workers alive and hands jobs to them
    worker.py        one worker, as its parent sees it
    child.py         the worker's own program
    protocol.py      what passes between the two

No library's pool serves, because a hard board must be stopped without harm to other jobs or to its warm worker:

- Pebble 5.2 cancels a job only by killing its worker, and its pool breaks if a worker is killed while no job runs.
- loky 3.7 cannot cancel a running job, and one dead worker fails the jobs of all the others.
- Both leave a busy worker running when the parent is killed.
- The standard `ProcessPoolExecutor` cannot stop one job, and hangs if a worker is killed half way through a result.

Nothing is imported here, so that a worker does not load asyncio.
"""
