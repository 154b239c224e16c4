cimport cython

from .memory cimport Memory

cdef int NO_CLUE, MOST_INDICES, HIDDEN_BYTE, FLAG_BYTE, ZERO_BYTE, EIGHT_BYTE
cdef long long _ONE


cdef class Grid(Memory):
    cdef readonly int places, stride, changes, hidden_count, mine_count
    cdef bint broken
    cdef int _waiting
    cdef (int*) hidden, mine, clue, unknown, needs, trail, live, steps, downs, rights, _ready, _numbers

    @cython.locals(symbol=cython.uchar)
    cpdef bint load(self, bytes symbols, int stride)
    cdef inline void put(self, int place, int symbol) noexcept nogil
    cdef bint start(self, int places, int stride) noexcept nogil
    cdef inline void decide(self, int place, bint is_mine) noexcept nogil
    cdef void show(self, int place, int mines) noexcept nogil
    @cython.locals(is_mine=cython.bint)
    cdef bint apply_rules(self) noexcept nogil
    @cython.locals(found=int)
    cdef int list_live_clues(self) noexcept nogil
    cpdef bint apply_pairs(self) noexcept
    @cython.locals(is_on_board=cython.bint)
    cdef bint _pair_with_others(self, int clue) noexcept
    @cython.locals(cells=cython.longlong)
    cdef long long _hidden_around(self, int clue, int down, int right) noexcept
    cdef void _decide_own(self, int clue, int other, int down, int right, bint is_mine) noexcept
    cdef void undo(self, int changes) noexcept nogil
    cdef int mines_around(self, int place) noexcept nogil
    cdef bint has_clue_around(self, int place) noexcept
    cdef inline int _column(self, int place) noexcept nogil
    cdef inline void _look_at(self, int place) noexcept nogil
