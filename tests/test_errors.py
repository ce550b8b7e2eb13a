"""An error is short whatever it was given, and its advice works."""

import numpy as np
import pytest

import pyvt

MISTAKES = [
    pyvt.PitchShift,
    pyvt.SetPitch,
    pyvt.PitchCorrect,
    pyvt.GenderShift,
    pyvt.Function,
    pyvt.Chain,
    lambda audio: pyvt.Chain([audio]),
    lambda audio: pyvt.Harmony(scale=[audio]),
    lambda audio: pyvt.Gain()(16_000, audio),
    lambda audio: pyvt.analysis.pitch(16_000, audio),
    lambda audio: pyvt.process_files(audio, "in.wav", "out.wav"),
    lambda audio: pyvt.save_preset(audio, "out.json"),
    lambda audio: pyvt.export(audio, "out.pyvtx"),
    lambda audio: pyvt.TimeStretch(pyvt.Curve(range(len(audio)), np.ones(len(audio)))).stream(8000),
]


@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("form", [np.array, list, tuple])
def test_no_array_is_printed(mistake, form):
    with pytest.raises(pyvt.InvalidValueError) as refusal:
        mistake(form(np.linspace(0, 1, 999).tolist()))
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: pyvt.Gain()(np.zeros((2, 99)), 8000), "pass channels_first=True"),
        (lambda: pyvt.Gain()(np.zeros((99, 99)), 8000), "are allowed"),
        (lambda: pyvt.kernels.psola(np.zeros((2, 99)), [1, 9], [1]), "transpose it"),
        (lambda: pyvt.calibrate(np.zeros((2, 99)), sample_rate=8000), "transpose it"),
        (lambda: pyvt.save_preset("out.json", pyvt.Gain()), "not 'out.json'"),
        (lambda: pyvt.save_preset(pyvt.Chain([pyvt.Function(max)]), "o.json"), "without it"),
        (
            lambda: pyvt.SetPitch(pyvt.analysis.pitch(np.zeros(800), 8000)),
            r"not Pitch\(\.\.\.\): for values over time, give pyvt.Curve\(times, values\)",
        ),
        (lambda: pyvt.Chain([np.tanh]), "pyvt.Function"),
        (lambda: pyvt.Chain([pyvt.Gain]), "Gain'>"),
    ],
)
def test_advice_is_given_only_where_it_works(mistake, advice):
    with pytest.raises(pyvt.InvalidValueError, match=f"{advice}$"):
        mistake()
