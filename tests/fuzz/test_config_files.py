"""Whatever `stoic.toml` holds, it loads, or the error names the file. Loading connects to nothing."""

import json
from datetime import date, datetime
from math import inf, nan
from zoneinfo import ZoneInfo

import pytest

from stoic import UsageError
from stoic._util import folders
from stoic.config.schema import load_config
from stoic.storage.schedules import new_schedule
from tests.fuzz.cases import cases, mutated
from tests.fuzz.spoiling import spoiled

URL = "https://a.invalid/x"
AGENT = {"name": "a", "model": "local"}
ENTRIES = [
    AGENT | {"limits": {"turns": 3}, "quota": {"memory_writes": [2, 60]}, "settings": {"top_p": 0.5}},
    AGENT | {"store": "a.db", "data_dir": "data", "mcp": "servers.json", "workspace": "work"},
    AGENT | {"model": {"name": "openai:m", "base_url": URL, "price": {"input": 1, "output": 2}}},
    AGENT | {"model": {"profiles": {"p": ["local", "json:loads"]}, "profile": "p"}},
    AGENT | {"model": {"name": "acp:x", "command": ["x"], "cwd": "w", "env": {"A": "b"}, "timeout": 1.0}},
    AGENT | {"mcp": {"s": {"command": "x", "args": ["y"], "cwd": "w", "roots": ["r"], "secret_env": ["A"]}}},
    AGENT | {"mcp": {"s": {"url": URL, "headers": {"a": "b"}, "oauth": {"redirect_uri": URL}}}},
    AGENT | {"mcp": {"s": {"url": URL, "client_credentials": {"client_id": "c", "issuer": URL}}}},
    AGENT | {"endpoints": [URL, {"url": URL, "token_env": "A"}], "peers": {"p": URL, "q": {"url": URL}}},
    AGENT | {"intent_policy": {"outbound_http": {"read": {"methods": ["GET"], "hosts": ["a.invalid"]}}}},
    AGENT | {"memory": {"embedder": {"model": "m", "base_url": URL}}, "knowledge": {"folder": "k"}},
    AGENT | {"schedules": [{"cron": "0 9 * * *", "prompt": "Go", "timezone": "UTC"}], "dream": "0 3 * * *"},
    AGENT | {"governance": {"ask": ["pay(usd>1)"], "default": "deny", "rate_limits": {"pay": [1, 60]}}},
    AGENT | {"governance": {"permissions": {"mode": "default", "grant": ["fs:read"]}, "unreadable": "ask"}},
    AGENT | {"governance": {"constraints": {"pay": {"usd": {"min": 1, "pattern": "a+", "one_of": [1]}}}}},
    AGENT | {"isolate": {"read": ["r"], "env": {"A": "b"}}, "network": ["a.invalid"]},
    {"guest": "g.py", "interval": 5.0, "colour": "red", "config": {"a": 1}},
    {"workflow": "m:f", "schedules": [{"cron": "0 9 * * *", "arguments": {"a": 1}}]},
]
FILES = [
    *({"agents": [entry]} for entry in ENTRIES),
    {"agents": [AGENT | {"handoffs": ["b", {"agent": "b"}]}, AGENT | {"name": "b"}]},
    {"store": "a.db", "data_dir": "data", "temporal": {"api_key_env": "A"}},
    {"server": {"origins": [URL[:-2]], "jwt": {"jwks_url": URL, "issuer": "i", "audience": ["a"]}}},
    {"server": {"drain_seconds": 1.0, "quotas": {"tenants": {"t": {"senders": {"s": {"usd_per_day": 1}}}}}}},
]
VALUES = [
    *("", " ", "a", "é", "\0", "a\nb", "~no-such-user/a", "a" * 5000, ":", "a:b", "__main__:a", "(", "*"),
    *("http://[", "https://a.invalid:x", "local:\0", "acp:", "acp:'", "a{99999999999}"),
    *(0, -1, 10**400, 0.0, -1.5, inf, nan, True, False, date(2026, 1, 1)),
    *([], [[]], [""], [1, 2, 3], [{}], {}, {"": ""}, {"a": {}}),
]
KEYS = ["self", "", "\0", "name", "token", "guest", "workflow", "profile", "url"]


def as_toml(value):
    match value:
        case dict():
            return f"{{{', '.join(f'{as_toml(key)} = {as_toml(each)}' for key, each in value.items())}}}"
        case list():
            return f"[{', '.join(map(as_toml, value))}]"
        case str() | bool():
            return json.dumps(value)
    return str(value)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(
        folders, "_own", {kind: {} for kind in folders._own}
    )  # Or isolation would guard them.
    return tmp_path / "stoic.toml"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_file_loads_or_is_refused_by_name(file):
    loaded = 0
    for rng in cases(400):
        table = spoiled(rng, rng.choice(FILES), VALUES, KEYS)
        file.write_text(text := "\n".join(f"{as_toml(key)} = {as_toml(each)}" for key, each in table.items()))
        try:
            config = load_config(file)
            for entry in (None, *config.entries.values()):
                config.store_of(entry)
            loaded += 1
        except UsageError as error:
            assert str(error).startswith(f"{file}: "), text
    assert loaded > 40


def test_a_cron_line_that_is_accepted_always_has_a_later_time():
    fragments = [
        *"*/,-# 0159",
        "L",
        "W",
        "60",
        "31",
        "MON",
        "feb",
        "@daily",
        "²",
        "٣",
        "\0",
        "\n",
        "9" * 5000,
    ]
    accepted = 0
    for rng in cases(1500):
        line = mutated(rng, rng.choice(("0 9 * * 1-5", "*/5 2 29 2 *", "30 1,2 L * 0#5")), fragments)
        zone = ZoneInfo(rng.choice(("UTC", "Europe/London", "Australia/Lord_Howe")))
        try:
            schedule = new_schedule("agent", prompt="Go", cron=line, timezone=zone.key)
        except UsageError:
            continue
        accepted += 1
        # On these days the clocks change.
        month, day = rng.choice(((3, 28), (4, 4), (10, 3), (10, 31)))
        now = datetime(2027, month, day, tzinfo=zone).timestamp() + rng.uniform(0, 4 * 3600)
        assert schedule.after(now) > now, (line, zone, now)
    assert accepted > 100


def test_the_next_time_is_later_when_the_clocks_have_just_gone_back():
    schedule = new_schedule("agent", prompt="Go", cron="30 1 * * *", timezone="Europe/London")
    now = datetime(2027, 10, 31, 1, 10, fold=1, tzinfo=ZoneInfo("Europe/London")).timestamp()
    assert schedule.after(now) > now
