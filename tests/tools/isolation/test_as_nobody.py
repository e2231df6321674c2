"""The kernel treats root apart, so a suite that runs as root runs these tests again as `nobody`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.needs import ROOT, program

FILES = ("test_files.py", "test_bounds.py", "test_network.py", "test_work.py")


def opened(*folders):
    """Give bubblewrap's options that show these folders to anyone, without the rest of a private parent."""
    private, words = {}, []
    for folder in sorted({Path(each).resolve() for each in folders}):
        if closed := [each for each in folder.parents if not each.stat().st_mode & 0o001]:
            private[closed[-1]] = None
            words += ["--dir", folder, "--ro-bind", folder, folder]
    return [*(word for each in private for word in ("--tmpfs", each)), *words]


def test_the_limits_hold_and_work_succeeds_as_nobody():
    if os.name != "posix" or os.getuid() != 0:
        pytest.skip("the suite is not root, so the other tests show this")
    view = [program("bwrap"), "--dev-bind", "/", "/", *opened(ROOT, sys.prefix, sys.base_prefix)]
    nobody = [program("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"]
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, 65534, 65534)
        options = [
            "-q",
            "-p",
            "no:cacheprovider",
            "-p",
            "asyncio",
            "-p",
            "timeout",
            f"--basetemp={folder}/tests",
        ]
        tests = [
            sys.executable,
            "-m",
            "pytest",
            *options,
            *(Path(__file__).with_name(each) for each in FILES),
        ]
        env = os.environ | {"HOME": folder, "TMPDIR": folder, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run([*view, *nobody, *tests], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
