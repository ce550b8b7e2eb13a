"""Finds a member that a zip stores uncompressed, as pyvt's own files do.

The layout is that of PKWARE's APPNOTE. The library may need no zlib, so the CRC is here too.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memcmp, strlen

from base.reader cimport little_endian, read_bytes, require

cdef enum:  # the sizes of records, before their names
    END_SIZE = 22
    ENTRY_SIZE = 46
    HEADER_SIZE = 30


cdef uint32_t crc32(const unsigned char* bytes, size_t size) noexcept nogil:
    """Eight bytes a step: table k gives the effect of a byte that k more follow."""
    cdef uint32_t tables[8][256]
    cdef uint32_t crc
    cdef size_t word
    cdef int i, k, _
    for i in range(256):
        crc = i
        for _ in range(8):
            crc = crc >> 1 ^ 0xEDB88320u * (crc & 1)
        tables[0][i] = crc
    for k in range(1, 8):
        for i in range(256):
            tables[k][i] = tables[k - 1][i] >> 8 ^ tables[0][tables[k - 1][i] & 255]
    crc = 0xFFFFFFFFu
    while size >= 8:
        word, crc = little_endian(bytes, 8) ^ crc, 0
        for k in range(8):
            crc ^= tables[7 - k][word >> 8 * k & 255]
        bytes, size = bytes + 8, size - 8
    for i in range(<int>size):
        crc = crc >> 8 ^ tables[0][(crc ^ bytes[i]) & 255]
    return ~crc


cdef const unsigned char* read_record(
    Reader* file, size_t size, const char* signature
) noexcept nogil:
    cdef const unsigned char* record = read_bytes(file, size)
    return record if record and require(file, not memcmp(record, signature, 4)) else NULL


cdef const unsigned char* find_entry(Reader file, const char* name) noexcept nogil:
    """The member's record in the central directory, or NULL."""
    cdef Reader tail = file
    cdef const unsigned char* entry
    cdef const unsigned char* found
    cdef size_t length, _
    read_bytes(&tail, file.left - min(file.left, <size_t>END_SIZE))
    cdef const unsigned char* end = read_record(&tail, END_SIZE, "PK\x05\x06")
    if not end:
        return NULL
    read_bytes(&file, little_endian(end + 16, 4))
    for _ in range(little_endian(end + 10, 2)):
        entry = read_record(&file, ENTRY_SIZE, "PK\x01\x02")
        if not entry:
            break
        length = little_endian(entry + 28, 2)
        found = read_bytes(&file, length)
        if found and length == strlen(name) and not memcmp(found, name, length):
            return entry
        read_bytes(&file, little_endian(entry + 30, 2) + little_endian(entry + 32, 2))
    return NULL


cdef bint zip_holds(Reader file, const char* name) noexcept nogil:
    return find_entry(file, name) != NULL


cdef bint zip_member(Reader* file, const char* name) noexcept nogil:
    """Narrow the reader from the whole file to that member. False if it has none of that name."""
    cdef const unsigned char* entry = find_entry(file[0], name)
    if not entry:
        return False
    cdef size_t size = little_endian(entry + 24, 4)
    read_bytes(file, little_endian(entry + 42, 4))
    cdef const unsigned char* header = read_record(file, HEADER_SIZE, "PK\x03\x04")
    if header:
        read_bytes(file, little_endian(header + 26, 2) + little_endian(header + 28, 2))
    if require(file, not little_endian(entry + 10, 2) and size <= file.left):
        file.left = size
        require(file, crc32(file.at, size) == little_endian(entry + 16, 4))
    return True
