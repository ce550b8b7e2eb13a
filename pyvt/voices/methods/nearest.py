"""What `learn` makes: the content encoder, and a table of how the target says each sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyvt import _blocks, _checks, analysis
from pyvt._checks import Bytes, Doubles, Floats
from pyvt._native import (
    ARTICULATION,
    CEPSTRA,
    CONTENT_POINTS,
    MAX_F0_HZ,
    MIN_F0_HZ,
    SOUNDS,
    STEP_HOPS,
    Table,
    descriptions,
    make_keys,
    usable_points,
)
from pyvt.analysis.encoder import encode, encoder_block, profile_of
from pyvt.analysis.grid import band_hz, cepstral_basis
from pyvt.errors import TrainingError
from pyvt.voices.corpus.material import Clip
from pyvt.voices.corpus.recordings import Recording
from pyvt.voices.corpus.take import Indices, Take, centre_and_spread, speech_frames
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.methods.table import clusters_of, table_block
from pyvt.voices.model import Speakers, StreamingModel, check_shape

PAUSE_STRIDE = 6  # steps, of which one is kept in a pause: enough to know the target's silence
FOLDS, FOLD_STEPS = 5, 100  # parts that are held out in turn; the length of their passages
MOST_TRIED = 1500  # steps of each fold: more would not change so few numbers
PRIOR_STEPS = 300  # for which articulation is taken to carry over as it is
MOST_STRETCH = 2.5  # of a coefficient: beyond it, the table gives only noise
CONTRAST = 1.3
# For each of the encoder's heads, two ramps' starts and slopes: see nearest_mapping.pyx.
RAMPS = ((0.5, 1.6, 0.45, 8), (0.55, 1.6, 0.5, 8))


@dataclass(frozen=True, eq=False)
class NearestModel(StreamingModel):
    """See csrc/transforms/nearest_mapping.pyx. The core checks the two blocks."""

    kind, method = "nearest", "learn"

    encoder: Bytes
    table: Bytes
    contrast: float
    ramps: Doubles
    decoder: Floats

    def __post_init__(self) -> None:
        _checks.number("contrast", self.contrast, 0, 2)
        check_shape("decoder", self.decoder, CEPSTRA + ARTICULATION, self.speakers.band)

    def block(self) -> bytes:
        numbers = _blocks.doubles(self.contrast, self.ramps) + _blocks.floats(self.decoder)
        return super().block() + self.encoder.tobytes() + self.table.tobytes() + numbers


class Frames(NamedTuple):
    """The target's steps, as a table takes them."""

    keys: Floats
    values: Floats


def fit(clips: Sequence[Clip], progress: Progress) -> NearestModel:
    band = min(usable_points(clip.sample_rate) for clip in clips)
    parts, log_f0 = [], []
    for done, clip in enumerate(clips, 1):
        take, envelopes = _measured(clip, band)
        log_f0.append(take.log_f0)
        parts.append(_frames(take, envelopes))
        progress("encoding", done, len(clips))
    if not sum(map(len, log_f0)):
        raise TrainingError("the recordings hold no voiced speech")
    progress("fitting", 0, 1)
    frames = Frames(*map(np.concatenate, zip(*parts, strict=True)))
    clusters = clusters_of(frames.keys)
    mean = centre_and_spread(np.concatenate(log_f0))[0] + 0
    model = NearestModel(
        Speakers(MIN_F0_HZ, MAX_F0_HZ, mean, mean, 1, band),  # Any melody keeps its intervals.
        np.frombuffer(encoder_block(), np.uint8),
        np.frombuffer(table_block(*frames, clusters), np.uint8),
        CONTRAST,
        np.array(RAMPS, np.float64),
        _decoder(frames, clusters, band),
    )
    progress("fitting", 1, 1)
    return model


def _measured(clip: Clip, band: int) -> tuple[Take, Floats]:
    """Its take, and the envelopes that the take's rows describe."""
    found = analysis.envelope(*clip)
    envelopes = np.ascontiguousarray(found.log_amplitude[:, :band])
    rows, loudness = descriptions(envelopes, found.f0, band, 0)
    recording = Recording("clip", clip.sample_rate, len(clip.audio), clip.audio)
    return Take(recording, found.f0, rows, loudness, speech_frames(loudness)), envelopes


def _frames(take: Take, envelopes: Floats) -> Frames:
    band, hops = envelopes.shape[1], np.arange(0, len(take.f0), STEP_HOPS)
    heard = encode(envelopes[hops], take.f0[hops], profile_of(envelopes[hops], take.f0[hops]))
    kept = np.isin(hops, take.speech) | (hops % (PAUSE_STRIDE * STEP_HOPS) == 0)
    hops, heard = hops[kept], heard[kept]
    # A step is played for all of its hops, so it holds their mean.
    rows = take.rows[(hops[:, None] + np.arange(STEP_HOPS)).clip(max=len(take.f0) - 1), :band]
    levels = np.log(np.exp(2 * rows) @ np.gradient(band_hz(band)).astype(np.float32)) / 2
    cepstra = rows.mean(axis=1) @ cepstral_basis(band, CEPSTRA - 1)[0][:, 1:].astype(np.float32)
    values = [levels.mean(axis=1), cepstra, heard[:, SOUNDS : SOUNDS + ARTICULATION]]
    return Frames(make_keys(heard, take.f0[hops]), np.column_stack(values))


def _held_out(frames: Frames, clusters: Indices) -> tuple[Floats, Floats]:
    """Some steps' values, and what a table that lacks their passage gives for them."""
    steps = np.arange(len(clusters))
    folds = steps // min(FOLD_STEPS, len(steps) // FOLDS + 1) % FOLDS
    true, found = [], []
    for fold in np.unique(folds):
        rest, tried = folds != fold, steps[folds == fold]
        tried = tried[:: 1 + len(tried) // MOST_TRIED]
        block = table_block(frames.keys[rest], frames.values[rest], clusters[rest])
        true.append(frames.values[tried])
        found.append(Table(block, frames.values.shape[1]).blend(frames.keys[tried]))
    return np.concatenate(true), np.concatenate(found)


def _decoder(frames: Frames, clusters: Indices, band: int) -> Floats:
    """From a 1, blended cepstra and a difference of articulation to an envelope's shape."""
    true, found = (rows.astype(np.float64) for rows in _held_out(frames, clusters))
    wanted, blended = true[:, 1:CEPSTRA], found[:, 1:CEPSTRA]
    # A blend varies less than the target does, which sounds muffled and like nobody.
    stretch = (wanted.std(axis=0) / (blended.std(axis=0) + 1e-6)).clip(1, MOST_STRETCH) ** 1
    offset = wanted.mean(axis=0) - stretch * blended.mean(axis=0)
    to_cepstra, from_cepstra = cepstral_basis(band, CEPSTRA - 1)
    unchanged = cepstral_basis(CONTENT_POINTS, ARTICULATION)[1][1:]
    unchanged = unchanged[:, np.arange(band).clip(max=CONTENT_POINTS - 1)] @ to_cepstra[:, 1:]
    # How the target's envelope moves with articulation, by ridge regression towards `unchanged`.
    moves = (true - found)[:, CEPSTRA:]
    gram = np.einsum("ni,nj", moves, moves)
    prior = np.diag(gram.diagonal() * PRIOR_STEPS / len(moves) + 1e-6)
    cross = np.einsum("ni,nj", moves, wanted - blended) + prior @ unchanged
    slopes = np.linalg.solve(gram + prior, cross) * stretch**1
    decoder: Floats = (np.vstack([offset, np.diag(stretch), slopes]) @ from_cepstra[1:]).astype(
        "f4"
    )
    decoder[0] += 0 * np.linspace(0, 1, band)
    return decoder
