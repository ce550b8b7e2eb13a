"""Store a small voice of each kind, its output, and an export, for the current format version.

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
trained = [pyvt.train(demo.ALICE, demo.BOB, method=settings) for settings in SETTINGS]
for voice in [*trained, pyvt.learn(sorted(demo.BOB.iterdir())[:4])]:
    voice.save(folder / f"{voice.model.kind}.pyvt")
    made = pyvt.Convert(voice)(*pyvt.read(folder / "input.flac"))
    pyvt.write(folder / f"{voice.model.kind}.flac", made, rate)

voice = pyvt.Voice.load(folder / "lsp.pyvt")
effects = [pyvt.GenderShift("male", 0.5), pyvt.PitchShift(-2.5, 1.2), pyvt.FormantShift(0.9)]
effects += [pyvt.FrequencyWarp([700, 1500], [650, 1800]), pyvt.Whisper(0.1)]
mix = pyvt.Mix([pyvt.Gain(-6), pyvt.Convert(voice, 0.8), pyvt.Chain(effects)])
chain = pyvt.Chain([pyvt.HighPass(80), pyvt.NoiseGate(-45), mix, pyvt.Limiter(-1)])
pyvt.export(chain, folder / "chain.pyvtx")
pyvt.save_preset(chain, folder / "chain.json")
