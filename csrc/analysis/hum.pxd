from base.arena cimport Arena
from base.tape cimport Tape


cdef struct Hum:
    const Tape* signal
    float rate
    int lags, age
    int mains[2]  # where the periods of 50 and 60 Hz lie in a row of lags
    int* peaks
    float background  # the least power heard
    int known  # where the known hum's period lies in a row of lags; 0 if there is none
    float known_power
    # The present stretch of even power:
    int frames
    float power  # its mean
    float* correlation  # likewise
    int steady  # frames for which it has kept its phase
    int cycle  # the place of the lag at which it has repeated for those frames
    bint wavered  # it has lost its phase at some time


cdef extern nogil:
    int hum_reach(float rate) noexcept
    void hum_init(Hum* self, Arena* arena, const Tape* signal, float rate, int lags) noexcept
    void hum_reset(Hum* self) noexcept
    bint hum_hear(
        Hum* self, const float* correlation, float clarity, float power, float voice_power
    ) noexcept
