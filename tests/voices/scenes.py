"""Recordings in which it is known what lies where."""

from functools import cache

import numpy as np
from scipy.signal import fftconvolve

import pyvt
from pyvt.voices.corpus.material import gather
from pyvt.voices.corpus.tasks import quietly

RATE = 16_000


def levelled(audio):
    return (0.05 * audio / audio.std()).astype(np.float32)


@cache
def sentences(folder, count=24):
    return [levelled(pyvt.read(path)[0]) for path in sorted(folder.iterdir())[:count]]


def music(seconds, chord=(0, 4, 7), note_s=0.4, decay=3.0, vibrato=0.0):
    """A tune of plucked or bowed chords."""
    time = np.arange(round(note_s * RATE)) / RATE
    cycles = np.cumsum(1 + vibrato * np.sin(2 * np.pi * 5.5 * time)) / RATE
    steps = np.random.default_rng(1).choice([0, 2, 4, 5, 7, 9], round(seconds / note_s))
    hz = 196 * 2 ** ((steps[:, None] + chord) / 12)
    notes = sum(np.sin(2 * np.pi * k * hz[..., None] * cycles) / k for k in range(1, 7)).sum(axis=1)
    return levelled((notes * np.exp(-decay * time) * np.minimum(1, 100 * time)).ravel())


def noise(seconds):
    return levelled(np.random.default_rng(2).normal(size=round(seconds * RATE)))


def beep(hz, seconds):
    return np.pad(levelled(np.sin(2 * np.pi * hz * np.arange(seconds * RATE) / RATE)), RATE // 10)


def under(speech, background, decibels):
    return speech + np.resize(background, len(speech)) * np.float32(10 ** (-decibels / 20))


def in_another_room(speech):
    echo = 0.3 * noise(0.3) * np.geomspace(1, 1e-3, round(0.3 * RATE))
    echo[:2] = 1, -0.5
    return 0.2 * under(levelled(fftconvolve(speech, echo)), noise(9), 30)


def material_of(speech, sample_rate=RATE):
    return gather(speech, sample_rate, quietly)


def kept_shares(material, parts):
    """Of each mono part's energy, the share that is in a clip."""
    audio = np.concatenate(parts)
    kept, data, start = np.zeros(len(audio), bool), audio.tobytes(), 0
    for clip, _ in material.clips:
        start = data.index(clip.tobytes(), start)
        kept[start // 4 : start // 4 + len(clip)] = True
    edges = np.cumsum([0, *map(len, parts[:-1])])
    return np.add.reduceat(audio**2 * kept, edges) / (np.add.reduceat(audio**2, edges) + 1e-9)


def says_two_people(material):
    return any("main speaker" in note for note in material.notes)
