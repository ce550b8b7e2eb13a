"""Only Cython modules call this one."""
