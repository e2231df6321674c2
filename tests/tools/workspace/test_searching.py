import random
import subprocess

import pytest

from stoic.testing import call
from stoic.tools import ToolError, Workspace
from stoic.tools.workspace import regex
from tests.support import needs
from tests.support.workspaces import fill, use


async def test_text_is_a_regular_expression_only_if_the_call_says_so(tmp_path):
    fill(tmp_path, {"a.py": "def f(x):\r\nDEF g(y):\r\na.*b\r\n", "b.txt": "def h(z):"})
    assert await use(
        Workspace(tmp_path),
        call("search_files", text="f(x"),
        call("search_files", text=".*"),
        call("search_files", text=r"^def \w\(.\):$", regex=True, pattern="*.py"),
        call("search_files", text="(?-i:DEF)", regex=True),
        call("search_files", text="f(x", regex=True, pattern="none"),
    ) == [
        "a.py:1: def f(x):",
        "a.py:3: a.*b",
        "a.py:1: def f(x):\na.py:2: DEF g(y):",
        "a.py:2: DEF g(y):",
        "That regular expression cannot be used: missing ), unterminated subpattern at position 1.",
    ]


def test_both_kinds_of_search_give_the_same_bounded_result(tmp_path, monkeypatch):
    monkeypatch.setattr(regex, "_BATCH_CHARACTERS", 500)
    space = Workspace(fill(tmp_path, {f"{n}.txt": "żółć\nother\n" * 90 for n in range(4)}))
    assert space.search_files("ŻÓŁ", regex=True) == (plain := space.search_files("ŻÓŁ"))
    assert plain.endswith("2.txt:39: żółć\n(Only the first 200 are shown. Narrow the search.)")


def test_a_catastrophic_expression_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(regex, "SECONDS", 0.3)
    with pytest.raises(ToolError, match=r"stopped after 0\.3 seconds"):
        Workspace(fill(tmp_path, {"f": "a" * 80 + "!"})).search_files("(a+)+$", regex=True)


def test_a_catastrophic_line_of_a_gitignore_is_harmless(tmp_path):
    fill(tmp_path, {".gitignore": "*a" * 30 + "*b", "a" * 200: ""})
    assert Workspace(tmp_path).list_files() == ".gitignore\n" + "a" * 200


@pytest.fixture
def repo(tmp_path):
    names = (
        "a.log",
        "keep.log",
        "build/out",
        "build/x.log",
        "src/b.log",
        "src/c.log",
        "src/build/in",
        "mine",
    )
    rules = {".gitignore": "*.log\n!keep.log\nbuild/\n", "src/.gitignore": "!b.log\n!build/\n"}
    return fill(tmp_path, dict.fromkeys(names, "hit") | rules | {".git/info/exclude": "mine\n.gitignore"})


def test_what_git_ignores_is_left_out_unless_it_is_asked_for(repo):
    space = Workspace(repo)
    assert space.list_files() == "keep.log\nsrc/b.log\nsrc/build/in"
    assert space.search_files("hit", "src") == "src/b.log:1: hit\nsrc/build/in:1: hit"
    assert (space.list_files("build"), space.search_files("hit", "a.log")) == ("build/out", "a.log:1: hit")
    assert len(Workspace(repo, gitignore=False).list_files().split()) == 10


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbfa\r\nb/\r\n", b"a  \n\n# caf\xe9\n[\n!\nb/"])
def test_a_gitignore_is_read_as_people_save_it(tmp_path, saved):
    assert Workspace(fill(tmp_path, {".gitignore": saved, "a": "", "b/c": ""})).list_files() == ".gitignore"


def test_a_gitignore_in_another_encoding_is_named(tmp_path):
    with pytest.raises(ToolError, match=r"src/\.gitignore is not UTF-8"):
        Workspace(fill(tmp_path, {"src/.gitignore": "a".encode("utf-16")})).list_files()


@pytest.mark.parametrize("seed", range(15))
def test_the_listing_agrees_with_git(tmp_path, seed):
    git, pick = needs.program("git"), random.Random(seed)
    folders, names = ["a", "b", "a.x"], ["c", "c.x", "d.y", "#e", "f g", "!h"]
    globs = [*folders, "c", "*", "**", "*.x", "?.y", "[a-c]", "[!a]*", "\\#e", "f g", "\\!h", "?"]

    def line():
        parts = "/".join(pick.choices(globs, k=pick.choice([1, 1, 1, 2, 3])))
        return pick.choice(["", "", "!", "/", "!/"]) + parts + pick.choice(["", "", "/", " "])

    places = ["".join(f"{each}/" for each in pick.choices(folders, k=n % 4)) for n in range(40)]
    fill(tmp_path, {place + pick.choice(names): "" for place in places * 2})
    fill(tmp_path, {f"{place}.gitignore": "\n".join(line() for _ in range(4)) for place in places[:7]})
    subprocess.run([git, "init", "-q"], cwd=tmp_path, check=True)
    command = [git, "ls-files", "-zo", "--exclude-per-directory=.gitignore"]
    expected = subprocess.check_output(command, cwd=tmp_path, text=True).split("\0")[:-1]
    assert sorted(Workspace(tmp_path).list_files().split("\n")) == (sorted(expected) or ["No file matches."])
