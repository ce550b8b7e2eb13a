"""From a voice file or an export to a Spec. docs/voice-format.md gives the layouts."""

from libc.limits cimport INT_MAX
from libc.string cimport memcmp, strlen

from analysis.profile cimport PROFILE_BANDS
from base.header cimport PYVT_DAMAGED, PYVT_NEWER, PYVT_OLD_VOICE, PYVT_PRESET
from base.reader cimport (
    read_bytes, read_int, read_number, read_room, read_rows, read_version, reader_finish, refuse,
    require,
)
from bindings.c.zip cimport zip_holds, zip_member
from engine.transform cimport read_pitch
from graph.kinds cimport CHAIN, FOREIGN, MIX, kind_named

cdef const int MOST_NAME = 64  # bytes
cdef const size_t PRESET_REACH = 4096  # bytes within which a preset has named its format


cdef const void* read_settings(Reader* reader, const Kind* kind) noexcept nogil:
    """They must be all that the reader holds."""
    cdef const void* settings = kind.read(reader) if kind.read else NULL
    reader_finish(reader)
    return settings


cdef Spec* new_spec(Reader* reader, const Kind* kind) noexcept nogil:
    cdef Spec* spec = <Spec*>read_room(reader, sizeof(Spec))
    if spec:
        spec.kind = kind
        spec.values = <double*>read_room(reader, kind.parameter_count * sizeof(double))
    return NULL if reader.status else spec


cdef const Kind* read_kind(Reader* reader) noexcept nogil:
    cdef int length = read_int(reader, 1, MOST_NAME)
    cdef const char* name = <const char*>read_bytes(reader, length)
    cdef const Kind* kind = kind_named(name, length) if name else NULL
    if not kind:
        refuse(reader, PYVT_NEWER)
    elif read_int(reader, kind.parameter_count, 255) > kind.parameter_count:
        refuse(reader, PYVT_NEWER)
    else:
        require(reader, kind.role != FOREIGN)
    return kind


cdef Spec* read_processor(Reader* reader, int depth, int* count) noexcept nogil:
    cdef int i, _
    count[0] += 1
    require(reader, depth <= MOST_DEPTH and count[0] <= MOST_PROCESSORS)
    cdef const Kind* kind = read_kind(reader)
    cdef Spec* spec = new_spec(reader, kind)
    if not spec:
        return NULL
    for i in range(kind.parameter_count):
        spec.values[i] = read_number(reader, kind.parameters[i].low, kind.parameters[i].high)
    cdef Spec** end = &spec.members
    if kind.role == CHAIN or kind.role == MIX:
        for _ in range(read_int(reader, 0, MOST_PROCESSORS)):
            end[0] = read_processor(reader, depth + 1, count)
            if reader.status:
                return NULL
            end = &end[0].next
        return spec
    spec.speaker_hz = read_pitch(reader)
    if spec.speaker_hz and read_int(reader, 0, 1):
        spec.profile = read_rows(reader, 1, PROFILE_BANDS)
    cdef int size = read_int(reader, 0, INT_MAX)
    cdef const unsigned char* bytes = read_bytes(reader, size)
    cdef Reader settings = Reader(bytes, size if bytes else 0, reader.arena, reader.status)
    spec.settings = read_settings(&settings, kind)
    refuse(reader, settings.status)
    return spec


cdef bint is_preset(const Reader* file) noexcept nogil:
    cdef const char* mark = '"pyvt-preset"'
    cdef size_t length = strlen(mark), end
    for end in range(length, min(file.left, PRESET_REACH) + 1):
        if not memcmp(file.at + end - length, mark, length):
            return True
    return False


cdef const Spec* read_file(Reader* reader) noexcept nogil:
    """The result is of use only if the reader's status is still PYVT_OK."""
    cdef Spec* spec = NULL
    cdef int count = 0
    if zip_member(reader, "chain.bin"):
        read_version(reader, EXPORT_VERSION)
        spec = read_processor(reader, 0, &count)
        reader_finish(reader)
    elif zip_member(reader, "core.bin"):
        spec = new_spec(reader, kind_named("Convert", strlen("Convert")))
        if spec:
            spec.values[0], spec.settings = 1, read_settings(reader, spec.kind)
    elif zip_holds(reader[0], "header.json"):
        refuse(reader, PYVT_OLD_VOICE)
    else:
        refuse(reader, PYVT_PRESET if is_preset(reader) else PYVT_DAMAGED)
    return spec
