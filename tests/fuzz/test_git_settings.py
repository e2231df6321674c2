"""Holds what the isolation finds in a repository's configuration against what git finds there."""

import re
import subprocess

import pytest

from stoic.tools.isolation.git import controls, unusual
from tests.fuzz.cases import cases, mutated, soup
from tests.support.needs import program
from tests.support.workspaces import fill

IN_A_VALUE = ["a", "b", "a/b", " ", '"a b"', '"#"', '";a"', '""', "\\\\", '\\"', "\\t", "\\\n", "é"]
SYNTAX = [*'"\\#;[]= \t\r\n', "\\\n", "[core]", "pager = a", "\ufeff", "\x85", "\x0b"]
HOOKS = '[core]\nhooksPath = "my#hooks"'
PLAIN = '[core]\n\tbare = false\n[user]\n\tname = Ann\n[remote "origin"]\n\turl = ../a\n'


@pytest.fixture
def listed(tmp_path):
    """Writes the configuration, and gives its keys and values as git reads them."""
    git, file = program("git"), tmp_path / ".git/config"
    file.parent.mkdir()

    def listed(text):
        file.write_bytes(text.encode())
        done = subprocess.run([git, "config", "--file", file, "--list", "--null"], capture_output=True)
        pairs = done.stdout.decode().split("\0")[:-1] if done.returncode == 0 else []
        return [each.partition("\n")[::2] for each in pairs]

    return listed


def spaced(path):
    """Older gits turn a tab inside a value into a space."""
    return re.sub(r"[\t\r]", " ", str(path))


def setting(rng):
    section, key = rng.choice(
        (("core", "hooksPath"), ("include", "path"), ('includeIf "onbranch:]"', "PATH"))
    )
    gap, end = rng.choice(("\n\t", "\n", " ", "")), rng.choice(("\n", "\r\n", " # a\n", "; a\\\n"))
    return f"[{section}]{gap}{key}{rng.choice(('=', ' = '))}a{soup(rng, IN_A_VALUE, 3)}{end}"


def test_each_folder_of_hooks_and_each_included_file_is_guarded(tmp_path, listed):
    found = 0
    for rng in cases(150):
        text = setting(rng) + setting(rng)
        pairs = listed(text := mutated(rng, text, SYNTAX) if rng.random() < 0.5 else text)
        hooks, files = (list(map(spaced, each)) for each in controls(tmp_path))
        for key, value in pairs:
            found += 1
            if value and key == "core.hookspath":
                assert spaced(tmp_path / value) in hooks, text
            elif value and key.endswith(".path"):
                assert spaced(tmp_path / ".git" / value) in files, text
    assert found > 150


def test_a_configuration_that_passes_as_plain_has_no_other_keys(tmp_path, listed):
    plain = 0
    for rng in cases(150):
        text = mutated(rng, PLAIN, SYNTAX)
        keys = {key.rpartition(".")[2] for key, _ in listed(text)}
        if tmp_path / ".git/config" not in unusual(tmp_path / ".git"):
            plain += 1
            assert keys <= {"bare", "name", "url"}, text
    assert plain > 10


@pytest.mark.parametrize(
    "files",
    [
        {".git/config": HOOKS.replace("\n", " ")},
        {
            ".git/config": "[include]\npath = ../a/one",
            "a/one": "[include]\npath = one\npath = two",
            "a/two": HOOKS,
        },
        {".git/config": HOOKS + "\\"},
        {".git/config": "", ".git/config.worktree": HOOKS},
        {".git": "gitdir: main/worktrees/a", "main/worktrees/a/commondir": "../..\n", "main/config": HOOKS},
    ],
    ids=[
        "beside its section",
        "included",
        "continued at the end",
        "for one working tree",
        "of the main working tree",
    ],
)
def test_a_folder_of_hooks_is_found_wherever_it_is_named(tmp_path, files):
    assert tmp_path / "my#hooks" in controls(fill(tmp_path, files))[0]
