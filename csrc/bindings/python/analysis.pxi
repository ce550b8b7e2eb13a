# Analysis of whole recordings.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from analysis cimport (
    description, envelope, formants, grid, intake, lsp_meter, pitch, resonances, timbre, tone
)
from base.realtime cimport flush_to_zero, set_float_mode
from base.tape cimport tape_at
from engine cimport replay

cdef enum:
    PATIENT_FRAMES = 8192  # of analysis, between chances for Ctrl-C: a multiple of BATCH

MIN_F0_HZ, MAX_F0_HZ = float(pitch.MIN_F0_HZ), float(pitch.MAX_F0_HZ)
SPEECH_BAND_HZ, SPEECH_POINTS = float(grid.SPEECH_BAND_HZ), grid.SPEECH_POINTS
LEAST_BAND, EXTRAS, FORMANTS = grid.LEAST_BAND, description.EXTRAS, formants.FORMANTS
MAX_LSP_ORDER = lsp_meter.MOST_LSP_ORDER
TIMBRE_LAYERS = timbre.TIMBRE_POINTS, timbre.FIRST_UNITS, timbre.SECOND_UNITS, timbre.WEIGHT + 1
TIMBRE_STRIDE = timbre.TIMBRE_STRIDE
ALPHA = grid.grid().alpha
FREQUENCIES = np.array([grid.grid().exact_hz[point] for point in range(grid.MOST_POINTS)])
FREQUENCIES.flags.writeable = False


def hop_length(int sample_rate):
    return pitch.hop_length(sample_rate)


def grid_points(int sample_rate):
    return grid.grid_points(sample_rate)


def usable_points(int sample_rate):
    return grid.usable_points(sample_rate)


def all_pass(const double[:] radians, double alpha):
    """Warp frequencies towards the mel scale; `-alpha` undoes it."""
    return np.array([grid.all_pass(radians[i], alpha) for i in range(radians.shape[0])])


def downmix(const float[:, ::1] audio, int sample_rate):
    """The mono signal to analyse, made of two channels or more as the engine makes it."""
    cdef Py_ssize_t start = 0, frames = audio.shape[0]
    cdef int count, hop = pitch.hop_length(sample_rate)
    cdef Owner memory = Owner()
    cdef intake.Intake core
    cdef pitch.Tracker tracker
    intake.intake_init(&core, &memory.arena, sample_rate, audio.shape[1], 2 * hop, &tracker)
    pitch.tracker_init(
        &tracker, &memory.arena, sample_rate, pitch.MIN_F0_HZ, pitch.MAX_F0_HZ, pitch.PITCH_DELAY
    )
    memory.check()
    intake.intake_reset(&core)
    pitch.tracker_reset(&tracker)
    result = np.empty(frames, np.float32)
    cdef float[::1] mono = result
    cdef uint64_t mode = flush_to_zero()
    with nogil:
        while start < frames:
            count = min(hop, frames - start)
            if not intake.intake_take(&core, &audio[start, 0], count):
                intake.intake_take(&core, NULL, hop - count)
            memcpy(&mono[start], tape_at(core.mono, 0, start), count * sizeof(float))
            start += hop
            if core.leader.contested:
                pitch.tracker_advance(&tracker, tape_at(core.mono, 0, start))
    set_float_mode(mode)
    return result


cdef int run_replay(replay.Replay* core, const float[::1] signal) except -1:
    cdef Py_ssize_t start, step = PATIENT_FRAMES * core.analyser.hop, length = signal.shape[0]
    cdef uint64_t mode
    for start in range(0, length, step):
        PyErr_CheckSignals()
        with nogil:
            mode = flush_to_zero()
            replay.replay_take(core, &signal[start], min(step, length - start))
            if start + step >= length:
                replay.replay_finish(core)
            set_float_mode(mode)
    return 0


def track_pitch(const float[::1] signal, int sample_rate, double min_hz, double max_hz):
    """The settled F0 of each frame that is centred within `signal`."""
    return track_with_confidence(signal, sample_rate, min_hz, max_hz)[0]


def track_with_confidence(const float[::1] signal, int sample_rate, double min_hz, double max_hz):
    """A row of F0, and one of confidence."""
    cdef int hop = pitch.hop_length(sample_rate)
    result = np.zeros((2, round_up(signal.shape[0], hop) // hop), np.float32)
    cdef float[:, ::1] rows = result
    cdef Owner memory = Owner()
    cdef replay.Replay core
    core.cascade, core.frames = NULL, rows.shape[1]
    core.f0, core.confidence = &rows[0, 0], &rows[1, 0]
    replay.replay_init(&core, &memory.arena, sample_rate, min_hz, max_hz)
    memory.check()
    run_replay(&core, signal)
    return result


def measure_envelopes(
    signal, int sample_rate, int points, const Py_ssize_t[::1] centres, const float[::1] f0
):
    """The first `points` points at each of `centres`, which are samples of `signal`."""
    cdef Owner memory = Owner()
    cdef envelope.Meter meter
    envelope.meter_init(&meter, &memory.arena, sample_rate, points)
    memory.check()
    cdef Py_ssize_t first, i, margin = envelope.ENVELOPE_DELAY * meter.hop
    cdef const float[::1] samples = np.pad(signal, margin)
    result = np.empty((len(centres), points), np.float32)
    cdef float[:, ::1] rows = result
    cdef uint64_t mode
    for first in range(0, centres.shape[0], PATIENT_FRAMES):
        PyErr_CheckSignals()
        with nogil:
            mode = flush_to_zero()
            for i in range(first, min(first + PATIENT_FRAMES, centres.shape[0])):
                envelope.meter_measure(&meter, &samples[margin + centres[i]], f0[i], &rows[i, 0])
            set_float_mode(mode)
    return result


def descriptions(const float[:, ::1] envelopes, const float[::1] f0, int band, float mean_log_f0):
    """Each frame's description, and its loudness."""
    rows = np.empty((len(f0), band + description.EXTRAS), np.float32)
    loud = np.empty(len(f0), np.float32)
    cdef float[:, ::1] out = rows
    cdef float[::1] out_loud = loud
    cdef description.Levels levels
    cdef tone.Steadiness run = tone.Steadiness(0, 0, 0, 0, False)
    cdef Py_ssize_t i
    with nogil:
        memset(&levels, 0, sizeof(levels))
        for i in range(f0.shape[0]):
            tone.steadiness_hear(&run, f0[i])
            description.describe(
                &levels, &envelopes[i, 0], f0[i], run.tone, band, mean_log_f0, &out[i, 0]
            )
            out_loud[i] = grid.loudness(&envelopes[i, 0], band)
    return rows, loud


def without_tones(const float[::1] f0):
    """A copy in which machines' tones are unvoiced."""
    result = np.array(f0)
    cdef float[::1] out = result
    cdef tone.Steadiness run = tone.Steadiness(0, 0, 0, 0, False)
    cdef Py_ssize_t i, start = 0
    for i in range(f0.shape[0]):
        tone.steadiness_hear(&run, f0[i])
        start = i if run.age == 1 else start
        if run.tone:
            out[start : i + 1], start = 0, i
    return result


def measure_lsps(const float[:, ::1] envelopes, int order):
    cdef Owner memory = Owner()
    cdef lsp_meter.LspMeter meter
    lsp_meter.lsp_meter_init(&meter, &memory.arena, envelopes.shape[1], order)
    memory.check()
    result = np.empty((len(envelopes), order))
    cdef double[:, ::1] angles = result
    cdef double a[lsp_meter.MOST_LSP_ORDER + 1]
    cdef Py_ssize_t i
    with nogil:
        for i in range(envelopes.shape[0]):
            lsp_meter.lsp_meter_measure(&meter, &envelopes[i, 0], a, &angles[i, 0])
    return result


def measure_resonances(
    signal, int sample_rate, const Py_ssize_t[::1] centres, const float[::1] spacings
):
    """(frames, ceilings, 2, poles): rising frequencies, then bandwidths, in Hz; 0 is none."""
    cdef Owner memory = Owner()
    cdef resonances.Resonator core
    resonances.resonator_init(&core, &memory.arena, sample_rate, &spacings[0])
    memory.check()
    cdef Py_ssize_t first = 0, stop, count = centres.shape[0]
    cdef const float[::1] samples = np.pad(signal, core.reach)
    result = np.zeros((count, resonances.CEILINGS, 2, resonances.POLES), np.float32)
    cdef float[:, :, :, ::1] poles = result
    cdef uint64_t mode
    while first < count:
        PyErr_CheckSignals()
        stop = min(first + PATIENT_FRAMES, count)
        with nogil:
            mode = flush_to_zero()
            while first < stop:
                resonances.resonator_measure(
                    &core, &samples[0], &centres[first], stop - first, &poles[first, 0, 0, 0]
                )
                first += BATCH
            set_float_mode(mode)
    return result


def track_formants(float[:, :, :, ::1] poles, const float[::1] spacings, float weight):
    """(2, frames, 4): frequencies, then bandwidths. `weight` scales each frame's evidence."""
    result = np.empty((2, poles.shape[0], formants.FORMANTS), np.float32)
    cdef float[:, :, ::1] out = result
    cdef Owner memory = Owner()
    with nogil:
        formants.track_formants(
            &memory.arena, &poles[0, 0, 0, 0], poles.shape[0], &spacings[0], weight, &out[0, 0, 0]
        )
    memory.check()
    return result
