"""Draw the README's picture: python tools/make_picture.py"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import pyvt
from pyvt import demo

source, rate = pyvt.read(demo.HELD_OUT_ALICE / demo.SENTENCE)
signals = {
    "source": source,
    "converted": pyvt.Convert(pyvt.learn(demo.BOB))(source, rate),
    "target": pyvt.read(demo.HELD_OUT_BOB / demo.SENTENCE)[0],
}
figure, panels = plt.subplots(1, 3, figsize=(11, 2.8), sharey=True, layout="constrained")
for panel, (name, audio) in zip(panels, signals.items(), strict=True):
    # The faint ramp keeps digital silence from having no logarithm.
    panel.specgram(
        audio / audio.std() + np.linspace(0, 1e-6, len(audio)),
        NFFT=512,
        Fs=rate,
        noverlap=448,
        cmap="magma",
        vmin=-80,
        vmax=-15,
    )
    panel.set(title=name, xlabel="seconds", ylim=(0, 5000))
panels[0].set_ylabel("Hz")
figure.suptitle("A voice learned from the target alone, on a new sentence (synthetic speech)")
figure.savefig(Path(__file__).parents[1] / "docs/demo.png", dpi=80)
