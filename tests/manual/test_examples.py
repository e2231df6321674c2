"""The examples that `make` starts. The others are tested beside their features."""

import re
import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from tests.support.command_line import wait_until
from tests.support.needs import ROOT, program


@pytest.mark.model
def test_the_demo_refunds_once():
    said = subprocess.check_output([sys.executable, ROOT / "examples/demo.py"], text=True)
    assert re.search(r"woken, completed.*the ledger: \['refunded order \d+'\]", said, re.DOTALL)


@pytest.mark.cluster
def test_the_cluster_starts_and_stops(tmp_path):
    program("initdb"), program("temporal")
    command, log = [sys.executable, ROOT / "examples/cluster/up.py", "--port", "0"], tmp_path / "log"
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as process:
        try:
            wait_until(lambda: log.read_text().count("Working on") == 2)
            url = wait_until(lambda: re.search(r"Serving on (\S+)", log.read_text()))[1]
            with urlopen(f"{url}/v1/health") as response:
                assert response.read() == b'{"status":"ok"}'
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
    with pytest.raises(OSError, match="refused"):
        urlopen(f"{url}/v1/health")
