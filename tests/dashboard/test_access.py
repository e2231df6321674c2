"""The keyboard, small screens, and what axe-core checks."""

import pytest
from playwright.sync_api import expect

from stoic.memory import Journal
from tests.dashboard.site import (
    enter,
    long_run,
    post,
    press,
    record,
    run,
)
from tests.support.needs import npm_packages

VIEWS = {
    "": ".sessions a",
    "new": ".agent",
    "list": ".listing tbody a",
    "overview": ".bar a",
    "approvals": ".pending .aside",
    "memory": "article",
    "schedules": "article",
    "sessions/waits": ".pending",
    "sessions/table": ".markdown table",
    "sessions/table?q=total": "mark",
    "sessions/waits/timeline": ".span",
    "sessions/waits/context": ".bar",
    "sessions/waits/events": ".dense .call",
}


def visit_each_view(page, site):
    run(page, site, "Pay " + "x" * 300, "waits")
    for goal in ("Ask", "Form", "Wire"):
        run(page, site, goal)
    run(
        page,
        site,
        "Echo - a\n- b\n\n| Item | Total | Note | More |\n| - | - | - | - |\n| tea | 3 | x | y |",
        "table",
    )
    post(page, site, "agents/helper/memory", text="Likes tea.", sender="ann")
    post(page, site, "schedules", agent="helper", prompt="Report", cron="0 9 29 2 *")
    enter(page, site)
    for fragment, awaited in VIEWS.items():
        page.goto(f"{site.url}#/{fragment}")
        expect(page.locator(awaited).first).to_be_visible()
        yield fragment


def test_nothing_is_cut_off_at_320_pixels(page, site):
    page.set_viewport_size({"width": 320, "height": 700})
    overflowing = """[
        ...[...document.querySelectorAll("html, .scroll, nav, nav a")]
            .filter((each) => each.scrollWidth > each.clientWidth),
        ...[...document.querySelectorAll("nav a")].filter((each) => each.getBoundingClientRect().right > 320),
    ].map((each) => each.outerHTML.slice(0, 80))"""
    for fragment in visit_each_view(page, site):
        assert page.evaluate(overflowing) == [], fragment


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, site, theme):
    def faults():
        found = page.evaluate("axe.run().then((result) => result.violations)")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        return [
            (each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]
        ]

    page.add_init_script(path=npm_packages("axe-core") / "axe-core/axe.min.js")
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    page.goto(site.url)
    expect(page.get_by_label("Token")).to_be_visible()
    assert faults() == []
    for fragment in visit_each_view(page, site):
        assert faults() == [], fragment
    page.goto(f"{site.url}#/approvals")
    press(page.locator(".pending").first, "Deny…")
    assert faults() == []


def test_the_keys_scroll_after_a_shortcut(page, site):
    record(site, "long", long_run(200))
    site.run(Journal(site.store, "helper", embedder=None).add_many(f"Note {number}" for number in range(50)))
    enter(page, site, "sessions/long")
    expect(page.locator(".facts")).to_be_visible()
    for shortcut, awaited, key in (
        ("4", ".dense .call", "Space"),
        ("2", ".span", "PageDown"),
        ("m", "article", "Space"),
    ):
        page.keyboard.press(shortcut)
        expect(page.locator(awaited).first).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator("main .scroll")).not_to_have_js_property("scrollTop", 0)


def test_focus_stays_in_the_view_after_a_delete(page, site):
    for text in ("One", "Two"):
        post(page, site, "agents/helper/memory", text=text)
    run(page, site, "Hello", "s")
    enter(page, site, "memory")
    for left in (1, 0):
        expect(page.get_by_role("article")).to_have_count(left + 1)
        press(page.get_by_role("article").first, "Delete…")
        press(page.get_by_role("dialog"), "Delete")
        expect(page.get_by_role("article")).to_have_count(left)
        expect(page.locator("main :focus")).to_have_count(1)
    page.goto(f"{site.url}#/sessions/s")
    press(page, "Delete…")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator("aside :focus")).to_have_count(1)


def test_back_closes_a_dialog(page, site):
    enter(page, site, "memory")
    page.get_by_role("link", name="Schedules").click()
    press(page, "Add a schedule")
    page.go_back()
    expect(page.get_by_role("heading", name="Memory")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
