"""Send boards that brute force can do down the paths that otherwise only large or hard ones take."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from exactmines.engine import backends

_NO_KERNEL = {"kernel.COMPILED": False}
_FRONT_BY_FRONT = _NO_KERNEL | {
    "core.limits._STRIDE": 2,
    "analysis.frontier.MAX_ROUNDS": 0,
    "engine.forced.JOINT": -1,
    "engine.forced.SPLIT_ABOVE": 0,
    "engine.forced.BATCH": 2,
    "engine.front.FEW_VARIABLES": 0,
}
_UNCOUNTED = {"engine.stages.SMALL_FRONT": 3, "engine.stages.QUICK_STATES": 0, "engine.stages.PATIENT_STATES": 0}
_LARGE_FRONTS = (
    _FRONT_BY_FRONT
    | _UNCOUNTED
    | {
        "engine.backends.sat.FIRST_SLICE": 1,
        "engine.backends.backtrack.QUICK_FAILURES": 1,
        "engine.backends.backtrack.WISHFUL_FAILURES": 1,
    }
)
_WALKS = {
    "engine.stages.WALK_ABOVE": 3,
    "engine.stages._probe_large_fronts": lambda *_: None,  # it would leave a walk nothing to find
    "engine.walk.WINDOW": 3,
    "engine.walk.PATIENCE": 4,
    "engine.sums.ROUNDS": 5,
}
_COUNTED = {
    "engine.stages.SMALL_FRONT": 3,
    "engine.stages._probe_large_fronts": lambda *_: None,
    "engine.stages.QUICK_STATES": 60,  # so that some fronts wait for the second count
    "engine.counting.sweep.MAX_VARIABLES": 5,
}
_SOLVING = {
    "as shipped": {},
    "no kernel": _NO_KERNEL,
    "front by front": _FRONT_BY_FRONT,
    "large fronts": _LARGE_FRONTS,
    "hard searches": _NO_KERNEL | _UNCOUNTED | {"analysis.frontier.MAX_ROUNDS": 0},
    "walks": _LARGE_FRONTS | _WALKS,
    "counted fronts": _FRONT_BY_FRONT | _COUNTED,
}
_TREE = _NO_KERNEL | {"analysis.frontier.MAX_ROUNDS": 0, "engine.counting.sweep.MAX_VARIABLES": 0}
_COUNTING = {
    "as shipped": {},
    "no kernel": _NO_KERNEL,
    "tree": _TREE,
    "solved first": _FRONT_BY_FRONT | {"analysis.odds.SOLVE_FIRST_ABOVE": -1},
}
_OTHER = {
    "cpsat without quick answers": _SOLVING["hard searches"] | {"engine.backends.cpsat.QUICK_SECONDS": 0},
}

SOLVING_ROUTES, COUNTING_ROUTES = list(_SOLVING), list(_COUNTING)


@contextmanager
def taking(route, backend="sat"):
    """Lower the thresholds of that route. On "hard searches", the backend also gives up whenever it may."""
    with ExitStack() as patches:
        for name, value in (_SOLVING | _COUNTING | _OTHER)[route].items():
            patches.enter_context(patch(f"exactmines.{name}", value))
        if route == "hard searches":
            patches.enter_context(_giving_up(backends.load(backend)))
        yield


def _giving_up(search_class):
    real_find = search_class.find

    def find(search, any_of=(), *, complete=True):
        if not complete:
            raise backends.GaveUp
        return real_find(search, any_of)

    return patch.object(search_class, "find", find)
