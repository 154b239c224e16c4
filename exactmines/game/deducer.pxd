cimport cython

from ..kernel.memory cimport Memory

cdef int NO_CLUE, FLAG_BYTE, HIDDEN_BYTE, SAFE_BYTE, ZERO_BYTE, _STRIDE


@cython.final
cdef class Deducer(Memory):
    cdef object _view, _deadline, _context, _whole_board_context, _mines_left
    cdef bytearray _symbols
    cdef list _ready
    cdef dict _live
    cdef (int*) _steps, _hidden, _needs

    cpdef note(self, int index)
    cpdef note_clue(self, int index)
