import pytest


@pytest.fixture(autouse=True)
def _stay_on_loopback(loopback_only):
    pass
