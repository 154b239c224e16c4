cimport cython

from .fronts cimport Fronts

cdef int MOST_GROUPS, MOST_INDICES, MOST_NODES, MOST_DEPTH, MOST_TERMS
cdef double _NEARLY_ONE, _ERROR
cdef list _spare


@cython.final
cdef class Counter(Fronts):
    cdef int depth, total, _sum
    cdef bint precise
    cdef double sea_chance
    cdef (int*) active, first_active, sea, _changes_before, _fronts_before, _fewest_at_sea, _flexible, _weights_at
    cdef int* at_sea
    cdef (double*) chance, risk, _mass, _high, _low

    cpdef bint count_fronts(self) noexcept nogil
    cpdef bint weigh(self, int total, bint precise) noexcept nogil
    cdef void suppose(self) noexcept
    cdef void take_back(self) noexcept
    cdef double count_supposed(self) noexcept
    cpdef double layouts(self) noexcept
    cdef void spread(self) noexcept nogil
    cpdef void decide_forced(self) noexcept
    @cython.locals(sea=object)
    cpdef list chances(self)
    cdef bint _add_front_at(self, int place) noexcept
    cdef bint _is_unchanged(self, int front) noexcept
    cdef bint _add_remains(self, int front) noexcept
    cdef bint _weigh(self, int first_new) noexcept nogil
    cdef bint _weigh_flexible(self, int flexible, int sea, int spare, int span) noexcept nogil
    cdef bint _weigh_sea(self, int weights, int sea, int spare, int span) noexcept nogil
    @cython.locals(can_be_safe=cython.bint)
    cdef void _share_sea(self, int before, int weights, int sea, int spare, int span, double mass, double low) noexcept nogil
    cdef void _share_out(self, int front, double mass, double mass_low) noexcept nogil
    @cython.locals(can_be_safe=cython.bint)
    cdef inline bint _pass_back(self, int group) noexcept nogil
    cdef inline double _share(self, int size, bint can_be_safe, double mass, double mass_low) noexcept nogil
    cdef inline void _clear(self, int start, int end) noexcept nogil
    cdef inline void _add(self, int to, int at, double factor, double factor_low) noexcept nogil
    cdef inline void _divide(self, int at, double divisor, double divisor_low) noexcept nogil


cdef double _product_error(double a, double b) noexcept nogil
cdef double _binomial_ratio(int cells, int mines, int fewer_cells, int other_mines) noexcept
