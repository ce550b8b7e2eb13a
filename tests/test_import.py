import subprocess
import sys

import pyvt


def test_importing_loads_nothing_heavy():
    code = "import sys, pyvt; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {
        "click",
        "matplotlib",
        "rich",
        "scipy",
        "sklearn",
        "soundfile",
        "pyvt.voices",
    } & set(loaded)


def test_every_public_name_loads():
    assert set(pyvt.__all__) <= set(dir(pyvt))
    assert all(hasattr(pyvt, name) for name in pyvt.__all__)
    assert not hasattr(pyvt, "nonsense")
