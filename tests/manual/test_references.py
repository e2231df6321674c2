"""The manual's links, commands and configuration files are real."""

import re
import runpy
import shlex

import pytest
import typer

from stoic.cli.app import app
from stoic.config.schema import load_config
from stoic.harness.cases import load_cases
from tests.manual.pages import FENCED, PAGES, blocks
from tests.promises.test_public_api import PACKAGES
from tests.support.needs import ROOT

STOIC = typer.main.get_command(app)
AN_AGENT = '[[agents]]\nname = "given"\nmodel = "local"\n'


def prose(path):
    return FENCED.sub("", path.read_text("utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    path = PAGES[page]
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(path))):
        target = path.parent / file if file else path
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\((?:docs/)?([\w-]+)\.md", prose(PAGES["README"]))
    assert {*listed, "README"} == set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_flags_exist(page):
    lines = re.findall(r"(?m)(?:^(?:\w+=\S+ )*|[|&] )stoic ([a-z].*)", "".join(blocks(page, "sh")))
    for line in [*lines, *re.findall(r"`stoic ([a-z].*?)`", prose(PAGES[page]))]:
        command, words = STOIC, shlex.split(re.split(r" [|&]", line)[0], comments=True)
        while hasattr(command, "commands") and words:
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= {*flags, "--help"}, line


def test_the_reference_has_every_public_package():
    site = runpy.run_path(str(ROOT / "docs/site.py"))
    assert set(site["PACKAGES"]) == {f"stoic{each}" for each in PACKAGES}


def test_every_command_is_described():
    described = set(re.findall(r"`(\w+)", prose(PAGES["command-line"])))
    assert set(STOIC.commands) <= described


@pytest.mark.parametrize(
    "text",
    [pytest.param(text, id=page) for page in PAGES for text in blocks(page, "toml")],
)
def test_configuration_loads(text, tmp_path):
    path = tmp_path / "stoic.toml"
    if "[[cases]]" in text:
        path.write_text(text)
        assert load_cases(path)
        return
    if "[[agents]]" not in text:
        text = AN_AGENT + text if re.match(r"\[agents\.|endpoints|governance\.", text) else text + AN_AGENT
    path.write_text(text)
    assert len(load_config(path).entries) == text.count("[[agents]]")
