cdef enum:
    LEAST_HOPS = 3  # one to gather input, one for the filter's window, one for grains to move in
    BEST_HOPS = 23  # every stage has all the look-ahead that it can use, down to a 60 Hz voice
    SMOOTHING = 3  # frames either side over which the filter is averaged, at most


cdef struct Schedule:  # hops by which each stage trails the newest sample
    int pitch, marks, envelope, grains, filter


cdef extern nogil:
    Schedule schedule_for(int latency_hops, bint filters, bint exact) noexcept
