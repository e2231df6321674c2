"""Opens sessions of 1,000 and 10,000 turns in Chromium. It exits with 1 if the second takes 3 times as long.

See docs/benchmarks.md. It needs chromium on PATH.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from playwright.sync_api import Browser, sync_playwright

from tests.dashboard.site import TOKEN, long_run, record, serving

TURNS, ROUNDS, AT_MOST = (1000, 10_000), 9, 3
# The page times itself, since Playwright looks only now and then.
OPEN = """async (session) => {
    const painted = async (selector) => {
        do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        while (!document.querySelector(selector));
        return performance.now() - began;
    };
    const began = performance.now();
    location.hash = `#/sessions/${session}`;
    return [await painted(".call"), await painted(".tabs")];
}"""


def open_once(browser: Browser, url: str, session: str) -> list[float]:
    """Give the milliseconds until the transcript's end is drawn, and until the whole log has been read."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}#token={TOKEN}")
        page.locator(".sessions a").first.wait_for()
        return page.evaluate(OPEN, session)


def main() -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for turns in TURNS:
            record(site, str(turns), long_run(turns))
        rounds = [[open_once(browser, site.url, str(turns)) for turns in TURNS] for _ in range(ROUNDS)]
    ratios = []
    for stage, name in enumerate(("The end is drawn", "The whole log is read")):
        short, long = (median(each[size][stage] for each in rounds) for size in (0, 1))
        print(f"{name}: {short:.0f} ms and {long:.0f} ms, which is {long / short:.2f}×")
        ratios.append(long / short)
    return ratios[0] > AT_MOST


if __name__ == "__main__":
    sys.exit(main())
