"""The content encoder that ships, run over whole recordings. Rows are steps, not hops."""

from functools import cache
from pathlib import Path

import numpy as np

from pyvt._checks import Floats
from pyvt._native import STEP_HOPS, Encoder, content_inputs, profile_frames


@cache
def encoder_block() -> bytes:
    return Path(__file__).with_name("content.bin").read_bytes()


@cache
def _encoder() -> Encoder:
    return Encoder(encoder_block())


def profile_of(envelopes: Floats, f0: Floats) -> Floats:
    """A speaker's profile as the core has it: its bands, their pitch in octaves, and its hops."""
    shapes, weights = profile_frames(envelopes[f0 > 0])
    shares = weights / weights.sum(dtype=np.float64)
    means = np.einsum("n,nk", shares, np.column_stack([shapes, np.log2(f0[f0 > 0])]))
    hops = STEP_HOPS / (shares**2).sum() if len(shares) else 0
    return np.append(means, hops).astype(np.float32)


def encode(envelopes: Floats, f0: Floats, profile: Floats) -> Floats:
    """Each step's sounds and shapes, from the head that looks furthest ahead."""
    *others, look = _encoder().looks
    steps = np.arange(len(f0) + look if len(f0) else 0).clip(max=len(f0) - 1)
    profiles = np.broadcast_to(profile, (len(steps), len(profile)))
    return _encoder().run(content_inputs(envelopes[steps], f0[steps], profiles), len(others))[look:]
