from libc.math cimport expf


cdef struct RunningMean:
    float value, loudness, weight


cdef inline void weigh_in(
    RunningMean* mean, float value, float loudness, float memory
) noexcept nogil:
    """Add a voiced frame, weighted by its amplitude, so that hum and creak hardly count.

    `loudness` is ln of that amplitude. What was far louder is forgotten sooner, so that the mean
    recovers when the speaker or the gain changes.
    """
    cdef float below = mean.loudness - loudness, weight = expf(loudness)
    mean.weight = mean.weight * (0 if below > 9 else 0.97 if below > 2.5 else memory) + weight
    mean.value += (value - mean.value) * (weight / mean.weight)
    mean.loudness -= below * (weight / mean.weight)
