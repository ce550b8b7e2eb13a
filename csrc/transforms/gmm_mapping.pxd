from base.reader cimport Reader
from transforms.model cimport Model

cdef enum:
    MOST_LAGS = 16  # descriptions in one input, and hops between them


cdef extern nogil:
    Model* gmm_model_read(Reader* reader, int band, bint warps) noexcept
