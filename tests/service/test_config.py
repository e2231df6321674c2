import pytest

from stoic import UsageError
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.providers import Local, Router

CLEAN = '''store = "data/log.db"

[[agents]]
name = "café"
model = "local:tiny"
instructions = """
One.
Two."""
limits = { turns = 3 }
'''


def load(tmp_path, content):
    (tmp_path / "stoic.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(tmp_path / "stoic.toml")


def test_an_entry_becomes_an_agent_with_paths_beside_the_file(tmp_path):
    config = load(tmp_path, CLEAN)
    agent = build_agent(config, config.entry(None))
    assert (agent.name, agent.limits.turns, agent.store.path) == ("café", 3, tmp_path / "data/log.db")


@pytest.mark.parametrize("saved", ["\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), "\n" + CLEAN.rstrip()])
def test_the_file_loads_as_people_save_it(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, CLEAN)


@pytest.mark.parametrize(
    "content, message",
    [
        (CLEAN + "tool = []", "agent 'café': Unknown key 'tool'. Did you mean 'tools'"),
        (CLEAN + 'tools = "a:b"', "'tools': Expected `array`, got `str`"),
        (CLEAN.replace("turns", "turn"), "Did you mean 'turns'"),
        (CLEAN.replace("local:", "lokal:"), "Did you mean 'local'"),
        (CLEAN.replace("[[agents]]", "[agents]"), "double brackets"),
        (CLEAN.replace("[[agents]]", "[[agent]]"), "Did you mean 'agents'"),
        (CLEAN + '[[agents]]\nname = "café"\nmodel = "local"', "Two agents"),
        ("[[agents]]", "'model' is missing"),
        ("[[agents]]\nmodel = local", "not valid TOML.*line 2"),
        ('[[agents]]\nmodel = {name = "openai:m", api_key = "sk-1"}', "secret in a file. Give api_key_env"),
        ('[[agents]]\nmodel = {name = "openai:m", api_key_env = "sk-1"}', "not its value"),
        (
            CLEAN + 'mcp.a = { url = "http://a.invalid", token_env = "A", headers_env.authorization = "B" }',
            "both set Authorization",
        ),
        ('[[agents]]\nmodel = {name = "openai:m", region = "eu"}', "'region' is for bedrock and vertex"),
        (CLEAN + 'data_dir = "~no-such-user/data"', "home of an unknown user"),
        (CLEAN + 'mcp.a = { command = "a", roots = ["\\u0000"] }', "null character"),
        (CLEAN + 'governance.default = ["deny"]', "'default': Expected `str`"),
        (CLEAN.replace("turns", "self"), "Unknown limit 'self'"),
        pytest.param(CLEAN.replace("3", "3" * 5000), "not valid TOML", id="an endless number"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, content, message):
    with pytest.raises(UsageError, match=f"stoic.toml: .*{message}"):
        load(tmp_path, content)


@pytest.mark.parametrize(
    "reference, message",
    [("json:lods", "Did you mean 'loads'"), ("broken:x", "broken.py, line 1: ZeroDivision")],
)
def test_a_tool_that_cannot_be_imported_is_named(tmp_path, reference, message):
    (tmp_path / "broken.py").write_text("1 / 0")
    config = load(tmp_path, CLEAN + f'tools = ["{reference}"]')
    with pytest.raises(UsageError, match=message):
        build_agent(config, config.entry("café"))


@pytest.mark.parametrize(
    "model", ['"local:m.gguf"', '{ name = "local:m.gguf" }', '{ profiles.only = ["local:m.gguf"] }']
)
def test_a_local_models_file_is_beside_the_configuration(tmp_path, model):
    (tmp_path / "m.gguf").touch()
    config = load(tmp_path, f"[[agents]]\nmodel = {model}")
    built = build_agent(config, config.entry(None)).model
    (local,) = built.models if isinstance(built, Router) else [built]
    assert local.name == Local(str(tmp_path / "m.gguf")).name
