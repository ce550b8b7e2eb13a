"""Lets a stream hear a recording's opening before it is played, so that its first word is right.

It stops at the end of a step, so where the recording's blocks are cut changes nothing.
"""

from analysis.person cimport person_is_known
from analysis.speaker cimport follower_rewind
from engine.engine cimport Engine
from graph.stream cimport stream_reset, stream_run

cdef const int STEP_FRAMES = 1024  # `scratch` holds as many
cdef const int MOST_SECONDS = 30  # which the caller has to keep, to play them afterwards


cdef bint has_heard_enough(const Stream* stream) noexcept nogil:
    cdef const Engine* engine = stream.engines
    while engine:
        if engine.rehearses and not person_is_known(engine.analyser.follower.people):
            return stream.time >= MOST_SECONDS * stream.face.sample_rate
        engine = engine.next
    return True


cdef bint rehearse(
    Stream* stream, const float* audio, Py_ssize_t frames, float* scratch
) noexcept nogil:
    """Returns whether it needs no more."""
    cdef Py_ssize_t count
    while stream.time % STEP_FRAMES or not has_heard_enough(stream):
        if not frames:
            return False
        stream.engines.analyser.rehearsing = not stream.engines.next  # no other hears its voices
        count = min(frames, STEP_FRAMES - stream.time % STEP_FRAMES)
        stream_run(stream, audio, scratch, count)
        audio, frames = audio + count * stream.face.channels, frames - count
    return True


cdef void end_rehearsal(Stream* stream) noexcept nogil:
    """Forget all but the speaker."""
    cdef Engine* engine = stream.engines
    while engine:
        engine.rehearsed, engine.analyser.rehearsing = engine.analyser.follower, False
        engine = engine.next
    stream_reset(stream)
    engine = stream.engines
    while engine:
        if engine.rehearses:
            engine.analyser.follower = engine.rehearsed
            follower_rewind(&engine.analyser.follower)
        engine = engine.next
