cimport cython

from ...kernel.counter cimport Counter
from .position cimport Position

cdef int SHORE_CELLS, OPEN_SEA_CELLS, FINALISTS, MOVES, FEW_SAFE_CELLS
cdef double CLOSE, LEAST_REACH, NEXT_RISK, PUT_OFF, OPENING, NO_MINE, BREAKING_UP, FRESH_START


@cython.final
cdef class LookAhead:
    cdef Position _position
    cdef Counter _counter
    cdef object _looming
    cdef list _shore, _open_sea
    cdef int _changes
    cdef double _reach

    @cython.locals(place=int, bonus=double, to_beat=double)
    cpdef list rank(self, int most)
    @cython.locals(place=int, bonus=double, to_beat=double)
    cdef int _winner(self, list finalists) except -1
    cdef tuple _sea_cells(self)
    @cython.locals(place=int)
    cdef list _candidates(self, int most)
    @cython.locals(above=int, below=int)
    cdef double _score(self, int place, double risk, double to_beat, int moves) except -1
    @cython.locals(first=int, second=int, first_risk=double, second_risk=double)
    cdef double _worth(self, int moves) except -1
    cdef (int, double, int, double) _safest_groups(self) noexcept
    @cython.locals(place=int)
    cdef int _cell_of(self, int group) except -1


cdef double _power(double base, int exponent) noexcept
