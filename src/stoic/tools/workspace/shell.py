"""The shell tool.

The model reads the docstrings of `Shell`, and the keys of stored jobs hash them.
"""

from stoic.tools.tool import ToolError
from stoic.tools.workspace.process import Launcher


class Shell:
    """This is the shell tool, which tells the model how its command ended."""

    def __init__(self, launcher: Launcher, timeout: float) -> None:
        self._launcher, self._timeout = launcher, timeout

    async def shell(self, command: str) -> str:
        """Run a line in /bin/sh, and give its output. What it leaves running is stopped."""
        async with self._launcher.running(command) as process:
            code = await process.wait(self._timeout)
        output = process.take_output()
        if code is None:
            raise ToolError(f"{output}\nIt was killed after {self._timeout:g} seconds.".lstrip())
        if code:
            raise ToolError(f"{output}\nIt ended with exit code {code}.".lstrip())
        return output
