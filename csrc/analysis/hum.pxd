from base.arena cimport Arena
from base.tape cimport Tape


cdef struct Hum:
    const Tape* signal
    float rate
    int lags, age
    int* peaks
    int frames  # in the present stretch of even power
    float power  # that stretch's mean
    float* correlation  # likewise
    float background  # the least power heard, or that of the hum
    int known  # where the hum's period lies in a row of lags; 0 if there is no hum


cdef extern nogil:
    int hum_reach(float rate) noexcept
    void hum_init(Hum* self, Arena* arena, const Tape* signal, float rate, int lags) noexcept
    void hum_reset(Hum* self) noexcept
    bint hum_hear(
        Hum* self, const float* correlation, float clarity, float power, float voice_power
    ) noexcept
