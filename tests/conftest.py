import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    if not os.environ.get("PYVT_DATA"):
        pytest.skip("needs real recordings: set PYVT_DATA to their folder")
    return Path(os.environ["PYVT_DATA"]).resolve()
