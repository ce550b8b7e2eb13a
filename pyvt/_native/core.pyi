from collections.abc import Callable, Iterable, Iterator
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Indices = NDArray[np.intp]
_Ints = NDArray[np.intc]

# memory.pxi

MIN_SAMPLE_RATE: int
MAX_SAMPLE_RATE: int
MAX_CHANNELS: int
MAX_FILE_SIZE: int

@disjoint_base
class Owner: ...

# kernels.pxi

SIMD_LEVELS: tuple[str, ...]
SIMD_LEVEL: str
PSOLA_MARGIN: int

def align(x: _Floats, y: _Floats, firsts: _Ints, stops: _Ints) -> tuple[_Indices, float]: ...
def shared_passages(
    x: _Floats,
    y: _Floats,
    firsts: _Ints,
    stops: _Ints,
    chance: float,
    linger: float,
    opening: float,
) -> tuple[_Indices, float]: ...
def coarsen(x: _Floats, factor: int) -> _Floats: ...
def surround(
    path: _Indices, factor: int, radius: int, rows: int, columns: int
) -> tuple[_Ints, _Ints]: ...
def warp_spectra(
    spectra: _Floats, from_hz: _Floats, to_hz: _Floats, top_hz: float, grid_hz: _Floats | None
) -> tuple[_Floats, bool]: ...
def fit_lpc(frames: NDArray[np.floating[Any]], out: _Doubles) -> bool: ...
def lpc_to_lsp(a: _Doubles, out: _Doubles) -> None: ...
def lsp_to_lpc(angles: _Doubles, out: _Doubles) -> None: ...
def stabilize_lsp(angles: _Doubles, gap: float) -> None: ...
def stabilize_lpc(a: _Doubles) -> None: ...
def all_pole(excitation: _Doubles, a: _Doubles) -> _Doubles: ...
def psola(rows: _Floats, marks: _Doubles, new_marks: _Doubles) -> _Floats: ...

@final
class Fft(Owner):
    def __init__(self, least: int) -> None: ...
    def spectra(self, frames: _Floats) -> _Floats: ...

# gmm.pxi

MAX_COMPONENTS: int
MAX_DIMENSIONS: int

def cholesky(covariances: _Doubles) -> tuple[_Doubles, _Doubles] | None: ...
def moments(
    x: _Floats, shares: _Floats, centres: _Floats, part: slice
) -> tuple[_Doubles, _Doubles, _Doubles]: ...

@final
class Scorer:
    def __init__(self, centre: _Floats, constants: _Doubles, whiteners: _Doubles) -> None: ...
    def __call__(
        self, x: _Floats, candidates: NDArray[np.uint8] | None = None
    ) -> tuple[_Floats, _Floats]: ...

@final
class Regression(Owner):
    def __init__(self, block: bytes) -> None: ...
    def __call__(self, x: _Floats) -> _Floats: ...

# analysis.pxi

MIN_F0_HZ: float
MAX_F0_HZ: float
SPEECH_BAND_HZ: float
SPEECH_POINTS: int
LEAST_BAND: int
EXTRAS: int
FORMANTS: int
MAX_LSP_ORDER: int
ALPHA: float
TIMBRE_LAYERS: tuple[int, ...]
TIMBRE_STRIDE: int
FREQUENCIES: _Doubles

def hop_length(sample_rate: int) -> int: ...
def grid_points(sample_rate: int) -> int: ...
def usable_points(sample_rate: int) -> int: ...
def all_pass(radians: _Doubles, alpha: float) -> _Doubles: ...
def downmix(audio: _Floats, sample_rate: int) -> _Floats: ...
def track_pitch(signal: _Floats, sample_rate: int, min_hz: float, max_hz: float) -> _Floats: ...
def track_with_confidence(
    signal: _Floats, sample_rate: int, min_hz: float, max_hz: float
) -> _Floats: ...
def measure_envelopes(
    signal: _Floats, sample_rate: int, points: int, centres: _Indices, f0: _Floats
) -> _Floats: ...
def descriptions(
    envelopes: _Floats, f0: _Floats, band: int, mean_log_f0: float
) -> tuple[_Floats, _Floats]: ...
def without_tones(f0: _Floats) -> _Floats: ...
def measure_lsps(envelopes: _Floats, order: int) -> _Doubles: ...
def measure_resonances(
    signal: _Floats, sample_rate: int, centres: _Indices, spacings: _Floats
) -> _Floats: ...
def track_formants(poles: _Floats, spacings: _Floats, weight: float) -> _Floats: ...

# timbre.pxi

def timbres(envelopes: _Floats, f0: _Floats) -> _Floats: ...

# content.pxi

CONTENT_POINTS: int
PROFILE_BANDS: int
CONTENT_INPUTS: int
SOUNDS: int
SHAPES: int
STEP_HOPS: int
DEEPEST: float
CEPSTRA: int
ARTICULATION: int
PANEL: int
KEY_SOUNDS: int

def profile_frames(envelopes: _Floats) -> tuple[_Floats, _Floats]: ...
def content_inputs(envelopes: _Floats, f0: _Floats, profiles: _Floats) -> _Floats: ...

@final
class Encoder(Owner):
    def __init__(self, block: bytes) -> None: ...
    @property
    def looks(self) -> list[int]: ...
    def run(self, inputs: _Floats, head: int) -> _Floats: ...

def make_keys(heard: _Floats, f0: _Floats, usual_log_f0: float) -> _Floats: ...

@final
class Table(Owner):
    def __init__(self, block: bytes) -> None: ...
    def blend(self, keys: _Floats) -> _Floats: ...

# specs.pxi

EXPORT_VERSION: int
MAX_KNOTS: int
MAX_EXPORTED: int
MAX_EXPORT_DEPTH: int
MAX_CURVE_SECONDS: int

def parameter_table(kind_name: str) -> list[tuple[str, float, float]]: ...

@final
class Parameters:
    def __init__(self, values: ArrayLike) -> None: ...
    @property
    def array(self) -> _Doubles: ...

@final
class Block(Owner):
    def __init__(self, kind: str, data: bytes = b"") -> None: ...
    @property
    def kind(self) -> str: ...
    @property
    def data(self) -> bytes: ...

@final
class Spec:
    @staticmethod
    def leaf(block: Block, parameters: Parameters, speaker: Any = None) -> Spec: ...
    def automate(self, slot: int, times: _Doubles, values: _Doubles) -> None: ...
    @staticmethod
    def container(kind: str, members: Iterable[Spec]) -> Spec: ...
    @staticmethod
    def callback(
        open_state: Callable[[int], Callable[[_Floats], _Floats]], latency: int, channels: int
    ) -> Spec: ...

@final
class Callback:
    def __init__(self, open_state: Callable[[int], Any], channels: int) -> None: ...

# runner.pxi

MAX_SAMPLE: float

class LatencyTooShort(Exception): ...

@disjoint_base
class Runner:
    _flat: bool
    def __init__(
        self,
        spec: Spec,
        sample_rate: int,
        channels: int,
        latency_ms: float,
        channels_first: bool = False,
    ) -> None: ...
    @property
    def latency(self) -> int: ...
    @property
    def channels(self) -> int: ...
    @property
    def sample_rate(self) -> int: ...
    def process(self, block: ArrayLike, out: _Floats | None = None) -> _Floats: ...
    def reset(self) -> None: ...
    def _process_in_place(self, frames: _Floats) -> None: ...
    def _rehearse(self, pieces: Iterator[_Floats]) -> list[_Floats]: ...

@final
class Handle:
    def __init__(self, runner: Runner) -> None: ...
    @property
    def address(self) -> int: ...
    @property
    def parameters(self) -> tuple[str, ...]: ...

# offline.pxi

VOICE_BLOCK_VERSION: int
MAX_LAGS: int
OFFLINE_METHOD: int
STREAMING_METHODS: dict[str, int]

def transform_frames(
    spec: Spec, source_rate: int, signal: _Floats, sample_rate: int
) -> tuple[_Floats, _Floats]: ...
def line_shifts(speakers: object, octaves: _Floats) -> _Floats: ...
def move_formants(envelopes: _Floats, start: _Floats, end: _Floats) -> _Floats: ...

@final
class Tempo(Owner):
    def __init__(self, rate: float, times: _Doubles, speeds: _Doubles) -> None: ...
    def __call__(self, time: float) -> float: ...

@final
class Stretcher(Owner):
    def __init__(
        self, sample_rate: int, channels: int, times: _Doubles, speeds: _Doubles
    ) -> None: ...
    @property
    def lag(self) -> int: ...
    def process(self, block: _Floats) -> _Floats: ...

@final
class PredictedWarp(Owner):
    def __init__(self, block: bytes) -> None: ...
    def move(self, inputs: _Floats, cepstra: _Floats, to_target: bool) -> _Floats: ...
