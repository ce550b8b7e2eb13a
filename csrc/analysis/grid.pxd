cdef enum:
    MOST_POINTS = 96  # in an envelope; every envelope buffer is this long
    SPEECH_POINTS = 80  # twice the usual cepstral order: 41 Hz apart at 0 and 248 Hz at 8 kHz
    SPEECH_BAND_HZ = 8000  # where those end: what mel-cepstra describe, at any rate that reaches it
    LEAST_BAND = 56  # points to 3.3 kHz, which every sample rate fills
    FORMANT_REACH = 8  # points: about the spacing of formants
    MOST_REACH = 16  # points, for `sharpen`


cdef struct Grid:
    double alpha  # of the all-pass warp on which the speech band's points are even
    double exact_hz[MOST_POINTS]
    float hz[MOST_POINTS]
    float spans_hz[MOST_POINTS]


cdef extern nogil:
    Grid* grid() noexcept
    double all_pass(double radians, double alpha) noexcept
    int grid_points(int sample_rate) noexcept
    int usable_points(int sample_rate) noexcept
    float loudness(const float* envelope, int points) noexcept
    void sharpen(float* envelope, int points, int reach, float peaks, float valleys) noexcept


cdef extern from * nogil:
    "ON_LOAD(fill_grid)"
    void fill_grid() noexcept
