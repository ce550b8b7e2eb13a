"""The `lsp` method's mapping: warp the envelope, then move each LSP along its line.

An all-pole fit misses the envelope's detail, so only the difference between the fits before and
after the lines is applied. Lines that change nothing then change nothing. Only voiced frames follow
the lines and get the tilt. Every frame keeps its loudness.
"""

from analysis.grid cimport MOST_POINTS, loudness
from analysis.lsp_meter cimport (
    MOST_LSP_ORDER, LspMeter, lsp_meter_add_response, lsp_meter_init, lsp_meter_measure
)
from base.arena cimport Arena, arena_take
from base.reader cimport read_int, read_numbers, read_room, read_rows
from base.rows cimport padded, row_add, row_times_matrix
from engine.transform cimport Frame
from kernels.lsp cimport space_lsp, to_lpc
from transforms.model cimport Mapping

cdef const double LEAST_GAP = 0.01  # radians, 24 Hz: closer LSPs would whistle
cdef const double MOST_LINE = 1e6


cdef struct LspModel:
    Model model
    LspMeter meter
    float* warp  # a matrix on envelopes
    double* lines  # each LSP's intercept, then each one's slope
    float* tilt


cdef struct LspMapping:
    Mapping mapping
    const LspModel* model
    int band


cdef Model* lsp_model_read(Reader* reader, int band) noexcept nogil:
    cdef LspModel* self = <LspModel*>read_room(reader, sizeof(LspModel))
    if not self:
        return NULL
    self.model.open = open_mapping
    lsp_meter_init(&self.meter, reader.arena, band, read_int(reader, 2, MOST_LSP_ORDER))
    self.warp = read_rows(reader, band, band)
    self.lines = read_numbers(reader, 2 * self.meter.order, MOST_LINE)
    self.tilt = read_rows(reader, 1, band)
    return &self.model


cdef Mapping* open_mapping(const Model* model, Arena* arena, int band) noexcept nogil:
    cdef LspMapping* self = <LspMapping*>arena_take(arena, sizeof(LspMapping))
    if self:
        self[0] = LspMapping(Mapping(predict, NULL), <const LspModel*>model, band)
    return <Mapping*>self


cdef void predict(Mapping* mapping, const Frame* frame, float* wanted) noexcept nogil:
    cdef LspMapping* self = <LspMapping*>mapping
    cdef int i, band = self.model.meter.band
    cdef float heard[MOST_POINTS]
    cdef float level = frame.envelope[0]
    for i in range(self.band):
        level = max(level, frame.envelope[i])
    for i in range(band):  # a lower sample rate lacks the top of the band
        heard[i] = frame.envelope[min(i, self.band - 1)] - level
    row_times_matrix(wanted, heard, self.model.warp, band, padded(band))
    if frame.f0:
        follow_lines(self.model, wanted)
        row_add(wanted, self.model.tilt, 1, band)
    level += loudness(heard, band) - loudness(wanted, band)
    for i in range(band):
        wanted[i] += level


cdef void follow_lines(const LspModel* model, float* envelope) noexcept nogil:
    cdef double a[MOST_LSP_ORDER + 1]
    cdef double lsp[MOST_LSP_ORDER]
    cdef int i, order = model.meter.order
    lsp_meter_measure(&model.meter, envelope, a, lsp)
    lsp_meter_add_response(&model.meter, envelope, a, -1)
    for i in range(order):
        lsp[i] = model.lines[i] + model.lines[order + i] * lsp[i]
    space_lsp(lsp, order, LEAST_GAP)
    to_lpc(a, lsp, 1, order)
    lsp_meter_add_response(&model.meter, envelope, a, 1)
