"""What `learn` uses of its recordings, and what it says of the rest."""

import re
import shutil

import numpy as np
import pytest
from scipy.signal import resample_poly

import pyvt
from pyvt import demo
from pyvt.voices.corpus import material as choice
from pyvt.voices.corpus import verdicts
from pyvt.voices.corpus.recordings import clock
from pyvt.voices.corpus.runs import best_path
from pyvt.voices.corpus.sounds import Sounds
from tests.voices import scenes
from tests.voices.scenes import RATE, kept_shares, material_of, says_two_people, sentences

ALICE, BOB = sentences(demo.ALICE), sentences(demo.BOB)
INTERLUDES = {
    "chords": (scenes.music(6), "music"),
    "a bowed tune": (scenes.music(6, (0,), 0.5, 0, 0.01), "music"),
    "a quick jingle": (scenes.music(2, (12,), 0.125, 12), "music"),
    "a low beep": (scenes.beep(440, 0.25), "tone"),
    "a high beep": (scenes.beep(2500, 0.25), "tone"),
    "noise": (scenes.noise(4), "noise"),
    "speech under music": (scenes.under(np.concatenate(BOB[-3:]), scenes.music(6), 0), "music"),
}


def seconds_of(name):
    return [60 * int(m) + float(s) for m, s in re.findall(r"(\d\d):(\d\d\.\d)", name)]


@pytest.mark.parametrize("speech", [ALICE, BOB], ids=["alice", "bob"])
@pytest.mark.parametrize("joined", [False, True])
def test_clean_speech_is_all_used(speech, joined):
    material = material_of(np.concatenate(speech) if joined else speech)
    assert kept_shares(material, speech).min() > 0.99
    assert material.left_out == material.notes == []
    assert all(RATE <= len(audio) <= 20 * RATE for audio, _ in material.clips)


@pytest.mark.parametrize("name", INTERLUDES)
def test_what_is_not_speech_is_left_out_with_its_times(name):
    interlude, reason = INTERLUDES[name]
    parts = [np.concatenate(BOB[:4]), interlude, np.concatenate(BOB[4:8])]
    material = material_of(np.concatenate(parts))
    before, kept, after = kept_shares(material, parts)
    assert kept < 0.05
    assert min(before, after) > 0.95
    start, stop = np.cumsum([len(part) for part in parts[:2]]) / RATE
    times = [time for part in material.left_out for time in seconds_of(part.name)]
    assert (min(times), max(times)) == pytest.approx((start, stop), abs=0.7)
    assert all(reason in part.reason for part in material.left_out)


def test_a_long_silence_is_cut_out():
    parts = [BOB[0], 1e-3 * scenes.noise(30), BOB[1]]
    material = material_of(np.concatenate(parts))
    assert material.seconds < (len(BOB[0]) + len(BOB[1])) / RATE + 0.7
    assert [part.reason for part in material.left_out] == ["silence"]


@pytest.mark.parametrize("background", [scenes.noise(9), scenes.music(8)], ids=["noise", "music"])
def test_a_background_that_is_everywhere_is_borne(background):
    speech = scenes.under(np.concatenate(BOB[:8]), background, 18)
    assert kept_shares(material_of(speech), [speech]) > 0.95


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize(("main", "other"), [(ALICE, BOB), (BOB, ALICE)], ids=["alice", "bob"])
def test_of_two_people_the_main_one_is_kept(main, other, joined):
    is_other = np.arange(24) % 3 == 0  # They begin.
    parts = [(other if theirs else main)[i] for i, theirs in enumerate(is_other)]
    material = material_of(np.concatenate(parts) if joined else parts)
    shares = kept_shares(material, parts)
    assert shares[is_other].mean() < 0.03
    assert shares[~is_other].mean() > 0.95
    assert says_two_people(material)
    assert [part.reason for part in material.left_out] == ["another speaker"] * 8


def test_a_clearer_guest_does_not_oust_the_main_speaker():
    parts = [np.concatenate(ALICE[:5]), scenes.under(np.concatenate(BOB[:12]), scenes.noise(9), 5)]
    material = material_of(parts)
    assert kept_shares(material, parts) == pytest.approx([0, 1], abs=0.1)
    assert says_two_people(material)


@pytest.mark.parametrize("names", [("bdl", "SM1"), ("TM1", "SM1"), ("slt", "TF1"), ("SF1", "TF1")])
def test_two_people_of_one_sex_are_told_apart(data, names):
    main, other = (sentences(data / "speakers" / name, 45) for name in names)
    parts = [np.concatenate(t) for i in range(15) for t in (main[2 * i :][:2], other[30 + i :][:1])]
    material = material_of(np.concatenate(parts))
    shares = kept_shares(material, parts)
    assert shares[1::2].mean() < 0.1
    assert shares[::2].mean() > 0.9


@pytest.mark.parametrize("speech", [ALICE, BOB], ids=["alice", "bob"])
@pytest.mark.parametrize(
    "change",
    [lambda audio: 2 * pyvt.PitchShift(5)(audio, RATE), scenes.in_another_room],
    ids=["excited", "another day"],
)
def test_one_person_is_not_split(speech, change):
    parts = [*speech[:14], *map(change, speech[14:])]
    material = material_of(parts)
    assert not says_two_people(material)
    assert kept_shares(material, parts).mean() > 0.97


@pytest.mark.parametrize("speech", [ALICE, BOB], ids=["alice", "bob"])
def test_repeated_speech_is_one_person(speech):
    assert material_of(np.tile(np.concatenate(speech[:8])[:-100], 6)).left_out == []


def test_real_speakers_lose_almost_nothing(data):
    for folder in [*data.glob("speakers/*/"), *data.glob("strangers/*/")]:
        speech = sentences(folder, 50)
        assert kept_shares(material_of(speech), speech).mean() > 0.98, folder.name


@pytest.mark.parametrize(
    ("audio", "message"),
    [
        (np.zeros(5 * RATE), "no clear speech.*5.0 s of silence"),
        (scenes.noise(5), "no clear speech.*noise"),
        (scenes.music(20), "no clear speech.*music"),
        (BOB[0][: RATE // 2], "clear speech.*a sentence or two"),
        (BOB[0][:1], "no clear speech"),
        (BOB[0][:0], "empty"),
        (BOB[0] * np.nan, "NaN"),
        ([], "no recording"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_too_little_speech_is_a_clear_error(audio, message):
    with pytest.raises(pyvt.TrainingError, match=message):
        material_of(audio)


@pytest.mark.parametrize("gain", [1e-4, 1, 32768])
def test_one_sentence_will_do_at_any_level(gain):
    speech = np.float32(gain) * BOB[1]
    assert kept_shares(material_of(speech), [speech]) > 0.9


@pytest.mark.slow
def test_children_and_slow_readers_are_learned(data):
    paths = sorted((data / "crowd/speechocean").rglob("*.opus"))
    assert min(material_of(path).seconds for path in paths) > 10


@pytest.mark.parametrize("speech", [ALICE, BOB], ids=["alice", "bob"])
def test_speech_near_the_line_is_used_with_a_warning(speech, monkeypatch):
    speech = np.concatenate(speech[:6])
    weights, bias = verdicts.SPEECH
    sounds = Sounds.measure([speech], RATE)
    usual = np.average(sounds.cues @ weights + bias, weights=sounds.count(sounds.voiced))
    monkeypatch.setattr(verdicts, "SPEECH", (weights, bias - usual - 2))
    material = material_of(speech)
    assert kept_shares(material, [speech]) > 0.9
    assert "only just passes for speech" in material.notes[-1]


def test_real_speakers_are_learned_when_clipped(data):
    for folder in data.glob("strangers/*/"):
        speech = (40 * np.concatenate(sentences(folder))[: 30 * RATE]).clip(-1, 1)
        assert material_of(speech).seconds > 20, folder.name


def test_joined_files_are_one_person(data):
    for folder in data.glob("speakers/*/"):
        speech = np.concatenate(sentences(folder, 50))[: 90 * RATE]
        assert not says_two_people(material_of(speech)), folder.name


def test_recordings_of_a_word_each_are_used():
    words = np.split(np.concatenate(BOB[:8])[: 20 * RATE], 50)
    assert kept_shares(material_of(words), [np.concatenate(words)]) > 0.8


@pytest.mark.parametrize(
    ("speech", "message"),
    [
        ((BOB[0], RATE), "its rate as sample_rate"),
        (BOB[0].tolist(), "as a NumPy array"),
        (b"RIFF", "not bytes"),
        ({"bob": BOB[0]}, "not dict"),
    ],
    ids=["what read returns", "a list of samples", "bytes", "a dict"],
)
def test_a_mistaken_argument_is_explained(speech, message):
    for call in pyvt.learn, lambda speech: pyvt.train(speech, speech):
        with pytest.raises(pyvt.InvalidValueError, match=message):
            call(speech)


@pytest.mark.parametrize("name", ["cut.wav", "cut.flac"])
def test_a_damaged_file_is_named_once_in_the_reason(name, tmp_path):
    path = tmp_path / name
    pyvt.write(path, np.concatenate(BOB[:4]), RATE)
    path.write_bytes(path.read_bytes()[:30_000])
    with pytest.raises(pyvt.TrainingError, match=rf"\(can't read {name}: it is damaged"):
        material_of(path)


def test_a_messy_folder(tmp_path):
    folder = tmp_path / "private" / "bob"
    (folder / "monday").mkdir(parents=True)
    wide = resample_poly(np.concatenate(BOB[:8]), 3, 1)
    pyvt.write(folder / "monday/right.m4a", np.column_stack([0 * wide, wide]), 48_000)
    pyvt.write(folder / "faint.flac", 0.02 * np.concatenate(BOB[8:12]), RATE)
    pyvt.write(folder / "high.wav", resample_poly(BOB[12], 6, 1), 96_000)
    pyvt.write(folder / "phone.wav", resample_poly(BOB[13], 1, 2), 8000)
    pyvt.write(folder / "jingle.ogg", scenes.music(4), RATE)
    (folder / "cut.flac").write_bytes((folder / "faint.flac").read_bytes()[:30_000])
    (folder / "notes.txt").write_text("not sound")
    material = material_of(folder, None)
    assert material.used == ["bob/faint.flac", "bob/high.wav", "bob/monday/right.m4a"]
    assert {rate for _, rate in material.clips} == {RATE, 48_000}
    assert material.seconds == pytest.approx(sum(map(len, BOB[:13])) / RATE, rel=0.1)
    assert all(audio.ndim == 1 and audio.dtype == np.float32 for audio, _ in material.clips)
    reasons = dict(material.left_out)
    expected = {"cut.flac": "damaged", "jingle.ogg": "music", "notes.txt": "not audio"}
    for name, reason in (expected | {"phone.wav": "sample rate"}).items():
        assert reason in reasons.pop(f"bob/{name}")
    assert reasons == {}
    assert "private" not in str(material[1:])


def test_the_band_is_that_of_most_of_the_speech_not_of_most_files(tmp_path):
    pyvt.write(tmp_path / "long.wav", resample_poly(np.concatenate(BOB[:8]), 1, 2), 8000)
    for i in 8, 9:
        pyvt.write(tmp_path / f"{i}.wav", BOB[i], RATE)
    material = material_of(tmp_path, None)
    assert (len(material.used), material.left_out) == (3, [])


def test_a_list_may_mix_folders_files_and_arrays(tmp_path):
    for name in "a", "b":
        (tmp_path / name / "takes").mkdir(parents=True)
        shutil.copy(demo.BOB / "01.ogg", tmp_path / name / "takes")
    items = [tmp_path / "a/takes", tmp_path / "b/takes", demo.BOB / "02.ogg", BOB[2]]
    names = ["target[0] takes/01.ogg", "target[1] takes/01.ogg", "02.ogg", "target[3]"]
    assert material_of(iter(items)).used == names
    with pytest.raises(pyvt.FileError, match="missing"):
        material_of([*items, tmp_path / "missing.wav"])
    with pytest.raises(pyvt.InvalidValueError, match="sample_rate"):
        material_of(items, None)


def test_much_speech_is_sampled_evenly_and_read_again(monkeypatch):
    speech = [np.pad(sentence, RATE) for sentence in BOB]
    monkeypatch.setattr(choice, "MOST_MINUTES", 0.5)
    held = material_of(np.concatenate(speech))
    monkeypatch.setattr(choice, "KEPT_SAMPLES", 0)
    material = material_of(np.concatenate(speech))
    assert 25 < material.seconds <= 30
    assert kept_shares(material, speech).reshape(4, -1).sum(axis=1).min() > 0.99
    assert "even sample" in material.notes[-1]
    for ours, theirs in zip(material.clips, held.clips, strict=True):
        np.testing.assert_array_equal(ours.audio, theirs.audio)


def test_times_read_as_on_a_player():
    assert [clock(t) for t in (0, 59.97, 3725.2)] == ["00:00.0", "01:00.0", "1:02:05.2"]


def test_the_best_path_is_the_best():
    rng = np.random.default_rng(0)
    evidence, costs = rng.normal(size=(7, 3)), rng.random(7)
    paths = np.indices([3] * 7).reshape(7, -1).T
    scores = evidence[np.arange(7), paths].sum(axis=1) - (np.diff(paths) != 0) @ costs[1:]
    np.testing.assert_array_equal(best_path(evidence, costs), paths[scores.argmax()])
