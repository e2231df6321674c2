"""Ordinary work succeeds under isolation."""

import asyncio
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from stoic.tools import Isolation, Workspace
from tests.support.needs import program
from tests.support.workspaces import fill
from tests.tools.isolation.helpers import with_python


async def test_git_commits_as_the_user(repository):
    work = "git add -A; git commit -qm One; git switch -qc next; echo more >> notes.txt; git stash -q"
    await Workspace(repository, isolate=True).shell(
        f"set -e; {work}; git stash pop; git commit -qam Two; git gc"
    )
    log = subprocess.check_output(["git", "log", "--format=%s by %an"], cwd=repository, text=True)
    assert log == "Two by Ann\nOne by Ann\n"


async def test_git_keeps_the_files_of_a_hidden_folder(repository):
    fill(repository, {"keys/k": "private"})
    subprocess.run("git add -A && git commit -qm One", shell=True, cwd=repository, check=True)
    work = "echo >> notes.txt; git commit -qam Two; touch new; git add -A; git commit -qm Three"
    await Workspace(repository, isolate=True, hide=["keys/"]).shell(f"set -e; {work}")
    files = subprocess.check_output(["git", "ls-tree", "-r", "--name-only", "@"], cwd=repository, text=True)
    assert files.split() == ["keys/k", "new", "notes.txt"]


@pytest.mark.parametrize("ignores", [".config/git/ignore", "mine"])
async def test_git_has_the_users_ignore_file_and_address_for_this_folder(repository, home, ignores):
    more = '\n[includeIf "gitdir:~/project/"]\npath = work\n'
    more += "[core]\nexcludesFile = ~/mine\n" * (ignores == "mine")
    settings = {".gitconfig": (home / ".gitconfig").read_text() + more, "work": "[user]\nemail = a@work.test"}
    fill(home, settings | {ignores: ".envrc", "project/.envrc": "", "project/.env": ""})
    space = Workspace(repository, isolate=True, hide=[".env"])
    said = await space.shell("git add -A && git commit -qm One && git show --name-only --format=%ae")
    assert said.split() == ["a@work.test", "notes.txt"]
    assert "private" not in await space.shell("git config --list")


async def test_an_ignore_file_that_a_command_can_relink_is_not_read(root, home):
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").symlink_to(root / "ignore")
    (root / "ignore").symlink_to(home / ".ssh/key")
    assert await Workspace(root, isolate=True).shell("cat ~/.config/git/ignore") == ""


async def test_git_switches_to_a_remote_branch(repository):
    making = "git commit -q --allow-empty -m One && git remote add origin . && git branch a && git fetch -q"
    subprocess.run(f"{making} && git branch -qD a", shell=True, cwd=repository, check=True)
    space = Workspace(repository, isolate=True)
    assert await space.shell("git switch -q a && git branch --show-current") == "a\n"


async def test_an_archive_of_another_users_files_unpacks(root):
    if "GNU" not in subprocess.run([program("tar"), "--version"], capture_output=True, text=True).stdout:
        pytest.skip("needs GNU tar")
    with tarfile.open(root / "a.tar", "w") as archive:
        entry = tarfile.TarInfo("theirs")
        entry.uid = 1234
        archive.addfile(entry)
    assert await Workspace(root, isolate=True).shell("tar xf a.tar && ls theirs") == "theirs\n"


async def test_git_works_in_another_working_tree_once_its_repository_is_listed(repository, home):
    making = "git commit -q --allow-empty -m One && git worktree add -q ../tree"
    subprocess.run(making, shell=True, cwd=repository, check=True)
    space = Workspace(home / "tree", isolate=Isolation(write=[repository / ".git"]))
    line = f"git commit -q --allow-empty -m Two; test -w {repository}/.git/config || git log --format=%s"
    assert await space.shell(line) == "Two\nOne\n"


async def test_a_virtual_environment_takes_a_package_from_a_listed_host(root, tmp_path):
    files = {"METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n", "RECORD": ""}
    files["WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    with zipfile.ZipFile(tmp_path / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "print('installed')")
        for name, text in files.items():
            wheel.writestr(f"tiny-1.dist-info/{name}", text)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        space = with_python(root, network=[host])
        try:
            await space.shell("python -m venv --without-pip .venv")
            await space.shell(
                f"python -m pip --python .venv install --no-index --find-links http://{host}/ tiny"
            )
        finally:
            server.shutdown()
    assert await space.shell(".venv/bin/python -c 'import tiny'") == "installed\n"


TESTS = """
import asyncio, concurrent.futures, multiprocessing

def test_files(tmp_path):
    (tmp_path / "a").write_text("a")

def test_processes_and_a_loop():
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert list(pool.map(abs, [-1])) == [asyncio.run(asyncio.sleep(0, 1))]
"""


async def test_pytest_runs_from_a_virtual_environment_that_is_listed_through_a_link(root, home):
    fill(root, {"test_it.py": TESTS})
    (home / "env").symlink_to(sys.prefix)
    space = Workspace(root, isolate=Isolation(read=["~/env"], env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}))
    said = await space.shell("command -v python; python -m pytest -q")
    assert said.startswith(f"{home}/env/bin/python\n") and "2 passed" in said


async def test_commands_run_side_by_side(repository):
    space = Workspace(repository, isolate=True, network=["localhost:1"])
    said = await asyncio.gather(*(space.shell(f"echo {n} > /tmp/n; cat /tmp/n") for n in range(8)))
    assert said == [f"{n}\n" for n in range(8)]
