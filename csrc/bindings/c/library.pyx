"""The functions of pyvt.h."""

from libc.stdlib cimport calloc, free, malloc
from posix.fcntl cimport O_CLOEXEC, O_NONBLOCK, O_RDONLY, open as open_file
from posix.stat cimport S_ISREG, fstat, struct_stat
from posix.unistd cimport close, read

from base.arena cimport arena_free
from base.header cimport (
    PYVT_BUSY, PYVT_DAMAGED, PYVT_INVALID, PYVT_LATENCY_TOO_SHORT, PYVT_MAX_CHANNELS,
    PYVT_MAX_FILE_SIZE, PYVT_MAX_SAMPLE_RATE, PYVT_MIN_SAMPLE_RATE, PYVT_NEWER, PYVT_NO_MEMORY,
    PYVT_OFFLINE_ONLY, PYVT_OK, PYVT_OLD_VOICE, PYVT_PRESET, PYVT_UNREADABLE,
)
from base.reader cimport Reader, require
from bindings.c.loader cimport read_file
from graph.kinds cimport Spec
from graph.stream cimport Stream, stream_open


cdef int pyvt_open_memory(
    const void* data, size_t size, uint32_t sample_rate, uint32_t channels, double latency_ms,
    pyvt_stream** out,
) noexcept nogil:
    if not out:
        return PYVT_INVALID
    out[0] = NULL
    if not (
        data
        and PYVT_MIN_SAMPLE_RATE <= sample_rate <= PYVT_MAX_SAMPLE_RATE
        and 1 <= channels <= PYVT_MAX_CHANNELS
        and latency_ms >= 0
    ):
        return PYVT_INVALID
    cdef Stream* stream = <Stream*>calloc(1, sizeof(Stream))
    if not stream:
        return PYVT_NO_MEMORY
    stream.is_hosts = True
    cdef Reader reader = Reader(<const unsigned char*>data, size, &stream.arena, PYVT_OK)
    require(&reader, size <= PYVT_MAX_FILE_SIZE)
    cdef const Spec* spec = read_file(&reader)
    cdef int status = reader.status or stream_open(
        stream, spec, sample_rate, channels, latency_ms or -1
    )
    if status:
        pyvt_close(&stream.face)
    else:
        out[0] = &stream.face
    return status


cdef int load(const char* path, void** data, size_t* size) noexcept nogil:
    """Only a regular file: a pipe or a device might never end."""
    cdef struct_stat facts
    cdef int descriptor = open_file(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), status = PYVT_OK
    cdef Py_ssize_t count = 1
    cdef size_t done = 0
    if descriptor < 0:
        return PYVT_UNREADABLE
    if fstat(descriptor, &facts) or not S_ISREG(facts.st_mode):
        status = PYVT_UNREADABLE
    elif facts.st_size > PYVT_MAX_FILE_SIZE:
        status = PYVT_DAMAGED
    else:
        size[0] = facts.st_size
        data[0] = malloc(size[0] + 1)
        while data[0] and count > 0 and done < size[0]:
            count = read(descriptor, <char*>data[0] + done, size[0] - done)
            done += max(count, 0)
        if done < size[0]:
            status = PYVT_UNREADABLE if data[0] else PYVT_NO_MEMORY
    close(descriptor)
    return status


cdef int pyvt_open(
    const char* path, uint32_t sample_rate, uint32_t channels, double latency_ms, pyvt_stream** out
) noexcept nogil:
    cdef void* data = NULL
    cdef size_t size = 0
    if out:
        out[0] = NULL
    cdef int status = load(path, &data, &size) if path else PYVT_INVALID
    status = status or pyvt_open_memory(data, size, sample_rate, channels, latency_ms, out)
    free(data)
    return status


cdef void pyvt_close(pyvt_stream* face) noexcept nogil:
    cdef Stream* stream = <Stream*>face
    if stream and stream.is_hosts:
        arena_free(&stream.arena)
        free(stream)


cdef const char* pyvt_error_text(int status) noexcept nogil:
    if status == PYVT_OK:
        return "no error"
    if status == PYVT_BUSY:
        return "another thread is in this stream: open one stream for each thread"
    if status == PYVT_INVALID:
        return (
            "a pointer is null, or a number is out of range: the sample rate is from 8000 to "
            "192000, channels are from 1 to 32, and latency_ms isn't negative"
        )
    if status == PYVT_NO_MEMORY:
        return "out of memory"
    if status == PYVT_UNREADABLE:
        return "the file can't be read: check its path and its permissions"
    if status == PYVT_DAMAGED:
        return "this is not a pyvt voice or export, or it is damaged: copy or save it again"
    if status == PYVT_OLD_VOICE:
        return (
            "this is a version 1 voice, which only Python reads: save it again, with "
            "pyvt.Voice.load(path).save(path), or use `pyvt export`"
        )
    if status == PYVT_PRESET:
        return (
            "this is a version 1 preset, which only Python reads: save it again as an export, "
            "with pyvt.export or `pyvt export --preset`"
        )
    if status == PYVT_NEWER:
        return "this file is from a newer pyvt: upgrade the library"
    if status == PYVT_OFFLINE_ONLY:
        return "this is a paper() voice, which works offline only, in Python"
    if status == PYVT_LATENCY_TOO_SHORT:
        return (
            "latency_ms can't be met: each voice pass needs 15 ms and each limiter 1.5. Ask for "
            "more, or pass 0 for the default"
        )
    return "unknown status"
