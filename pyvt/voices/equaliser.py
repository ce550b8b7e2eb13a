"""Closes the loop: converts training speech, and measures what its long-term spectrum lacks."""

import numpy as np

from pyvt._checks import Doubles, Floats
from pyvt._native.envelope import EnvelopeMeter
from pyvt._native.node import Parameters
from pyvt.analysis import _grid
from pyvt.analysis._features import mono
from pyvt.engine import Plan, best_latency
from pyvt.voices.corpus import Corpus, Sentence
from pyvt.voices.model import Model
from pyvt.voices.speaker import Take

import os
E = lambda k, d: type(d)(os.environ.get(k, d))
SENTENCES = E("EQS", 20)
RESOLUTION_HZ = E("EQRES", 40.0)


def equaliser(model: Model, corpus: Corpus) -> Floats:
    """Corrections to add for a description's voicing, log F0 and 1, as `(3, band)`."""
    band = corpus.speakers.band

    def spectra(sentence: Sentence) -> Doubles:
        audio, rate = sentence.source.recording.load()
        heard = mono(audio, rate)
        plan = Plan(rate, best_latency(rate))
        engine = plan.open([model.transform(plan, Parameters([1]))], 1)
        converted = engine.render(heard)
        audio, target_rate = sentence.target.recording.load()
        wanted = mono(audio, target_rate)
        return np.stack([
            _long_term(heard, rate, sentence.source, band),
            _long_term(converted, rate, sentence.source, band),
            _long_term(wanted, target_rate, sentence.target, band),
        ])

    chosen = corpus.sentences[:: max(1, len(corpus.sentences) // SENTENCES)][:SENTENCES]
    found = np.array(list(corpus.map(spectra, chosen)))  # sentence, signal, class, band
    spans = np.gradient(_grid.frequencies(16000))[:band]
    P = E("EQP", 1.0)
    level = (found[:, :, 0] ** (1 / P) @ spans) ** P
    level[:, 1] = level[:, 0]
    _, made, wanted = np.log((found / level[:, :, None, None]).mean(axis=0) + 1e-30) / (2 * P)
    gap = wanted - made
    if not E("EQU", 1):
        gap[1] = gap[0]
    smooth = np.exp(-0.5 * (np.subtract.outer(np.arange(band), np.arange(band)) / E("EQW", 1.0)) ** 2)
    voiced, unvoiced = (gap @ (smooth / smooth.sum(axis=0))).clip(-2.5, 1.5) * E("EQA", 1.0)
    return np.array([voiced - unvoiced, 0 * voiced, unvoiced], np.float32)


def _long_term(signal: Floats, sample_rate: int, take: Take, band: int) -> Doubles:
    plan = Plan(sample_rate, 0)
    meter = EnvelopeMeter(sample_rate, plan.hop, plan.frequencies[:band])
    frames = take.speech[::2]
    rows = meter.track(signal, frames * plan.hop, np.full(len(frames), RESOLUTION_HZ, np.float32))
    voiced = take.f0[frames] > 0
    classes = np.stack([voiced, ~voiced])
    return classes @ np.exp(2 * E("EQP", 1.0) * rows) / (classes.sum(axis=1, keepdims=True) + 1e-9)
