import pytest
from hypothesis import settings

# The same examples on every run, and no failure for being slow on a busy machine.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No test sees the user's verdict cache, or another test's."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("POCKETJUDGE_CACHE", str(folder))
    return folder
