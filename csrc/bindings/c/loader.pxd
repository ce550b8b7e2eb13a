from base.reader cimport Reader
from graph.kinds cimport Kind, Spec

cdef enum:
    EXPORT_VERSION = 1
    MOST_PROCESSORS = 1024  # each allocates buffers in every stream
    MOST_DEPTH = 64  # containers within containers, which are walked by recursion


cdef extern nogil:
    const void* read_settings(Reader* reader, const Kind* kind) noexcept
    const Spec* read_file(Reader* reader) noexcept
