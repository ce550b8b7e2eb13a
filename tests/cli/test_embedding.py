"""pyvt calibrate and pyvt export, and the flags that go with them."""

import numpy as np
import pytest

import pyvt
from pyvt import Chain, Convert, GenderShift, PitchShift, Speaker


def test_a_calibration_reaches_effects_voices_and_presets(cli, alice, voice, voice_file, tmp_path):
    assert cli("calibrate", alice, "-o", "me.json").status == 0
    assert Speaker.load("me.json") == pyvt.calibrate(alice)
    other, source = Speaker(300), alice / "01.ogg"
    other.save("me.json")
    pyvt.save_preset(GenderShift("male"), "male.json")
    audio, rate = pyvt.read(source)
    pyvt.write("in.wav", 0.2 * audio, rate, subtype="FLOAT")
    for command, processor in [
        (["apply", "--gender", "male", "--pitch-hz", 90], GenderShift("male", pitch_hz=90)),
        (["apply", "--preset", "male.json"], GenderShift("male")),
        (["convert", voice_file], Convert(voice)),
    ]:
        processor.speaker = other
        assert (
            cli(*command, "in.wav", "-o", "out.wav", "--speaker", "me.json", "--overwrite").status
            == 0
        )
        expected = processor(pyvt.read("in.wav")[0], rate)
        np.testing.assert_allclose(pyvt.read("out.wav")[0], expected, atol=1e-4)


def test_export_writes_what_the_function_does(cli, voice, voice_file, tmp_path):
    pyvt.save_preset(PitchShift(3), "up.json")
    for arguments, processor in [
        ([voice_file], Convert(voice)),
        (["up.json"], PitchShift(3)),
        (
            [voice_file, "--amount", 0.5, "--preset", "up.json"],
            Chain([Convert(voice, 0.5), PitchShift(3)]),
        ),
    ]:
        assert cli("export", *arguments, "-o", "out.pyvtx").status == 0
        pyvt.export(processor, "expected")
        assert (tmp_path / "out.pyvtx").read_bytes() == (tmp_path / "expected").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "-o", "out.pyvtx"], "nothing to export"),
        (["export", "--pitch", 1, "-o", "in.wav"], "isn't an export"),
        (["export", "up.json", "-o", "up.json"], "up.json"),
        (["export", "--pitch-hz", 100, "-o", "out.pyvtx"], "goes with --gender"),
        (["calibrate", "in.wav", "-o", "in.wav"], "in.wav"),
        (["calibrate", "in.wav", "-o", "up.json"], "isn't a speaker"),
        (["apply", "in.wav", "-o", "o.wav", "--gender", "male", "--speaker", "in.wav"], "speaker"),
    ],
)
def test_a_mistake_is_named_and_harms_no_file(arguments, message, cli, sentence, tmp_path):
    pyvt.save_preset(PitchShift(3), "up.json")
    pyvt.write("in.wav", sentence.alice, sentence.sample_rate)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli(*arguments)
    assert result.status
    assert message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_info_knows_exports_and_speakers(cli):
    pyvt.export(PitchShift(3), "up.pyvtx")
    pyvt.Speaker(118.5).save("me.json")
    result = cli("info", "up.pyvtx", "me.json")
    assert not result.status
    assert "an export" in result.out
    assert "a speaker, at 118.5 Hz" in result.out
