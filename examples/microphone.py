"""Plays the microphone through a chain, in a sounddevice callback. Wear headphones.

Usage: python microphone.py [DEVICE]
"""

import sys

import sounddevice

import pyvt

SAMPLE_RATE = 48_000

shift = pyvt.PitchShift(semitones=4)
stream = pyvt.Chain([pyvt.HighPass(), shift, pyvt.Limiter()]).stream(SAMPLE_RATE)


def callback(indata, outdata, frames, time, status):
    stream.process(indata, out=outdata)


device = sys.argv[1] if len(sys.argv) > 1 else None
with sounddevice.Stream(SAMPLE_RATE, device=device, channels=1, latency="low", callback=callback):
    print("Type a number of semitones and Enter, or Ctrl-D to stop.", flush=True)
    for line in sys.stdin:
        try:
            shift.semitones = float(line)  # the open stream glides there
            print(shift, flush=True)
        except ValueError as error:
            print(error, flush=True)
