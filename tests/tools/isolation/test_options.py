import sys

import pytest

from stoic import UsageError
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.doctor.offline import check_setup
from stoic.testing import call
from stoic.tools import Endpoint, Isolation, Workspace
from stoic.tools.executor import LocalExecutor
from tests.support.agents import results
from tests.support.command_line import write_config
from tests.support.model_server import ModelServer
from tests.support.needs import ROOT
from tests.support.workspaces import fill
from tests.tools.isolation.helpers import failure


@pytest.mark.parametrize(
    "options, words",
    [
        ({"isolate": "yes"}, "isolate takes True"),
        ({"isolate": None}, "isolate takes True"),
        ({"network": ["example.com"]}, "Add isolate=True"),
        ({"isolate": True, "executor": LocalExecutor()}, "not both"),
        ({"isolate": True, "network": "example.com"}, "takes a list"),
        ({"isolate": True, "network": True}, "takes a list"),
        ({"isolate": True, "network": [80]}, "is text"),
        ({"isolate": True, "network": [""]}, "cannot be an endpoint"),
        ({"isolate": True, "network": ["a.com, b.com"]}, "cannot be an endpoint"),
        ({"isolate": True, "network": ["example.com/only/*"]}, "whole hosts"),
        ({"isolate": True, "network": [Endpoint("https://a.com", headers={"A": "b"})]}, "no headers"),
        ({"isolate": Isolation(read=["absent"])}, "does not exist"),
        ({"isolate": Isolation(write=["/"])}, "would undo"),
    ],
)
def test_a_bad_option_is_refused(root, options, words):
    with pytest.raises(UsageError, match=words):
        Workspace(root, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"read": "~/a"},
        {"write": [""]},
        {"memory_mb": 0},
        {"processes": True},
        {"env": {"A": 1}},
        {"unix_sockets": 1},
    ],
)
def test_a_bad_isolation_is_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        Isolation(**options)


def test_hosts_are_taken_as_people_write_them_and_the_model_is_told(root):
    network = [" PyPI.org ", "https://files.example.com/", "*.github.com", "localhost:8080", "::1"]
    told = Workspace(root, isolate=True, network=network).shell.spec.description
    assert told.endswith("only *.github.com, [::1], files.example.com, localhost:8080, pypi.org.")
    assert "isolated" not in Workspace(root).shell.spec.description


@pytest.mark.parametrize(
    "said, advice",
    [
        (None, "apt install bubblewrap"),
        ("Unknown option", "0.8 or newer"),
        ("No permissions", "user namespaces"),
    ],
)
def test_without_a_working_bubblewrap_it_refuses_and_says_what_to_do(
    root, tmp_path, monkeypatch, said, advice
):
    if said:
        (fill(tmp_path, {"bwrap": f"#!/bin/sh\necho {said} >&2; exit 1"}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match=advice):
        Workspace(root, isolate=True)


async def test_a_command_whose_isolation_cannot_be_set_up_does_not_run(root, tmp_path):
    (listed := tmp_path / "listed").mkdir()
    space = Workspace(root, isolate=Isolation(read=[listed]))
    listed.rmdir()
    assert "It did not start" in await failure(space, "touch ran")
    assert not (root / "ran").exists()


async def test_in_stoic_toml(root, home, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    fill(home, {"data/a": "listed"})
    fill(root, {"isolated_tools.py": "def hello() -> str:\n    'Greet.'"})
    guarded = ["agents.toml", "isolated_tools.py", "__pycache__/a.pyc", "mine.db", "theirs.db"]
    line = "; ".join(f"(echo >> {each}) 2>/dev/null || echo {each}" for each in guarded)
    with ModelServer(call("shell", command=f"cat ../data/a; echo; ulimit -d; {line}"), "Done.") as server:
        write_config(
            root,
            server,
            'tools = ["shell", "isolated_tools:hello"]\nstore = "mine.db"',
            'isolate = { read = ["../data"], memory_mb = 100 }',
            'network = ["example.com", { url = "https://mirror.example.com/", private = true }]',
            '[[agents]]\nname = "other"\nmodel = "openai:m"\nstore = "theirs.db"',
        )
        config = load_config((root / "stoic.toml").rename(root / "agents.toml"))
        async with build_agent(config, config.entry("helper")) as agent:
            assert results(await agent.run("Go"))[0].split() == ["listed", "102400", *guarded]
    assert b"only example.com, mirror.example.com" in server.bodies[0]

    # Python prefers a package to a module of the same name.
    line = "mkdir isolated_tools; touch isolated_tools/__init__.py; false"
    assert "isolated_tools may not be written" in await failure(Workspace(root, isolate=True), line)
    assert (root / "isolated_tools.py").exists() and not (root / "isolated_tools").exists()


@pytest.mark.parametrize(
    "lines, words",
    [
        ('network = ["example.com"]', "Add isolate = true"),
        ("isolate = { raed = [] }", "read"),
        ('isolate = "yes"', "isolate"),
        ('isolate = true\ntools = ["plan"]', "this agent has none"),
        ('hide = [".env"]\ntools = ["plan"]', "hide covers .* this agent has none"),
        ('executor = "os:sep"\ntools = ["shell"]', "method launch"),
    ],
)
def test_a_bad_key_is_refused(tmp_path, lines, words):
    (tmp_path / "stoic.toml").write_text(f'[[agents]]\nmodel = "openai:m"\n{lines}')
    with pytest.raises(UsageError, match=words):
        build_agent(config := load_config(tmp_path / "stoic.toml"), config.entry(None))


async def shell_in_doctor(root, lines):
    (root / "stoic.toml").write_text(f'[[agents]]\nname = "a"\nmodel = "local"\ntools = ["shell"]\n{lines}')
    found = [each async for each in check_setup(load_config(root / "stoic.toml"), None, ":memory:")]
    return next((each.outcome, each.detail) for each in found if each.subject in ("a, shell", "a"))


async def test_the_doctor_tries_an_isolated_command(root, monkeypatch):
    assert await shell_in_doctor(root, "isolate = true") == ("ok", "it runs isolated")
    assert "not isolated" in (await shell_in_doctor(root, ""))[1]
    monkeypatch.setenv("PATH", str(root))
    outcome, detail = await shell_in_doctor(root, "isolate = true")
    assert (outcome, "Install bubblewrap" in detail) == ("fail", True)


async def test_the_container_example_kills_the_container_that_it_started(root, monkeypatch):
    """A script stands in for the engine, which most machines lack."""
    fill(root, {"engine": '#!/bin/sh\necho "$@" >> said; echo No such image.; exit 125'})
    (root / "engine").chmod(0o755)
    monkeypatch.setenv("ENGINE", str(root / "engine"))
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.chdir(root)
    outcome, detail = await shell_in_doctor(root, f'executor = "{ROOT}/examples/container.py:container"')
    assert (outcome, "No such image." in detail) == ("fail", True)
    run, kill = map(str.split, (root / "said").read_text().splitlines())
    assert {"--network=none", f"{root}:{root}"} <= set(run) and "sh -c test -w" in " ".join(run)
    assert kill == ["kill", run[run.index("--name") + 1]]


async def test_the_doctor_warns_of_a_workspace_that_commands_cannot_write(root):
    (root / "theirs").mkdir(mode=0o555)
    assert "cannot write to" in str(await shell_in_doctor(root, 'isolate = true\nworkspace = "theirs"'))
