cimport cython

from .position cimport Position

cdef int MOST_WALLS


cpdef list proved(Position position)
cdef dict _forced_by(Position position, int place, bint is_mine)
@cython.locals(place=int)
cdef bint _can_swap(Position position, dict values) except -1
cpdef list threats(Position position)
cdef bint _is_near_a_clue(Position position, int place) noexcept
@cython.locals(offset=int)
cdef void _add_threat(Position position, int place, int along, int across, list found) except *
