import asyncio
import os
import shutil
import subprocess
import sys

import pytest

from stoic import UsageError
from stoic.storage import open_store
from stoic.testing import call
from stoic.tools import Isolation, ToolError, Workspace
from tests.support.agents import results, scripted
from tests.support.needs import program
from tests.support.workspaces import file_tools, fill
from tests.tools.isolation.helpers import failure, succeeding


async def test_it_writes_only_to_the_workspace_and_its_own_temporary_folder(root, tmp_path):
    fill(tmp_path, {"listed/a": "listed", "output/b": ""})
    space = Workspace(root, isolate=Isolation(read=[tmp_path / "listed"], write=[tmp_path / "output"]))
    allowed = ["echo 1 > new", f"echo 2 > {tmp_path}/output/b", f"cat {tmp_path}/listed/a", "touch ~/own"]
    refused = [
        f"touch {tmp_path}/listed/a",
        "test -w /usr",
        "test -w /etc",
        "test -w /",
        "test -w /proc/self/comm",
    ]
    assert await succeeding(space, *allowed, *refused) == allowed
    assert ((root / "new").read_text(), (tmp_path / "output/b").read_text()) == ("1\n", "2\n")

    made = await space.shell("echo 3 > ../beside; mktemp")
    assert not os.path.exists(made.strip()) and not (root.parent / "beside").exists()
    assert await succeeding(space, f"cat {made.strip()}") == []


async def test_it_reads_neither_the_home_folder_nor_other_temporary_files(root, home, tmp_path):
    fill(tmp_path, {"other": "private"})
    (root / "link").symlink_to(home / ".ssh/key")
    lines = [f"cat {home}/.ssh/key", "cat ../.ssh/key", "cat link", f"cat {tmp_path}/other", "cat notes.txt"]
    lines += ["grep private ~/.gitconfig", f"test -e /proc/{os.getpid()}", "test -e /etc/shadow"]
    assert await succeeding(Workspace(root, isolate=True), *lines) == ["cat notes.txt"]


async def test_the_home_folder_stays_hidden_in_a_listed_folder(root, home, tmp_path):
    fill(tmp_path, {"other": "listed"})
    space = Workspace(root, isolate=Isolation(read=[tmp_path]))
    allowed = [f"cat {tmp_path}/other", "echo >> notes.txt"]
    assert await succeeding(space, f"cat {home}/.ssh/key", f"ls {home}", *allowed) == allowed


def test_a_workspace_that_holds_the_home_folder_is_refused(home, tmp_path):
    for folder in (home, tmp_path):
        with pytest.raises(UsageError, match="holds the home folder"):
            Workspace(folder, isolate=True)


async def test_it_has_no_capabilities_and_no_secrets(root, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "private")
    monkeypatch.setenv("LANG", "C.UTF-8")
    space = Workspace(root, isolate=Isolation(env={"GIVEN": "a 'b'", "LD_LIBRARY_PATH": "lib"}))
    said = await space.shell("env; cat /proc/1/environ /proc/1/cmdline /proc/self/status")
    assert "private" not in said and "CapEff:\t0000000000000000" in said
    assert {"GIVEN=a 'b'", "LANG=C.UTF-8", "LD_LIBRARY_PATH=lib"} <= set(said.splitlines())
    assert await succeeding(space, "grep LD_LIBRARY_PATH /proc/1/environ") == []


@pytest.mark.parametrize("name", ["agent.db", "state/deep/agent.db"])
async def test_a_store_in_the_workspace_is_out_of_every_tools_reach(repository, name):
    space = Workspace(repository, isolate=True)
    lines = [f"{verb} {name}{end}" for verb in ("cat", "rm", "echo >>") for end in ("", "-wal", "-shm")]
    lines += ["mv state moved", "mv state/deep moved", f"ln {name} linked", f"rm {name}-writer-*"]
    calls = [
        call("shell", command="; ".join(f"({each}) 2>/dev/null && echo {each!r}" for each in lines) + "; :"),
        call("shell", command="git add -A && git status --short"),
        call("read_file", path=f"{name}-wal"),
        call("write_file", path=name, content=""),
        call("list_files"),
    ]
    async with scripted(
        *calls, "Done.", tools=[space.shell, *file_tools(space)], store=repository / name
    ) as agent:
        tried, added, read, written, listed = results(await agent.run("Go"))
    assert (tried, added, listed) == ("(no output)", "A  notes.txt\n", "notes.txt")
    assert "is hidden" in read and "is hidden" in written


async def test_a_store_stays_hidden_while_it_is_closed_and_opened_again(root):
    async def use_store():
        async with open_store(root / "agent.db") as store:
            await store.release("s", await store.acquire("s"))

    await use_store()
    command = await started(Workspace(root, isolate=True), "cat agent.db-wal")
    await use_store()
    (root / "go").touch()
    with pytest.raises(ToolError, match="Permission denied"):
        await command


async def started(space, line):
    """Start a command that waits for the file `go` before it runs the line."""
    command = asyncio.ensure_future(space.shell(f"touch ready; until [ -e go ]; do sleep 0.01; done; {line}"))
    while not (space.root / "ready").exists() and not command.done():
        await asyncio.sleep(0.01)
    return command


async def test_a_command_is_stopped_when_a_guard_falls_away(root):
    fill(root, {".env": "old", "draft": "new"})
    command = await started(Workspace(root, isolate=True, hide=[".env"]), "")
    (root / "draft").replace(root / ".env")
    with pytest.raises(ToolError, match=r"\.env was replaced from outside"):
        await command

    (root / "ready").unlink()
    command = await started(Workspace(root, isolate=True), "")
    async with open_store(root / "late.db"):
        with pytest.raises(ToolError, match="a store was opened"):
            await command


async def test_the_data_folder_is_hidden_even_before_it_is_made(root, monkeypatch):
    monkeypatch.setenv("STOIC_HOME", str(root / "var/stoic"))
    space = Workspace(root, isolate=True)
    assert await succeeding(space, "ls var/stoic", "mkdir -p var/stoic/skills", "mv var moved") == []
    with pytest.raises(ToolError, match="is hidden"):
        space.write_file("var/stoic/skills/a", "")
    with pytest.raises(UsageError, match="data folder"):
        Workspace(root / "var/stoic", isolate=True)


async def test_hide_holds_for_the_shell(root):
    fill(root, dict.fromkeys([".env", "conf/prod.toml", "keys/k", "keys/stoic.toml"], "private"))
    space = Workspace(root, isolate=True, hide=[".env", "/conf/prod.toml", "keys/"])
    lines = [
        "cat .env",
        "echo > .env",
        "mv .env moved",
        "mv conf moved",
        "cat keys/*",
        "ls keys",
        "touch keys/a",
    ]
    assert await succeeding(space, *lines, "grep -r private . | grep private", "touch conf/a") == [
        "touch conf/a"
    ]


async def test_gits_hooks_and_the_configuration_are_read_only(repository):
    fill(repository, {"stoic.toml": "", "tools/mine.py": "", ".git/modules/sub/HEAD": "", "more.ini": ""})
    fill(repository, {".git/modules/sub/config": "", "scripts/hooks/pre-commit": ""})
    with (repository / ".git/config").open("a") as config:
        config.write("[core]\n\thooksPath = scripts/hooks\n[include]\n\tpath = ../more.ini\n")
    assert not (repository / ".git/hooks").exists()
    space = Workspace(repository, isolate=Isolation(read=[repository / "tools"]))
    files = [".git/config", ".git/hooks/pre-commit", "stoic.toml", "tools/mine.py", "more.ini"]
    files += ["scripts/hooks/pre-commit", ".git/modules/sub/config", ".git/modules/sub/hooks/pre-commit"]
    lines = [f"{verb} {each}" for verb in ("echo >>", "rm") for each in files]
    lines += [f"mv {each} moved" for each in (".git", ".git/hooks", ".git/modules", "scripts", "stoic.toml")]
    allowed = ["cat .git/config stoic.toml", "touch scripts/new", "git add -A"]
    assert await succeeding(space, *lines, "git config core.pager less", *allowed) == allowed

    (repository / "door").symlink_to(".git")
    for path in (*files, "door/config", ".git/commondir", "HEAD"):
        with pytest.raises(ToolError, match="read-only"):
            space.write_file(path, "")
    with pytest.raises(ToolError, match="read-only"):
        space.edit_file(".git/config", "core", "other")
    assert "core" in space.read_file(".git/config")


@pytest.mark.parametrize("name", ["stoic.toml", ".git/commondir", "HEAD", "json.py"])
async def test_what_must_not_be_made_stops_the_command_and_is_moved_aside(repository, name, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(repository)])
    space = Workspace(repository, isolate=True)
    with pytest.raises(ToolError, match=r"read-only|would replace a module"):
        space.write_file(name, "")
    said = await failure(space, f"touch my_own_module.py; echo made > {name}; sleep 60")
    assert "It was stopped" in said and f"{name} may not be written" in said
    assert not (repository / name).exists() and (repository / "my_own_module.py").exists()
    assert len(list(repository.glob(f"{name}.refused-*"))) == 1


async def test_a_guarded_link_is_put_back(root):
    fill(root, {"conf/real.toml": "real"})
    (root / "stoic.toml").symlink_to("conf/real.toml")
    space = Workspace(root, isolate=True)
    assert await succeeding(space, "echo >> stoic.toml", "mv conf moved") == []
    await failure(space, "ln -sf notes.txt stoic.toml; false")
    assert (root / "stoic.toml").read_text() == "real"


async def test_a_repository_that_a_command_makes_keeps_no_hook_or_unusual_setting(root):
    program("git")
    space = Workspace(root, isolate=True)
    with pytest.raises(ToolError, match="read-only"):
        space.write_file(".git/hooks/pre-commit", "")
    plain = "git init -q; git config user.name Bo; git remote add origin https://example.com/a.git"
    assert await space.shell(plain) == ""
    shutil.rmtree(root / ".git")

    said = await space.shell("git init -q; git config core.pager less; touch .git/hooks/pre-commit")
    assert said.count("may not be written") == 2
    assert not (root / ".git/hooks").exists() and not (root / ".git/config").exists()
    subprocess.run(["git", "status"], cwd=root, check=True, capture_output=True)


async def test_it_works_without_a_cache(root, tmp_path, monkeypatch):
    monkeypatch.setenv("STOIC_CACHE", str(root / "../.ssh/key/cache"))
    lines = ["cat /etc/passwd", "test -e /etc/shadow"]
    assert await succeeding(Workspace(root, isolate=True), *lines) == lines[:1]
