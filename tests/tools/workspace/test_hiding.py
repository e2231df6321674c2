import os
import unicodedata
from contextlib import asynccontextmanager

import pytest

from stoic import UsageError
from stoic.testing import call
from stoic.tools import Launch, ToolError, Workspace
from stoic.tools.workspace.tree import Tree
from tests.support.workspaces import fill, use

HIDE = [".env*", "!.env.example", "keys/", "/conf/prod.toml", "café.txt"]


@pytest.fixture
def root(tmp_path):
    secret = (".env", "a/b/.env", ".ENV", "keys/deep/k", "conf/prod.toml", "real", "linked/target")
    root = fill(tmp_path / "root", dict.fromkeys(secret, "the secret"))
    fill(root, {unicodedata.normalize("NFD", "café.txt"): "the secret"})
    fill(root, dict.fromkeys([".env.example", "a/conf/prod.toml"], "the sample"))
    for name, target in {"soft": ".env", "door": "keys", ".env.local": "real", "a/keys": "../linked"}.items():
        (root / name).symlink_to(target)
    os.link(root / ".env", root / "hard")
    os.link(root / "keys/deep/k", root / "a/hard")
    return root


@pytest.mark.parametrize(
    "path",
    [
        *(".env", "./.env", "a/../.env", ".env/", "{}/.env", "../root/.env", "a//b/.env", ".ENV", "CAFÉ.txt"),
        *("soft", "hard", "a/hard", "door/deep/k", "real", ".env.local", "linked/target", "a/keys/target"),
        *("keys", "keys/deep", "conf/prod.toml", "keys/deep/../../.env.example"),
        *("keys/absent", "new/.env", "new/keys/k", ".env/below"),
    ],
)
async def test_no_tool_reaches_a_hidden_file_or_tells_whether_it_is_there(root, path):
    path, before = path.format(root), sorted(root.rglob("*"))
    assert (
        await use(
            Workspace(root, hide=HIDE),
            call("read_file", path=path),
            call("write_file", path=path, content=""),
            call("edit_file", path=path, old="secret", new=""),
            call("list_files", path=path),
            call("search_files", path=path, text="secret"),
        )
        == [f"{path} is hidden from you."] * 5
    )
    assert sorted(root.rglob("*")) == before


def test_listings_and_searches_leave_out_what_is_hidden_even_if_it_is_made_later(root):
    space = Workspace(root, hide=HIDE)
    fill(root, {"later/.env": "the secret", "later/keys/k": "the secret"})
    os.link(root / "later/.env", root / "later/copy")
    assert space.list_files() == ".env.example\na/conf/prod.toml"
    assert space.search_files("secret") == space.search_files("s.cret", regex=True) == "No line matches."
    assert space.read_file(".env.example") == "1\tthe sample"


@pytest.mark.parametrize(
    "written",
    ["conf/prod.toml", "./conf/prod.toml", "{}/conf/prod.toml", " conf//prod.toml ", "Conf", "conf/**"],
)
def test_a_pattern_holds_however_it_is_typed(root, written):
    for hide in (written.format(root), [written.format(root)], [root / "conf"]):
        with pytest.raises(ToolError, match="hidden"):
            Workspace(root, hide=hide).read_file("conf/prod.toml")


@pytest.mark.parametrize(
    "written", ["", ".", "../x", "/etc/passwd", "conf\\prod.toml", "*.{pem,key}", ".env, *.pem", "[a", 7]
)
def test_a_pattern_that_would_hide_nothing_is_refused(root, written):
    with pytest.raises(UsageError, match="hide="):
        Workspace(root, hide=[written])


class Recording:
    def __init__(self, hides_files):
        self.hides_files, self.commands = hides_files, []

    @asynccontextmanager
    async def launch(self, command):
        self.commands.append(command)
        notes = []
        yield Launch(["/bin/sh", "-c", f"printf $PLACE; {command.line}"], {"PLACE": "there"}, notes=notes)
        notes.append("Cleaned up.")


@pytest.mark.parametrize("executor", [None, Recording(False)], ids=["local", "own"])
def test_a_shell_that_cannot_hide_is_refused(root, executor):
    with pytest.raises(UsageError, match="isolate=True"):
        Workspace(root, hide=[".env"], executor=executor).shell  # noqa: B018


async def test_an_executor_is_told_afresh_what_is_hidden(root):
    executor = Recording(True)
    space = Workspace(root, hide=["keys/", ".env.local", "*.pem"], executor=executor)
    assert await space.shell(": > new.pem") == "there\nCleaned up."
    await space.shell("true")
    first, second = ([each.relative_to(root).as_posix() for each in c.hidden] for c in executor.commands)
    assert (first, set(second) - set(first)) == (["a/hard", "keys", "linked", "real"], {"new.pem"})


@pytest.mark.parametrize("swapped, target", [("a/conf", "../conf"), ("a/conf/prod.toml", "../../.env")])
def test_a_link_that_appears_after_the_check_is_not_followed(root, monkeypatch, swapped, target):
    read = Tree.read

    def after_a_swap(*args):
        (root / swapped).rename(root / "moved")
        (root / swapped).symlink_to(target)
        return read(*args)

    monkeypatch.setattr(Tree, "read", after_a_swap)
    with pytest.raises(ToolError, match=r"a/conf/prod\.toml: "):
        Workspace(root, hide=HIDE).read_file("a/conf/prod.toml")
