import pytest

import pyvt
from tests.processors.broken import BROKEN
from tests.processors.cases import ALL, OFFLINE_ONLY, STREAMING
from tests.processors.conformance import CHECKS, OFFLINE_CHECKS

QUICK = [(11_025, 2), (16_000, 1)]
FORMATS = [
    pytest.param(rate, channels, marks=[] if (rate, channels) in QUICK else pytest.mark.slow)
    for rate in (8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000, 192_000)
    for channels in (1, 2)
]


@pytest.mark.parametrize(("sample_rate", "channels"), FORMATS)
@pytest.mark.parametrize("name", STREAMING)
@pytest.mark.parametrize("check", CHECKS)
def test_contract(check, name, sample_rate, channels, make):
    check(make(name), sample_rate, channels)


@pytest.mark.parametrize(("sample_rate", "channels"), FORMATS)
@pytest.mark.parametrize("name", OFFLINE_ONLY)
@pytest.mark.parametrize("check", OFFLINE_CHECKS)
def test_offline_contract(check, name, sample_rate, channels, make):
    check(make(name), sample_rate, channels)


@pytest.mark.parametrize(("check", "processor"), BROKEN)
def test_a_broken_processor_fails(check, processor):
    with pytest.raises(AssertionError):
        check(processor, 16_000, 2)


def test_each_check_has_a_broken_processor():
    assert {check for check, _ in BROKEN} == set(CHECKS)


def test_each_built_in_processor_is_a_case(make):
    public = [getattr(pyvt, name) for name in pyvt.__all__]
    built_in = {
        kind for kind in public if isinstance(kind, type) and issubclass(kind, pyvt.Processor)
    }
    assert built_in - {type(make(name)) for name in ALL} == {pyvt.Processor}
