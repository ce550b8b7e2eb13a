from base.arena cimport Arena
from base.reader cimport Reader
from engine.transform cimport Transform

cdef enum:  # A voice's block starts with these two.
    VOICE_BLOCK_VERSION = 1

cdef enum:
    OFFLINE_METHOD, GMM_METHOD, DFW_GMM_METHOD, LSP_METHOD, NEAREST_METHOD


cdef extern nogil:
    const void* convert_read(Reader* reader) noexcept
    Transform* convert_new(Arena* arena, const void* settings, int sample_rate) noexcept
