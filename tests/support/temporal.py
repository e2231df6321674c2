"""Temporal's development server, on loopback."""

import subprocess

from tests.support.command_line import wait_until
from tests.support.needs import program
from tests.support.serving import free_port


class Temporal:
    def __init__(self, folder, *options):
        self._folder, self._port = folder, free_port()
        self._options = options
        self.address = f"127.0.0.1:{self._port}"
        self.start()

    def start(self):
        command = [program("temporal"), "server", "start-dev", "--ip", "127.0.0.1", "--port", str(self._port)]
        options = ["--headless", "--db-filename", self._folder / "temporal.db", "--log-level", "never"]
        self._process = subprocess.Popen(
            [*command, *options, *self._options], stdout=subprocess.DEVNULL, start_new_session=True
        )
        wait_until(lambda: self.command("operator", "namespace", "describe", "-n", "default").returncode == 0)

    def command(self, *arguments):
        return subprocess.run(
            [program("temporal"), *arguments, "--address", self.address], capture_output=True, text=True
        )

    def stop(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.stop()
        self.start()
