import pytest

from stoic.kernel.errors import UsageError
from stoic.providers import Local
from stoic.providers.local.server import DEFAULT, TINY, HubModel, ModelFile, source_of


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("", DEFAULT),
        ("tiny", TINY),
        ("acme/chat", HubModel("acme/chat")),
        ("acme/chat-1.5B:Q4_K_M", HubModel("acme/chat-1.5B", quantisation="Q4_K_M")),
        ("acme/chat/q4/chat.gguf", HubModel("acme/chat", file="q4/chat.gguf")),
    ],
)
def test_a_name_means_a_built_in_model_or_one_on_the_hub(text, source):
    assert source_of(text) == source


@pytest.mark.parametrize("text", ["my.gguf", "models/my.GGUF", "./acme/chat", "~/my.gguf"])
def test_a_path_is_a_file_even_if_it_is_missing(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert source_of(text) == ModelFile(str(tmp_path / text.removeprefix("~/")))


def test_a_file_that_exists_wins_over_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "acme").mkdir()
    (tmp_path / "acme/chat").touch()
    assert source_of("acme/chat") == ModelFile(str(tmp_path / "acme/chat"))


def test_an_unknown_name_is_refused_with_the_forms_that_work():
    with pytest.raises(UsageError, match=r"'tiyn'.*local:tiny"):
        Local("tiyn")


@pytest.mark.parametrize("window", [0, "8k"])
def test_a_useless_window_is_refused(window):
    with pytest.raises(UsageError, match="256 tokens or more"):
        Local(window=window)
