"""Every folder, socket and host in these tests is one that the test made."""

import subprocess

import pytest

from tests.support.needs import program
from tests.support.workspaces import fill


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def home(tmp_path, monkeypatch, cache):
    program("bwrap")
    identity = "[user]\nname = Ann\nemail = ann@example.com\n[github]\ntoken = private"
    home = fill(tmp_path / "ann", {".ssh/key": "private", ".gitconfig": identity})
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("STOIC_CACHE", str(cache))
    for name in ("GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def root(home):
    """The workspace lies in the home folder, which lies among the temporary files."""
    return fill(home / "project", {"notes.txt": "notes"})


@pytest.fixture
def repository(root):
    subprocess.run([program("git"), "init", "--quiet", "--template=", root], check=True)
    return root
