"""Many positions in one call, which lets other threads run meanwhile."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport NAN

from .counter cimport Counter

from . import MOST_INDICES


cdef class _Data:
    """The bytes of a contiguous array, for as long as this object lives."""

    cdef Py_buffer view

    def __cinit__(self, array, Py_ssize_t size, int flags=0):
        PyObject_GetBuffer(array, &self.view, PyBUF_C_CONTIGUOUS | flags)
        if self.view.len != size:
            raise ValueError("the arrays do not fit each other")

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


def fill_chances(Counter counter not None, cells, totals, chances):
    """See arrays.pyi."""
    cdef Py_ssize_t boards, height, width, board
    boards, height, width = cells.shape
    if (height + 2) * (width + 1) + 1 > MOST_INDICES:
        return list(range(boards))
    cdef Py_ssize_t area = height * width
    cdef _Data given = _Data(cells, boards * area), mines = _Data(totals, boards * sizeof(int))
    cdef _Data out = _Data(chances, boards * area * sizeof(double), PyBUF_WRITABLE)
    left = []
    with nogil:
        for board in range(boards):
            _put(counter, <signed char*>given.view.buf + board * area, height, width)
            if (
                counter.start((height + 2) * (width + 1) + 2, width + 1)
                and counter.count_fronts()
                and counter.weigh((<int*>mines.view.buf)[board], True)
            ):
                _write(counter, <double*>out.view.buf + board * area, height, width)
            else:
                with gil:
                    left.append(board)
    return left


cdef void _put(Counter counter, const signed char* cells, int height, int width) noexcept nogil:
    cdef int row, col, place = 1
    for row in range(-1, height + 1):
        for col in range(width + 1):
            counter.hidden[place], counter.mine[place], counter.clue[place] = False, False, -1
            if 0 <= row < height and col < width:
                counter.clue[place] = cells[row * width + col]
                counter.hidden[place] = cells[row * width + col] < 0
            place += 1
    counter.hidden[place], counter.mine[place], counter.clue[place] = False, False, -1


cdef void _write(Counter counter, double* chances, int height, int width) noexcept nogil:
    cdef int row, col, place
    counter.spread()
    for row in range(height):
        for col in range(width):
            place = (row + 1) * (width + 1) + col + 1
            chances[row * width + col] = NAN if counter.clue[place] >= 0 else counter.risk[place]
