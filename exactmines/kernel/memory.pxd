cdef class Memory:
    cdef list _blocks

    cdef void* _block(self, size_t count, size_t size) except NULL
    cdef int* ints(self, int size) except NULL
    cdef long long* longs(self, int size) except NULL
    cdef double* floats(self, int size) except NULL
