from base.reader cimport Reader
from transforms.model cimport Model


cdef extern nogil:
    Model* lsp_model_read(Reader* reader, int band) noexcept
