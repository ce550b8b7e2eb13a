"""Synthesise pyvt/demo/ from its sentences.txt with two Piper voices.

    pip install piper-tts huggingface_hub scipy soundfile
    python tools/make_demo_corpus.py

Piper draws random noise, so each run gives slightly different speech.
"""

from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.signal import resample_poly

FOLDER = Path(__file__).parents[1] / "pyvt" / "demo"
VOICES = {"alice": "ljspeech", "bob": "john"}
SAMPLE_RATE = 16_000
HELD_OUT = 4  # The last sentences, which are not for training.
PEAK = 0.5  # Headroom for effects.
PAUSE_S = 0.15  # Before and after, as in a real recording.
COMPRESSION = 0.5  # Vorbis, 0 to 1: keeps the corpus under 1.5 MB.


def load_voice(name):
    model = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    files = (hf_hub_download("rhasspy/piper-voices", file) for file in (model, f"{model}.json"))
    return PiperVoice.load(*files)


def speak(voice, text):
    audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)])
    audio = resample_poly(audio, SAMPLE_RATE, voice.config.sample_rate)
    return np.pad(audio * PEAK / np.abs(audio).max(), round(PAUSE_S * SAMPLE_RATE))


def main():
    sentences = (FOLDER / "sentences.txt").read_text().splitlines()
    for speaker, name in VOICES.items():
        voice = load_voice(name)
        for number, text in enumerate(sentences, 1):
            parent = FOLDER / "held-out" if number > len(sentences) - HELD_OUT else FOLDER
            path = parent / speaker / f"{number:02}.ogg"
            path.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(path, speak(voice, text), SAMPLE_RATE, compression_level=COMPRESSION)


if __name__ == "__main__":
    main()
