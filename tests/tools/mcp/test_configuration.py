import json

import pytest

from stoic import UsageError
from stoic._util.secrets import redact
from stoic.config.connections import build_mcp, check_mcp
from stoic.server import create_app
from stoic.tools import MCP
from tests.tools.mcp.helpers import names, use


@pytest.mark.parametrize("encoding, key", [("utf-8-sig", "mcpServers"), ("utf-16", "servers")])
async def test_a_json_file_gives_working_servers(plain, tmp_path, monkeypatch, encoding, key):
    monkeypatch.setenv("WHO", "Zoë")
    command, *args = plain("t", "u").command
    env = {"A": "${WHO} ${env:WHO} ${NOBODY:-none}", "B": 1}
    servers = {
        "my db": {"command": command, "args": args, "env": env, "disabledTools": ["u"], "autoApprove": []},
        "off": {"command": "${NOBODY}", "disabled": True},
        "web": {"type": "http", "url": "http://127.0.0.1/mcp", "headers": {"X-Key": "Key from-a-json-file"}},
    }
    (tmp_path / "mcp.json").write_text(json.dumps({key: servers}), encoding)
    db, web = build_mcp("mcp.json", tmp_path)
    assert (db.name, web.name, redact("from-a-json-file")) == ("my db", "web", "[redacted]")
    async with db:
        assert await names(db) == ["my_db_t"]
        assert [(await use(db, "my_db_t", env=name)).text for name in env] == ["Zoë Zoë none", "1"]


@pytest.mark.parametrize(
    "servers, message",
    [
        ('{"a": {"command": "x"},}', "not valid JSON.*line 1"),
        ('{"a": {"command": "x"}, "a": {"command": "y"}}', "'a' is there twice"),
        ('{"a": {"comand": "x"}}', "server 'a'.*Did you mean 'command'"),
        ('{"a": {"command": "x", "Args": []}}', "Did you mean 'args'"),
        ('{"a": {"command": "x", "args": "-v"}}', "array.*args"),
        ('{"a": {"command": "${NOBODY}"}}', "NOBODY"),
        ('{"a": {"type": "ws", "url": "http://127.0.0.1/ws"}}', "streamable HTTP"),
        ('{"a": {}}', "either"),
        (r'{"a": {"command": "${\ud800}"}}', "surrogate"),
        (r'{"a": {"command": "x", "args": ["\u0000"]}}', "NUL"),
        pytest.param(f'{{"a": {"9" * 5000}}}', "not valid JSON", id="a long number"),
        ('{"a": {"command": "x", "isolate": {"raed": []}}}', "Did you mean 'read'"),
        ('{"a": {"command": "x", "isolate": true, "network": [{"ulr": "a.test"}]}}', "Did you mean 'url'"),
        ("[]", "lists no servers"),
    ],
)
def test_a_bad_json_file_says_what_is_wrong(tmp_path, servers, message):
    (path := tmp_path / "mcp.json").write_text(f'{{"mcpServers": {servers}}}')
    with pytest.raises(UsageError, match=f"mcp.json: .*{message}"):
        MCP.from_file(path)


async def test_a_table_reads_its_secrets_only_when_it_is_built(plain, tmp_path, monkeypatch):
    table = {"db": {"command": plain("t").command, "secret_env": {"ITS": "OURS"}}}
    check_mcp(table)
    with pytest.raises(UsageError, match=r"server 'db'.*OURS is not set"):
        build_mcp(table, tmp_path)
    monkeypatch.setenv("OURS", "from-the-environment")
    async with build_mcp(table, tmp_path)[0] as server:
        assert (await use(server, "db_t", env="ITS")).text == "[redacted]"


@pytest.mark.parametrize(
    "toml, message",
    [
        ("5", r"Expected `str \| table`"),
        ('""', "JSON file, or a table"),
        ('{command = "x"}', "table of its own"),
        ('{a = {comand = "x"}}', "Did you mean 'command'"),
        ('{a = {command = "x", url = "http://127.0.0.1"}}', "either"),
        ('{a = {command = "x", timeout = -1}}', "above zero"),
        ('{a = {command = "x", env = {GITHUB_TOKEN = "hunter-2"}}}', "secret_env"),
        ('{a = {url = "http://127.0.0.1", headers = {Authorization = "hunter-2"}}}', "token_env"),
        ('{a = {url = "http://127.0.0.1", token_env = "hunter-2"}}', "not its value"),
    ],
)
def test_a_bad_table_says_what_is_wrong(toml, message, tmp_path):
    (tmp_path / "stoic.toml").write_text(f'[[agents]]\nmodel = "local"\nmcp = {toml}')
    with pytest.raises(UsageError, match=message) as caught:
        create_app(tmp_path / "stoic.toml", token="t")
    assert "hunter" not in str(caught.value)
