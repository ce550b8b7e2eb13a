"""Store a small voice of each kind, and its output, for the current format version.

Run it once, when a version is introduced: python tools/make_stored_voices.py
"""

from pathlib import Path

import pyvt
from pyvt import demo
from pyvt.voices.archive import VERSION

SETTINGS = [
    pyvt.GmmSettings(components=2, order=16),
    pyvt.GmmSettings.paper(components=2, order=16),
    pyvt.DfwGmmSettings(components=2, order=16, formant_components=2),
    pyvt.DfwGmmSettings.paper(components=2, order=16, formant_components=2),
    pyvt.LspSettings(),
    pyvt.LspSettings.paper(),
]

folder = Path(__file__).parents[1] / f"tests/voices/version-{VERSION}"
folder.mkdir()
audio, rate = pyvt.read(demo.HELD_OUT_ALICE / demo.SENTENCE)
pyvt.write(folder / "input.flac", audio[:rate] / 2, rate)
for settings in SETTINGS:
    voice = pyvt.train(demo.ALICE, demo.BOB, method=settings)
    voice.save(folder / f"{voice.model.kind}.pyvt")
    made = pyvt.Convert(voice)(*pyvt.read(folder / "input.flac"))
    pyvt.write(folder / f"{voice.model.kind}.flac", made, rate)
