cimport cython

from .grid cimport Grid

cdef int MOST_INDICES, MOST_GROUPS, MOST_NODES, MOST_EDGES, SLOTS, MINES_SHIFT, _WIDEST_LAYER
cdef long long MOST_COUNT, _ONE


cdef class Fronts(Grid):
    cdef readonly bint too_dear
    cdef int fronts, _groups, _nodes, _layer_start, _free, _queued
    cdef long long stamp, _layer
    cdef (int*) first_group, first_node, last_layer, fewest, most, first_cell, first_edge, cells, source, target, placed
    cdef (int*) ways, _queue, _room, _shift, _free_shifts, _table_node, _found, _patterns, _under
    cdef (long long*) key, count, seen, _table_layer

    cdef bint add_front(self, int start) noexcept nogil
    cdef inline int mines_at(self, int node) noexcept nogil
    cdef inline bint give_up(self) noexcept nogil
    cdef inline void _enqueue(self, int clue) noexcept nogil
    cdef inline bint _add_groups(self, int clue) noexcept nogil
    cdef inline int _clues_of(self, int cell) noexcept nogil
    @cython.locals(opening=cython.longlong, unit=cython.longlong, need=cython.int, least=cython.int, most=cython.int)
    cdef inline bint _sweep(self, int cell, int size) noexcept nogil
    cdef inline int _node_of(self, long long key) noexcept nogil
