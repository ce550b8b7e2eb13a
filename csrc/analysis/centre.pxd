cdef struct Centre:  # all in semitones; zeros make a fresh one
    float pitch  # about which the voice swings
    float depth  # of that swing, either way
    float mean  # of `pitch`, lately
    float turn, extreme  # where the voice last turned, and the furthest that it has gone since
    int direction  # 1 or -1; 0 until it first moves
    int turns, hops  # since the onset, counted to 2; since the last turn
    bint voiced


cdef extern nogil:
    void centre_hear(Centre* self, float pitch) noexcept
    void centre_rest(Centre* self) noexcept
    float centre_movement(const Centre* self) noexcept
