from base.running cimport RunningMean


cdef struct Follower:  # holds no pointers, so it may be copied
    RunningMean mean  # log2 of the current speaker's F0


cdef extern nogil:
    void follower_reset(Follower* self) noexcept
    void follower_rewind(Follower* self) noexcept
    void follower_hear(Follower* self, float f0, float loudness) noexcept
