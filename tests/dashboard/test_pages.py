"""The list, the overview, memory and schedules."""

import re
import time
from datetime import UTC, datetime

from playwright.sync_api import expect

from stoic.kernel.errors import ProviderError
from stoic.memory import Journal
from stoic.storage.schedules import Schedules, new_schedule
from tests.dashboard.site import (
    ACCOUNT,
    enter,
    get,
    long_run,
    lose_the_next_reply,
    post,
    press,
    record,
    run,
)


def fail(page, site, *sessions):
    site.model.failure = ProviderError("The key was refused (401).", "auth")
    for session in sessions:
        assert run(page, site, f"Fail {session}", session)["status"] == "error"
    site.model.failure = None


def titles(page):
    return page.locator(".listing tbody a")


def test_search_reads_goals_replies_and_calls_and_escape_clears_it(page, site):
    run(page, site, f"Long {'x ' * 100} ÜBERWEISUNG", "goal")
    run(page, site, "Pay", "call")
    run(page, site, "Delegate", "boss")
    enter(page, site)
    found, box = page.locator(".sessions .title"), page.get_by_label("Search sessions")
    for text, titles in (
        ("überweisung", ["Long"]),
        (f"rent {ACCOUNT}", ["Pay"]),
        ("look around", ["Delegate", "Look"]),
    ):
        box.fill(text)
        for title in titles:
            expect(found.filter(has_text=title)).to_be_visible()
        expect(found).to_have_count(len(titles))
    box.press("Escape")
    expect(box).to_have_value("")
    expect(found).to_have_count(3)
    assert "q=" not in page.url


def test_the_list_sorts_and_takes_a_range_of_dates(page, site):
    record(site, "Old", long_run(9))
    for goal in ("Pay", "Apples"):
        run(page, site, goal)
    enter(page, site, "list")
    expect(titles(page)).to_have_text(["Apples", "Pay", "Old"])
    for column, first in (("Cost", "Old"), ("Session", "Apples"), ("Session", "Pay")):
        press(page, column)
        expect(titles(page).first).to_have_text(first)
    for label in ("Updated from", "To"):
        page.get_by_label(label, exact=True).fill(time.strftime("%F", time.localtime(1_700_000_003)))
    expect(titles(page)).to_have_text(["Old"])
    page.reload()
    expect(titles(page)).to_have_text(["Old"])
    expect(page.get_by_label("To", exact=True)).to_have_value(re.compile("2023-11-1[45]"))


def test_all_that_failed_are_woken_at_once_and_others_are_stopped_and_deleted(page, site):
    fail(page, site, *map(str, range(102)))
    run(page, site, "Pay", "waits")
    enter(page, site, "list?status=error")
    dialog = page.get_by_role("dialog")
    press(page, "Select all that match")
    press(page, "Wake 102…")
    press(dialog, "Wake")
    expect(dialog).to_have_count(0, timeout=60_000)
    page.mouse.move(0, 0)
    expect(page.get_by_text("No session matches")).to_be_visible(timeout=60_000)
    page.get_by_label("Search sessions").last.fill("pay")
    page.get_by_label("Status").last.select_option("")
    expect(titles(page)).to_have_text(["Pay"])
    for verb, then in (("Stop", "Stopped"), ("Delete", "No session matches")):
        page.get_by_label("Select Pay").check()
        press(page, f"{verb} 1…")
        press(dialog, verb)
        expect(dialog).to_have_count(0)
        page.mouse.move(0, 0)
        expect(page.locator(".listing tbody, main .empty").filter(has_text=then)).to_be_visible()
    assert len(get(page, site, "sessions?limit=1000")["sessions"]) == 102


def test_the_overviews_charts_lead_to_their_sessions(page, site):
    fail(page, site, "broken")
    run(page, site, "Pay")
    post(page, site, "agents/helper/runs?tenant=acme", goal="For acme", wait=True)
    record(site, "Dear", long_run(3), start=int(time.time() * 1000) - 60_000)
    enter(page, site, "overview")
    expect(page.locator("figcaption")).to_have_text(
        ["Runs4", "Failures2", "Waits for a person1", "Cost$0.0030"]
    )
    for by, label, listed in (
        ("agent", "Waits for a person of helper", ["Pay"]),
        ("model", "Failures of scripted", ["Fail broken"]),
        ("model", "Cost of big", ["Dear"]),
        ("tenant", "Runs of acme", ["For acme"]),
    ):
        page.goto(f"{site.url}#/overview")
        page.get_by_label("Group by").select_option(by)
        page.get_by_role("link", name=label).click()
        expect(titles(page)).to_have_text(listed)


def journal(site):
    return Journal(site.store, "helper", embedder=None)


def test_each_filter_of_memory_shows_all_that_matches_and_a_sender_is_forgotten(page, site):
    owners = [("ann", None), ("ann", "shop"), ("bo", "shop"), (None, "shop"), (None, None)]
    site.run(
        journal(site).add_many(
            {"text": f"Of {who} in {where}", "sender": who, "project": where} for who, where in owners
        )
    )
    post(page, site, "agents/helper/conversations", message="Hello", sender="ann", wait=True)
    enter(page, site, "memory?project=shop&q=of")
    texts = page.locator("article > p", has_text=re.compile("^Of "))
    expect(texts).to_have_count(3)
    page.get_by_label("Project").press("Escape")
    page.get_by_label("Sender").fill("ann")
    expect(texts).to_have_text([re.compile("Of ann")] * 2)
    press(page, "Forget this sender…")
    press(page.get_by_role("dialog"), "Forget")
    expect(page.get_by_text("Forgot ann, and deleted 1 session")).to_be_visible()
    expect(page.get_by_text("No memory matches")).to_be_visible()
    assert sorted(each.sender or "" for each in site.run(journal(site).entries())) == ["", "", "bo"]


def test_the_operator_is_told_that_a_sender_is_a_tenants_and_forgets_them_there(page, site):
    site.run(site.helper.run("Hello", tenant="acme", sender="ann"))
    post(page, site, "agents/helper/memory?tenant=acme", text="Likes tea.", sender="ann")
    enter(page, site, "memory?sender=ann")
    for tenant, said in (("", "still has sessions in acme"), ("acme", "ann of acme, and deleted 1 session")):
        press(page, "Forget this sender…")
        page.get_by_role("dialog").get_by_label("Tenant").fill(tenant)
        press(page.get_by_role("dialog"), "Forget")
        expect(page.locator("#toasts")).to_contain_text(said)
    assert site.run(journal(site).for_tenant("acme").entries()) == []


def test_memory_goes_on_past_a_thousand_and_confirms_what_is_added(page, site):
    site.run(journal(site).add_many(f"Note {number}" for number in range(1010)))
    enter(page, site, "memory")
    for shown in ("50", "250", "1,000"):
        expect(page.get_by_text(f"{shown} memories shown. There are more.")).to_be_attached()
        page.locator("main button", has_text="Show more").click()
    expect(page.get_by_text("1,010 memories", exact=True)).to_be_attached()
    page.locator("main button", has_text="Add a memory").click()
    page.locator("dialog textarea").fill("New")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toasts")).to_have_text("Added to the memory of helper")


def test_a_dream_shows_its_failure_or_what_it_changed_and_a_guest_is_offered_none(page, site):
    site.run(journal(site).add("Likes green tea.", kind="fact", importance=0.3, tags=["drink"]))
    site.run(journal(site).add("Likes green tea.", kind="fact", importance=0.9, tags=["leaf"]))
    run(page, site, "I like coffee.")
    enter(page, site, "memory")
    expect(page.get_by_role("article")).to_have_count(2)
    panel = page.get_by_role("status", name="The last dream")
    site.model.failure = ProviderError("The key was refused (401).", "auth")
    press(page, "Dream now")
    expect(panel).to_contain_text(re.compile("Failed.*The key was refused"))
    expect(panel).to_contain_text("changed Likes green tea.")
    (merged,) = site.run(journal(site).entries())
    expect(page.get_by_role("article")).to_have_count(1)  # The list is read again after the panel is drawn.
    expect(page.get_by_role("article")).to_contain_text(f"importance {merged.importance:.1f}")
    expect(page.get_by_role("article")).to_contain_text("drink")
    page.get_by_label("Agent", exact=True).select_option("scanner")
    expect(page.get_by_role("button", name="Dream now")).to_be_hidden()


def test_a_memory_that_changes_is_drawn_again(page, site):
    id = site.run(journal(site).add("Likes tea.", importance=0.3))
    enter(page, site, "memory")
    expect(page.get_by_role("article")).to_contain_text("importance 0.3")
    site.run(journal(site).update(id, importance=0.9))
    press(page, "Dream now")
    expect(page.get_by_role("status", name="The last dream")).to_contain_text("Sessions read: 0.")
    expect(page.get_by_role("article")).to_contain_text("importance 0.9")


def test_a_form_whose_reply_is_lost_can_be_sent_again(page, site):
    enter(page, site, "schedules")
    lose_the_next_reply(page, "schedules")
    dialog = page.get_by_role("dialog")
    press(page, "Add a schedule")
    dialog.get_by_label("Goal").fill("Report")
    dialog.get_by_label("Cron expression").fill("0 9 29 2 *")
    dialog.get_by_label("Time zone").fill("Asia/Tokyo")
    press(dialog, "Add")
    expect(dialog.get_by_role("alert")).to_have_text("The server cannot be reached.")
    press(dialog, "Add")
    expect(page.get_by_role("article")).to_contain_text(
        re.compile(r"Next at 2/29/\d+, 9:00:00\sAM Asia/Tokyo")
    )
    assert len(get(page, site, "schedules")["schedules"]) == 1

    lose_the_next_reply(page, "agents/helper/runs")
    page.goto(f"{site.url}#/new")
    page.get_by_label("Goal").fill("Hello")
    press(page, "Start")
    expect(page.locator("form").get_by_role("alert")).to_have_text("The server cannot be reached.")
    page.get_by_label("Goal").fill("Hello!")
    press(page, "Start")
    expect(page.locator("form").get_by_role("alert")).to_contain_text("did arrive")
    assert len(get(page, site, "sessions")["sessions"]) == 1


def test_schedules_show_what_fired_what_was_skipped_and_what_never_will(page, site):
    past = datetime(2020, 1, 1, tzinfo=UTC)
    for agent, prompt, missed in (
        ("helper", "Late", "once"),
        ("helper", "Missed", "skip"),
        ("old", "Lost", "once"),
    ):
        site.run(Schedules(site.store).add(new_schedule(agent, prompt=prompt, missed=missed, at=past)))
    enter(page, site, "schedules")
    card = lambda text: page.get_by_role("article").filter(has=page.get_by_text(text, exact=True))  # noqa: E731
    expect(card("Lost")).to_contain_text(re.compile("Will not run.*no agent old"))
    expect(card("Lost")).not_to_contain_text("Next at")
    expect(card("Missed")).to_contain_text(re.compile("Ended.*Skipped 1/1/2020"))
    press(card("Missed"), "Delete…")
    press(page.get_by_role("dialog"), "Delete")
    expect(card("Missed")).to_have_count(0)
    card("Late").get_by_role("link", name="Its run").click()
    expect(page.locator(".goal")).to_contain_text("Late")


def test_a_guests_schedule_takes_no_goal(page, site):
    enter(page, site, "schedules")
    press(page, "Add a schedule")
    expect(page.get_by_role("dialog").get_by_label("Goal")).to_be_visible()
    page.get_by_role("dialog").get_by_label("Agent").select_option("scanner")
    expect(page.get_by_role("dialog").get_by_label("Goal")).to_be_hidden()
