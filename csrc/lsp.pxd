cdef void to_lsp(double* lsp, const double* a, Py_ssize_t count, int order) noexcept nogil
cdef void to_lpc(double* a, const double* lsp, Py_ssize_t count, int order) noexcept nogil
cdef void spread(double* lsp, int order, double gap) noexcept nogil
