"""Knowing the speaker beforehand: from `calibrate`, or from a recording's opening."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from pyvt import Chain, Convert, Gain, GenderShift, HighPass, PitchShift, Speaker
from tests.processors.signals import noise, vowel
from tests.processors.test_voice import f0_of

RATE = 16_000


def cents(before, after):
    """The shift of each frame that Praat finds voiced in both."""
    before, after = f0_of(before), f0_of(after)
    both = (before > 0) & (after > 0)
    return 1200 * np.log2(after[both] / before[both])


def test_calibration_finds_the_mean_pitch_in_any_form(alice, sentence):
    files = sorted(alice.iterdir())
    arrays = [pyvt.read(path)[0] for path in files]
    me, f0 = pyvt.calibrate(alice), f0_of(np.concatenate(arrays))
    assert me == pyvt.calibrate(files) == pyvt.calibrate(arrays, sample_rate=RATE)
    assert me.pitch_hz == pytest.approx(np.median(f0[f0 > 0]), rel=0.03)
    beep = 0.9 * np.sin(2 * np.pi * 1000 * np.arange(RATE // 2) / RATE)
    plain, beeped = (
        pyvt.calibrate(audio, sample_rate=RATE).pitch_hz
        for audio in (sentence.bob, np.concatenate([beep, np.zeros(RATE), 0.3 * sentence.bob]))
    )
    assert beeped == pytest.approx(plain, rel=0.03)


@pytest.mark.parametrize("audio", [np.zeros(0), np.zeros(RATE), noise(RATE)])
def test_calibration_needs_speech(audio):
    with pytest.raises(pyvt.TrainingError, match="too little"):
        pyvt.calibrate(audio, sample_rate=RATE)


def test_a_named_file_that_cannot_be_read_is_not_passed_over(alice, tmp_path):
    (tmp_path / "notes.wav").write_text("no audio")
    with pytest.raises(pyvt.FileError, match=r"notes\.wav"):
        pyvt.calibrate([alice / "01.ogg", tmp_path / "notes.wav"])


def test_a_speaker_is_saved_and_checked(tmp_path):
    path = tmp_path / "me.json"
    Speaker(118.5).save(path)
    assert Speaker.load(path) == Speaker(118.5)
    me = Speaker(118.5, [-4.25] * 19)
    me.save(path)
    assert Speaker.load(path) == me
    changes = [("118.5", "5"), ("pitch_hz", "pitch"), ("speaker", "preset")]
    for old, new in [*changes, ("-4.25,", ""), ("-4.25", "NaN"), ("-4.25", '"low"')]:
        (tmp_path / "bad.json").write_text(path.read_text().replace(old, new))
        with pytest.raises(pyvt.FileError, match="not a pyvt speaker"):
            Speaker.load(tmp_path / "bad.json")
    for options in {"speaker": "me.json"}, {"pitch_hz": 0}, {"pitch_hz": np.nan}:
        with pytest.raises(pyvt.InvalidValueError):
            GenderShift("male", **options)


@pytest.mark.parametrize("f0", [100, 125, 200])
@pytest.mark.parametrize(
    ("processor", "ratio"),
    [
        (GenderShift("female", speaker=Speaker(125)), lambda f0: 215 / 125),
        (GenderShift("female", pitch_hz=110, speaker=Speaker(125)), lambda f0: 110 / 125),
        (PitchShift(range_ratio=0, speaker=Speaker(125)), lambda f0: 125 / f0),
        (Chain([PitchShift(5), GenderShift("male", speaker=Speaker(125))]), lambda f0: 100 / 125),
    ],
)
def test_a_speaker_locks_the_measurement(processor, ratio, f0):
    audio = vowel(np.full(2 * RATE, f0), RATE)
    shifts = cents(audio, processor(audio, RATE, latency_ms=40))
    assert shifts[[5, -5]] == pytest.approx(1200 * np.log2(ratio(f0)), abs=15)


def test_pitch_hz_is_the_goal_of_a_speaker_who_is_measured(sentence):
    made = f0_of(GenderShift("female", pitch_hz=170)(sentence.bob, RATE))
    assert np.median(made[made > 0]) == pytest.approx(170, rel=0.06)


def test_convert_takes_a_calibrated_speaker_to_the_target_s_pitch(voice, sentence):
    lower = PitchShift(-6)(sentence.alice, RATE)
    speaker = Speaker(voice.report.source_f0_hz * 2**-0.5)
    usual, made = Convert(voice)(sentence.alice, RATE), Convert(voice, speaker=speaker)(lower, RATE)
    assert abs(np.median(cents(usual, made))) < 20


@pytest.mark.parametrize("lead_seconds", [0, 12])
@pytest.mark.parametrize(
    "processor",
    [
        GenderShift("male"),
        PitchShift(range_ratio=2),
        Chain([HighPass(), PitchShift(2), Gain(), GenderShift("male")]),
    ],
)
def test_offline_the_first_word_is_as_it_is_later(processor, lead_seconds, sentence):
    said = np.pad(0.8 * PitchShift(3)(sentence.alice, RATE), (0, RATE - len(sentence.alice) % 80))
    made = processor(np.concatenate([np.zeros(lead_seconds * RATE), said, said, said]), RATE)
    first, _, later = np.split(made[lead_seconds * RATE :], 3)
    assert np.median(abs(cents(first, later))[:25]) < 30


def test_blocks_equal_a_call_and_only_the_opening_is_held(sentence):
    audio, shift, taken = np.tile(sentence.alice, 20), GenderShift("male"), []

    def blocks(source):
        block = np.empty(1000, np.float32)  # filled again each time, as readers do
        for start in range(0, len(source), 1000):
            taken.append(start)
            part = source[start : start + 1000]
            block[: len(part)] = part
            yield block[: len(part)]

    made = np.concatenate(list(shift.process_blocks(blocks(audio), RATE)))
    assert_array_equal(made, shift(audio, RATE))
    for source, most_seconds in (audio, 10), (np.zeros(60 * RATE), 31):
        next(shift.process_blocks(blocks(source), RATE))
        assert taken[-1] < most_seconds * RATE


@pytest.mark.parametrize("place", [0, 1])
def test_python_code_hears_the_audio_once(place, sentence):
    heard, chain = [], Chain([GenderShift("male")])
    chain.insert(place, pyvt.Function(lambda block, _: heard.append(len(block)) or block))
    chain(sentence.alice, RATE)
    assert sum(heard) == len(sentence.alice) + chain.stream(RATE, latency_ms=1000).latency
