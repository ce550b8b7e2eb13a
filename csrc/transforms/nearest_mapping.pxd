from base.reader cimport Reader
from transforms.model cimport Model

cdef enum:
    KEY_SOUNDS = 62  # the first of a sound's features: the others add nothing to a search
    KEY_WIDTH = KEY_SOUNDS + 2  # a sound's direction, its voicing and its pitch
    # An entry's values are its loudness about the speech level, its mel-cepstra from 1 on, and the
    # articulation that the encoder heard in it.
    CEPSTRA = 48
    ARTICULATION = 16
    VALUE_WIDTH = CEPSTRA + ARTICULATION


cdef extern nogil:
    Model* nearest_model_read(Reader* reader, int band) noexcept
    float make_key(float* key, const float* sounds, float f0, float usual_log_f0) noexcept
