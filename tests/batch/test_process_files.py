import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pyvt
from pyvt.batch import routes
from pyvt.io.readers.source import BLOCK_FRAMES

RATE = 16_000
TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(4000) / RATE)
QUIETER = pyvt.Gain(-6)


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(names, audio=TONE):
    for path in map(Path, names.split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        pyvt.write(path, audio, RATE)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def statuses(*args, **options):
    return [outcome.status for outcome in pyvt.process_files(*args, **options)]


def test_a_long_file_equals_the_offline_call():
    audio = np.random.default_rng(0).uniform(-0.3, 0.3, (2 * BLOCK_FRAMES + 5, 2))
    pyvt.write("in.wav", audio, RATE, subtype="FLOAT")
    seen = []
    pyvt.process_files(pyvt.HighPass(), "in.wav", "new/out.wav", progress=lambda *p: seen.append(p))
    np.testing.assert_array_equal(pyvt.read("new/out.wav")[0], pyvt.HighPass()(audio, RATE))
    done = [step[1] for step in seen]
    assert done == sorted(done)
    assert 0 < done[0] < done[-1] == seen[-1][2]


def test_every_ordinary_file_keeps_its_form_and_is_not_clipped(data):
    outcomes = pyvt.process_files(pyvt.Gain(20), data / "formats", "out")
    failed = {outcome.input.name for outcome in outcomes if outcome.error}
    assert failed == {"test-1234Hz-le-1ch-10S-20bit-extra.wav"}
    for outcome in (outcome for outcome in outcomes if not outcome.error):
        assert np.abs(pyvt.read(outcome.output)[0]).max() < 1, outcome.output
        if outcome.input.suffix == ".m4a":  # libsndfile doesn't know it.
            continue
        before, after = soundfile.info(outcome.input), soundfile.info(outcome.output)
        for field in "format", "samplerate", "channels", "frames":
            assert getattr(after, field) == getattr(before, field)
        recoded = "ADPCM" in before.subtype or outcome.input.name == "mp3_in_wav.wav"
        assert after.subtype == ("PCM_16" if recoded else before.subtype)


def test_subfolders_are_mirrored_and_bad_files_fail_alone():
    make("in/a.wav in/x/a.FLAC in/.hidden.wav in/take.wav in/one.wav", TONE[:1])
    make("in/empty.wav", TONE[:0])
    Path("in/take.wav").rename("in/take.1")
    Path("in/bad.wav").write_text("not audio")
    Path("in/notes.txt").write_text("stray")
    soundfile.write("in/nan.wav", TONE * np.nan, RATE, "FLOAT")
    errors = [outcome.error for outcome in pyvt.process_files(QUIETER, "in", "out")]
    bad, nan = filter(None, errors)
    assert "bad.wav" in bad
    assert "nan.wav: audio holds NaN" in nan
    assert set(contents("out")) == {"a.wav", "x/a.FLAC", "take.1.wav", "one.wav", "empty.wav"}


def test_a_locked_subfolder_fails_alone(monkeypatch):
    make("in/a.wav in/locked/b.wav")
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "locked")
    assert statuses(QUIETER, "in", "out") == ["written", "failed"]


@pytest.mark.parametrize(
    ("inputs", "output", "expected"),
    [
        ("x/a.wav", "out/", "a.wav"),
        ("x/a.wav x/a.wav y/b.wav", "out", "a.wav b.wav"),
        ("x/a.wav y/a.wav", "out", "x/a.wav y/a.wav"),
        ("x y/b.wav", "out", "x/a.wav b.wav"),
    ],
)
def test_each_input_gets_its_own_output(inputs, output, expected):
    make("x/a.wav y/a.wav y/b.wav")
    assert set(statuses(QUIETER, inputs.split(), output)) == {"written"}
    assert set(contents("out")) == set(expected.split())


@pytest.mark.parametrize(("ignores_case", "written"), [(True, 1), (False, 2)])
def test_two_inputs_never_land_on_one_output(monkeypatch, ignores_case, written):
    make("in/A.ogg in/a.flac in/a.wav")
    monkeypatch.setattr(routes, "_ignores_case", lambda folder: ignores_case)
    outcomes = pyvt.process_files(QUIETER, "in", "out", extension="wav", overwrite=True)
    assert [outcome.status for outcome in outcomes].count("written") == written
    assert "would both become" in outcomes[-1].error


@pytest.mark.parametrize(
    ("inputs", "output"),
    [
        ("in/a.wav", "in/a.wav"),
        ("in/a.wav", "new/../in/a.wav"),
        ("in/a.wav", "soft.wav"),
        ("in/a.wav", "hard.wav"),
        ("in/a.wav", "in"),
        ("in", "link"),
        ("in", "in/sub"),
    ],
)
def test_no_input_is_overwritten(inputs, output):
    make("in/a.wav in/sub/a.wav")
    Path("soft.wav").symlink_to("in/a.wav")
    Path("link").symlink_to("in")
    os.link("in/a.wav", "hard.wav")
    before = contents("in")
    with pytest.raises(pyvt.FileError, match="would overwrite the input"):
        pyvt.process_files(QUIETER, inputs, output, overwrite=True)
    assert contents("in") == before


@pytest.mark.parametrize(
    "suffix", ["wav", "flac", "aiff", "caf", "ogg", "opus", "mp3", "m4a", "webm"]
)
def test_resuming_skips_only_what_is_really_done(suffix):
    make(f"in/a.{suffix} in/b.{suffix}")
    assert statuses(QUIETER, "in", "in/out") == ["written", "written"]
    Path(f"in/out/b.{suffix}").unlink()
    assert statuses(pyvt.Gain(-6), "in", "in/out") == ["skipped", "written"]
    before = contents("in/out")
    assert statuses(pyvt.Gain(-7), "in", "in/out") == ["failed", "failed"]
    assert statuses(QUIETER, "in", "in/out", latency_ms=30) == ["failed", "failed"]
    make(f"in/a.{suffix}", -TONE)
    assert statuses(QUIETER, "in", "in/out") == ["failed", "skipped"]
    assert contents("in/out") == before
    assert statuses(QUIETER, "in", "in/out", overwrite=True) == ["written", "written"]


@pytest.mark.parametrize(
    "suffix", ["wav", "flac", "aiff", "caf", "ogg", "opus", "mp3", "webm", "m4a", "mov", "aac"]
)
def test_a_truncated_output_is_made_again(suffix):
    make(f"in/a.{suffix}", np.random.default_rng(0).uniform(-0.3, 0.3, 3 * RATE))
    assert statuses(QUIETER, "in", "out") == ["written"]
    output = Path(f"out/a.{suffix}")
    size = output.stat().st_size
    os.truncate(output, size * 3 // 4)
    assert statuses(QUIETER, "in", "out") == ["written"]
    assert output.stat().st_size == size
    assert statuses(QUIETER, "in", "out") == ["skipped"]
    assert statuses(pyvt.Gain(-9), "in", "out") == ["failed"]


def test_a_name_that_is_too_long_fails_alone():
    make("in/a.wav in/z.wav")
    Path("in", "n" * 254).write_bytes(Path("in/a.wav").read_bytes())
    assert statuses(QUIETER, "in", "out") == ["written", "failed", "written"]
    assert statuses(QUIETER, ["n" * 300, "in/a.wav"], "other") == ["failed", "written"]


def test_older_files_and_python_code_are_never_taken_for_done():
    make("in/a.wav in/b.wav out/a.wav")
    halve = pyvt.Function(lambda block, rate: block / 2)
    assert statuses(halve, "in", "out") == ["failed", "written"]
    assert statuses(halve, "in", "out") == ["failed", "failed"]
    assert contents("out")["a.wav"] == contents("in")["a.wav"]


@pytest.mark.parametrize(
    ("inputs", "output", "options", "message"),
    [
        ("in", "out.wav", {}, "need a folder"),
        ("in", "out", {"extension": "wma"}, "end its name in"),
        ("in", "out", {"bitrate_kbps": 64}, "needs a lossy output"),
        ("in/a.wav", "b.mp3", {"bitrate_kbps": 0}, "from 6 to 2000"),
        ("in", "-", {}, "one input and one output"),
        ("in/a.wav", "b.wav", {"extension": "flac"}, "its own name sets the format"),
        ("empty", "out", {}, "no audio file in empty"),
        ([], "out", {}, "inputs is empty"),
    ],
)
def test_mistakes_are_explained(inputs, output, options, message):
    make("in/a.wav")
    Path("empty").mkdir()
    with pytest.raises(pyvt.Error, match=message):
        pyvt.process_files(QUIETER, inputs, output, **options)


def assert_same_as_serial(executor):
    make("in/a.wav in/b.flac in/x/c.wav")
    Path("in/bad.wav").touch()
    chain = pyvt.Chain([pyvt.HighPass(), QUIETER])
    expected = statuses(chain, "in", "serial")
    assert statuses(chain, "in", "parallel", executor=executor) == expected
    assert expected.count("written") == 3
    assert contents("parallel") == contents("serial")


def test_threads_give_the_same_files():
    with ThreadPoolExecutor(2) as threads:
        assert_same_as_serial(threads)


def test_processes_give_the_same_files():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert_same_as_serial(processes)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_files():
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        assert_same_as_serial(client.get_executor(pure=False))
