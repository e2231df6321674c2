"""A provider that `stoic.toml` or `--model` names as module:attribute."""

import pytest

from tests.support.command_line import stoic
from tests.support.model_server import ModelServer

MODULE = """
from pathlib import Path
from stoic import ProviderError
from stoic.providers import Reply

Path("imported").touch()


class Echo:
    name = "echo"

    async def complete(self, request, emit):
        if Path("down").exists():
            raise ProviderError("It is down.")
        return Reply(f"Echo: {request.messages[-1].text}")


provider, number = Echo(), 5


def make():
    return Echo()


def needs(key):
    return Echo()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mypkg").mkdir()
    for file in ("mypkg/models.py", "mine.py", "deepseek.py"):
        (tmp_path / file).write_text(MODULE)
    return tmp_path


def configure(folder, model):
    (folder / "stoic.toml").write_text(f"[[agents]]\nmodel = {model}")


@pytest.mark.parametrize(
    "model",
    [
        '"mypkg.models:provider"',
        '"mine:Echo"',
        '{ name = "mypkg/models.py:make" }',
        '{ profiles.only = ["mine:make"] }',
    ],
)
def test_the_file_names_an_instance_or_a_factory_beside_it(folder, model):
    configure(folder, model)
    done = stoic("run", "Hi", "--config", folder / "stoic.toml", cwd=folder / "mypkg")
    assert done.stdout == "Echo: Hi\n"


@pytest.mark.parametrize(
    "model, message",
    [
        ('"antropic:claude"', "Did you mean 'anthropic'? Nor is there a module 'antropic'"),
        ('"opnai:gpt-6.1-terra"', "Did you mean 'openai'?\n"),
        ('"mine:providr"', "Did you mean 'provider'"),
        ('"mine:number"', "not a provider"),
        ('"mine:needs"', "Calling it failed: TypeError"),
        ('{ name = "mine:make", window = 9000 }', "options in Python"),
    ],
)
def test_a_mistake_is_named(folder, model, message):
    configure(folder, model)
    done = stoic("run", "Hi", cwd=folder)
    assert done.returncode == 2 and message in done.stderr


def test_a_vendors_name_wins_over_a_module(folder, monkeypatch):
    with ModelServer("From the vendor.") as server:
        monkeypatch.setenv("DEEPSEEK_BASE_URL", server.url)
        monkeypatch.setenv("DEEPSEEK_API_KEY", "not-a-real-key")
        assert stoic("run", "Hi", "-m", "deepseek:provider", cwd=folder).stdout == "From the vendor.\n"
    assert not (folder / "imported").exists()


def test_reading_the_file_imports_nothing(folder):
    configure(folder, '"mypkg.models:provider"')
    assert stoic("sessions", cwd=folder).returncode == 0
    assert not (folder / "imported").exists()


def test_a_stored_name_is_never_imported(folder):
    (folder / "down").touch()
    assert stoic("run", "Hi", "-m", "mine:provider", "-s", "s1", cwd=folder).returncode == 1
    (folder / "down").unlink()
    (folder / "imported").unlink()
    assert "Give it again: --model mine:provider" in stoic("wake", "s1", cwd=folder).stderr
    assert stoic("fork", "s1", cwd=folder).returncode == 0
    assert not (folder / "imported").exists()
    assert stoic("wake", "s1", "-m", "mine:provider", cwd=folder).stdout == "Echo: Hi\n"


def test_a_chat_takes_one(folder):
    assert "Echo: " in stoic("chat", "-m", "mine:make", cwd=folder, input="Hi\n").stdout
