import os
import subprocess
import sys
from pathlib import Path

import pytest

from pyvt.kernels import SIMD_LEVEL, SIMD_LEVELS


def test_the_level_is_the_one_asked_for_or_the_best():
    wanted = os.environ.get("PYVT_SIMD")
    assert (wanted if wanted in SIMD_LEVELS else SIMD_LEVELS[-1]) == SIMD_LEVEL


@pytest.mark.slow
@pytest.mark.parametrize("level", SIMD_LEVELS[: SIMD_LEVELS.index(SIMD_LEVEL)])
def test_the_kernels_and_the_engine_pass_at_each_lower_level(level):
    parts = ["kernels", "analysis", "processors/test_voice.py", "voices/test_voice.py"]
    paths = [Path(__file__).parents[1] / part for part in parts]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-m", "not slow", "--numprocesses=2", *paths],
        env=os.environ | {"PYVT_SIMD": level},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
