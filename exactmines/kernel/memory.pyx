"""`memory.py` with C arrays, which live as long as the object that made them."""

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.stdlib cimport calloc, free


cdef void _free(object owner) noexcept:
    free(PyCapsule_GetPointer(owner, NULL))


cdef class Memory:
    def __cinit__(self):
        self._blocks = []

    cdef void* _block(self, size_t count, size_t size) except NULL:
        cdef void* block = calloc(count, size)
        if block == NULL:
            raise MemoryError
        self._blocks.append(PyCapsule_New(block, NULL, _free))
        return block

    cdef int* ints(self, int size) except NULL:
        return <int*>self._block(size, sizeof(int))

    cdef long long* longs(self, int size) except NULL:
        return <long long*>self._block(size, sizeof(long long))

    cdef double* floats(self, int size) except NULL:
        return <double*>self._block(size, sizeof(double))
