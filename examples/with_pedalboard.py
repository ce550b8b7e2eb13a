"""Mixes a voice with its own octave below, sent through pedalboard's reverb.

Usage: python with_pedalboard.py INPUT OUTPUT
"""

import sys

import pedalboard

import pyvt


class Reverb(pyvt.Processor):
    room_size = pyvt.Parameter(0, 1)

    def __init__(self, room_size=0.5):
        self.room_size = room_size

    def open(self, sample_rate, channels):
        reverb = pedalboard.Reverb(room_size=self.room_size, dry_level=0)

        def process(block):
            reverb.room_size = self.room_size
            return reverb(block, sample_rate, reset=False)

        return process


source, destination = sys.argv[1:]
audio, sample_rate = pyvt.read(source)
shadow = pyvt.Chain([pyvt.PitchShift(semitones=-12), Reverb(room_size=0.8), pyvt.Gain(-9)])
chain = pyvt.Chain([pyvt.Mix([pyvt.Gain(), shadow]), pyvt.Limiter()])
pyvt.write(destination, chain(audio, sample_rate), sample_rate)
