# What training and offline rendering use of the engine and of the voices' mappings.

from base.control cimport Control, control_reset
from engine cimport stretcher
from engine.transform cimport cascade_reset
from graph.builder cimport Builder, build_cascade
from graph.planner cimport Plan, Stage
from transforms cimport convert, formant_warp, model, predicted_warp
from transforms.gmm_mapping cimport MOST_LAGS

VOICE_BLOCK_VERSION, MAX_LAGS = convert.VOICE_BLOCK_VERSION, MOST_LAGS
OFFLINE_METHOD = convert.OFFLINE_METHOD
STREAMING_METHODS = {
    "gmm": convert.GMM_METHOD, "dfw-gmm": convert.DFW_GMM_METHOD, "lsp": convert.LSP_METHOD,
    "nearest": convert.NEAREST_METHOD,
}


@cython.final
cdef class Stretcher(Owner):
    """Output trails input by up to `lag` input frames: feed that much silence to finish."""

    cdef stretcher.Stretcher core

    def __init__(self, int sample_rate, int channels, double speed):
        stretcher.stretcher_init(&self.core, &self.arena, sample_rate, channels, speed)
        self.check()

    @property
    def lag(self):
        return self.core.lag

    def process(self, const float[:, ::1] block):
        """The output that `block` completes."""
        cdef Py_ssize_t made = stretcher.stretcher_room(&self.core, block.shape[0])
        result = np.empty((made, block.shape[1]), np.float32)
        cdef float[:, ::1] out = result
        cdef uint64_t mode
        with nogil:
            mode = flush_to_zero()
            made = stretcher.stretcher_process(&self.core, &block[0, 0], block.shape[0], &out[0, 0])
            set_float_mode(mode)
        return result[:made]


def transform_frames(Spec spec not None, int source_rate, const float[::1] signal, int sample_rate):
    """The engine's frames of `signal`, which was recorded at `source_rate`, and what the voice
    processor wants of them: F0 as (2, frames) and envelopes as (2, frames, points)."""
    cdef int hop = pitch.hop_length(sample_rate), i
    cdef Py_ssize_t count = round_up(signal.shape[0], hop) // hop
    f0s, rows = np.zeros((2, count), np.float32), np.zeros((2, count, grid.MOST_POINTS), np.float32)
    cdef float[:, ::1] f0 = f0s
    cdef float[:, :, ::1] envelopes = rows
    cdef Owner memory = Owner()
    cdef Control* controls = <Control*>arena_take(
        &memory.arena, spec.core.kind.parameter_count * sizeof(Control)
    )
    cdef Builder builder = Builder(&memory.arena, Plan(source_rate, 0, 0), 1, controls, NULL, False)
    cdef Stage stage = Stage(&spec.core, NULL, NULL)
    cdef replay.Replay core
    core.cascade, core.frames = build_cascade(&builder, &stage, 0), count
    memory.check()
    for i in range(spec.core.kind.parameter_count):
        control_reset(controls + i)
    cascade_reset(core.cascade)
    core.f0, core.wanted_f0 = &f0[0, 0], &f0[1, 0]
    core.envelopes, core.wanted_envelopes = &envelopes[0, 0, 0], &envelopes[1, 0, 0]
    replay.replay_init(&core, &memory.arena, sample_rate, pitch.MIN_F0_HZ, pitch.MAX_F0_HZ)
    memory.check()
    run_replay(&core, signal)
    return f0s, rows[:, :, : grid.grid_points(sample_rate)]


def line_shifts(speakers, const float[::1] octaves):
    """Octaves from each of the source's F0s, given as log2, to the target's."""
    cdef model.PitchLine line = model.pitch_line(
        speakers.min_hz, speakers.max_hz, speakers.source_log_f0, speakers.target_log_f0,
        speakers.spread,
    )
    return np.array([model.line_shift(&line, octaves[i]) for i in range(octaves.shape[0])], "f4")


def move_formants(
    const float[:, ::1] envelopes, const float[:, :, ::1] start, const float[:, :, ::1] end
):
    result = np.empty((len(envelopes), envelopes.shape[1]), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            formant_warp.warp_formants(
                &envelopes[i, 0], &out[i, 0], out.shape[1], grid.grid().hz, &start[i, 0, 0],
                &end[i, 0, 0],
            )
    return result


@cython.final
cdef class PredictedWarp(Owner):
    """Moves the formants in mel-cepstra between the source's places and the target's."""

    cdef predicted_warp.PredictedWarp core

    def __init__(self, bytes block not None):
        cdef Reader reader = self.reader(block)
        predicted_warp.predicted_warp_read(&self.core, &reader)
        check_status(reader_finish(&reader))

    def move(self, const float[:, ::1] inputs, cepstra, bint to_target):
        result = np.array(cepstra, np.float32, order="C")
        cdef float[:, ::1] rows = result
        cdef Owner memory = Owner()
        cdef float* scratch = arena_floats(&memory.arena, self.core.scratch_size)
        cdef Py_ssize_t i
        memory.check()
        with nogil:
            for i in range(rows.shape[0]):
                predicted_warp.predicted_warp_move(
                    &self.core, &inputs[i, 0], &rows[i, 0], to_target, scratch
                )
        return result
