cimport cython

from ...kernel.counter cimport Counter

cdef int MOST_NODES


@cython.final
cdef class Position:
    cdef readonly object board, deadline
    cdef readonly Counter counter
    cdef int _counts, _nodes

    @cython.locals(place=int)
    cdef bint _is_sealed(self, list places) except -1
    cdef bint is_inside(self, int place) noexcept
    cdef double share(self) except -1
    cdef double suppose_clue(self, int place, int mines) except -1
    cpdef list clue_shares(self, int place)
