from base.arena cimport Arena
from base.control cimport MOST_PARAMETERS
from base.header cimport pyvt_parameter
from base.reader cimport Reader
from engine.transform cimport Transform
from graph.effect cimport Effect
from graph.node cimport Node


cdef enum Role:
    CHAIN, MIX, VOICE, EFFECT, FOREIGN

ctypedef const void* (*ReadSettings)(Reader* reader) noexcept nogil
ctypedef Transform* (*NewTransform)(Arena*, const void* settings, int sample_rate) noexcept nogil
ctypedef Effect* (*NewEffect)(Arena*, int sample_rate, int channels) noexcept nogil
ctypedef int (*Latency)(int sample_rate) noexcept nogil


cdef struct Kind:  # of processor
    const char* name
    Role role
    int parameter_count
    pyvt_parameter parameters[MOST_PARAMETERS]
    ReadSettings read  # NULL if it has none
    NewTransform transform
    NewEffect effect
    Latency latency  # an effect's; NULL if it has none


cdef struct Spec:  # a processor, as a stream is made from it
    const Kind* kind
    double* values  # its parameters', which the stream follows
    const void* settings
    double speaker_hz  # the speaker's mean pitch, or 0 to measure it
    const float* profile  # their PROFILE_BANDS, or NULL
    Spec* members  # a container's, as a list
    Spec* next
    Node* foreign  # the host's own code
    Py_ssize_t foreign_latency


cdef extern nogil:
    const Kind* kind_named(const char* name, size_t length) noexcept


cdef extern from * nogil:
    "ON_LOAD(fill_kinds)"
    void fill_kinds() noexcept
