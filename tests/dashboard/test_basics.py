"""The main paths through the dashboard."""

import re

from playwright.sync_api import expect

from stoic import Agent, Document, Image
from stoic.kernel import events as ev
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel
from tests.dashboard.site import (
    ACCOUNT,
    MARKUP,
    TOKEN,
    enter,
    long_run,
    post,
    press,
    record,
    run,
    serving,
    status,
)
from tests.support.needs import ROOT


def test_a_run_is_started_streams_is_approved_and_finishes_and_markup_stays_text(page, site):
    enter(page, site)
    expect(page.get_by_text("No sessions yet")).to_be_visible()
    page.get_by_label("Goal").fill(f"Slowly {MARKUP}")
    press(page, "Start")
    expect(page.locator(".draft")).to_contain_text("hm hm hm")
    expect(status(page)).to_have_text("Running")
    site.model.may_go_on.set()
    card = page.get_by_role("region", name="pay waits")
    expect(card).to_contain_text(f'"account": {ACCOUNT}')
    expect(card).to_contain_text(r'"memo": "rent\u202e"')
    expect(page).to_have_title("(1) Stoic")
    press(card, "Approve")
    expect(status(page)).to_have_text("Completed")
    page.locator(".call summary").click()
    expect(page.locator(".call pre").last).to_contain_text(MARKUP)
    expect(page.locator(".call")).to_contain_text("Approved by the dashboard")
    expect(page.locator(".reply").last).to_contain_text(MARKUP)
    expect(page.locator(".sessions a")).to_contain_text("Completed")
    assert page.locator("#injected, img[src=x]").count() == 0


def test_a_workflow_is_started_and_shows_its_steps_its_waits_and_its_wake_time(page, site):
    enter(page, site)
    page.locator("label.agent", has_text="order").click()
    page.get_by_label("Arguments").fill(f'{{"account": {ACCOUNT}}}')
    press(page, "Start")
    page.get_by_label("Your answer").fill("no")
    press(page, "Answer")
    expect(page.get_by_text("Waits for the signal packed until")).to_be_visible()
    expect(page.locator(".ending")).to_contain_text("wakes at")
    expect(page.locator(".call b")).to_have_text(["wipe", "ask"])
    expect(page.locator(".facts")).to_contain_text("2 steps")
    session = page.locator(".facts .id").inner_text()
    post(page, site, f"sessions/{session}/signal", kind="packed", payload="boxed")
    expect(page.locator(".reply").last).to_contain_text(re.compile(rf'{ACCOUNT},\s*false,\s*"boxed"'))
    page.get_by_role("link", name="Timeline").click()
    expect(page.get_by_text("wait(packed)#1").first).to_be_visible()
    for tab in ("Context", "Events"):
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_role("link", name=tab)).to_have_attribute("aria-current", re.compile(".+"))


def test_a_shared_link_holds_no_token_and_opens_after_signing_in(page, site):
    run(page, site, "Hello", "a b?#%")
    enter(page, site)
    page.locator(".sessions a").click()
    page.get_by_role("link", name="Timeline").click()
    shared = page.url
    assert "token" not in shared
    press(page, "Sign out")
    page.reload()
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
    page.get_by_label("Token").fill(TOKEN)
    press(page, "Sign in")
    expect(page.get_by_text("Step by step")).to_be_visible()
    assert page.url == shared
    page.goto(f"{site.url}#/sessions/gone")
    expect(page.get_by_text("There is no such session")).to_be_visible()


def test_the_inbox_edits_denies_and_answers(page, site):
    for goal, session in (("Pay one", "edited"), ("Pay two", "denied"), ("Ask me", "answered")):
        run(page, site, goal, session)
    enter(page, site, "approvals")
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Your answer").fill("Green")
    card, dialog = page.locator(".pending"), page.get_by_role("dialog")
    press(card.first, "Edit…")
    dialog.get_by_label("Arguments").fill("[1]")
    press(dialog, "Approve as edited")
    expect(dialog.get_by_role("alert")).to_contain_text("must be a JSON object")
    dialog.get_by_label("Arguments").fill(f'{{"account": {ACCOUNT - 2}, "memo": "tea"}}')
    press(dialog, "Approve as edited")
    expect(card).to_have_count(2)
    press(card.first, "Deny…")
    dialog.get_by_label("Reason").fill("Too dear")
    press(dialog, "Deny")
    expect(card).to_have_count(1)
    press(card, "Answer")  # What was typed has outlived the other cards.
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    for session, heard in (
        ("answered", "Green"),
        ("edited", f"{ACCOUNT - 2} for tea"),
        ("denied", "Too dear"),
    ):
        page.goto(f"{site.url}#/sessions/{session}")
        expect(page.locator(".reply").last).to_contain_text(heard)
    page.locator(".call.denied summary").click()
    expect(page.locator(".call")).to_contain_text("Denied by Ada: Too dear")


def test_a_run_is_steered_forked_stopped_and_deleted(page, site):
    for session in ("steered", "stopped"):
        post(page, site, "agents/helper/runs", goal="Slowly", session=session)
    enter(page, site, "sessions/steered")
    page.get_by_label("Message").fill("Change course")
    page.get_by_label("Urgent").check()
    press(page, "Steer")
    expect(page.locator(".reply").last).to_contain_text(re.compile("I heard: .*Change course", re.S))
    press(page, "Fork…")
    page.get_by_label("New session's id").fill("copy")
    press(page.get_by_role("dialog"), "Fork")
    expect(page.get_by_text("Forked from steered")).to_be_visible()
    page.get_by_label("Message").fill("And next")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".reply").last).to_contain_text("I heard: And next")
    page.goto(f"{site.url}#/sessions/stopped")
    press(page, "Stop")
    expect(status(page)).to_have_text("Stopped")
    press(page, "Delete…")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".sessions a")).to_have_count(2)


def test_a_transcript_shows_verdicts_sub_agents_and_a_guests_log(page, site):
    run(page, site, "Delegate", "boss")
    started = ev.RunStarted("scanner.py", provider=ev.GUEST)
    record(
        site,
        "guest",
        [(0, started), (1, ev.Reported("log", MARKUP)), (2, ev.RunEnded("timeout", "Too slow"))],
    )
    enter(page, site, "sessions/boss")
    page.locator(".call.denied summary").click()
    expect(page.locator(".call.denied")).to_contain_text("Denied at the permission stage")
    page.get_by_text("sub-agent").click()
    expect(page.locator(".sub .reply")).to_contain_text("Nothing to see.")
    page.get_by_role("link", name="Session of scout").click()
    page.get_by_role("link", name="Its parent").click()
    expect(page.get_by_role("heading", name="Delegate")).to_be_visible()
    page.goto(f"{site.url}#/sessions/guest")
    expect(page.locator(".line")).to_contain_text(MARKUP)
    expect(page.locator(".ending")).to_contain_text("Too slow")


def test_a_session_of_ten_thousand_events_is_charted_and_searched_in_a_small_page(page, site):
    record(site, "long", long_run(3400))
    enter(page, site, "sessions/long")
    expect(page.locator(".call").last).to_contain_text("number: 3399")
    expect(page.locator(".call").last).to_be_in_viewport()
    expect(page.locator(".facts")).to_contain_text(re.compile(r"3,400 turns.*25% cached\$3\.40"))
    shown = page.locator(".call").count()
    page.get_by_role("button", name="Show earlier").click()
    assert shown < page.locator(".call").count() < 400
    page.get_by_label("Find in this session").fill("result 7;")
    expect(page.locator(".call")).to_have_count(1)
    page.keyboard.press("Escape")
    for key, texts in (
        ("2", ["Model17 min 0 s75%", "Tools5 min 40 s25%"]),
        ("3", ["Compactions3", "Cache hits25%", "Turn 3,400"]),
        ("4", ["10,206 events"]),
    ):
        page.keyboard.press(key)
        for text in texts:
            expect(page.locator(".body")).to_contain_text(text)
        assert page.locator("*").count() < 3000


def test_a_transcript_resumes_after_a_restart_with_nothing_missing_or_repeated(page, tmp_path):
    with serving(tmp_path) as site:
        run(page, site, "One", "s")
        enter(page, site, "sessions/s")
        run(page, site, "Two", "s")
        expect(page.locator(".reply")).to_have_count(2)
    expect(page.locator(".banner")).to_be_visible()
    with serving(tmp_path, site.port) as site:
        run(page, site, "Three", "s")
        expect(page.locator(".goal .prose")).to_have_text(["One", "Two", "Three"])
        expect(page.locator(".banner")).to_be_hidden()


def test_sessions_are_filtered_by_a_link_and_walked_with_the_keyboard(page, site):
    for goal in ("Apples", "Pears", "Pay for pears"):
        run(page, site, goal)
    enter(page, site, "?q=pears")
    expect(page.locator(".sessions .title")).to_have_text(["Pay for pears", "Pears"])
    page.keyboard.press("j")
    expect(page.get_by_role("heading", level=1)).to_have_text("Pay for pears")
    page.keyboard.press("j")
    expect(page.get_by_role("heading", level=1)).to_have_text("Pears")
    page.get_by_label("Status").select_option("suspended")
    expect(page.locator(".sessions .title")).to_have_text(["Pay for pears"])
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    press(page, "Theme")
    assert page.evaluate(background) != light


def test_memories_and_schedules_are_added_and_deleted(page, site):
    enter(page, site, "memory")
    dialog = page.get_by_role("dialog")
    press(page, "Add a memory")
    dialog.get_by_label("Text").fill(MARKUP)
    press(dialog, "Add")
    expect(page.get_by_role("article")).to_contain_text(MARKUP)
    press(page, "Delete…")
    press(dialog, "Delete")
    expect(page.get_by_text("helper remembers nothing yet")).to_be_visible()
    page.get_by_role("link", name="Schedules").click()
    press(page, "Add a schedule")
    dialog.get_by_label("Goal").fill("Report")
    dialog.get_by_label("Cron expression").fill("often")
    press(dialog, "Add")
    expect(dialog.get_by_role("alert")).to_contain_text("cannot be scheduled")
    dialog.get_by_label("Cron expression").fill("0 9 29 2 *")
    press(dialog, "Add")
    expect(page.get_by_role("article")).to_contain_text("0 9 29 2 *")
    press(page, "Delete…")
    press(dialog, "Delete")
    expect(page.get_by_text("Nothing is scheduled")).to_be_visible()


def test_only_the_dashboards_own_files_are_served(page, site):
    assert page.request.get(f"{site.url}static/main.js").headers["content-type"].startswith("text/javascript")
    for name in ("missing.js", "..%2Fdashboard.py"):
        assert page.request.get(f"{site.url}static/{name}").status == 404


def test_a_person_says_whether_a_call_took_effect(page, site):
    run(page, site, "Wire")
    enter(page, site)
    page.locator(".sessions a").click()
    card = page.get_by_role("region", name="wire waits")
    expect(card).to_contain_text("Outcome unknown")
    first = card.get_by_label("Its result").element_handle()
    press(card, "It did not: run it again")
    first.wait_for_element_state("hidden")  # The second try gets a card of its own.
    expect(page.locator(".call summary")).to_contain_text("reconciled")
    expect(status(page)).not_to_have_text("Running")
    card.get_by_label("Its result").fill("receipt 7")
    press(card, "It took effect")
    expect(page.locator(".reply").last).to_contain_text("I heard: receipt 7")
    page.locator(".call summary").click()
    expect(page.locator(".call")).to_contain_text("Did not take effect says the dashboard")
    assert page.locator("#injected").count() == 0


def test_a_call_that_a_later_goal_kept_is_approved(page, site):
    run(page, site, "Pay", "s")
    post(page, site, "agents/helper/runs", goal="Any news?", session="s", pending="keep", wait=True)
    enter(page, site, "sessions/s")
    expect(page.locator(".reply").last).to_contain_text("I heard: Any news?")
    expect(page.locator(".call")).to_contain_text("outlives its turn")
    press(page.get_by_role("region", name="pay waits"), "Approve")
    expect(status(page)).to_have_text("Completed")
    expect(page.locator(".reply").last).to_contain_text(f"Paid {ACCOUNT}")


def test_a_file_is_named_and_fetched_when_it_is_asked_for(page, site):
    picture = Image((ROOT / "docs/dashboard.png").read_bytes(), "image/png")
    goal = ["Read.", Document(MARKUP.encode(), "text/html", name=MARKUP), picture]
    site.run(Agent(ScriptedModel("Read."), name="helper", store=site.store).run(goal, session="s"))
    enter(page, site, "sessions/s")
    expect(page.locator(".file").first).to_contain_text(MARKUP)
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text() == MARKUP
    expect(page.locator("img.picture")).to_have_js_property("complete", True)
    assert page.locator("img.picture").evaluate("each => each.naturalWidth") > 0
    assert page.locator("#injected").count() == 0


def test_the_operator_opens_each_tenants_session_and_a_user_only_their_own(page, site):
    for tenant in ("acme", "globex"):
        post(page, site, f"agents/helper/runs?tenant={tenant}", goal=f"Pay {tenant}", session="s", wait=True)
    enter(page, site, "approvals")
    press(page.locator(".pending", has_text="Pay acme"), "Approve")
    expect(page.locator(".pending")).to_have_count(1)
    page.goto(f"{site.url}#/")
    page.locator(".sessions a", has_text="Pay acme").click()
    expect(status(page)).to_have_text(re.compile("completed", re.IGNORECASE))
    expect(page.locator(".sessions a")).to_have_count(1)

    bearer, _ = site.run(Tokens(site.store).create("user", "acme", "ann", None))
    headers = {"authorization": f"Bearer {bearer}"}
    page.request.post(f"{site.url}v1/agents/helper/runs", data={"goal": "Hi", "wait": True}, headers=headers)
    page.goto(f"{site.url}#token={bearer}")
    expect(page.locator(".sessions .title")).to_have_text(["Hi"])
    page.locator(".sessions a").click()
    expect(page.locator("main")).to_contain_text("Hello.")
