"""Ordinary work succeeds under isolation."""

import asyncio
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from stoic.tools import Isolation, Workspace
from tests.support.workspaces import fill
from tests.tools.isolation.helpers import with_python


async def test_git_commits_as_the_user(repository):
    work = "git add -A; git commit -qm One; git switch -qc next; echo more >> notes.txt; git stash -q"
    await Workspace(repository, isolate=True).shell(
        f"set -e; {work}; git stash pop; git commit -qam Two; git gc"
    )
    log = subprocess.check_output(["git", "log", "--format=%s by %an"], cwd=repository, text=True)
    assert log == "Two by Ann\nOne by Ann\n"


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
