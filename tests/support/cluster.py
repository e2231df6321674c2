"""Workers and a server on a real PostgreSQL and a real Temporal, each a process."""

import os
from contextlib import suppress

from stoic.testing import call
from tests.support.serving import Client, free_port, start_process

TOOLS = """
import asyncio, os

async def step(name: str, seconds: float):
    with open("ran", "a") as file:
        print(name, os.getpid(), file=file)
    await asyncio.sleep(seconds)
    return "stepped"
"""


def stepping(steps, seconds):
    def line(request):
        goal, done = request["messages"][0]["content"], sum(m["role"] == "tool" for m in request["messages"])
        return call("step", name=f"{goal}-{done}", seconds=seconds) if done < steps else "All done."

    return line


class Cluster:
    def __init__(self, folder, store_url, temporal, model, *agent_lines):
        self.folder, self.processes, self._port = folder, [], free_port()
        (folder / "mytools.py").write_text(TOOLS)
        lines = [
            f'store = "{store_url}"',
            f'temporal = {{ address = "{temporal.address}", task_queue = "q{os.urandom(4).hex()}" }}',
            '[[agents]]\nname = "helper"\ntools = ["mytools:step"]',
            f'model = {{ name = "openai:m", base_url = "{model.url}" }}',
        ]
        (folder / "stoic.toml").write_text("\n".join([*lines, *agent_lines]))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    def worker(self):
        self.processes.append(start_process("worker", cwd=self.folder))
        return self.processes[-1]

    def server(self):
        self.processes.append(start_process("serve", "--port", self._port, cwd=self.folder))
        return Client(f"http://127.0.0.1:{self._port}")

    def ran(self):
        """Each call that has started, with the id of its process."""
        with suppress(FileNotFoundError):
            return [
                (name, int(pid))
                for name, pid in map(str.split, (self.folder / "ran").read_text().splitlines())
            ]
        return []

    async def has_run(self, count):
        return len(self.ran()) >= count
