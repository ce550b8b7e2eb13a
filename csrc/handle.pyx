"""A stream as the C struct of pyvt.h."""

cimport cython
from libc.stdint cimport uint32_t, uintptr_t

from pyvt._native.arena cimport Arena
from pyvt._native.node cimport Parameters
from pyvt._native.stream cimport Runner


cdef extern from "pyvt.h":
    enum:
        PYVT_STREAM_VERSION, PYVT_OK, PYVT_BUSY, PYVT_INVALID

    struct pyvt_parameter:
        const char* name
        double low, high

    struct pyvt_stream:
        uint32_t version, latency
        int (*process)(pyvt_stream*, const float*, float*, size_t) noexcept nogil
        int (*reset)(pyvt_stream*) noexcept nogil
        int (*set_parameter)(pyvt_stream*, uint32_t, double) noexcept nogil
        int (*get_parameter)(pyvt_stream*, uint32_t, double*) noexcept nogil
        uint32_t sample_rate, channels, parameter_count
        const pyvt_parameter* parameters


cdef struct Instance:
    pyvt_stream stream  # first, so that the host's pointer is also one to this
    void* runner
    double** values


cdef int process(pyvt_stream* self, const float* source, float* out, size_t frames) noexcept nogil:
    cdef void* runner = (<Instance*>self).runner
    if frames and (source == NULL or out == NULL):
        return PYVT_INVALID
    if not (<Runner>runner).enter():
        return PYVT_BUSY
    (<Runner>runner).run(source, out, frames)  # only Python code raises, and there is none
    (<Runner>runner).leave()
    return PYVT_OK


cdef int reset(pyvt_stream* self) noexcept nogil:
    cdef void* runner = (<Instance*>self).runner
    if not (<Runner>runner).enter():
        return PYVT_BUSY
    (<Runner>runner).root.reset()
    (<Runner>runner).leave()
    return PYVT_OK


cdef int set_parameter(pyvt_stream* self, uint32_t index, double value) noexcept nogil:
    if index >= self.parameter_count:
        return PYVT_INVALID
    if not self.parameters[index].low <= value <= self.parameters[index].high:
        return PYVT_INVALID
    (<Instance*>self).values[index][0] = value
    return PYVT_OK


cdef int get_parameter(pyvt_stream* self, uint32_t index, double* value) noexcept nogil:
    if index >= self.parameter_count or value == NULL:
        return PYVT_INVALID
    value[0] = (<Instance*>self).values[index][0]
    return PYVT_OK


@cython.final
cdef class Handle:
    """Keeps a stream alive for a host that calls it through `address`."""

    cdef Instance instance
    cdef Arena arena
    cdef list owned

    def __init__(self, Runner runner not None, int sample_rate, list entries not None):
        cdef Parameters parameters
        cdef Py_ssize_t count = len(entries), index, slot
        cdef bytes encoded
        self.arena = Arena()
        self.owned = [runner]
        cdef pyvt_parameter* table = <pyvt_parameter*>self.arena.take(count * sizeof(table[0]))
        cdef double** values = <double**>self.arena.take(count * sizeof(double*))
        for index, (name, low, high, parameters, slot) in enumerate(entries):
            encoded = name.encode()
            self.owned += [encoded, parameters]
            table[index] = pyvt_parameter(encoded, low, high)
            values[index] = &parameters.values[slot]
        self.instance.runner = <void*>runner
        self.instance.values = values
        self.instance.stream = pyvt_stream(
            PYVT_STREAM_VERSION, runner.root.latency, process, reset, set_parameter, get_parameter,
            sample_rate, runner.root.channels, count, table,
        )

    @property
    def address(self):
        """That of a `struct pyvt_stream`."""
        return <uintptr_t>&self.instance

    @property
    def parameters(self):
        """The parameters' names, in the order of their indices."""
        cdef pyvt_stream* stream = &self.instance.stream
        return tuple([stream.parameters[i].name.decode() for i in range(stream.parameter_count)])
