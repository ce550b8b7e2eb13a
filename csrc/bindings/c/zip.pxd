from base.reader cimport Reader


cdef extern nogil:
    bint zip_holds(Reader file, const char* name) noexcept
    bint zip_member(Reader* file, const char* name) noexcept
