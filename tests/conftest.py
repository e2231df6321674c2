import pytest
from hypothesis import settings

from stoic._util import secrets

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """Keeps the default store out of the user's own data folder."""
    monkeypatch.setenv("STOIC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True, scope="module")
def secrets_of_one_file():
    """Every text is searched for each secret, so those of all files together would slow the later tests."""
    before = secrets._known
    yield
    secrets._known = before


@pytest.fixture
def no_secrets(monkeypatch):
    """Hides the secrets that other tests have left behind."""
    monkeypatch.setattr(secrets, "_known", secrets._Known())
