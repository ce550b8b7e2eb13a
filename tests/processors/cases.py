"""Every built-in processor, and some nested chains. Each is given a function that gets a voice."""

from pyvt import (
    Chain,
    Convert,
    FormantShift,
    FrequencyWarp,
    Function,
    Gain,
    GenderShift,
    HighPass,
    Limiter,
    LspSettings,
    Mix,
    NoiseGate,
    PitchShift,
    Speaker,
    TimeStretch,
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
    "Convert": lambda voice: Convert(voice()),
    "Convert by dfw-gmm": lambda voice: Convert(voice("dfw-gmm")),
    "Convert by lsp": lambda voice: Convert(voice("lsp")),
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
    "harmony": lambda voice: Mix(
        [PitchShift(4), Chain([PitchShift(-5), FormantShift(0.9), Gain(-3)]), Mix([Whisper(0.2)])]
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
