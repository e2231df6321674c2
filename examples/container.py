"""A coding agent whose commands run in a container, with Docker or Podman.

cd your-repository
ENGINE=podman IMAGE=python:3.13 stoic run --agent path/to/container.py:agent "Make the tests pass"
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from stoic import Agent
from stoic.tools import Launch, ShellCommand, Workspace


@dataclass
class Container:
    """This executor runs each command in a new container, which has the workspace and no network."""

    image: str
    engine: str = "docker"
    longest_seconds: int = 3600
    """The container ends by itself after this long, in case Stoic is killed."""
    hides_files = False

    @asynccontextmanager
    async def launch(self, command: ShellCommand) -> AsyncIterator[Launch]:
        name, folder = f"stoic-{os.urandom(8).hex()}", command.folder
        options = ["--name", name, "--rm", "--network=none", "--cap-drop=ALL", "--workdir", str(folder)]
        options += ["--user", f"{os.getuid()}:{os.getgid()}", "--volume", f"{folder}:{folder}"]
        if self.engine == "podman" and os.getuid():
            options.append("--userns=keep-id")
        # Your own git would run the hooks that a command had written.
        if (folder / ".git").exists():
            options += ["--volume", f"{folder}/.git:{folder}/.git:ro"]
        line = ["timeout", "-s", "KILL", str(self.longest_seconds), "sh", "-c", command.line]
        try:
            yield Launch([self.engine, "run", *options, self.image, *line])
        finally:
            # Stoic has killed the engine's client, which does not stop the container.
            silent = asyncio.subprocess.DEVNULL
            killing = await asyncio.create_subprocess_exec(
                self.engine, "kill", name, stdout=silent, stderr=silent
            )
            await killing.wait()


container = Container(os.environ.get("IMAGE", "python:3.13"), os.environ.get("ENGINE", "docker"))
repo = Workspace(".", executor=container)
agent = Agent(os.environ.get("MODEL", "local"), name="coder", tools=[repo.shell])
