"""Closes the loop: converts training speech, and measures what its long-term spectrum lacks."""

import numpy as np

from pyvt._checks import Doubles, Floats
from pyvt._native import Block, Parameters, Runner, Spec, hop_length, measure_envelopes
from pyvt.analysis.frames import mono
from pyvt.analysis.grid import frequencies
from pyvt.voices.corpus.prepare import Corpus, Sentence
from pyvt.voices.corpus.take import Take
from pyvt.voices.model import Model

MOST_FRAMES = 48_000  # four minutes: by then the long-term spectrum has settled
RESOLUTION_HZ = 40  # fine enough to see below the fundamental
POWER = 1.2  # of the amplitudes that are averaged: loud frames count most, but not alone
BLUR = 0.7  # points, as a Gaussian's deviation, with ample speech
SCARCE_BLUR = 1.5  # points more with one sentence, whose spectrum is also that of its words
SCARCE_DOUBT = 0.45  # the share of the correction that is then left out
MOST_CUT, MOST_BOOST = 2.5, 1.5  # nepers


def equaliser(model: Model, corpus: Corpus) -> tuple[Doubles, Doubles]:
    """What to add to voiced and to unvoiced envelopes. It also keeps the input's loudness."""
    band = corpus.speakers.band
    spans = np.gradient(frequencies(16_000))[:band]
    block = Block("Convert", model.block())

    def spectra(sentence: Sentence) -> list[Doubles]:
        """The converted and the target's spectra, each relative to a level of its own."""
        (source, rate), wanted = _opening(sentence.source), _opening(sentence.target)
        stream = Runner(Spec.leaf(block, Parameters([1])), rate, 1, np.inf)
        made = stream.process(np.pad(source, (0, stream.latency)))[stream.latency :]
        gain = np.log((source.var() + 1e-30) / (made.var() + 1e-30)) / 2
        found = [
            _long_term(made, rate, sentence.source, band),
            _long_term(*wanted, sentence.target, band),
        ]
        levels = [(rows[0] ** (2 / POWER) @ spans) ** (POWER / 2) + 1e-30 for rows in found]
        return [found[0] / levels[0], found[1] / levels[1], np.full((2, band), gain)]

    stride = 1 + sum(len(sentence.source.f0) for sentence in corpus.sentences) // MOST_FRAMES
    made, wanted, gain = np.mean(list(corpus.map(spectra, corpus.sentences[::stride])), axis=0)
    distances = np.subtract.outer(np.arange(band), np.arange(band))
    blur = np.exp(-0.5 * (distances / (BLUR + SCARCE_BLUR * corpus.scarcity)) ** 2)
    gaps = np.log((wanted + 1e-9) / (made + 1e-9)) / POWER @ (blur / blur.sum(axis=0))
    trust = 1 - SCARCE_DOUBT * corpus.scarcity
    voiced, unvoiced = trust * gaps.clip(-MOST_CUT, MOST_BOOST) + gain
    return voiced, unvoiced


def _first_frame(take: Take) -> int:
    return int(take.speech[0]) if take.unused else 0


def _opening(take: Take) -> tuple[Floats, int]:
    audio, rate = take.recording.load()
    hop = hop_length(rate)
    signal = mono(audio[_first_frame(take) * hop :][: MOST_FRAMES * hop], rate)
    return signal - signal.mean(), rate


def _long_term(signal: Floats, sample_rate: int, take: Take, band: int) -> Doubles:
    """The mean spectra of voiced and of unvoiced speech, as `(2, band)`."""
    first = _first_frame(take)
    frames = take.speech[take.speech < first + MOST_FRAMES][::2]
    centres = (frames - first) * hop_length(sample_rate)
    f0 = np.full(len(frames), RESOLUTION_HZ, np.float32)
    rows = measure_envelopes(signal, sample_rate, band, centres, f0)
    voiced = take.f0[frames] > 0
    classes = np.stack([voiced, ~voiced])
    means: Doubles = classes @ np.exp(POWER * rows) / (classes.sum(axis=1, keepdims=True) + 1e-9)
    return means
