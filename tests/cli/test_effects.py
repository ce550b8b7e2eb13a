import base64
import io
import re
from pathlib import Path

import pytest
import soundfile
from numpy.testing import assert_allclose

import pyvt
from pyvt import Chain, Curve, Gain, Harmony, Mix
from pyvt.cli import group, live
from pyvt.processors.base import leaves
from pyvt.processors.presets import TYPES

EVERYTHING = (
    "--highpass 60 --gate -70 --amount 0.5 --gender male --gender-amount 0.8 --pitch-hz 120 "
    "--set-pitch 0 --pitch 0:0,2:-3 --intonation 1.2 --formant 1.1 --warp 700:600,1500:1800 "
    "--correct --retune-ms 0 --correct-amount 0.9 --key F# --scale 0,3,7 --tuning-hz 442 "
    "--vibrato 0.3 --vibrato-hz 6 --roughness 0.1 --growl 0.2 --whisper 0.1 --harmony -2 "
    "--gain -3 --limit -2"
)


def meant(voice):
    scale = {"key": "F#", "scale": [0, 3, 7], "tuning_hz": 442}
    chain = Chain([pyvt.HighPass(60), pyvt.NoiseGate(-70), pyvt.Convert(voice, 0.5)])
    chain += [pyvt.GenderShift("male", 0.8, pitch_hz=120), pyvt.SetPitch(0)]
    chain += [pyvt.PitchShift(Curve([0, 2], [0, -3]), 1.2), pyvt.FormantShift(1.1)]
    chain += [pyvt.FrequencyWarp([700, 1500], [600, 1800])]
    chain += [pyvt.PitchCorrect(retune_ms=0, amount=0.9, **scale), pyvt.Vibrato(6, 0.3)]
    chain += [pyvt.Roughness(0.1, 0.2), pyvt.Whisper(0.1)]
    chain += [Mix([Gain(-1.8), Chain([Harmony(-2, **scale), Gain(-4.8)])])]
    return Chain([*chain, Gain(-3), pyvt.Limiter(-2)])


def no_devices():
    raise pyvt.Error("no devices")


@pytest.mark.parametrize(
    "command",
    ["apply s.wav -o o.wav --voice {}", "convert {} s.wav -o o.wav", "live {}", "export {} -o o"],
)
def test_every_command_builds_and_saves_the_same_chain(
    command, cli, spoken, voice, voice_file, monkeypatch
):
    monkeypatch.setattr(live, "_sounddevice", no_devices)
    result = cli(
        *command.format(voice_file).split(), *EVERYTHING.split(), "--save-preset", "p.json"
    )
    assert result.err == ("pyvt: no devices\n" if "live" in command else "")
    saved = pyvt.load_preset("p.json")
    assert repr(saved) == repr(meant(voice))
    assert TYPES.keys() - {type(p).__name__ for p in leaves(saved)} == {
        "Chain",
        "Mix",
        "TimeStretch",
    }
    if "s.wav" in command:
        assert_allclose(pyvt.read("o.wav")[0], meant(voice)(spoken, 16_000), atol=1e-4)


def test_the_commands_share_their_options():
    names = [
        {option.name for option in group.get_command(None, name).params}
        for name in ("apply", "convert", "live")
    ]
    assert names[0] == names[1]
    assert names[0] - names[2] == {
        "inputs",
        "output",
        "extension",
        "bitrate_kbps",
        "overwrite",
        "jobs",
    }


def test_a_preset_is_a_file_or_else_a_character(cli, spoken):
    Path("robot").mkdir()
    pyvt.save_preset(Gain(-6), "child")
    for name, processor in ("robot", pyvt.characters["robot"]), ("child", Gain(-6)):
        assert cli("apply", "s.wav", "-o", "o.wav", "--preset", name).status == 0
        assert_allclose(pyvt.read("o.wav")[0], processor(spoken, 16_000), atol=1e-4)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("apply s.wav -o o.wav --pitch 0:1:2", 2, "SECONDS:VALUE"),
        ("apply s.wav -o o.wav --pitch 1:0,0:1", 2, "must increase"),
        ("apply s.wav -o o.wav --pitch 0:0,1:30", 1, "-24 to 24"),
        ("apply s.wav -o o.wav --warp 700", 2, "FROM:TO"),
        ("apply s.wav -o o.wav --key G", 2, "goes with --correct or --harmony"),
        ("apply s.wav -o o.wav --correct --scale sad", 1, "one of chromatic"),
        ("apply s.wav -o o.wav --preset robto", 1, "robot"),
        ("apply s.wav -o o.wav --gain 1 --save-preset s.wav", 1, "isn't a preset"),
        ("apply s.wav -o o.wav --gain 1 --save-preset ./o.wav", 2, "different names"),
        ("export -o o --gain 1 --save-preset o", 2, "different names"),
        ("apply s.wav -o o.wav --gain 1 --save-preset -", 1, "name a file for a preset"),
        ("export -o - --gain 1", 1, "name a file for an export"),
        ("calibrate s.wav -o -", 1, "name a file for a speaker"),
        ("apply s.wav -o o.wav --correct --amount 0.5", 2, "--correct-amount"),
        ("live --gender male --amount 0", 2, "--gender-amount"),
        ("live --speed 2", 1, "use pyvt apply"),
        ("audition s.wav -o s.wav", 1, "would overwrite"),
        ("audition s.wav -o o.wav", 1, ".html"),
        ("audition none.wav -o o.html", 1, "none.wav"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(command, status, message, cli, spoken):
    before = Path("s.wav").read_bytes()
    result = cli(*command.split())
    assert (result.status, result.err.count("\n")) == (status, 1)
    assert message in result.err
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def played(page):
    found = re.findall(r'<figcaption>(.*?)</figcaption>.*?base64,(.*?)"', Path(page).read_text())
    return {name: soundfile.read(io.BytesIO(base64.b64decode(data)))[0] for name, data in found}


def test_audition_plays_every_character(cli, spoken):
    assert cli("audition", "s.wav", "-o", "page.html").status == 0
    takes = played("page.html")
    assert list(takes) == ["original", *pyvt.characters]
    gain = takes["original"].std() / spoken.std()
    assert_allclose(takes["giant"], gain * pyvt.characters["giant"](spoken, 16_000), atol=1e-3)


def test_audition_plays_the_user_s_own_and_keeps_their_names_text(cli, spoken, voice_file):
    pyvt.save_preset(Gain(30), "<b>$note.json")
    assert (
        cli("audition", "s.wav", voice_file, "--preset", "<b>$note.json", "-o", "p.html").status
        == 0
    )
    takes = played("p.html")
    assert list(takes) == ["original", str(voice_file), "&lt;b&gt;$note.json"]
    assert_allclose(takes["&lt;b&gt;$note.json"], 10**1.5 * takes["original"], atol=1e-3)
