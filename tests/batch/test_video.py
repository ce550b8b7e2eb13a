"""A video's picture is copied untouched, and stays in sync."""

from pathlib import Path

import numpy as np
import pytest
from scipy.signal import correlate

import pyvt
from tests.media import RATE, convert, decoded, ffmpeg, likeness, made, needs_ffmpeg, probe

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("spoken")]

PICTURE = "-f lavfi -i testsrc=size=64x48:rate=10:duration=3"
# Sound as a player hears it, by the file's clock.
BY_CLOCK = f"-copyts -map a:0 -af aresample={RATE}:async=1:min_hard_comp=0.01:first_pts=0"


def frames(path):
    """Each frame of the picture: when it is shown, and a digest of its bytes."""
    options = "-select_streams v -show_data_hash md5 -show_entries packet=pts_time,data_hash"
    packets = probe(path, options)["packets"]
    return [float(p.get("pts_time", 0)) for p in packets], [p["data_hash"] for p in packets]


def lag_s(audio, original):
    return (correlate(audio, original).argmax() - len(original) + 1) / RATE


@pytest.mark.parametrize(
    ("name", "options", "new"),
    [
        ("a.mp4", "", "mp4"),
        ("a.mp4", "", "mkv"),
        ("a.mp4", "-c:a libopus", "mp4"),
        ("a.mkv", "-c:a libmp3lame -ar 44100", "mkv"),
        ("a.mp4", "-c:a libmp3lame", "mp4"),
        ("a.mkv", "-c:a aac", "mp4"),
        ("a.mkv", "-c:a eac3 -ar 48000", "mkv"),
        ("a.mov", "-c:a pcm_s24le -timecode 01:00:00:00", "mov"),
        ("a.webm", "-c:v libvpx", "webm"),
        ("a.webm", "-c:v libvpx -c:a libvorbis", "webm"),
        ("a.avi", "-c:a pcm_s16le", "avi"),
        ("a.mp4", "-vf 'select=gt(mod(n\\,4)\\,1)+lt(n\\,9)' -vsync vfr", "mp4"),
        ("a.mp4", "-af asetpts=PTS+0.5/TB", "mp4"),
        ("a.mkv", "-c:a libopus -af asetpts=PTS+0.5/TB", "mkv"),
        ("a.mkv", "-c:a flac -af 'asetpts=PTS+gt(T\\,0.5)*0.4/TB'", "mkv"),
    ],
)
def test_the_picture_is_untouched_and_in_sync(name, options, new):
    output = convert(made(name, f"{PICTURE} {options}"), f"b.{new}")
    (times, digests), (new_times, new_digests) = frames(name), frames(output)
    assert new_digests == digests
    shift = new_times[0] - times[0]
    np.testing.assert_allclose(np.subtract(new_times, shift), times, atol=0.002)
    before, after = decoded(name, BY_CLOCK), decoded(output, BY_CLOCK)
    assert lag_s(after, before) == pytest.approx(shift, abs=0.011)
    assert after.std() * len(after) == pytest.approx(0.89 * before.std() * len(before), rel=0.1)


def test_a_phones_trimmed_and_rotated_video_stays_so():
    made("whole.mp4", f"{PICTURE} -c:v libx265 -x265-params log-level=none -pix_fmt yuv420p")
    keys = "-movflags use_metadata_tags -metadata com.apple.quicktime.make=Apple"
    ffmpeg(f"-ss 0.75 -i whole.mp4 -c copy -tag:v hvc1 -metadata:s:v rotate=90 {keys} a.mov")
    convert("a.mov", "b.mov")
    before, after = probe("a.mov"), probe("b.mov")
    for field in "side_data_list", "codec_tag_string", "start_time":
        assert after["streams"][0][field] == before["streams"][0][field]
    assert after["format"]["tags"]["com.apple.quicktime.make"] == "Apple"
    assert ffmpeg("-i b.mov -an -f md5 -") == ffmpeg("-i a.mov -an -f md5 -")
    assert likeness(decoded("b.mov"), decoded("a.mov")) > 0.97


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "text"), [("mkv", "srt"), ("mp4", "mov_text")])
@pytest.mark.parametrize("speed", [1, 1.25])
def test_every_track_is_changed_and_all_follow_the_speed(spoken, suffix, text, speed):
    Path("a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    streams = "-map 1 -map 0 -map 0 -map 2 -c:a aac -ac:a:1 2 -metadata:s:a:1 language=fra"
    made(f"a.{suffix}", f"{PICTURE} -i a.srt {streams} -c:s {text}")
    output = convert(
        f"a.{suffix}", f"b.{suffix}", pyvt.Chain([pyvt.Gain(-20), pyvt.TimeStretch(speed)])
    )
    streams = probe(output)["streams"]
    assert [stream["codec_type"] for stream in streams] == ["video", "audio", "audio", "subtitle"]
    assert (streams[2]["channels"], streams[2]["tags"]["language"]) == (2, "fra")
    for track in 0, 1:
        audio = decoded(output, f"-map a:{track} -ac 1")
        assert len(audio) / RATE == pytest.approx(3 / speed, abs=0.2)
        assert 0.05 < audio.std() / spoken.std() < 0.15
    (times, digests), (new_times, new_digests) = frames(f"a.{suffix}"), frames(output)
    assert new_digests == digests
    np.testing.assert_allclose(np.diff(new_times) * speed, np.diff(times), atol=0.002)
    [*_, line] = (
        p for p in probe(output, "-select_streams s -show_packets")["packets"] if int(p["size"]) > 2
    )
    assert float(line["duration_time"]) == pytest.approx(1 / speed, abs=0.002)


def test_a_picture_cannot_follow_a_curve_of_speed():
    made("a.mp4", PICTURE)
    slowing = pyvt.TimeStretch(pyvt.Curve([0, 3], [1, 0.5]))
    [refused], [sound] = (pyvt.process_files(slowing, "a.mp4", name) for name in ("b.mp4", "b.wav"))
    assert "curve of speed" in refused.error
    assert sound.status == "written"


def test_a_video_gives_its_sound_to_an_audio_format(spoken):
    made("a.mp4", PICTURE)
    for output in "b.wav", "b.m4a":
        assert len(probe(convert("a.mp4", output))["streams"]) == 1
        assert likeness(pyvt.read(output)[0], spoken) > 0.97


def test_a_folders_videos_stay_videos():
    Path("in").mkdir()
    made("in/a.wmv", PICTURE)
    made("in/b.mts", f"{PICTURE} -c:v libx264 -c:a aac")
    made("in/mute.mp4", f"{PICTURE} -an")
    wmv, mts, mute = pyvt.process_files(pyvt.Gain(), "in", "out")
    assert (wmv.output.name, mts.output.name) == ("a.wmv.mkv", "b.mts")
    for outcome in wmv, mts:
        assert ffmpeg(f"-i {outcome.output} -an -vsync passthrough -f md5 -") == ffmpeg(
            f"-i {outcome.input} -an -vsync passthrough -f md5 -"
        )
    assert "no sound" in mute.error


def test_a_picture_that_does_not_fit_is_refused():
    [outcome] = pyvt.process_files(pyvt.Gain(), made("a.mp4", PICTURE), "b.webm")
    assert "can't hold this picture" in outcome.error
