"""Makes folders of files, and has a scripted agent use a workspace's tools on them."""

from stoic import Limits
from tests.support.agents import results, scripted

FILE_TOOLS = ("read_file", "list_files", "search_files", "write_file", "edit_file")


def fill(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def file_tools(space):
    return [getattr(space, name) for name in FILE_TOOLS]


async def use(space, *calls):
    """Give the results of the calls, which are made one to a turn."""
    agent = scripted(*calls, "Done.", tools=file_tools(space))
    return results(await agent.run("Go", limits=Limits(context=400_000)))
