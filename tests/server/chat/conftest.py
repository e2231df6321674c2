import pytest

from tests.server.chat.use_chat import node_with


@pytest.fixture(scope="module", params=[6, 7])
def open_page(request):
    """Opens a page with each version of the `ai` package."""
    with node_with(request.param) as open:
        yield open


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The shop keeps its files in the working folder."""
    monkeypatch.chdir(tmp_path)
