cimport cython

from ...kernel.counter cimport Counter
from ...kernel.memory cimport Memory
from .position cimport Position

cdef int _MINE, _LOOKS_A_STEP


@cython.final
cdef class QuickEndgame(Memory):
    cdef readonly int layouts
    cdef Counter _counter
    cdef object _work
    cdef int _looks, _size, _capacity, _memo_mask, _best
    cdef (int*) _places, _shows, _sets, _cells, _memo_wins
    cdef (long long*) _codes, _memo_code

    @cython.locals(high=cython.longlong, low=cython.longlong)
    cdef void _number(self) noexcept
    cdef void _list(self, int cell, int all_mines, int others) except *
    @cython.locals(code=cython.longlong)
    cdef int _wins(self, int start, int end, int top, int first, int last, int free, int floor) except -1
    @cython.locals(safe=int, clues=int, at=int)
    cdef int _best_move(self, int start, int end, int top, int first, int last, int free, int floor) except -1
    cdef int _wins_after(self, int cell, int start, int end, int top, int first, int last, int free, int floor) except -1
    cdef bint _is_dominated(self, int moves, int move, int start, int end) noexcept
    cdef int _safe_in(self, int cell, int start, int end) noexcept
    cdef inline void _spend(self, int looks) except *
