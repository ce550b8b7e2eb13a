import subprocess
import sys

import pyvt


def test_importing_loads_nothing_heavy():
    code = "import sys, pyvt; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {
        "av",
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


def test_converting_a_wav_does_not_load_pyav(tmp_path):
    pyvt.write(tmp_path / "a.wav", [0.0] * 99, 16_000)
    code = (
        "import sys, pyvt; print(pyvt.process_files(pyvt.Gain(), 'a.wav', 'b.wav'), *sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path)
    assert "'written'" in printed
    assert "av" not in printed.split()
