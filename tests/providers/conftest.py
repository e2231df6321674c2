import pytest

from stoic.providers import Anthropic, Ollama, OpenAI, OpenAIResponses
from stoic.providers.vendors import VENDORS


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for vendor in VENDORS.values():
        for name in (*vendor.key_variables, vendor.url_variable):
            monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=[OpenAI, OpenAIResponses, Anthropic, Ollama], ids=lambda cls: cls.__name__)
def model_at(request):
    """Makes a provider for a `ModelServer`, once in each wire format."""

    def make(server, **options):
        url = server.url if request.param in (OpenAI, OpenAIResponses) else server.root
        return request.param("m", base_url=url, **options)

    return make
