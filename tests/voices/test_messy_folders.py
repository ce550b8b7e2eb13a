"""Training folders as people keep them train like clean ones."""

import shutil

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly

import pyvt
from pyvt import demo

RATE = 16_000
# A messy folder's voice must bring new sentences this share of the way that a clean one's does.
LEAST_SHARE = 0.8


def resampled(rate):
    return lambda audio: (resample_poly(audio, rate, RATE), rate)


def hum(audio):
    times = np.arange(len(audio) + 2 * RATE) / RATE
    mains = sum(0.01 / k * np.sin(2 * np.pi * 50 * k * times) for k in (1, 2, 3))
    return np.pad(audio, RATE) + mains


FAULTS = {
    "44.1 kHz": resampled(44_100),
    "one channel of two": lambda audio: (np.outer(audio, [0, 1]), RATE),
    "opposite polarity": lambda audio: (np.outer(audio, [1, -1]), RATE),
    "digital silence": lambda audio: (np.pad(audio, 3 * RATE), RATE),
    "clipping": lambda audio: (np.clip(4 * audio, -1, 1), RATE),
    "hum": lambda audio: (hum(audio), RATE),
    "30 dB quieter": lambda audio: (audio / 32, RATE),
    "DC offset": lambda audio: (audio + 0.2, RATE),
}


def distance(processor):
    """The mean mel-cepstral distance to Bob, of Alice's held-out sentences after `processor`."""
    distances = []
    for path in sorted(demo.HELD_OUT_ALICE.iterdir()):
        pair = processor(*pyvt.read(path)), pyvt.read(demo.HELD_OUT_BOB / path.name)[0]
        x, y = (pyvt.analysis.mel_cepstra(audio, RATE).coefficients for audio in pair)
        x, y = (rows[rows[:, 0] > np.quantile(rows[:, 0], 0.3), 1:25] for rows in (x, y))
        alignment = pyvt.kernels.dtw(x, y)
        distances.append(alignment.cost / len(alignment.path))
    return np.mean(distances)


@pytest.fixture(scope="module")
def assert_like_clean(voice):
    untouched, clean = distance(pyvt.Gain()), distance(pyvt.Convert(voice))
    assert clean < 0.8 * untouched

    def check(messy):
        assert (untouched - distance(pyvt.Convert(messy))) / (untouched - clean) > LEAST_SHARE
        assert messy.report.source_f0_hz == pytest.approx(voice.report.source_f0_hz, rel=0.05)
        assert messy.report.target_f0_hz == pytest.approx(voice.report.target_f0_hz, rel=0.05)

    return check


def rewritten(original, folder, faults, names=("{}.wav",)):
    """A copy of `original` whose files take turns with `faults` and `names`."""
    folder.mkdir()
    for i, path in enumerate(sorted(original.iterdir())):
        audio, rate = faults[i % len(faults)](pyvt.read(path)[0])
        pyvt.write(folder / names[i % len(names)].format(path.stem), audio, rate)
    return folder


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_every_file(tmp_path, alice, bob, assert_like_clean, fault):
    messy = pyvt.train(*(rewritten(f, tmp_path / f.name, [FAULTS[fault]]) for f in (alice, bob)))
    assert messy.report.left_out == ()
    assert_like_clean(messy)


def test_one_file_at_8_khz_does_not_narrow_the_voice(tmp_path, alice, bob, assert_like_clean):
    shutil.copytree(bob, tmp_path / "bob")
    pyvt.write(tmp_path / "bob/03.ogg", *resampled(8_000)(pyvt.read(bob / "03.ogg")[0]))
    assert_like_clean(pyvt.train(alice, tmp_path / "bob"))


def test_a_loud_beep_is_not_taken_for_the_speaker(tmp_path, alice, bob, voice):
    beep = 0.9 * np.sin(2 * np.pi * 600 * np.arange(RATE // 10) / RATE)
    faults = [lambda audio: (np.concatenate([audio / 32, beep]), RATE)]
    report = pyvt.train(rewritten(alice, tmp_path / "alice", faults), bob).report
    assert report.source_f0_hz == pytest.approx(voice.report.source_f0_hz, rel=0.05)


def test_a_child_and_a_man_are_heard_to_say_the_same_words(tmp_path, alice, bob):
    child = rewritten(alice, tmp_path / "child", [lambda audio: (audio, 23_000)])
    assert pyvt.train(child, bob).report.left_out == ()


def test_everything_at_once(tmp_path, alice, bob, assert_like_clean):
    faults = list(FAULTS.values())
    source = rewritten(alice, tmp_path / "a", faults, ["p225_{}.WAV", "P225-0{}.flac"])
    target = rewritten(bob, tmp_path / "b", faults[::-1], ["p226_{}.flac"])
    (source / ".DS_Store").write_bytes(bytes(99))
    (source / "notes.txt").write_text("second take")
    (target / "p226_01.flac").unlink()
    pyvt.write(target / "p226_02.flac", np.zeros(RATE), RATE)
    cut = target / "p226_03.flac"
    cut.write_bytes(cut.read_bytes()[:20_000])
    pyvt.write(target / "p226_04.flac", *pyvt.read(demo.HELD_OUT_BOB / demo.SENTENCE))
    soundfile.write(source / "p225_05.WAV", np.full(RATE, np.nan), RATE, "FLOAT")

    messy = pyvt.train(source, target)
    expected = {
        "a/.DS_Store": "hidden",
        "a/notes.txt": "not audio",
        "a/p225_01.WAV": "other speaker",
        "P225-002": "no voiced speech",
        "p225_03": "cut short",
        "P225-004": "same words",
        "p225_05": "NaN",
    }
    assert [name for name, _ in messy.report.left_out] == sorted(expected)
    assert all(expected[name] in reason for name, reason in messy.report.left_out)
    assert len(messy.report.used) == 19
    assert str(tmp_path) not in str(messy.report)
    assert_like_clean(messy)


def test_recordings_that_mostly_differ_are_refused(alice, bob):
    sources, targets = sorted(alice.iterdir()), sorted(bob.iterdir())
    with pytest.raises(pyvt.TrainingError, match="don't match"):
        pyvt.train(sources, targets[:6] + targets[7:] + targets[6:7])


@pytest.mark.slow
def test_ten_minute_takes_train_in_under_1_gb(tmp_path, alice, bob, assert_like_clean, peak_memory):
    order = np.random.default_rng(0).integers(24, size=170)
    for folder in alice, bob:
        sentences = [resample_poly(pyvt.read(p)[0], 3, 1) for p in sorted(folder.iterdir())]
        with soundfile.SoundFile(tmp_path / f"{folder.name}.wav", "w", 48_000, 2) as file:
            for index in order:
                file.write(np.outer(sentences[index], [1, 0.5]))
            assert file.frames >= 600 * 48_000
    voice_file = tmp_path / "bob.pyvt"
    assert (
        peak_memory("train", tmp_path / "alice.wav", tmp_path / "bob.wav", "-o", voice_file) < 1e9
    )
    assert_like_clean(pyvt.Voice.load(voice_file))
