from functools import cache

import pytest

import pyvt

pytest.register_assert_rewrite("tests.processors.conformance")


@cache
def trained(source, target, method):
    return pyvt.train(sorted(source.iterdir())[:4], sorted(target.iterdir())[:4], method=method)


@pytest.fixture
def make(request, alice, bob):
    """Builds the processor of that name in cases.py. A voice is trained only if it needs one."""
    from tests.processors.cases import ALL

    def voice(method=None):
        return trained(alice, bob, method) if method else request.getfixturevalue("voice")

    return lambda name: ALL[name](voice)
