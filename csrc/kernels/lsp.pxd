cdef extern nogil:
    void to_lsp(double* lsp, const double* a, Py_ssize_t count, int order) noexcept
    void to_lpc(double* a, const double* lsp, Py_ssize_t count, int order) noexcept
    void space_lsp(double* lsp, int order, double gap) noexcept
