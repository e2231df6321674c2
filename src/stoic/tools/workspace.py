"""The built-in tools that work in one folder."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

from stoic.kernel.errors import UsageError
from stoic.tools.files import Files
from stoic.tools.function import tool
from stoic.tools.shell import Shell
from stoic.tools.tool import Tool, ToolOptions


class Workspace:
    """Give an agent only those that it needs.

        repo = Workspace("./repo")
        Agent(model, tools=[repo.read_file, repo.search_files])

    The file tools cannot leave the folder. `shell` starts there, but is no sandbox.
    """

    read_file: Tool
    list_files: Tool
    search_files: Tool
    write_file: Tool
    edit_file: Tool
    shell: Tool

    def __init__(self, root: str | os.PathLike[str], *, shell_timeout: float = 120) -> None:
        self.root = Path(root).expanduser().resolve()
        if not self.root.is_dir():
            raise UsageError(f"The workspace {self.root} is not a folder.")
        if not (isinstance(shell_timeout, int | float) and shell_timeout > 0):
            raise UsageError(f"shell_timeout must be seconds above zero, not {shell_timeout!r}.")
        files = Files(self.root)
        self.read_file = self._tool(files.read_file, idempotent=True, needs="fs:read")
        self.list_files = self._tool(files.list_files, idempotent=True, needs="fs:read")
        self.search_files = self._tool(files.search_files, idempotent=True, needs="fs:read")
        self.write_file = self._tool(files.write_file, needs="fs:write")
        self.edit_file = self._tool(files.edit_file, needs="fs:write")
        self.shell = self._tool(Shell(self.root, shell_timeout).shell, needs="shell:execute")

    def _tool(self, function: Callable[..., Any], **options: Unpack[ToolOptions]) -> Tool:
        made = tool(function, **options)
        made._root = self.root
        return made
