from analysis.content cimport SOUNDS
from base.reader cimport Reader
from transforms.model cimport Model

cdef enum:
    KEY_WIDTH = SOUNDS + 2  # a sound's direction, its voicing, and a 0 to make a pair
    # An entry's values are its loudness about the speech level, its mel-cepstra from 1 on, and the
    # articulation that the encoder heard in it.
    CEPSTRA = 48
    ARTICULATION = 16
    VALUE_WIDTH = CEPSTRA + ARTICULATION


cdef extern nogil:
    Model* nearest_model_read(Reader* reader, int band) noexcept
    float make_key(float* key, const float* sounds, bint voiced) noexcept
