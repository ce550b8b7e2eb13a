import os
import resource
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile

import pyvt
from pyvt.io import atomic_write
from pyvt.io.audio import open_audio, read_blocks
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


def test_reads_every_ordinary_file(data):
    paths = [path for path in (data / "formats").iterdir() if path.suffix != ".m4a"]
    assert len(paths) > 20
    for path in paths:
        audio, rate = pyvt.read(path)
        expected, expected_rate = soundfile.read(path, dtype="float32")
        assert (rate, audio.dtype) == (expected_rate, np.float32)
        np.testing.assert_allclose(audio, expected, atol=1e-6)


@pytest.mark.parametrize("name", ["memo.m4a", "memo.raw", "memo.wav"])
def test_an_unknown_format_says_how_to_convert_it(tmp_path, name):
    (tmp_path / name).write_bytes(b"\0\0\0\x1cftypM4A " + bytes(100))
    with pytest.raises(pyvt.FileError, match=f"ffmpeg -i .*{name}"):
        pyvt.read(tmp_path / name)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(pyvt.FileError, match=r"gone\.wav: No such file"):
        pyvt.read(tmp_path / "gone.wav")
    with pytest.raises(pyvt.FileError, match="is a folder"):
        pyvt.read(tmp_path)
    with pytest.raises(pyvt.FileError, match="no folder"):
        pyvt.write(tmp_path / "gone" / "a.wav", TONE, RATE)


@pytest.mark.parametrize("frames", [1, 300, RATE])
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


@pytest.mark.parametrize("suffix", ["mp3", "ogg", "opus", "flac"])
def test_blocks_join_up_to_the_whole_file(tmp_path, sentence, monkeypatch, capfd, suffix):
    path = tmp_path / f"a.{suffix}"
    pyvt.write(path, sentence.alice, 48_000)
    monkeypatch.setattr("pyvt.io.audio.BLOCK_FRAMES", 1000)
    with open_audio(path) as file:
        joined = np.concatenate(list(read_blocks(file, path)))
    np.testing.assert_allclose(joined[:, 0], soundfile.read(path)[0], atol=1e-6)
    assert capfd.readouterr().err == ""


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
        ("a.m4a", TONE, RATE, None, "end its name in"),
        ("a.flac", TONE, RATE, "FLOAT", "PCM_24"),
        ("a.opus", TONE, 44_100, None, "44100 Hz"),
        ("a.wav", TONE, 0, None, "sample_rate"),
    ],
)
def test_bad_requests_are_explained(tmp_path, name, audio, rate, subtype, message):
    with pytest.raises(pyvt.Error, match=message):
        pyvt.write(tmp_path / name, audio, rate, subtype=subtype)


@pytest.mark.parametrize("missing_bytes", [10, 1000])
@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "opus", "mp3"])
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
