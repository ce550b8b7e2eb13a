"""A dense layer, y = biases + scales (x W), whose weights are bytes so that they stay in the cache.

Its block is the biases, the scales, and W with a row for each input.
"""

from libc.stdint cimport int16_t

from base.reader cimport read_bytes, read_room, read_rows, require

cdef extern from "simd/layer.h" nogil:
    float quantise "CHOSEN(quantise)"(int16_t*, const float*, float, int)
    void times_bytes "CHOSEN(times_bytes)"(
        float*, const int16_t*, float, const int8_t*, const float*, const float*, int, int
    )

cdef const float MOST_INPUT = 16383  # times 128 times MOST_LAYER_INPUTS still fits an int32


cdef void layer_read(Layer* self, Reader* reader, int inputs, int outputs) noexcept nogil:
    """Inputs come in pairs, and outputs in panels."""
    cdef int panel, i, j
    require(reader, inputs <= MOST_LAYER_INPUTS and not inputs % 2 and not outputs % PANEL)
    self.inputs, self.outputs = inputs, outputs
    self.biases = read_rows(reader, 1, outputs)
    self.scales = read_rows(reader, 1, outputs)
    cdef const int8_t* rows = <const int8_t*>read_bytes(reader, inputs * outputs)
    cdef int8_t* out = <int8_t*>read_room(reader, inputs * outputs)
    self.weights = out
    for panel in range(outputs // PANEL if out else 0):
        for i in range(0, inputs, 2):
            for j in range(PANEL):
                out[2 * j] = rows[i * outputs + panel * PANEL + j]
                out[2 * j + 1] = rows[(i + 1) * outputs + panel * PANEL + j]
            out += 2 * PANEL


cdef void layer_apply(const Layer* self, float* y, const float* x) noexcept nogil:
    cdef int16_t[MOST_LAYER_INPUTS] whole
    cdef float unit = quantise(whole, x, MOST_INPUT, self.inputs)
    times_bytes(
        y, whole, unit, self.weights, self.scales, self.biases, self.inputs // 2, self.outputs
    )
