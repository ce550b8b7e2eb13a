import itertools
import mmap
from pathlib import Path

import pytest

import pyvt
from tests.processors.cases import STREAMING
from tests.processors.signals import speech

STATM = Path("/proc/self/statm")
FLAT = 4 << 20  # bytes: the hour's audio takes 115 MB

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not STATM.exists(), reason="needs Linux")]


def growth_over_an_hour(processor):
    """How far resident memory rises, in bytes, once the first tenth of the blocks are through."""
    seconds = itertools.repeat(speech(8_000), 3600)
    sizes = [int(STATM.read_text().split()[1]) for _ in processor.process_blocks(seconds, 8_000)]
    warm = len(sizes) // 10
    return (max(sizes[warm:]) - sizes[warm]) * mmap.PAGESIZE


@pytest.mark.parametrize("name", [*STREAMING, "TimeStretch"])
def test_memory_is_flat(name, make):
    assert growth_over_an_hour(make(name)) < FLAT


def test_a_hoarder_is_noticed():
    hoard = mmap.mmap(-1, 120 << 20)  # fresh pages, whatever the heap has free
    assert growth_over_an_hour(pyvt.Function(lambda b, _: hoard.write(b) and b)) > FLAT
