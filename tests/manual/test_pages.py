"""Each page opens with its purpose and a whole example, and has a test that runs its Python."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual.pages import GUIDES, PAGES, blocks, name_of_test
from tests.support.needs import ROOT

WITH_PYTHON = [page for page in PAGES if blocks(page, "python") and page not in GUIDES]
FOR_CONTRIBUTORS = {"architecture", "CONTRIBUTING"}


def test_every_page_with_code_has_a_test():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert [page for page in WITH_PYTHON if f"def {name_of_test(page)}(" not in tests] == []


@pytest.mark.parametrize("page", sorted(PAGES.keys() - FOR_CONTRIBUTORS))
def test_a_page_opens_with_what_it_is_for(page):
    assert re.match(r"# .*\n\n[^#|\n-](?!``)", PAGES[page].read_text("utf-8"))


@pytest.mark.parametrize("page", [page for page in WITH_PYTHON if page not in FOR_CONTRIBUTORS])
def test_the_first_example_is_a_whole_script(page):
    script = blocks(page, "python")[0]
    compile(script, page, "exec")
    undefined_names = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", "-"]
    checked = subprocess.run(undefined_names, input=script, text=True, capture_output=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize("page", GUIDES)
def test_a_guide_quotes_its_example(page):
    def unindented(code):
        return re.sub(r"(?m)^ +", "", code)

    example = "".join((ROOT / "examples" / file).read_text("utf-8") for file in GUIDES[page])
    assert [code for code in blocks(page, "python") if unindented(code) not in unindented(example)] == []
