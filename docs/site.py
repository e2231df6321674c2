"""MkDocs hooks that add the README, the reference and the linked source files to the site."""

import importlib
import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
PACKAGES = [
    "stoic",
    "stoic.tools",
    "stoic.governance",
    "stoic.providers",
    "stoic.storage",
    "stoic.memory",
    "stoic.harness",
    "stoic.server",
    "stoic.server.chat",
    "stoic.acp",
    "stoic.sandbox",
    "stoic.guest",
    "stoic.testing",
]
# Users meet these in signatures, and never import them.
ALSO = {
    "stoic": [
        "agent.arguments.RunOptions",
        "runtime.stream.Stream",
        "agent.think.Think",
        "agent.conversation.Conversation",
        "workflows.workflow.WorkflowOptions",
    ],
    "stoic.tools": ["tool.ToolOptions", "hosted.HostedOptions"],
    "stoic.providers": ["hosted.Options"],
}
OUTSIDE_DOCS = {"README.md": "index.md", "CONTRIBUTING.md": "contributing.md"}
# Code comes first, so that a link inside it is left alone.
CODE_OR_LINK = re.compile(r"(`+).*?\1|(?<=\]\()(?!https?:)(?P<path>[^)#]+)", re.DOTALL)


def on_config(config):
    """Make the menu from the README's table of pages."""
    table = (ROOT / "README.md").read_text("utf-8").partition("\n## Manual")[2]
    topics = {
        topic: [place(path) for path in re.findall(r"\]\((.*?)\)", links)]
        for topic, links in re.findall(r"(?m)^\| (.*?) \| (\[.*) \|$", table)
    }
    topics["Reference"].append({"Python API": [{name: f"api/{name}.md"} for name in PACKAGES]})
    config.nav = [{"Home": "index.md"}, *({topic: pages} for topic, pages in topics.items())]


def on_files(files, config):
    pages, linked = {f"api/{name}.md": reference(name) for name in PACKAGES}, set()
    for source in [*OUTSIDE_DOCS, *(f"docs/{file.src_uri}" for file in files.documentation_pages())]:
        pages[place(source)] = relinked(source, linked)
    for path in linked:
        if place(path).startswith("source/") and (ROOT / path).is_file():
            pages[place(path)] = listing(path)
    for uri, content in pages.items():
        if original := files.get_file_from_path(uri):
            files.remove(original)
        files.append(File.generated(config, uri, content=content))


def place(path):
    """Give the site's page for a file of the repository."""
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return OUTSIDE_DOCS.get(path, f"source/{path}.md")


def relinked(source, linked):
    """Point a page's links into the site, and add the files that they name to `linked`."""

    def relink(match):
        if not match["path"]:
            return match[0]
        linked.add(path := posixpath.normpath(posixpath.join(posixpath.dirname(source), match["path"])))
        return place(path)

    return CODE_OR_LINK.sub(relink, (ROOT / source).read_text("utf-8"))


def listing(path):
    return f"# {path}\n\n`````{Path(path).suffix[1:]}\n{(ROOT / path).read_text('utf-8')}\n`````\n"


def reference(name):
    package = importlib.import_module(name)
    paths = [
        *(path_of(package, each) for each in package.__all__),
        *(f"{name}.{each}" for each in ALSO.get(name, ())),
    ]
    entries = [f"::: {path}" for path in paths]
    # A search should find the manual's page on a word before the members of that name.
    return "\n\n".join(["---\nsearch: {boost: 0.1}\n---", f"# {name}", package.__doc__, *entries])


def path_of(package, name):
    """The public path of `tool` would lead to the module of that name."""
    return "stoic.tools.function.tool" if name == "tool" else f"{package.__name__}.{name}"
