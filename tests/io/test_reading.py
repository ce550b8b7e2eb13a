"""Ordinary files are read whole, and damaged ones are refused."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pyvt
from tests.media import RATE, decoded, ffmpeg, likeness, made, needs_ffmpeg

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("spoken")]

NOISE = np.random.default_rng(0).bytes(3000)
ID3V1 = b"TAG" + b"A title".ljust(125, b"\0")
APE_HEADER = b"APETAGEX" + struct.pack("<IIII8x", 2000, len(NOISE) + 32, 1, 0xA0000000)
APE = APE_HEADER + NOISE + APE_HEADER
# Its picture looks like frames of MP3, as any may.
COVER = (b"\xff\xfb\x10\x00" + bytes(100)) * 9
ID3V2 = b"ID3\3\0\0" + bytes([0, 0, len(COVER) >> 7, len(COVER) & 127]) + COVER
VBR_PIPE = "-ar 44100 -q:a 4 -f mp3 -"


def test_what_libsndfile_reads_comes_out_the_same(data):
    paths = [path for path in (data / "formats").iterdir() if path.suffix != ".m4a"]
    assert len(paths) > 20
    for path in paths:
        audio, rate = pyvt.read(path)
        expected, expected_rate = soundfile.read(path, dtype="float32")
        assert (rate, audio.dtype, audio.shape) == (expected_rate, np.float32, expected.shape)
        if path.suffix == ".opus":  # It is decoded at 48 kHz and resampled.
            assert likeness(audio[:, 0], expected[:, 0]) > 0.98
        else:
            np.testing.assert_allclose(audio, expected, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp3", VBR_PIPE),
        ("a.mp3", "-b:a 64k -write_id3v1 1 -metadata title=x"),
        ("a.mp2", ""),
        ("a.m4a", "-c:a alac"),
        ("a.mp4", "-movflags frag_keyframe+empty_moov -f mp4 -"),
        ("a.mov", "-c:a pcm_s24be"),
        ("a.aac", ""),
        ("a.caf", "-c:a alac"),
        ("a.w64", "-c:a pcm_f32le"),
        ("a.webm", ""),
        ("a.webm", "-c:a libvorbis -f webm -"),
        ("a.oga", "-c:a flac"),
        ("a.wma", ""),
        ("a.wv", ""),
        ("a.ac3", ""),
        ("a.ts", ""),
        ("a.wav", "-c:a libmp3lame"),
        ("a.wav", "-c:a g722"),
    ],
)
def test_it_gives_what_ffmpeg_decodes_whatever_the_name(name, options):
    expected = decoded(made(name, options))
    audio, _ = pyvt.read(Path(name).rename("wrong.flac"))
    assert len(audio) == len(expected)
    np.testing.assert_allclose(audio, expected, atol=1e-3)


def test_an_m4a_ends_where_its_index_says(spoken):
    """Older ffmpeg programs also give the padding of its last packet."""
    audio, _ = pyvt.read(made("a.m4a"))
    np.testing.assert_allclose(audio, decoded("a.m4a")[: len(spoken)], atol=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        "-f wav",
        "-rf64 always -f wav",
        "-c:a pcm_s24le -f wav",
        "-f w64",
        "-f aiff",
        "-f caf",
        "-f au",
        "-f flac",
    ],
)
def test_a_file_from_a_pipe_is_read_whole(spoken, options):
    np.testing.assert_array_equal(pyvt.read(made("piped", f"{options} -"))[0], spoken)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("name", ["WAV", "WAVEX", "RF64", "W64", "AIFF", "CAF", "AU"])
def test_a_file_whose_recorder_died_is_read_whole(spoken, name, subtype):
    audio = np.outer(spoken, np.float32([1, -1, 0]))
    with soundfile.SoundFile("live", "w", RATE, 3, subtype, format=name) as file:
        file.write(audio)
        Path("dead").write_bytes(Path("live").read_bytes())
    np.testing.assert_array_equal(pyvt.read("dead")[0], audio)


def sized(wav, riff, data):
    return wav[:4] + struct.pack("<I", riff) + wav[8:40] + struct.pack("<I", data) + wav[44:]


WAVS = {
    "no sizes": lambda wav: sized(wav, 36, 0),
    "zero sizes": lambda wav: sized(wav, 0, 0),
    "stale sizes": lambda wav: sized(wav, 32_036, 32_000),
    "sox's sizes": lambda wav: sized(wav, 0x7FFFF024, 0x7FFFF000),
    "the file's size twice": lambda wav: sized(wav, len(wav), len(wav)),
    "a wrong RIFF size": lambda wav: sized(wav, len(wav) + 99, len(wav) - 44),
    "half a last sample": lambda wav: sized(wav, 36, 0) + b"\1",
    "an odd chunk": lambda wav: wav[:36] + b"note\3\0\0\0abc\0" + wav[36:],
    "one without padding": lambda wav: wav[:36] + b"note\3\0\0\0abc" + wav[36:] + ID3V1,
    "a chunk after": lambda wav: wav + b"blob" + struct.pack("<I", 9 * len(NOISE)) + 9 * NOISE,
    "a cut in a later chunk": lambda wav: (
        sized(wav, len(wav) + 999, len(wav) - 44) + b"LIST\xff\3\0\0INFO"
    ),
    "padding and a tag": lambda wav: wav + bytes(100_000) + ID3V1,
    "padding": lambda wav: wav + bytes(100_000),
    "junk": lambda wav: wav + NOISE,
    "a tag first": lambda wav: ID3V2 + wav,
}


@pytest.mark.parametrize("fault", WAVS)
def test_an_odd_wav_is_read_whole(spoken, fault):
    Path("a.wav").write_bytes(WAVS[fault](Path("s.wav").read_bytes()))
    np.testing.assert_array_equal(pyvt.read("a.wav")[0], spoken)


@pytest.mark.parametrize(
    ("name", "options"),
    [(f"a.{suffix}", "") for suffix in ("wav", "flac", "aiff", "mp3", "ogg", "opus", "m4a", "webm")]
    + [("a.mp3", VBR_PIPE), ("a.webm", "-f webm -")],
)
def test_what_follows_the_audio_changes_nothing(name, options):
    content = made(name, options).read_bytes()
    expected, _ = pyvt.read(name)
    for tail in ID3V1, APE + ID3V1, ID3V2, bytes(5000), NOISE, b"\n":
        Path(name).write_bytes(content + tail)
        np.testing.assert_array_equal(pyvt.read(name)[0], expected)


@pytest.mark.parametrize("lead", [ID3V2, ID3V2 + bytes(999), bytes(999), NOISE], ids=len)
def test_what_comes_before_an_mp3_changes_nothing(spoken, lead):
    Path("b.mp3").write_bytes(lead + made("a.mp3", "-id3v2_version 0").read_bytes())
    np.testing.assert_array_equal(pyvt.read("b.mp3")[0], pyvt.read("a.mp3")[0])


@pytest.mark.parametrize(
    ("name", "first", "second", "between"),
    [
        ("a.mp3", VBR_PIPE, VBR_PIPE, b""),
        ("a.mp3", "", "", APE + ID3V1 + ID3V2),
        ("a.mp3", "-id3v2_version 0", "-id3v2_version 0 -ar 48000 -ac 2", b""),
        ("a.ogg", "", "", b""),
        ("a.ogg", "", "-ar 44100 -ac 2", b""),
        ("a.ogg", "", "-c:a libopus", b""),
        ("a.opus", "", "-ar 48000 -ac 2", b""),
        ("a.flac", "", "-ar 44100", b""),
        ("a.wav", "", "-ac 2", b""),
        ("a.webm", "", "", b""),
        ("a.m4a", "", "", b""),
        ("a.flv", "-c:a aac", "-c:a aac", b""),
        ("a.wma", "", "", b""),
        ("a.wav", "-c:a libmp3lame", "-c:a libmp3lame", b""),
        ("a.aac", "", "-ar 8000 -ac 2", b""),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_joined_files_are_read_whole(name, first, second, between):
    content = made(name, first).read_bytes()
    one, rate = pyvt.read(name)
    Path("joined").write_bytes(content + between + made(name, second).read_bytes())
    audio, joined_rate = pyvt.read("joined")
    assert (joined_rate, audio.ndim) == (rate, 1)
    assert -1 <= len(audio) - 2 * len(one) < 0.2 * rate  # A codec's delay and padding stay in.
    assert audio[len(one) :].std() == pytest.approx(one.std(), rel=0.35)


@pytest.mark.parametrize("rate", [8_000, 44_100])
@pytest.mark.parametrize("frames", [1, 1000, 16_000, 16_001, 50_000])
def test_a_vorbis_of_any_length_is_exact(spoken, rate, frames):
    soundfile.write("a.ogg", np.resize(spoken, frames), rate)
    np.testing.assert_allclose(pyvt.read("a.ogg")[0], soundfile.read("a.ogg")[0], atol=1e-5)


DAMAGE = {
    "cut": lambda content, at: content[:at],
    "lost": lambda content, at: content[:at] + content[at + 1501 :],
    "zeroed": lambda content, at: content[:at] + bytes(1501) + content[at + 1501 :],
    "garbled": lambda content, at: content[:at] + NOISE[:1501] + content[at + 1501 :],
}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (f"a.{s}", "")
        for s in (
            "wav",
            "aiff",
            "caf",
            "w64",
            "au",
            "flac",
            "mp3",
            "ogg",
            "opus",
            "m4a",
            "webm",
            "aac",
        )
    ]
    + [
        ("a.wav", "-rf64 always"),
        ("a.mp3", VBR_PIPE),
        ("a.flac", "-f flac -"),
        ("a.m4a", "-movflags faststart"),
        ("a.webm", "-cluster_time_limit 500 -f webm -"),
        ("a.mp4", "-c:a libopus"),
        ("a.ac3", "-ar 44100"),
        ("a.eac3", "-ar 48000"),
        ("a.flv", "-c:a aac"),
        ("a.avi", ""),
    ],
)
def test_damage_is_refused_and_replaces_nothing(name, options):
    content = made(name, options).read_bytes()
    Path("older.wav").write_text("older")
    is_pcm = name.endswith(("wav", "aiff", "caf", "w64", "au"))  # Any bytes are samples there.
    for damage in ("cut", "lost") if is_pcm else DAMAGE:
        Path(name).write_bytes(DAMAGE[damage](content, len(content) * 3 // 5))
        with pytest.raises(pyvt.FileError, match=f"{name}: it is damaged"):
            pyvt.read(name)
        [outcome] = pyvt.process_files(pyvt.Gain(), name, "older.wav")
        assert "damaged" in outcome.error
    assert Path("older.wav").read_text() == "older"


@pytest.mark.parametrize(
    ("name", "options", "damage"),
    [
        ("a.ts", "", "lost"),
        ("a.m2ts", "", "zeroed"),
        ("a.mp4", "-c:a libmp3lame", "zeroed"),
        ("a.wma", "", "cut"),
    ],
)
def test_damage_that_a_decoder_passes_over_is_refused(name, options, damage):
    content = made(name, options).read_bytes()
    pyvt.read(name)
    Path(name).write_bytes(DAMAGE[damage](content, len(content) * 3 // 5))
    with pytest.raises(pyvt.FileError, match="it is damaged"):
        pyvt.read(name)


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
def test_an_ogg_that_lacks_whole_pages_is_refused(name):
    pages = made(name, "-page_duration 200000").read_bytes().split(b"OggS")
    for kept in pages[:-2], pages[:6] + pages[7:]:
        Path(name).write_bytes(b"OggS".join(kept))
        with pytest.raises(pyvt.FileError, match="damaged"):
            pyvt.read(name)


def test_a_voice_note_may_lack_a_last_page():
    made("a.opus")
    content = ffmpeg("-i a.opus -c copy -map_metadata -1 -bitexact -page_duration 200000 -f ogg -")
    Path("note.opus").write_bytes(content.rpartition(b"OggS")[0])
    assert len(pyvt.read("note.opus")[0]) > 2.7 * RATE


def test_a_photo_in_a_folder_is_no_damaged_video():
    Path("photo.heic").write_bytes(b"\0\0\0\x0cftypheic\0\0\0\x0cmeta\0\0\0\0\0\0\0\x08mdat")
    assert [outcome.input.name for outcome in pyvt.process_files(pyvt.Gain(), ".", "out")] == [
        "s.wav"
    ]


def test_an_mp3_that_ends_early_on_a_frame_is_refused():
    path = made("a.mp3", "-b:a 32k")  # 144 bytes a frame
    os.truncate(path, path.stat().st_size - 10 * 144)
    with pytest.raises(pyvt.FileError, match="cut short"):
        pyvt.read(path)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp3", "list.m4a", "list.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile a.aac\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\na.aac\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_opens_nothing(spoken, name, text):
    pyvt.write("a.aac", spoken, RATE)
    Path(name).write_text(text)
    with pytest.raises(pyvt.FileError, match="doesn't know"):
        pyvt.read(name)


@pytest.mark.parametrize("name", ["concat:s.wav|s.wav", "a,,b:%d.mp3", os.fsdecode(b"caf\xe9.mp3")])
def test_a_name_is_only_a_name(spoken, name):
    assert len(pyvt.read(made("a.mp3").rename(name))[0]) == len(spoken)


@pytest.mark.parametrize("name", sorted(soundfile.available_formats().keys() - {"RAW", "SD2"}))
def test_any_format_may_be_named_mp3(spoken, name):
    soundfile.write("a.mp3", spoken, 8000, format=name)
    audio, rate = pyvt.read("a.mp3")
    assert (len(audio), rate) == (
        soundfile.info("a.mp3").frames,
        soundfile.info("a.mp3").samplerate,
    )


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
def test_an_ogg_whose_clock_ran_behind_keeps_its_end(spoken, name):
    audio, _ = pyvt.read(made(name, "-af asetpts=PTS*0.8"))
    assert len(audio) == pytest.approx(len(decoded(name, f"-ar {RATE}")), abs=0.01 * RATE)
    assert likeness(audio, spoken) > 0.95


def test_a_vorbis_that_was_cut_by_copying_keeps_its_end(spoken):
    ffmpeg(f"-ss 1.7 -i {made('a.ogg')} -c copy b.ogg")
    audio, expected = pyvt.read("b.ogg")[0], decoded("b.ogg")
    assert len(audio) >= len(expected)
    np.testing.assert_allclose(audio[: len(expected)], expected, atol=1e-3)
