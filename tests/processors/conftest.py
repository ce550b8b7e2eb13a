import pytest

pytest.register_assert_rewrite("tests.processors.conformance")


@pytest.fixture
def make(request):
    """Builds the processor of that name in cases.py. A voice is trained only if it needs one."""
    from tests.processors.cases import ALL

    return lambda name: ALL[name](lambda: request.getfixturevalue("voice"))
