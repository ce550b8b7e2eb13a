"""A change acts on the audio that it was made at, and neighbours don't disturb each other."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyvt import (
    Chain,
    Convert,
    FormantShift,
    FrequencyWarp,
    Function,
    Gain,
    GenderShift,
    Harmony,
    HighPass,
    Limiter,
    Mix,
    NoiseGate,
    PitchCorrect,
    PitchShift,
    Roughness,
    SetPitch,
    Vibrato,
    Whisper,
)
from tests.processors.broken import Delay
from tests.processors.cases import VOICE
from tests.processors.signals import decibels, speech, vowel

RATE = 16_000
MS = RATE // 1000
VOWEL = vowel(np.full(RATE // 2, 160), RATE).astype(np.float32)
AUDIBLE = 0.03  # of the peak

# What comes before, the processor that changes, its parameter, and the new value.
CHANGES = {
    "pitch from neutral": lambda voice: ([], PitchShift(), "semitones", 7),
    "pitch": lambda voice: ([], PitchShift(3), "semitones", 12),
    "a note": lambda voice: ([], SetPitch(0), "f0_hz", 240),
    "formants": lambda voice: ([], FormantShift(), "ratio", 1.4),
    "whisper": lambda voice: ([], Whisper(0), "amount", 1),
    "gender": lambda voice: ([], GenderShift("male", 0), "amount", 1.5),
    "conversion": lambda voice: ([], Convert(voice, 0), "amount", 1),
    "pitch in a pass": lambda voice: ([FormantShift(1.1)], PitchShift(3), "semitones", 12),
    "formants in a pass": lambda voice: ([PitchShift(3)], FormantShift(), "ratio", 1.4),
    "formants after a voice": lambda voice: ([Convert(voice)], FormantShift(), "ratio", 1.6),
    "a second pass": lambda voice: ([FormantShift(1.1), Gain()], PitchShift(), "semitones", 7),
    "gain after a pass": lambda voice: ([PitchShift(3)], Gain(), "gain_db", 20),
    "after a Mix": lambda voice: ([Mix([Whisper(0), Gain()])], HighPass(), "cutoff_hz", 20_000),
    "after Python": lambda voice: ([Delay(99, 99), Whisper(0)], Gain(), "gain_db", 20),
}


@pytest.mark.parametrize("hops", [3, 4, 8, 13, 23])
@pytest.mark.parametrize("name", CHANGES)
def test_a_ramp_starts_at_the_frame_where_it_was_set(name, hops, voice):
    before, moved, parameter, value = CHANGES[name](voice)
    start, chain = getattr(moved, parameter), Chain([*before, moved])
    passes, fixed_ms = 1 + (name == "a second pass"), 7 * (name == "after Python")
    stream = chain.stream(RATE, latency_ms=5 * hops * passes + fixed_ms)
    steady = stream.process(VOWEL)
    for frame in range(4000, 4200, 47):
        setattr(moved, parameter, start)
        stream.reset()
        first = stream.process(VOWEL[:frame])
        setattr(moved, parameter, value)
        change = abs(np.append(first, stream.process(VOWEL[frame:])) - steady) / abs(steady).max()
        onset = np.argmax(change > AUDIBLE) - stream.latency
        assert abs(onset - frame) <= 5 * MS


def test_an_effect_s_ramp_waits_exactly_for_its_audio():
    gain = Gain()
    stream = Chain([Delay(4800, 4800), Mix([Chain([Limiter(), gain])])]).stream(48_000)
    audio, made = np.full(10_000, 0.5), []
    for block, gain.gain_db in zip(np.split(audio, [100, 3000]), [0, -20, 0], strict=True):
        made.append(stream.process(block))
    times = np.arange(1, len(audio) - stream.latency + 1)
    expected = np.interp(times, [100, 1060, 3000, 3960], [0.5, 0.05, 0.05, 0.5])
    assert_allclose(np.concatenate(made)[stream.latency :], expected, rtol=1e-6)


def test_a_change_at_every_frame_is_followed_and_the_last_one_holds():
    gain = Gain()
    stream = Chain([Delay(8000, 8000), gain]).stream(RATE)
    made = [stream.process([1.0]) for gain.gain_db in np.linspace(0, -20, 4000)]
    made = np.concatenate([*made, stream.process(np.ones(10_000))])[stream.latency :]
    assert (np.diff(made) <= 0).all()
    assert made[2000] == pytest.approx(10**-0.5, rel=0.25)
    assert made[4400] == pytest.approx(0.1)


def test_controls_stay_on_time_after_python_code_has_raised():
    gain = Gain()
    stream = Chain([Function(lambda block, _: block[:500]), gain]).stream(RATE)
    with pytest.raises(ValueError, match="shape"):
        stream.process(np.ones(5000))
    gain.gain_db = -20
    assert stream.process(np.ones(500))[[0, -1]] == pytest.approx([1, 0.1], abs=0.01)


def neutral_ones(voice):
    warp, gender = FrequencyWarp([900], [900]), GenderShift("male", 0)
    tunes = [SetPitch(0), PitchCorrect(amount=0), Harmony(0), Vibrato(semitones=0), Roughness(0)]
    return [PitchShift(), FormantShift(), warp, gender, Whisper(0), Convert(voice, 0), Chain(tunes)]


@pytest.mark.parametrize("f0", [60, 400])
@pytest.mark.parametrize("name", VOICE)
def test_a_neutral_neighbour_changes_nothing(name, f0, make, voice):
    processor, audio = make(name), speech(RATE, f0=f0)
    alone = processor(audio, RATE)
    for neutral in neutral_ones(voice):
        for members in [neutral, processor], [processor, neutral]:
            assert decibels(Chain(members)(audio, RATE) - alone) < decibels(alone) - 80, members


@pytest.mark.parametrize("latency_ms", [15, 40])
def test_a_neutral_neighbour_changes_no_bit_of_a_live_voice(voice, latency_ms):
    audio, convert = speech(RATE, f0=400), Convert(voice)
    for neutral in neutral_ones(voice):
        assert_array_equal(
            *(p(audio, RATE, latency_ms=latency_ms) for p in (Chain([neutral, convert]), convert))
        )


@pytest.mark.parametrize("latency_ms", [None, 40, 20])
def test_voices_that_share_an_analysis_sound_as_they_do_alone(voice, latency_ms):
    audio = speech(RATE, 2)
    members = [PitchShift(4), Convert(voice), Chain([Whisper(0.5), Gain(-6)]), FormantShift(0.9)]
    members += [Chain([NoiseGate(), PitchShift(-5)]), Chain([PitchShift(7), FormantShift(1.1)])]
    mix = Mix([members[0], Chain([Mix(members[1:3]), Gain()]), *members[3:]])
    expected = sum(member(audio, RATE, latency_ms=latency_ms) for member in members)
    assert_allclose(mix(audio, RATE, latency_ms=latency_ms), expected, atol=1e-6)
