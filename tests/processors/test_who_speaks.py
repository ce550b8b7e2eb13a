"""Adaptive processors tell speech from tones, a speaker's excursions from a new speaker."""

import numpy as np
import pytest

import pyvt
from pyvt import Convert, GenderShift, PitchShift
from tests.analysis.rooms import processed, rms
from tests.processors.signals import decibels, vowel
from tests.processors.test_voice import f0_of

RATE = 16_000
TIME = np.arange(RATE // 2) / RATE
PAUSE = np.zeros(RATE // 2)
BEEPS = {
    "1 kHz": np.sin(2 * np.pi * 1000 * TIME),
    "a voice's pitch": np.sin(2 * np.pi * 200 * TIME),
    "square": np.sign(np.sin(2 * np.pi * 440 * TIME)),
    "chirp": np.sin(2 * np.pi * (400 + 600 * TIME) * TIME),
}
MOVE = GenderShift("female", pitch_hz=160)  # moves men and women alike

pytestmark = pytest.mark.parametrize("latency_ms", [None, 40])


@pytest.fixture(params=["alice", "bob", "bdl", "slt", "TM1", "SF1"])
def name(request):
    return request.param


@pytest.fixture
def talk(request, alice, bob):
    """Gives two of a speaker's sentences, in whole hundredths of a second."""

    def sentences(name, first):
        folder = {"alice": alice, "bob": bob}.get(name)
        files = sorted((folder or request.getfixturevalue("data") / "speakers" / name).iterdir())
        audio = np.concatenate([pyvt.read(path)[0] for path in files[first : first + 2]])
        return audio[: len(audio) // 160 * 160]

    return sentences


def played(processor, parts, latency_ms):
    """What becomes of each part, when they come in turn with pauses between them."""
    pieces = [piece for part in parts for piece in (part, PAUSE)]
    made = processed(processor, np.concatenate(pieces), RATE, latency_ms)
    return np.split(made, np.cumsum([len(piece) for piece in pieces]))[:-1:2]


def shifts(before, after):
    """In cents, for each 10 ms from the first voicing on. NaN where either is unvoiced."""
    before, after = (np.where(f0 > 0, f0, np.nan) for f0 in (f0_of(before), f0_of(after)))
    return 1200 * np.log2(after / before)[np.isfinite(before).argmax() :]


@pytest.mark.parametrize("beep", BEEPS)
def test_a_beep_changes_nothing_after_it(name, beep, latency_ms, talk):
    speech = 0.3 * talk(name, 0)
    plain, beeped = (
        played(MOVE, [level * BEEPS[beep], speech], latency_ms)[1] for level in (0, 0.3)
    )
    assert abs(np.nanmedian(shifts(plain, beeped)[:100])) < 50


@pytest.mark.parametrize("seconds", [0, 60])
def test_a_beep_leaves_a_voice_as_loud(seconds, latency_ms, voice, sentence):
    speech = np.pad(0.3 * sentence.alice[: 3 * RATE // 2], (seconds * RATE, 0))
    plain, beeped = (
        played(Convert(voice), [level * BEEPS["1 kHz"], speech], latency_ms)[1]
        for level in (0, 0.3)
    )
    assert decibels(beeped) - decibels(plain) == pytest.approx(0, abs=1)


def test_a_beep_amid_speech_is_passed_over(name, latency_ms, talk):
    first, then = talk(name, 0), talk(name, 2)
    plain, beeped = (
        played(MOVE, [first, level * BEEPS["1 kHz"], then], latency_ms)[2] for level in (0, 0.9)
    )
    assert abs(np.nanmedian(shifts(plain, beeped)[:100])) < 50


def test_rumble_that_runs_into_the_first_word_is_not_the_speaker(name, latency_ms, talk):
    speech = talk(name, 0)
    speech = speech[160 * np.flatnonzero(f0_of(speech))[0] :]
    rumble = vowel(np.linspace(54, 69, 2400), RATE)
    rumble *= rms(speech) / rms(rumble)
    [plain], [after] = (played(MOVE, [np.append(k * rumble, speech)], latency_ms) for k in (0, 1))
    assert abs(np.nanmedian(shifts(plain, after)[-150:])) < 100


@pytest.mark.parametrize("semitones", [5, 10])
def test_excitement_is_kept(name, semitones, latency_ms, talk):
    calm, excited = talk(name, 0), PitchShift(semitones)(talk(name, 2), RATE)
    made = played(MOVE, [calm, excited], latency_ms)
    settled = np.nanmedian(shifts(calm, made[0])[-150:])
    assert np.nanmedian(shifts(excited, made[1])) == pytest.approx(settled, abs=100)


def test_speech_after_a_laugh_is_as_it_is_alone(name, latency_ms, talk):
    speech = talk(name, 0)
    [alone] = played(MOVE, [speech], latency_ms)
    _, after = played(MOVE, [PitchShift(14)(speech, RATE), speech], latency_ms)
    assert abs(np.nanmedian(shifts(alone, after)[100:])) < 100


@pytest.mark.parametrize("pair", [("alice", "bob"), ("bdl", "slt"), ("TM1", "SF1")])
@pytest.mark.parametrize("order", [1, -1])
def test_people_who_take_turns_are_each_right_within_a_second(pair, order, latency_ms, talk):
    turns = [talk(name, first) for first in (0, 2) for name in pair[::order]]
    together = played(MOVE, turns, latency_ms)
    for person in 0, 1:
        alone = played(MOVE, turns[person::2], latency_ms or 115)
        for own, shared in zip(alone, together[person::2], strict=True):
            if latency_ms or person:  # Offline, the first has been heard beforehand.
                assert abs(np.nanmedian(shifts(own, shared)[100:200])) < 100
            assert abs(np.nanmedian(shifts(own, shared)[-150:])) < 100


@pytest.mark.parametrize("singer", ["vignesh", "singing-female"])
def test_the_shift_holds_still_under_a_melody(singer, latency_ms, data):
    audio, rate = pyvt.read(data / f"fullband/{singer}.flac")
    before, after = (f0_of(x, rate) for x in (audio, processed(MOVE, audio, rate, latency_ms)))
    both = (before > 0) & (after > 0)
    cents = 1200 * np.log2(after[both] / before[both])[50 if latency_ms else 0 :]
    assert np.ptp(np.percentile(cents, [2, 98])) < 100
