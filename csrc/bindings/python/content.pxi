# The content encoder, for whole recordings.

from analysis cimport content, profile
from kernels cimport layer, nearest
from transforms cimport nearest_mapping

CONTENT_POINTS, PROFILE_BANDS = profile.PROFILE_POINTS, profile.PROFILE_BANDS
CONTENT_INPUTS, SOUNDS, SHAPES = content.CONTENT_INPUTS, content.SOUNDS, content.SHAPES
STEP_HOPS, DEEPEST = content.STEP_HOPS, description.DEEPEST
CEPSTRA, ARTICULATION = nearest_mapping.CEPSTRA, nearest_mapping.ARTICULATION
PANEL, KEY_SOUNDS = layer.PANEL, nearest_mapping.KEY_SOUNDS


def profile_frames(const float[:, ::1] envelopes):
    """The shape of each, and its weight in a profile."""
    shapes = np.empty((len(envelopes), profile.PROFILE_BANDS), np.float32)
    weights = np.empty(len(envelopes), np.float32)
    cdef float[:, ::1] bands = shapes
    cdef float[::1] out = weights
    cdef Py_ssize_t i
    with nogil:
        for i in range(envelopes.shape[0]):
            out[i] = profile.profile_frame(&bands[i, 0], &envelopes[i, 0], envelopes.shape[1])
    return shapes, weights


def content_inputs(const float[:, ::1] envelopes, const float[::1] f0, const float[:, :] profiles):
    """For each step. A profile is its bands, its octaves and its hops."""
    result = np.empty((len(f0), content.CONTENT_INPUTS), np.float32)
    cdef float[:, ::1] inputs = result
    cdef description.Levels levels
    cdef Py_ssize_t i
    memset(&levels, 0, sizeof(levels))
    with nogil:
        for i in range(f0.shape[0]):
            content.content_inputs(
                &levels, &envelopes[i, 0], envelopes.shape[1], f0[i], False,
                <const profile.Profile*>&profiles[i, 0], &inputs[i, 0],
            )
    return result


@cython.final
cdef class Encoder(Owner):
    cdef content.Encoder core

    def __init__(self, bytes block not None):
        cdef Reader reader = self.reader(block)
        content.encoder_read(&self.core, &reader)
        check_status(reader_finish(&reader))

    @property
    def looks(self):
        return [self.core.heads[i].look for i in range(self.core.head_count)]

    def run(self, const float[:, ::1] inputs, int head):
        """That head's outputs after each step, from a cold start."""
        result = np.empty((len(inputs), content.CONTENT_OUTPUTS), np.float32)
        cdef float[:, ::1] outputs = result
        cdef Owner memory = Owner()
        cdef content.Content core
        cdef Py_ssize_t first, i
        cdef uint64_t mode
        content.content_init(&core, &memory.arena, &self.core)
        memory.check()
        content.content_reset(&core)
        for first in range(0, inputs.shape[0], PATIENT_FRAMES):
            PyErr_CheckSignals()
            with nogil:
                mode = flush_to_zero()
                for i in range(first, min(first + PATIENT_FRAMES, inputs.shape[0])):
                    content.content_step(&core, &inputs[i, 0])
                    content.content_tell(&core, head, &outputs[i, 0])
                set_float_mode(mode)
        return result


def make_keys(const float[:, ::1] heard, const float[::1] f0, float usual_log_f0):
    """From the encoder's outputs."""
    result = np.empty((len(f0), nearest_mapping.KEY_WIDTH), np.float32)
    cdef float[:, ::1] keys = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(f0.shape[0]):
            nearest_mapping.make_key(&keys[i, 0], &heard[i, 0], f0[i], usual_log_f0)
    return result


@cython.final
cdef class Table(Owner):
    """For one thread at a time."""

    cdef nearest.Table core
    cdef float* scores

    def __init__(self, bytes block not None):
        cdef Reader reader = self.reader(block)
        nearest.table_read(
            &self.core, &reader, nearest_mapping.KEY_WIDTH, nearest_mapping.VALUE_WIDTH
        )
        check_status(reader_finish(&reader))
        self.scores = arena_floats(&self.arena, self.core.keys.outputs)
        self.check()

    def blend(self, const float[:, ::1] keys):
        result = np.empty((len(keys), self.core.width), np.float32)
        cdef float[:, ::1] values = result
        cdef Py_ssize_t i
        with nogil:
            for i in range(keys.shape[0]):
                nearest.table_blend(&self.core, &keys[i, 0], &values[i, 0], self.scores)
        return result
