"""The suite uses the programs on PATH that will serve, and skips with the reason where none will."""

import json
import os

import pytest

from tests.support.guests import rust_compiler
from tests.support.needs import ROOT, program
from tests.support.postgres import installation


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    return tmp_path


def fake(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("name", "scripts", "reason"),
    [
        ("initdb", {}, "needs PostgreSQL 14 or newer"),
        ("initdb", {"initdb": ""}, "postgres does not run"),
        ("initdb", {"initdb": "", "postgres": "echo 'postgres (PostgreSQL) 13.9'"}, "13.9, older than 14"),
        ("initdb", {"initdb": "exit 1", "postgres": "echo 'postgres (PostgreSQL) 19beta1'"}, "not serve"),
        ("chromium", {"chromium": "echo 'install the snap' >&2; exit 1"}, "install the snap"),
        ("ollama", {"ollama": "echo 'ollama version is 0.3.14'"}, "0.3.14, older than"),
        ("temporal", {"temporal": "echo 'temporal version 9.0.0 (Server 1.20.1)'"}, "1.20.1, older than"),
        ("ps", {"ps": "echo 'invalid option -- p' >&2; exit 1"}, "invalid option"),
        ("gemini", {"gemini": ""}, "is not from npm's @google/gemini-cli"),
    ],
)
def test_a_program_that_will_not_serve_skips_or_fails_in_ci(folder, monkeypatch, name, scripts, reason):
    monkeypatch.setenv("PATH", str(folder))
    for each, script in scripts.items():
        fake(folder / each, script)
    with pytest.raises(pytest.skip.Exception, match=reason):
        program(name)
    monkeypatch.setenv("CI", "true")
    with pytest.raises(pytest.fail.Exception, match=reason):
        program(name)


def test_an_npm_program_needs_its_own_node(folder, monkeypatch):
    package = "@modelcontextprotocol/conformance"
    version = json.loads((ROOT / ".ci/package.json").read_text())["dependencies"][package]
    (folder / "package.json").write_text(json.dumps({"name": package, "version": version}))
    fake(folder / "conformance", "")
    fake(folder / "old/node", "echo v20.20.2")
    fake(folder / "new/node", "echo v24.1.0")
    monkeypatch.setenv("PATH", f"{folder}:{folder / 'new'}")
    assert program("conformance") == str(folder / "conformance")
    monkeypatch.setenv("PATH", f"{folder}:{folder / 'old'}")
    with pytest.raises(pytest.skip.Exception, match="older than 22"):
        program("conformance")


def test_a_rustc_without_a_toolchain_is_passed_over(folder, monkeypatch):
    fake(folder / "shim/rustc", "echo 'no default is configured' >&2; exit 1")
    fake(folder / "whole/rustc", "")
    monkeypatch.setenv("PATH", f"{folder / 'shim'}:{folder / 'whole'}")
    assert rust_compiler() == folder / "whole/rustc"
    monkeypatch.setenv("PATH", str(folder / "shim"))
    with pytest.raises(pytest.skip.Exception, match="no default is configured"):
        rust_compiler()


@pytest.mark.cluster
def test_an_initdb_without_a_server_is_passed_over(tmp_path, monkeypatch):
    real = installation()
    fake(tmp_path / "initdb", "")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert installation() == real
