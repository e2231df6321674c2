from types import SimpleNamespace

import pytest

from stoic import Agent
from tests.manual.pages import PAGES, blocks, execute, name_of_test
from tests.support.agents import add
from tests.support.model_server import ModelServer
from tests.support.serving import TOKEN

NOT_RUN = pytest.StashKey()


@pytest.fixture
def hosted(monkeypatch):
    """Stands in for the vendors that the manual names."""
    with ModelServer(then="From the vendor.") as server:
        for vendor, url in [("OPENAI", server.url), ("ANTHROPIC", server.root)]:
            monkeypatch.setenv(f"{vendor}_BASE_URL", url)
            monkeypatch.setenv(f"{vendor}_API_KEY", "not-a-real-key")
        monkeypatch.setenv("OLLAMA_HOST", server.root)
        yield server


@pytest.fixture
def page(request, tmp_path, monkeypatch, hosted):
    """Runs the page that the test is named after, or its next blocks, and gives the names afterwards.

    A test gives the names that later blocks leave to the reader, such as their bank. The first gets none.
    """
    monkeypatch.chdir(tmp_path)
    name = next(each for each in PAGES if request.node.name == name_of_test(each))
    waiting, names = blocks(name, "python"), {"Agent": Agent, "add": add, "token": TOKEN}

    async def run(count=None, edit=lambda code: code, **given):
        names.update(given)
        for _ in range(count or len(waiting)):
            await execute(edit(waiting.pop(0)), names)
        return SimpleNamespace(**names)

    request.node.stash[NOT_RUN] = waiting
    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield  # This raises if the test skipped or failed.
    assert not item.stash.get(NOT_RUN, None), "Some of the page's Python was not run."
