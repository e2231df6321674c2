"""A workspace gives an agent tools for the files of one folder, and a shell that starts there."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from stoic.kernel.errors import UsageError
from stoic.tools.executor import Executor, LocalExecutor
from stoic.tools.function import FunctionTool, tool
from stoic.tools.isolation.guards import Guards
from stoic.tools.isolation.policy import Isolation, confinement_of
from stoic.tools.tool import Tool, ToolOptions, check_seconds, invoker_of
from stoic.tools.web.allowlist import Endpoint
from stoic.tools.workspace.background import CONTROLS, BackgroundShell
from stoic.tools.workspace.files import Files
from stoic.tools.workspace.hidden import Hidden
from stoic.tools.workspace.instructions import FolderInstructions
from stoic.tools.workspace.shell import Launcher, Shell
from stoic.tools.workspace.tree import Tree

_READ_FILE_AS_RELEASED = "Read a text file, a page at a time. Each line comes after its number and a tab."


class Workspace:
    """A workspace has tools that work in one folder. Give an agent only those that it needs.

        repo = Workspace("./repo")
        Agent(model, tools=[repo.read_file, repo.search_files])

    The file tools cannot leave the folder. `shell` starts there, and is no sandbox unless `isolate` is
    set. It then reaches only the hosts of `network`. No tool reaches what `hide` covers, so with that
    there is a shell only if it is isolated.
    """

    read_file: Tool
    list_files: Tool
    search_files: Tool
    write_file: Tool
    edit_file: Tool
    shell: FunctionTool[..., Any]

    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        shell_timeout: float = 120,
        hide: Iterable[str | os.PathLike[str]] = (),
        gitignore: bool = True,
        agents_md: bool = True,
        background_commands: int = 0,
        isolate: bool | Isolation = False,
        network: Iterable[str | Endpoint] = (),
        executor: Executor | None = None,
    ) -> None:
        self.root = Path(root).expanduser().resolve()
        if not self.root.is_dir():
            raise UsageError(f"The workspace {self.root} is not a folder.")
        check_seconds("shell_timeout", shell_timeout)
        if type(background_commands) is not int or background_commands < 0:
            raise UsageError(
                f"background_commands= takes a count, such as 4, not {background_commands!r:.80}."
            )
        if isolate and executor:
            raise UsageError("Give isolate= or executor=, not both: each decides where commands run.")
        description = None
        if confinement := confinement_of(isolate, network):
            from stoic.tools.isolation.bubblewrap import IsolatedExecutor  # It imports only on Linux.

            Guards(self.root, confinement)  # This refuses a folder that cannot be isolated.
            executor = IsolatedExecutor(confinement)
            description = f"{Shell.shell.__doc__} {executor.description}"
        executor = executor or LocalExecutor()
        if isinstance(executor, type) or not callable(getattr(executor, "launch", None)):
            raise UsageError(f"executor= takes an object with a method launch, not {executor!r:.80}.")
        hidden = Hidden(self.root, hide)

        def tree() -> Tree:
            refusal = Guards(self.root, confinement).refusal if confinement else None
            return Tree(self.root, hidden, gitignore=gitignore, refusal=refusal)

        files = Files(tree)
        self.read_file = self._tool(files.read_file, idempotent=True, needs="fs:read")
        invoker_of(self.read_file).released_description = _READ_FILE_AS_RELEASED
        self.list_files = self._tool(files.list_files, idempotent=True, needs="fs:read")
        self.search_files = self._tool(files.search_files, idempotent=True, needs="fs:read")
        invoker_of(self.search_files).new_parameters = ("regex",)
        self.write_file = self._tool(files.write_file, needs="fs:write")
        self.edit_file = self._tool(files.edit_file, needs="fs:write")
        launcher = Launcher(executor, self.root, hidden)
        shell = Shell(launcher, shell_timeout)
        run_line = (
            BackgroundShell(shell, launcher, background_commands).shell
            if background_commands
            else shell.shell
        )
        if not hidden or getattr(executor, "hides_files", False) is True:
            self.shell = self._tool(run_line, description, needs="shell:execute")
            invoker_of(self.shell).companions = CONTROLS if background_commands else ()
        if agents_md:
            instructions = FolderInstructions(self.root, tree, self.read_file)
            for each in vars(self).values():
                if isinstance(each, Tool):
                    invoker_of(each).before = instructions.enter

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name == "shell" and "root" in vars(self):
                raise UsageError(
                    "This shell could read what hide= covers. Set isolate=True, give an executor that hides "
                    "files, or do without the shell."
                )
            raise AttributeError(f"A workspace has no {name!r}.", name=name, obj=self)

    def _tool(
        self, function: Callable[..., Any], description: str | None = None, **options: Unpack[ToolOptions]
    ) -> FunctionTool[..., Any]:
        made = tool(function, description=description, **options)
        invoker_of(made).root = self.root
        return made
