import os
import resource
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile

import pyvt
from pyvt.io import atomic_write
from pyvt.io.encodings import Encoding, encoding_like

RATE = 16_000
TONE = np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE).astype(np.float32)


@contextmanager
def full_disk(free_bytes):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (free_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("name", ["memo.m4a", "memo.raw", "memo.wav"])
def test_an_unknown_format_says_how_to_convert_it(tmp_path, name):
    (tmp_path / name).write_bytes(b"no format starts like this" + bytes(100))
    with pytest.raises(pyvt.FileError, match=f"ffmpeg -i .*{name}"):
        pyvt.read(tmp_path / name)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(pyvt.FileError, match=r"gone\.wav: No such file"):
        pyvt.read(tmp_path / "gone.wav")
    with pytest.raises(pyvt.FileError, match="is a folder"):
        pyvt.read(tmp_path)
    with pytest.raises(pyvt.FileError, match="no folder"):
        pyvt.write(tmp_path / "gone" / "a.wav", TONE, RATE)


@pytest.mark.parametrize("frames", [1, 300, 1160, RATE])
@pytest.mark.parametrize(
    "suffix", ["wav", "WAV", "flac", "aif", "caf", "sph", "ogg", "opus", "mp3"]
)
def test_round_trip_keeps_shape_and_rate(tmp_path, suffix, frames):
    stereo = np.stack([TONE, -TONE / 2], axis=1)[:frames]
    pyvt.write(tmp_path / f"a.{suffix}", stereo, RATE)
    audio, rate = pyvt.read(tmp_path / f"a.{suffix}")
    assert (audio.shape, rate) == (stereo.shape, RATE)
    if suffix not in ("ogg", "opus", "mp3"):
        np.testing.assert_allclose(audio, stereo, atol=2**-15)


def test_a_flac_without_a_length_is_read_and_a_cut_one_is_refused(tmp_path):
    path = tmp_path / "a.flac"
    pyvt.write(path, TONE, RATE)
    content = path.read_bytes()
    path.write_bytes(content[:22] + bytes(4) + content[26:])
    assert pyvt.read(path)[0].shape == TONE.shape
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(pyvt.FileError, match="cut short"):
        pyvt.read(path)


def test_layouts_and_integers(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.wav")
    samples = np.arange(-32768, 32768, dtype=np.int16).reshape(2, -1)
    with pytest.raises(pyvt.InvalidValueError, match="channels_first=True"):
        pyvt.write(path, samples, RATE)
    pyvt.write(path, samples, RATE, channels_first=True)
    np.testing.assert_array_equal(pyvt.read(path, channels_first=True)[0] * 32768, samples)


def test_empty_audio(tmp_path):
    pyvt.write(tmp_path / "a.wav", TONE[:0], RATE)
    assert pyvt.read(tmp_path / "a.wav")[0].shape == (0,)
    with pytest.raises(pyvt.FileError, match="can't be empty"):
        pyvt.write(tmp_path / "a.flac", TONE[:0], RATE)


@pytest.mark.parametrize(("suffix", "gain"), [("wav", 9), ("ogg", 1.9), ("mp3", 1.9)])
def test_loud_audio_is_kept_where_it_fits(tmp_path, suffix, gain):
    pyvt.write(tmp_path / f"a.{suffix}", gain * TONE, RATE)
    audio, _ = pyvt.read(tmp_path / f"a.{suffix}")
    assert audio.std() == pytest.approx(gain * TONE.std(), rel=0.06)


@pytest.mark.parametrize(
    ("name", "subtype", "gain"),
    [
        ("a.flac", None, 1.01),
        ("a.opus", None, 1.01),
        ("a.wav", "PCM_16", 1.01),
        ("a.wav", "ULAW", 99),
        ("a.mp3", None, 3),
    ],
)
def test_loud_audio_is_refused_where_it_would_clip(tmp_path, name, subtype, gain):
    with pytest.raises(pyvt.InvalidValueError, match="would clip"):
        pyvt.write(tmp_path / name, gain * TONE, RATE, subtype=subtype)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "audio", "rate", "subtype", "message"),
    [
        ("a.wav", [0, 0, np.nan], RATE, None, "frame 2"),
        ("a.wma", TONE, RATE, None, "end its name in"),
        ("a.flac", TONE, RATE, "FLOAT", "PCM_24"),
        ("a.opus", TONE, 44_100, None, "44100 Hz"),
        ("a.ogg", TONE, 200_001, None, "up to 200000 Hz"),
        ("a.webm", TONE, 200_001, None, "up to 200000 Hz"),
        ("a.flac", TONE, 96_001, None, "multiples of 10"),
        ("a.m4a", TONE, 20_000, None, "takes only"),
        ("a.mp3", np.zeros((99, 3)), RATE, None, "3 channel"),
        ("a.wve", TONE, RATE, None, "would become 8000 Hz"),
        ("a.xi", TONE, RATE, None, "would become 44100 Hz"),
        ("a.htk", TONE, 44_100, None, "would become 44247 Hz"),
        ("a.wav", TONE, RATE, "G721_32", "wrap around"),
        ("a.wav", TONE, 0, None, "sample_rate"),
    ],
)
def test_bad_requests_are_explained(tmp_path, name, audio, rate, subtype, message):
    with pytest.raises(pyvt.Error, match=message):
        pyvt.write(tmp_path / name, audio, rate, subtype=subtype)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["wav", "aiff", "caf", "au", "w64", "rf64", "flac", "sph"])
@pytest.mark.parametrize("bits", [16, 24])
def test_integers_are_rounded(tmp_path, suffix, bits):
    steps = 2 ** (bits - 1)
    path = tmp_path / f"a.{suffix}"
    audio = np.array([0.9, -0.1, -0.001, 1.99, -1.6, steps, -steps]) / steps
    pyvt.write(path, audio, RATE, subtype=f"PCM_{bits}")
    assert list(soundfile.read(path)[0] * steps) == [1, 0, 0, 2, -2, steps - 1, -steps]


@pytest.mark.parametrize("name", sorted(soundfile.available_formats().keys() - {"RAW", "SD2"}))
def test_every_subtype_is_faithful_or_refused(tmp_path, name):
    path, written = tmp_path / f"a.{name}", 0
    for subtype in soundfile.available_subtypes(name):
        for gain, rate in (1, 8_000), (0.1, 44_100):
            audio = gain * TONE[:4000]
            try:
                pyvt.write(path, audio, rate, subtype=subtype)
            except pyvt.Error:  # Only block codecs, and formats with few rates, may refuse.
                assert not subtype.startswith(("PCM", "ALAC", "FLOAT")) or name in (
                    "HTK",
                    "SDS",
                    "VOC",
                )
                continue
            found, found_rate = pyvt.read(path)
            found = found[: len(audio)]
            assert found_rate == rate
            assert np.abs(found - audio).max() <= 0.5, subtype
            assert np.std(found - audio) < 0.4 * audio.std(), subtype
            written += 1
    assert written


@pytest.mark.parametrize("suffix", ["m4a", "mp4", "mov", "webm", "mka", "aac"])
def test_containers_are_written(tmp_path, suffix):
    pyvt.write(tmp_path / f"a.{suffix}", TONE / 2, RATE)
    audio, rate = pyvt.read(tmp_path / f"a.{suffix}")
    assert rate == RATE
    assert RATE <= len(audio) <= RATE + 2048
    assert audio[2048:RATE].std() == pytest.approx(TONE.std() / 2, rel=0.05)


def test_a_wav_that_outgrows_its_sizes_becomes_rf64(tmp_path, monkeypatch):
    monkeypatch.setattr("pyvt.io.writers.wav.MAX_RIFF_BYTES", 10_000)
    pyvt.write(tmp_path / "short.wav", TONE[:100], RATE)
    pyvt.write(tmp_path / "long.wav", TONE / 2, RATE)
    pyvt.process_files(pyvt.Gain(), tmp_path / "long.wav", tmp_path / "batch.wav")
    assert (tmp_path / "short.wav").stat().st_size == 44 + 200
    for name in "long.wav", "batch.wav":
        assert soundfile.info(tmp_path / name).format == "RF64"
        np.testing.assert_allclose(soundfile.read(tmp_path / name)[0], TONE / 2, atol=2**-16)


def test_a_format_that_ends_at_4_gb_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("pyvt.io.writers.sndfile.MAX_BYTES", 10_000)
    with pytest.raises(pyvt.FileError, match="over 4 GB"):
        pyvt.write(tmp_path / "a.aiff", TONE, RATE)


def test_a_mount_may_refuse_chmod(tmp_path, monkeypatch):
    def refuse(*args, **options):
        raise PermissionError

    (tmp_path / "a.wav").touch()
    monkeypatch.setattr(os, "chmod", refuse)
    pyvt.write(tmp_path / "a.wav", TONE, RATE)
    assert len(pyvt.read(tmp_path / "a.wav")[0]) == RATE


@pytest.mark.parametrize("missing_bytes", [10, 1000])
@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "opus", "mp3", "m4a"])
def test_a_full_disk_harms_no_older_file(tmp_path, suffix, missing_bytes):
    path = tmp_path / f"a.{suffix}"
    pyvt.write(path, TONE, RATE)
    size = path.stat().st_size
    path.write_bytes(b"older")
    with pytest.raises(pyvt.FileError, match="disk full"), full_disk(size - missing_bytes):
        pyvt.write(path, TONE, RATE)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"older"]


def test_ctrl_c_leaves_no_half_file(tmp_path):
    def interrupted():
        with atomic_write(tmp_path / "a") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert not list(tmp_path.iterdir())


def test_replacing_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_write(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("original", "name", "expected"),
    [
        (("FLAC", "PCM_24"), "a.wav", ("WAV", "PCM_24")),
        (("WAV", "FLOAT"), "a.flac", ("FLAC", "PCM_24")),
        (("RF64", "DOUBLE"), "a.wav", ("RF64", "DOUBLE")),
        (("WAV", "IMA_ADPCM"), "a.wav", ("WAV", "PCM_16")),
        (("WAV", "MPEG_LAYER_III"), "a.wav", ("WAV", "PCM_16")),
        (("OGG", "OPUS"), "a.ogg", ("OGG", "OPUS")),
        (("OGG", "VORBIS"), "a.opus", ("OGG", "OPUS")),
    ],
)
def test_bit_depth_is_kept_where_the_format_allows(tmp_path, original, name, expected):
    assert encoding_like(tmp_path / name, Encoding(*original)) == expected


@pytest.mark.parametrize("frames", [1, 47, 48, 1152, 11_567, 100_000])
@pytest.mark.parametrize("rate", [22_050, 44_100])
def test_a_stereo_mp3_is_whole_to_its_last_frame(tmp_path, rate, frames):
    stereo = np.outer(np.sin(np.arange(frames) / 20), [0.5, 0.25])
    pyvt.write(tmp_path / "a.mp3", stereo, rate)
    np.testing.assert_allclose(pyvt.read(tmp_path / "a.mp3")[0], stereo, atol=0.1)
    assert len(soundfile.read(tmp_path / "a.mp3")[0]) == frames


def test_a_long_file_is_read_in_short_calls(tmp_path, monkeypatch):
    """Only between them is Ctrl-C answered."""
    audio, sizes, read = np.resize(TONE, 60 * RATE), [], soundfile.SoundFile.read

    def counting(sound, frames, *args, **options):
        sizes.append(frames)
        return read(sound, frames, *args, **options)

    pyvt.write(tmp_path / "a.wav", audio, RATE)
    monkeypatch.setattr(soundfile.SoundFile, "read", counting)
    np.testing.assert_allclose(pyvt.read(tmp_path / "a.wav")[0], audio, atol=2**-15)
    assert 0 < max(sizes) < 10 * RATE
