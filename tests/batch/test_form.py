"""An output comes back as its input came: tags, markers, bit rate and speakers."""

import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pyvt
from tests.media import RATE, convert, decoded, ffmpeg, likeness, made, needs_ffmpeg, probe

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("spoken")]

TAGS = {"title": "Café 声", "artist": "Alice", "album": "Takes", "comment": "my own words"}
FASTER = pyvt.TimeStretch(2)


def tagged(name, options="", **more):
    tags = " ".join(f"-metadata '{key}={value}'" for key, value in {**TAGS, **more}.items())
    return made(name, f"{options} {tags}")


def tags_of(path):
    found = probe(path)
    tags = {**found["streams"][0].get("tags", {}), **found["format"].get("tags", {})}
    return {key.lower(): value for key, value in tags.items()}


@pytest.mark.parametrize(
    "names",
    [f"{s} {s}" for s in ("wav", "flac", "caf", "mp3", "ogg", "opus", "m4a", "webm")]
    + ["wav mp3", "wav flac", "mp3 wav", "ogg m4a", "m4a ogg", "flac aiff"],
)
def test_tags_survive_and_the_batch_resumes(spoken, names):
    old, new = names.split()
    tagged(f"a.{old}")
    convert(f"a.{old}", "out/", extension=new)
    assert TAGS.items() <= tags_of(f"out/a.{new}").items()
    assert likeness(decoded(f"out/a.{new}", f"-ar {RATE}"), spoken) > 0.95
    [outcome] = pyvt.process_files(pyvt.Gain(-1), f"a.{old}", "out/", extension=new)
    assert outcome.status == "skipped"
    again = convert(outcome.output, Path(f"again.{new}"))
    assert again.read_bytes().count(b"pyvt-stamp") == 1


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["flac", "ogg", "opus", "mp3"])
def test_any_tag_a_cover_and_the_length_survive(spoken, suffix):
    ffmpeg("-f lavfi -i color=red:size=16x16 -frames 1 cover.png")
    tagged("a.flac", "-i cover.png -c:v copy -disposition:v attached_pic", mood="calm")
    convert(convert("a.flac", f"b.{suffix}"), f"c.{suffix}")
    assert tags_of(f"c.{suffix}")["mood"] == "calm"
    assert ffmpeg(f"-i c.{suffix} -an -c copy -f image2pipe -") == Path("cover.png").read_bytes()
    assert len(soundfile.read(f"c.{suffix}")[0]) == len(spoken)


@pytest.mark.parametrize(
    "names", ["wav mp3", "wav flac", "flac wav", "mp3 mp3", "ogg ogg", "m4a m4a", "mka mka"]
)
def test_a_tag_in_windows_text_becomes_utf_8(spoken, names):
    old, new = names.split()
    path = made(f"a.{old}", "-metadata title=Caf\udce9")
    assert b"Caf\xe9" in path.read_bytes()
    assert len(pyvt.read(path)[0]) >= len(spoken)
    assert tags_of(convert(path, f"b.{new}"))["title"] == "Café"


@pytest.mark.parametrize("frames", [1, 4000, 50_000])
def test_a_tagged_vorbis_keeps_its_length(spoken, frames):
    with soundfile.SoundFile("a.ogg", "w", RATE, 1) as file:
        file.title = "Short"
        file.write(np.resize(spoken[RATE:], frames))
    assert len(soundfile.read(convert("a.ogg", "b.ogg"))[0]) == frames
    assert len(pyvt.read(convert("a.ogg", "b.webm"))[0]) == frames


@pytest.mark.parametrize("title", ["", "Take"])
@pytest.mark.parametrize("subtype", ["ALAC_16", "ALAC_24"])
def test_a_lossless_caf_keeps_its_length(spoken, title, subtype):
    with soundfile.SoundFile("a.caf", "w", RATE, 1, subtype) as file:
        if title:
            file.title = title
        file.write(spoken)
    np.testing.assert_array_equal(pyvt.read(convert("a.caf", "b.caf", pyvt.Gain()))[0], spoken)
    with soundfile.SoundFile("b.caf") as file:
        assert (file.subtype, file.title) == (subtype, title)


def test_an_m4a_keeps_its_cover():
    ffmpeg("-f lavfi -i color=red:size=16x16 -frames 1 cover.jpg")
    convert(made("a.m4a", "-i cover.jpg -c:v copy -disposition:v attached_pic"), "b.m4a")
    assert ffmpeg("-i b.m4a -an -c copy -f image2pipe -") == Path("cover.jpg").read_bytes()


@pytest.mark.parametrize("suffix", ["wav", "flac", "aiff", "caf", "ogg", "mp3"])
def test_a_comment_is_where_other_programs_look(suffix):
    with soundfile.SoundFile(f"a.{suffix}", "w", RATE, 1) as file:
        file.title, file.artist, file.comment = "Take", "Alice", "my own words"
        file.write(np.zeros(RATE))
    with soundfile.SoundFile(convert(f"a.{suffix}", f"b.{suffix}")) as file:
        assert (file.title, file.artist, file.comment) == ("Take", "Alice", "my own words")


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def broadcast_chunks(frame):
    return [
        chunk(b"bext", b"Scene 1".ljust(338, b"\0") + struct.pack("<Q", 3600 * RATE) + bytes(257)),
        chunk(b"iXML", b"<SYNC_POINT><SYNC_POINT_LOW>%d</SYNC_POINT_LOW></SYNC_POINT>" % frame),
        chunk(b"cue ", struct.pack("<III4s8xI", 1, 7, frame, b"data", frame)),
        chunk(b"smpl", struct.pack("<28xI4x8xII8x", 1, frame, 2 * frame)),
        chunk(
            b"LIST",
            b"adtl"
            + chunk(b"labl", b"\7\0\0\0Here\0")
            + chunk(b"ltxt", struct.pack("<II12x", 7, frame)),
        ),
    ]


@pytest.fixture
def broadcast():
    wav, chunks = Path("s.wav").read_bytes(), broadcast_chunks(RATE)
    body = wav[8:36] + b"".join(chunks[:2]) + wav[36:] + b"".join(chunks[2:])
    Path("a.wav").write_bytes(chunk(b"RIFF", body))


def test_markers_and_their_regions_follow_a_curve_of_speed(broadcast):
    speed = pyvt.Curve([1, 1.000001], [2, 0.5])  # The marker is at 1 s, and its region as long.
    content = convert("a.wav", Path("b.wav"), pyvt.TimeStretch(speed)).read_bytes()
    assert struct.pack("<II4s8xI", 7, RATE // 2, b"data", RATE // 2) in content
    assert chunk(b"ltxt", struct.pack("<II12x", 7, 2 * RATE)) in content


@pytest.mark.parametrize("speed", [1, 2, 0.8])
def test_a_broadcast_wav_keeps_its_chunks_at_the_new_speed(broadcast, speed):
    content = convert("a.wav", Path("b.wav"), pyvt.TimeStretch(speed)).read_bytes()
    assert all(each in content for each in broadcast_chunks(round(RATE / speed)))
    assert tags_of("b.wav")["time_reference"] == str(3600 * RATE)


def test_thousands_of_markers_leave_a_wav_readable(spoken):
    labels = chunk(b"LIST", b"adtl" + 5000 * chunk(b"labl", b"\7\0\0\0A long label\0"))
    cues = chunk(
        b"cue ", struct.pack("<I", 5000) + 5000 * struct.pack("<II4s8xI", 7, 9, b"data", 9)
    )
    Path("a.wav").write_bytes(chunk(b"RIFF", Path("s.wav").read_bytes()[8:] + cues + labels))
    assert len(soundfile.read(convert("a.wav", "b.wav"))[0]) == len(spoken)
    assert Path("b.wav").read_bytes().endswith(cues + labels)


@pytest.mark.parametrize("suffix", ["mp3", "opus", "flac", "mka"])
def test_markers_become_chapters_and_back(broadcast, suffix):
    convert(convert("a.wav", f"b.{suffix}", FASTER), "c.wav", FASTER)
    for path, seconds in (f"b.{suffix}", 0.5), ("c.wav", 0.25):
        [chapter] = probe(path)["chapters"]
        assert (float(chapter["start_time"]), chapter["tags"]["title"]) == (seconds, "Here")


def kbps(path):
    packets = probe(path, "-show_entries packet=size")["packets"]
    return sum(int(packet["size"]) for packet in packets) * 8 / 3000


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp3", "-ar 44100 -b:a 320k"),
        ("a.mp3", "-ar 44100 -ac 2 -b:a 320k"),
        ("a.mp3", "-b:a 32k"),
        ("a.mp3", "-ar 44100 -q:a 4"),
        ("a.m4a", "-ar 44100 -b:a 48k"),
        ("a.opus", "-b:a 24k"),
        ("a.webm", "-b:a 128k"),
        ("a.ogg", "-ar 44100 -q:a 8"),
        ("a.ogg", "-q:a 0"),
    ],
)
def test_the_bit_rate_is_kept(name, options):
    assert kbps(convert(made(name, options), f"b{name}")) == pytest.approx(kbps(name), rel=0.15)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["mp3", "m4a", "opus", "ogg"])
@pytest.mark.parametrize("bitrate", ["40", "56k", "48000"])
def test_the_bit_rate_can_be_set(cli, suffix, bitrate):
    assert cli("apply", "s.wav", "-o", f"a.{suffix}", "--bitrate", bitrate).status == 0
    [stream] = probe(f"a.{suffix}")["streams"]  # Vorbis has a nominal rate, and uses what it needs.
    found = int(stream["bit_rate"]) / 1000 if suffix == "ogg" else kbps(f"a.{suffix}")
    assert found == pytest.approx(int(bitrate[:2]), rel=0.25)


@pytest.mark.parametrize(
    ("layout", "speaker", "names"),
    [
        ("5.1", "FC", "ogg wav"),
        ("5.1", "FC", "wav ogg"),
        ("5.1", "BL", "opus flac"),
        ("5.1", "BR", "flac m4a"),
        ("5.1", "FC", "m4a opus"),
        ("5.1(side)", "SL", "wav wav"),
        ("6.1", "BC", "ogg ogg"),
        ("6.1", "FC", "wav opus"),
        ("5.0", "FC", "wav opus"),
        ("3.1", "FC", "wav mka"),
        ("7.1", "SL", "wav wav"),
        ("7.1", "SR", "flac caf caf wav"),
        ("7.1", "SL", "wav ogg"),
        ("7.1(wide)", "FLC", "wav flac"),
        ("3.1", "FC", "flac w64 wav"),
    ],
)
def test_each_channel_keeps_its_meaning(spoken, layout, speaker, names):
    old, *steps = names.split()
    path = made(f"a.{old}", f"-af pan={layout}|{speaker}=c0")
    for number, suffix in enumerate(steps):
        path = convert(path, f"{number}.{suffix}")
    [stream] = probe(path)["streams"]
    assert stream["channel_layout"] == layout
    before, after = (
        decoded(n, f"-ar {RATE}").reshape(-1, stream["channels"]) for n in (f"a.{old}", path)
    )
    assert likeness(after[:, before.std(axis=0).argmax()], spoken) > 0.95


@pytest.mark.parametrize("suffix", ["ogg", "opus"])
def test_a_layout_that_a_format_lacks_is_refused(suffix):
    [outcome] = pyvt.process_files(pyvt.Gain(), made("a.wav", "-af pan=2.1|FL=c0"), f"b.{suffix}")
    assert "no layout of FL FR LFE" in outcome.error


@pytest.mark.parametrize("suffix", ["ogg", "opus", "m4a"])
def test_arrays_have_one_order_of_channels(spoken, suffix):
    pyvt.write(f"a.{suffix}", np.outer(spoken, [0, 0, 1, 0, 0, 0]), RATE)
    assert pyvt.read(f"a.{suffix}")[0].std(axis=0).argmax() == 2
    assert likeness(decoded(f"a.{suffix}", f"-af pan=mono|c0=FC -ar {RATE}"), spoken) > 0.95


@pytest.mark.parametrize("suffix", ["ogg", "opus", "mp3", "m4a"])
@pytest.mark.parametrize("bitrate_kbps", [None, 24])
def test_clipped_speech_decodes_within_full_scale(spoken, suffix, bitrate_kbps):
    pyvt.write("loud.wav", np.clip(200 * spoken, -1, 1), RATE)
    convert("loud.wav", f"a.{suffix}", pyvt.Gain(), bitrate_kbps=bitrate_kbps)
    assert 0.7 < np.abs(decoded(f"a.{suffix}")).max() <= 1
