from base.arena cimport Arena

cdef enum:
    MOST_LSP_ORDER = 24  # the envelope's grid resolves no more


cdef struct LspMeter:
    int order, band
    float* cosines
    float* phasors


cdef extern nogil:
    void lsp_meter_init(LspMeter* self, Arena* arena, int band, int order) noexcept
    void lsp_meter_measure(
        const LspMeter* self, const float* envelope, double* a, double* lsp
    ) noexcept
    void lsp_meter_add_response(
        const LspMeter* self, float* envelope, const double* a, float sign
    ) noexcept
