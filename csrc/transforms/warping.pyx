"""What the transforms that move the envelope along the frequency axis share."""

from libc.math cimport fabsf
from libc.string cimport memcpy

from analysis.grid cimport FORMANT_REACH, grid, grid_points, sharpen
from base.arena cimport arena_take
from base.rows cimport clamp, row_add
from engine.transform cimport change_speech
from kernels.dfw cimport interpolate, warp_places

# Averaging over the harmonic spacing blurs formants, so a plain warp would leave a trace of the old
# ones and make weak new ones.
cdef const float BLUR_AT_200_HZ = 0.5  # the share of their relief that is lost
cdef const float NOISE_BLUR_HZ = 120  # the F0 that unvoiced sound is taken to have
cdef const int BLUR_REACH = 6  # points
cdef const float CONTRAST = 0.8  # the share by which the warped valleys are deepened
cdef const float FULL_SHARPENING_MOVE = 0.125  # it fades out towards the neutral warp
# A formant that moves into a valley raises its noise, and a held note lays that bare.
cdef const float ECHO = 0.3  # the share of each period that is the one before: 4 dB less noise
cdef const float ONSET_HOPS = 10  # of voicing, in which periods are still unlike each other
cdef const float HELD_EASING = 0.8  # the share of the sharpening that a held note does without
cdef const float SYLLABLE_HOPS = 70, HOLDING_HOPS = 40  # before that sets in, and while it does


cdef Warping* warping_new(Arena* arena, Py_ssize_t size, int sample_rate) noexcept nogil:
    """The first member of a struct of that size."""
    cdef Warping* self = <Warping*>arena_take(arena, size)
    if self:
        self.points = grid_points(sample_rate)
        self.top_hz = grid().hz[self.points - 1]
    return self


cdef float warping_sharpening(double move) noexcept nogil:
    """From 0 to 1, for a warp that moves frequencies by up to that share."""
    return min(move / FULL_SHARPENING_MOVE, 1)


cdef void warping_set(Warping* self, Warp warp) noexcept nogil:
    warp_places(self.places, self.points, grid().hz, warp)


cdef void warping_warp(const Warping* self, Frame* frame, float sharpening) noexcept nogil:
    cdef float[MOST_POINTS] before, after
    cdef float blur = BLUR_AT_200_HZ * min((frame.f0 or NOISE_BLUR_HZ) / 200, 1.2) ** 2
    blur *= 1 - HELD_EASING * clamp((frame.voiced - SYLLABLE_HOPS) / HOLDING_HOPS, 0, 1)
    memcpy(before, frame.envelope, sizeof(before))
    sharpen(before, self.points, BLUR_REACH, sharpening * blur, sharpening * blur)
    memcpy(after, self.places, sizeof(after))
    interpolate(before, after, self.points)
    sharpen(after, self.points, FORMANT_REACH, 0, sharpening * CONTRAST)
    row_add(after, before, -1, self.points)
    if self.transform.exact:
        change_speech(frame, after, 1, self.points)
    else:
        row_add(frame.envelope, after, 1, self.points)
    cdef float onset = clamp((frame.voiced - ONSET_HOPS) / (2 * ONSET_HOPS), 0, 1)
    frame.echo = max(frame.echo, ECHO * sharpening * onset)


cdef void warping_scale(Warping* self, Frame* frame, float ratio) noexcept nogil:
    """Move every frequency by `ratio`, but for the top tenth of the band, which gives way."""
    cdef float from_hz = 0.9 * self.top_hz / max(ratio, 1)
    cdef float to_hz = from_hz * ratio
    if ratio != self.ratio:
        self.ratio = ratio
        warping_set(self, Warp(&from_hz, &to_hz, 1, self.top_hz))
    if ratio != 1:
        warping_warp(self, frame, warping_sharpening(fabsf(ratio - 1)))
