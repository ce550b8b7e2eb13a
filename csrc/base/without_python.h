/* Included before the C that Cython makes of each file of the core. With its module's init function
 * private and unused, the compiler drops all of Python, and the object needs only libc and libm. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#undef PyMODINIT_FUNC
#define PyMODINIT_FUNC static inline PyObject *

/* Nothing at a module's top level runs, so a file that has tables fills them in this function. */
#define ON_LOAD(name) __attribute__((constructor)) void name(void);
