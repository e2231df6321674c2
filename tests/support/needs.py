"""Things outside the project that some tests need. A missing one skips the test, or fails it in CI.

A program that is on PATH but cannot do its job counts as missing.
"""

import json
import os
import re
import shutil
import socket
import subprocess
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# The oldest version that will serve, and how to read it.
OLDEST = {
    "bwrap": {"oldest": "0.8"},
    "chromium": {"oldest": "123"},
    "ollama": {"oldest": "0.24", "server_variable": "OLLAMA_HOST"},
    "openssl": {"oldest": "1.1.1", "argument": "version"},
    # conda-forge's build calls itself 0.0.0, but names its server's version.
    "temporal": {"oldest": "1.24", "after": "Server "},
}
# Each npm program's package, whose version .ci/package.json gives, and the oldest Node that runs it.
FROM_NPM = {
    "conformance": ("@modelcontextprotocol/conformance", "22"),
    "esbuild": ("esbuild", "22"),  # The packages beside it need this Node.
    "gemini": ("@google/gemini-cli", "20"),
    "jco": ("@bytecodealliance/jco", "20"),
    "mcp-server-everything": ("@modelcontextprotocol/server-everything", "20"),
    "mcp-server-filesystem": ("@modelcontextprotocol/server-filesystem", "20"),
    "pyright": ("pyright", "14"),
}


class Unfit(Exception):
    """A program cannot do what the tests need. The message says why."""


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(name):
    """Give the path of the program, if the first of that name on PATH will serve."""
    if name == "initdb":
        from tests.support.postgres import installation  # It imports this module.

        return str(installation().folder / name)
    path = shutil.which(name) or missing(f"needs {name} on PATH")
    if fault := _fault(name, path, shutil.which("node")):
        missing(f"needs a {name} that will serve: {fault}")
    return path


def npm_packages(*names):
    """Give the `node_modules` that has these, as .ci/package.json pins them. Its `.bin` must be on PATH."""
    pinned = json.loads((ROOT / ".ci/package.json").read_text())["dependencies"]
    folder = Path(program("esbuild")).parents[1]
    for name in names:
        manifest, version = folder / name / "package.json", pinned[name].rpartition("@")[2]
        if not (manifest.is_file() and json.loads(manifest.read_bytes())["version"] == version):
            missing(f"needs npm's {name}@{pinned[name]} in {folder}")
    return folder


def shared(name):
    path = ROOT.parent / "shared" / name
    return path if path.exists() else missing(f"needs the data in ../shared/{name}")


def all_on_path(name):
    found = (shutil.which(name, path=folder) for folder in os.get_exec_path())
    return [Path(path).absolute() for path in dict.fromkeys(found) if path]


def output_of(*command, **options):
    """Give what a trial of a program prints, or raise `Unfit`."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=120, **options
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unfit(f"{command[0]} does not run ({error})") from None
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split())[:300]
        raise Unfit(f"{command[0]} failed ({said or done.returncode})")
    return done.stdout


def is_older(version, other):
    return [*map(int, version.split("."))] < [*map(int, other.split("."))]


def check_version(path, oldest, *, argument="--version", after="", server_variable=None):
    """A client that would tell its server's version is sent to a port of ours where nothing listens."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = {server_variable: "{}:{}".format(*deaf.getsockname())} if server_variable else {}
        said = output_of(path, argument, env=os.environ | env)
    found = re.search(rf"(?<={after})\d+(\.\d+)*", said)
    if not found:
        raise Unfit(f"{path} does not tell its version")
    if is_older(found[0], oldest):
        raise Unfit(f"{path} is version {found[0]}, older than {oldest}")


@cache
def _fault(name, path, node):
    try:
        if name in OLDEST:
            check_version(path, **OLDEST[name])
        if name == "bwrap":  # It needs user namespaces, which a machine may forbid.
            output_of(
                path, "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true"
            )
        if name == "ps":  # BusyBox's cannot look up a process.
            output_of(path, "-o", "stat=", "-p", str(os.getpid()))
        if name in FROM_NPM:
            package, oldest_node = FROM_NPM[name]
            _check_package(path, package)
            check_version(node or "node", oldest_node)
    except Unfit as error:
        return str(error)
    return None


def _check_package(path, package):
    """The tests know the tools and the output of one version."""
    pinned = json.loads((ROOT / ".ci/package.json").read_text())["dependencies"][package]
    files = (folder / "package.json" for folder in Path(path).resolve().parents)
    manifests = (json.loads(file.read_bytes()) for file in files if file.is_file())
    if not any((each.get("name"), each.get("version")) == (package, pinned) for each in manifests):
        raise Unfit(f"{path} is not from npm's {package}@{pinned}")
