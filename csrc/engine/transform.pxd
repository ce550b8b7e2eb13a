from libc.stdint cimport int64_t

from analysis.background cimport Pause
from analysis.person cimport Speaker
from analysis.profile cimport Profile
from base.control cimport MOST_PARAMETERS, Control
from base.reader cimport Reader
from engine.analyser cimport Analyser


cdef struct Frame:
    int64_t index
    float f0  # Hz; 0 is unvoiced
    bint tone  # a machine's, as far as is known yet
    int voiced  # hops for which its run of voicing has gone on
    Pause pause
    Speaker speaker
    float breath  # the share of the power that noise is to carry, from 0 to 1
    float exactness  # from 0 to 1: how far the filter is also to undo what overlap-add changed
    float echo  # the share of each period that is to be the one before, which lowers the noise
    float* envelope  # ln of the amplitude at each point of the grid
    const Analyser* analyser  # which has the input's own frames, and perhaps later ones
    const Profile* profile  # from a calibration, or NULL


# Maps (f0, envelope) to (f0', envelope'), given its parameters' `values`. It is the first member
# of a struct that holds the rest. At neutral values it must leave every bit of a frame alone.
cdef struct Transform:
    # Octaves by which to move a voiced F0, whose log2 is `octaves`. It changes no state.
    float (*shift)(
        const Transform* self, const double* values, float octaves, const Speaker* speaker
    ) noexcept nogil
    # Changes a frame in place. Frames first come in order, once a hop, and the last few come again
    # whenever a value moves.
    void (*reshape)(Transform* self, const double* values, Frame* frame) noexcept nogil
    void (*reset)(Transform* self) noexcept nogil  # any of these three may be NULL
    bint (*follows)(const double* values) noexcept nogil  # whether it needs the speaker; or NULL
    bint breathes, exact  # it may set `Frame.breath`; `Frame.exactness`
    bint profiles  # it follows more of the speaker than their pitch

    bint calibrated  # it was given a speaker
    Speaker known  # the first's stands in for the analyser's speaker, unless it has no hops
    Profile profile  # and so does this
    Control* controls
    int control_count
    double values[MOST_PARAMETERS]  # those of `cascade_tune`
    Transform* next  # in its cascade


cdef extern nogil:
    void change_speech(Frame* frame, float* change, float amount, int points) noexcept
    double read_pitch(Reader* reader) noexcept
    void cascade_calibrate(
        Transform* first, Transform* transform, double speaker_hz, const float* profile
    ) noexcept
    bint cascade_follows(const Transform* first) noexcept
    void cascade_reset(Transform* first) noexcept
    float cascade_pitch(Transform* first, float f0, Speaker speaker, double time) noexcept
    bint cascade_tune(Transform* first, double time) noexcept
    Frame cascade_reshape(
        Transform* first, const Analyser* analyser, int64_t index, float* envelope
    ) noexcept


cdef inline void insist(Frame* frame, double amount) noexcept nogil:
    """Ask for the envelope to be met exactly, and for pauses to be left as they are.

    That fades out over an amount's first tenth.
    """
    frame.exactness = max(frame.exactness, min(10 * amount, 1))
