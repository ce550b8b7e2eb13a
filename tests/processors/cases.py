"""Every built-in processor, and some nested chains. Each is given a function that gets a voice."""

from pyvt import (
    Chain,
    Convert,
    Curve,
    FormantShift,
    FrequencyWarp,
    Function,
    Gain,
    GenderShift,
    Harmony,
    HighPass,
    Limiter,
    LspSettings,
    Mix,
    NoiseGate,
    PitchCorrect,
    PitchShift,
    Roughness,
    SetPitch,
    Speaker,
    TimeStretch,
    Vibrato,
    Whisper,
)
from tests.processors.broken import Delay


def invert(block, sample_rate):
    return -block


VOICE = {
    "PitchShift": lambda voice: PitchShift(4, range_ratio=1.2),
    "FormantShift": lambda voice: FormantShift(1.15),
    "FrequencyWarp": lambda voice: FrequencyWarp([700, 1500, 3000], [600, 1800, 3000]),
    "GenderShift": lambda voice: GenderShift("female"),
    "Whisper": lambda voice: Whisper(),
    "SetPitch": lambda voice: SetPitch(150),
    "PitchCorrect": lambda voice: PitchCorrect("D", "minor", retune_ms=20),
    "Harmony": lambda voice: Harmony(2, "Eb", [0, 2, 4, 7, 11]),
    "Vibrato": lambda voice: Vibrato(),
    "Roughness": lambda voice: Roughness(0.3, growl=0.2),
    "Convert": lambda voice: Convert(voice()),
    "Convert by dfw-gmm": lambda voice: Convert(voice("dfw-gmm")),
    "Convert by lsp": lambda voice: Convert(voice("lsp")),
    "Convert by a learned voice": lambda voice: Convert(voice("learn")),
    "fused": lambda voice: Chain([Convert(voice()), Chain([PitchShift(-3), FormantShift(0.9)])]),
}
NATIVE = VOICE | {
    "Gain": lambda voice: Gain(-6),
    "HighPass": lambda voice: HighPass(),
    "NoiseGate": lambda voice: NoiseGate(),
    "Limiter": lambda voice: Limiter(-15),
    "empty Chain": lambda voice: Chain(),
    "nested effects": lambda voice: Chain(
        [NoiseGate(), Mix([Gain(-3), Chain([Limiter(), Mix([HighPass(), Limiter()])])])]
    ),
    "calibrated": lambda voice: Chain(
        [Convert(voice(), speaker=Speaker(130)), GenderShift("female", pitch_hz=180)]
    ),
    "learned and calibrated": lambda voice: Convert(
        voice("learn"), speaker=Speaker(130, [-3 - 0.3 * band for band in range(19)])
    ),
    "harmony": lambda voice: Mix(
        [PitchShift(4), Chain([PitchShift(-5), FormantShift(0.9), Gain(-3)]), Mix([Whisper(0.2)])]
    ),
    "curves": lambda voice: Chain(
        [
            SetPitch(Curve([0.1, 0.3, 0.5, 0.9], [140, 180, 0, 100])),
            FormantShift(Curve([0, 1], [0.9, 1.2])),
            HighPass(Curve([0.2, 0.4], [20, 100])),
        ]
    ),
    "two passes": lambda voice: Chain(
        [PitchShift(-4), Mix([Gain(-6), FormantShift(1.1)]), Limiter()]
    ),
}
STREAMING = NATIVE | {
    "Function": lambda voice: Function(invert),
    "subclass in a Mix": lambda voice: Mix([Delay(123, declared=123), Limiter(), Gain()]),
}
OFFLINE_ONLY = {
    "TimeStretch": lambda voice: TimeStretch(1.3),
    "paper voice in a Mix": lambda voice: Mix([Convert(voice(LspSettings.paper())), Limiter()]),
}
ALL = STREAMING | OFFLINE_ONLY
