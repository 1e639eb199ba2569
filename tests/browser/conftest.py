import pytest

from pocketjudge.browser import judges


@pytest.fixture(autouse=True)
def fresh_tab():
    judges.VERDICTS.clear()
