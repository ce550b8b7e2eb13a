"""A processor at work, behind the struct of pyvt.h. One thread may be in it at a time."""

from libc.stdint cimport uint32_t
from libc.stdio cimport snprintf
from libc.string cimport memmove, strlen

from base.arena cimport arena_clear, arena_take
from base.control cimport control_listen, control_read, control_reset
from base.header cimport (
    PYVT_BUSY, PYVT_INVALID, PYVT_LATENCY_TOO_SHORT, PYVT_NO_MEMORY, PYVT_OK, PYVT_STREAM_VERSION,
    pyvt_parameter,
)
from base.realtime cimport (
    amplify, flush_to_zero, release, set_float_mode, store_number, try_acquire
)
from graph.builder cimport Builder, build
from graph.node cimport series_process, series_reset
from graph.planner cimport Plan, Stage, fuse, plan_latency, series_latency


cdef int stream_open(
    Stream* self, const Spec* spec, int sample_rate, int channels, double latency_ms
) noexcept nogil:
    """Returns a status. What `spec` points to must outlive the stream."""
    cdef Arena* arena = &self.arena
    cdef Builder builder = Builder(arena, Plan(sample_rate, 0, 0), channels, NULL, NULL, False)
    cdef const Stage* series = fuse(arena, spec)
    cdef Py_ssize_t count = count_parameters(spec)
    cdef pyvt_parameter* table = <pyvt_parameter*>arena_take(arena, count * sizeof(pyvt_parameter))
    self.controls = builder.controls = <Control*>arena_take(arena, count * sizeof(Control))
    if arena.failed:
        return PYVT_NO_MEMORY
    cdef bint met = plan_latency(&builder.plan, series, latency_ms)
    self.least_latency = builder.plan.least
    if not met:
        return PYVT_LATENCY_TOO_SHORT
    list_parameters(arena, spec, "", table)
    self.nodes = build(&builder, series)
    self.engines = builder.engines
    if arena.failed:
        return PYVT_NO_MEMORY
    self.face = pyvt_stream(
        PYVT_STREAM_VERSION, series_latency(&builder.plan, series), process, reset, set_parameter,
        get_parameter, sample_rate, channels, count, table,
    )
    start(self)
    return PYVT_OK


cdef Py_ssize_t count_parameters(const Spec* spec) noexcept nogil:
    cdef Py_ssize_t count = spec.kind.parameter_count
    spec = spec.members
    while spec:
        count, spec = count + count_parameters(spec), spec.next
    return count


cdef const char* joined(Arena* arena, const char* start, const char* end) noexcept nogil:
    cdef size_t size = strlen(start) + strlen(end) + 1
    cdef char* text = <char*>arena_take(arena, size)
    if not text:
        return start
    snprintf(text, size, "%s%s", start, end)
    return text


cdef pyvt_parameter* list_parameters(
    Arena* arena, const Spec* spec, const char* path, pyvt_parameter* entry
) noexcept nogil:
    """Name them after a path such as "2.0.". Returns the next entry."""
    cdef const Spec* member = spec.members
    cdef char[16] step
    cdef int i
    for i in range(spec.kind.parameter_count):
        entry[0] = spec.kind.parameters[i]
        entry.name = joined(arena, path, entry.name)
        entry += 1
    i = 0
    while member:
        snprintf(step, sizeof(step), "%d.", i)
        entry = list_parameters(arena, member, joined(arena, path, step), entry)
        i, member = i + 1, member.next
    return entry


cdef void start(Stream* self) noexcept nogil:
    cdef uint32_t i
    self.time = 0
    for i in range(self.face.parameter_count):
        control_reset(self.controls + i)
    series_reset(self.nodes)


cdef bint stream_enter(Stream* self) noexcept nogil:
    if not try_acquire(&self.busy):
        return False
    self.callers_mode = flush_to_zero()
    return True


cdef void stream_leave(Stream* self) noexcept nogil:
    set_float_mode(self.callers_mode)
    release(&self.busy)


cdef void stream_reset(Stream* self) noexcept nogil:
    arena_clear(&self.arena)
    start(self)


cdef void stream_run(
    Stream* self, const float* source, float* out, Py_ssize_t frames
) noexcept nogil:
    cdef Py_ssize_t count = frames * self.face.channels
    cdef uint32_t i
    if not frames:
        return
    for i in range(self.face.parameter_count):
        control_listen(self.controls + i, self.time)
    if source < out < source + count:  # a forward copy would overwrite what it has yet to read
        source = <const float*>memmove(out, source, count * sizeof(float))
    amplify(source, out, count, 1)
    series_process(self.nodes, out, frames)
    self.time += frames


cdef int process(pyvt_stream* face, const float* source, float* out, size_t frames) noexcept nogil:
    if frames and (source == NULL or out == NULL):
        return PYVT_INVALID
    if not stream_enter(<Stream*>face):
        return PYVT_BUSY
    stream_run(<Stream*>face, source, out, frames)
    stream_leave(<Stream*>face)
    return PYVT_OK


cdef int reset(pyvt_stream* face) noexcept nogil:
    if not stream_enter(<Stream*>face):
        return PYVT_BUSY
    stream_reset(<Stream*>face)
    stream_leave(<Stream*>face)
    return PYVT_OK


cdef int set_parameter(pyvt_stream* face, uint32_t index, double value) noexcept nogil:
    if index >= face.parameter_count:
        return PYVT_INVALID
    if not face.parameters[index].low <= value <= face.parameters[index].high:
        return PYVT_INVALID
    store_number((<Stream*>face).controls[index].parameter, value)
    return PYVT_OK


cdef int get_parameter(pyvt_stream* face, uint32_t index, double* value) noexcept nogil:
    if index >= face.parameter_count or value == NULL:
        return PYVT_INVALID
    value[0] = control_read((<Stream*>face).controls + index)
    return PYVT_OK
