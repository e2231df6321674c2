"""A small coding agent. It reads freely, and asks before it changes a file or runs an unlisted command.

cd your-repository
MODEL=openai:gpt-6.1-terra stoic run --agent path/to/coding_agent.py:agent "Make the tests pass"
"""

import os

from stoic import Agent, Limits
from stoic.governance import Governance
from stoic.tools import Workspace, ask_user

repo = Workspace(".")

agent = Agent(
    os.environ.get("MODEL", "local"),
    name="coder",
    instructions="You change code with care. Read before you edit, and run the tests afterwards.",
    tools=[
        repo.read_file,
        repo.list_files,
        repo.search_files,
        repo.write_file,
        repo.edit_file,
        repo.shell,
        ask_user,
    ],
    governance=Governance(
        allow=["read_file", "list_files", "search_files", "ask_user", "shell(git status)", "shell(git diff)"],
        deny=["shell(git push *)", "shell(sudo *)", "*_file(.git/*)"],
        default="ask",
        unreadable="ask",
    ),
    limits=Limits(turns=100),
)
