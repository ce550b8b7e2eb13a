"""pyvt.h through ctypes."""

import ctypes
import os
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p

import numpy as np

import pyvt

OK, BUSY, INVALID, NO_MEMORY, UNREADABLE, DAMAGED = range(6)
OLD_VOICE, PRESET, NEWER, OFFLINE_ONLY, LATENCY_TOO_SHORT = range(6, 11)


class Bounds(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("low", c_double), ("high", c_double))


class Version1(ctypes.Structure):
    """The layout that compiled hosts rely on."""

    _fields_ = (
        ("version", c_uint32),
        ("latency", c_uint32),
        ("process", CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_size_t)),
        ("reset", CFUNCTYPE(c_int, c_void_p)),
        ("set_parameter", CFUNCTYPE(c_int, c_void_p, c_uint32, c_double)),
        ("get_parameter", CFUNCTYPE(c_int, c_void_p, c_uint32, POINTER(c_double))),
        ("sample_rate", c_uint32),
        ("channels", c_uint32),
        ("parameter_count", c_uint32),
        ("parameters", POINTER(Bounds)),
    )


library = ctypes.CDLL(pyvt.get_library())
_format = [c_uint32, c_uint32, c_double, POINTER(c_void_p)]
library.pyvt_open.argtypes = [c_char_p, *_format]
library.pyvt_open_memory.argtypes = [c_char_p, c_size_t, *_format]
library.pyvt_close.argtypes = [c_void_p]
library.pyvt_error_text.restype = c_char_p


class Refusal(Exception):
    def __init__(self, status):
        super().__init__(library.pyvt_error_text(status).decode())
        self.status = status


@contextmanager
def opened(file, sample_rate=16_000, channels=1, latency_ms=0):
    """The struct of a path or of a file's bytes."""
    address = c_void_p(1)
    rest = sample_rate, channels, latency_ms, address
    if isinstance(file, bytes):
        status = library.pyvt_open_memory(file, len(file), *rest)
    else:
        status = library.pyvt_open(os.fsencode(file), *rest)
    if status:
        assert address.value is None
        raise Refusal(status)
    try:
        yield Version1.from_address(address.value)
    finally:
        library.pyvt_close(address)


def status_of(*arguments, **options):
    try:
        with opened(*arguments, **options):
            return OK
    except Refusal as refusal:
        return refusal.status


def process(stream, audio):
    out = np.empty_like(audio)
    status = stream.process(
        ctypes.addressof(stream), audio.ctypes.data, out.ctypes.data, len(audio)
    )
    assert status == OK
    return out
