import os

import pytest

from stoic import Limits, UsageError, tool
from stoic.testing import call
from stoic.tools import Workspace
from stoic.tools.tool import released_spec
from tests.support.agents import results, scripted


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root/src").mkdir(parents=True)
    (tmp_path / "root/src/a.py").write_text("one\nTwo\nthree\n")
    (tmp_path / "secret").write_text("two hidden")
    return tmp_path / "root"


async def use(root, *calls, **options):
    space = Workspace(root, **options)
    tools = [getattr(space, name) for name in Workspace.__annotations__]
    return results(
        await scripted(list(calls), "Done.", tools=tools).run("Go", limits=Limits(context=400_000))
    )


async def test_files_are_read_in_pages_listed_and_searched(root):
    calls = (
        call("read_file", path="src/a.py", start=2, lines=1),
        call("list_files"),
        call("search_files", text="two"),
    )
    assert await use(root, *calls) == [
        "2\tTwo\n(It has 3 lines. Go on with start=3.)",
        "src/a.py",
        "src/a.py:2: Two",
    ]


@pytest.mark.parametrize(
    "path", ["../secret", "src/../../secret", "link", "up/secret", "loop/../up/secret", "{}/secret"]
)
async def test_nothing_leaves_the_root(root, path):
    for name, target in (("link", "../secret"), ("up", ".."), ("loop", "loop")):
        (root / name).symlink_to(target)
    path = path.format(root.parent)
    *refused, found = await use(
        root,
        call("read_file", path=path),
        call("write_file", path=path, content=""),
        call("edit_file", path=path, old="two", new=""),
        call("list_files", path=path),
        call("search_files", text="hidden"),
    )
    assert (refused, found) == ([f"{path} is outside the workspace."] * 4, "No line matches.")
    assert (root.parent / "secret").read_text() == "two hidden"


async def test_parallel_edits_of_one_file_all_hold(root):
    await use(root, call("write_file", path="new/f", content="".join(f"<{n}>" for n in range(40))))
    await use(root, *(call("edit_file", path="new/f", old=f"<{n}>", new="x") for n in range(40)))
    assert (root / "new/f").read_text() == "x" * 40


async def test_an_edit_keeps_the_files_form_and_refuses_to_guess(root):
    (root / "f").write_bytes(b"\xef\xbb\xbfa\r\nb\r\nb\r\n")
    (root / "f").chmod(0o755)
    assert "2 times" in (await use(root, call("edit_file", path="f", old="b", new="c")))[0]
    await use(root, call("edit_file", path="f", old="a\nb", new="x\ny"))
    assert ((root / "f").read_bytes(), (root / "f").stat().st_mode & 0o777) == (
        b"\xef\xbb\xbfx\r\ny\r\nb\r\n",
        0o755,
    )


async def test_a_search_of_one_unreadable_file_says_so_and_that_of_a_folder_goes_on(root):
    (root / "log").write_bytes(b"two \xff")
    assert await use(root, *(call("search_files", text="two", path=path) for path in ("log", "."))) == [
        "log is not UTF-8 text.",
        "src/a.py:2: Two",
    ]


async def test_the_draft_of_a_private_file_is_private_too(root, monkeypatch):
    modes, os_open = [], os.open

    def noting_the_mode(file, *args, **kwargs):
        opened = os_open(file, *args, **kwargs)
        if str(file).startswith(".stoic-"):
            modes.append(os.fstat(opened).st_mode & 0o777)
        return opened

    (root / "src/a.py").chmod(0o600)
    monkeypatch.setattr(os, "open", noting_the_mode)
    await use(root, call("write_file", path="src/a.py", content="secret"))
    assert modes == [0o600]


async def test_the_shell_is_bounded_and_has_no_keys(root, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "short")
    lines = [
        "ls; echo key=$OPENAI_API_KEY",
        "yes | head -c 5000000",
        "echo no >&2; exit 3",
        "echo begun; sleep 60",
    ]
    plain, long, failed, slow = await use(
        root, *(call("shell", command=line) for line in lines), shell_timeout=2
    )
    assert (plain, failed) == ("src\nkey=\n", "no\n\nIt ended with exit code 3.")
    assert "4,970,000 bytes are left out" in long
    assert slow == "begun\n\nIt was killed after 2 seconds."


@pytest.mark.parametrize("seconds", [0, -1, "60", None])
def test_a_shell_timeout_is_checked_when_it_is_given(tmp_path, seconds):
    with pytest.raises(UsageError, match="shell_timeout must be seconds above zero"):
        Workspace(tmp_path, shell_timeout=seconds)


def test_a_tool_that_is_given_options_keeps_the_keys_of_stored_jobs(tmp_path):
    read_file = Workspace(tmp_path).read_file
    assert released_spec(tool(read_file, timeout=5)) == released_spec(read_file)
    assert released_spec(tool(read_file, description="Mine.")).description == "Mine."
