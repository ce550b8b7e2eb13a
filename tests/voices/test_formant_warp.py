import numpy as np
import pytest

import pyvt
from pyvt.analysis import Formants, grid
from pyvt.voices.corpus import formant_warp
from pyvt.voices.corpus.formant_tracks import frame_formants
from pyvt.voices.corpus.prepare import prepare
from pyvt.voices.corpus.recordings import Recording, pair_recordings

GRID = grid.frequencies(16_000)


def frames(*frequencies):
    """Envelopes with a peak at each frequency, and their formants."""
    hz = np.array(frequencies, float)
    envelopes = np.exp(-(((GRID - hz[:, :, None]) / 150) ** 2)).sum(axis=1)
    return 3 * envelopes.astype("f4"), np.stack([hz, 0 * hz + 400], axis=1)


@pytest.fixture
def recording(sentence):
    return Recording("bob", 16_000, len(sentence.bob), sentence.bob)


def test_the_papers_warp_lines_formants_up_and_drops_a_wrong_frame():
    source, source_formants = frames(*[[500, 1500, 2500, 3500]] * 2)
    target, target_formants = frames([620, 1750, 2900, 3900], [500, 1500, 2500, 3500])
    target_formants[1, 0, 1] = 1000
    found = formant_warp.equalise_as_published(source, target, source_formants, target_formants)
    assert found.after_db[0] < 0.2 * found.before_db[0]
    assert found.kept.tolist() == [True, False]


def test_one_wrong_formant_is_ignored():
    vowels = np.linspace([400, 1100, 2300, 3300], [700, 1900, 2800, 3700], 30)
    (source, source_formants), (target, target_formants) = frames(*vowels), frames(*vowels * 1.15)
    target_formants[15, 0, 1] -= 500
    found = formant_warp.equalise(source, target, source_formants, target_formants)
    assert found.kept.all()
    assert found.target_formants[15, 0, 1] == pytest.approx(1.15 * vowels[15, 1])


def test_praat_and_our_tracker_agree(recording):
    voiced = pyvt.analysis.pitch(*recording.load()).f0 > 0
    ours, praats = (frame_formants(recording, name)[voiced, 0] for name in ("native", "praat"))
    assert np.median(np.abs(ours / praats - 1)[:, :3]) < 0.05


def test_gaps_in_the_users_tracks_are_bridged(recording):
    hz = np.array([[500, 1500, 2500, 3500], [np.nan, 0, 2500, 3500], [700, 1700, 2500, 2500]])
    found = frame_formants(recording, lambda _: Formants([0, 0.5, 1], hz, np.full((3, 4), 80)))
    np.testing.assert_allclose(found[100], [[600, 1600, 2500, 3500], [80] * 4])
    assert np.diff(found[:, 0]).min() > 49


@pytest.mark.parametrize(
    ("tracks", "message"),
    [
        (None, "must be a pyvt.analysis.Formants"),
        (Formants([0], [[1, 2, 3]], [[1, 2, 3]]), "four frequencies"),
        (Formants([1, 0], np.ones((2, 4)), np.ones((2, 4))), "increasing times"),
        (Formants([0], [[1, 2, 3, 0]], [[1, 2, 3, 4]]), "lack one of"),
    ],
)
def test_bad_tracks_are_refused(recording, tracks, message):
    with pytest.raises(pyvt.InvalidValueError, match=f"formants of bob.*{message}"):
        frame_formants(recording, lambda _: tracks)


@pytest.mark.parametrize("pair", ["bdl slt", "slt bdl", "SM1 TM1", "SF1 TF1"])
def test_equalisation_brings_real_speakers_closer(data, pair):
    files = [sorted((data / "speakers" / name).glob("*.flac"))[:10] for name in pair.split()]
    corpus = prepare(*pair_recordings(*files), map, 1, lambda *_: None)
    found = formant_warp.equalise(*formant_warp.aligned_frames(corpus))
    assert found.kept.mean() >= 0.5
    assert found.after_db[found.kept].mean() <= 0.91 * found.before_db[found.kept].mean()
    assert found.after_db.mean() < found.before_db.mean()
