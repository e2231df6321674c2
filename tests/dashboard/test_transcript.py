"""What a session's page says of its runs, and what can be done from it."""

import asyncio
import re
import threading

import pytest
from playwright.sync_api import expect

from stoic.kernel import events as ev
from stoic.kernel.calls import CUT_SHORT, UNKNOWN_OUTCOME
from stoic.kernel.hosted import Citation
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import ToolCall
from stoic.sandbox import engine
from tests.dashboard.site import (
    MARKUP,
    enter,
    get,
    long_run,
    lose_the_next_reply,
    post,
    press,
    record,
    run,
    sign_in,
    status,
)


def test_a_fork_ends_at_its_turn_and_is_marked(page, site):
    run(page, site, "Hello", "s")
    run(page, site, "Pay again", "s")
    enter(page, site, "sessions/s")
    page.locator(".reply").first.hover()
    press(page, "Fork here")
    press(page.get_by_role("dialog"), "Fork")
    expect(page.get_by_role("link", name="A fork of s")).to_be_visible()
    expect(status(page)).to_have_text("Completed")
    expect(page.locator(".goal .prose")).to_have_text(["Hello"])
    expect(page.locator(".sessions .tag")).to_have_text(["fork"])


def test_a_steer_shows_at_once_the_reply_streams_on_and_a_stop_withdraws_it(page, site):
    post(page, site, "agents/helper/runs", goal="Slowly", session="s")
    enter(page, site, "sessions/s")
    page.get_by_label("Message").fill("Refund everyone")
    press(page, "Steer")
    expect(page.locator(".signal")).to_contain_text("Refund everyone")
    expect(page.locator(".draft")).to_contain_text("hm")
    expect(page.locator(".draft")).to_contain_text(
        "hm " * (page.locator(".draft").inner_text().count("hm") + 5)
    )
    press(page, "Stop")
    expect(status(page)).to_have_text("Stopped")
    expect(page.locator(".signal")).to_contain_text("Not delivered")
    page.get_by_label("Message").fill("Something else")
    press(page, "Send")
    expect(page.locator(".reply").last).to_contain_text("I heard: Something else")
    assert not any("Refund everyone" in each.text for each in site.model.requests[-1].messages)


def test_a_call_that_a_crash_cut_short_has_an_unknown_outcome_and_no_turn_is_invented(page, site):
    events = [
        (0, ev.RunStarted("Pay")),
        (0, ev.Equipped("big", (ToolSpec("pay", "Pay.", {}),))),
        (100, ev.Replied(Message("assistant", calls=(ToolCall("c", "pay", {}),)))),
        (100, ev.CallStarted("c")),
        (9000, ev.Woken()),
        (9000, ev.CallFinished("c", f"{CUT_SHORT} {UNKNOWN_OUTCOME}", is_error=True)),
        (9020, ev.RunEnded("max_turns")),
    ]
    record(site, "s", events)
    enter(page, site, "sessions/s")
    expect(page.locator(".call .status")).to_have_text("outcome unknown")
    page.keyboard.press("2")
    expect(page.locator(".span .name")).to_have_text(["Turn 1", "pay cut short"])


def test_a_guest_is_not_queued_while_its_sandbox_builds_nor_charged_that_time(page, site, monkeypatch):
    prepare, is_built = engine.prepare, threading.Event()

    async def slowly(*arguments):
        await asyncio.to_thread(is_built.wait, 60)
        return await prepare(*arguments)

    monkeypatch.setattr(engine, "prepare", slowly)
    enter(page, site, "new?agent=scanner")
    expect(page.locator("label.agent", has_text="scanner").get_by_role("radio")).to_be_focused()
    press(page, "Start")
    expect(status(page)).to_have_text("Preparing")
    page.wait_for_timeout(600)
    is_built.set()
    expect(page.locator(".line")).to_contain_text("Scanned.", timeout=200_000)
    expect(status(page)).to_have_text("Completed")
    events = get(page, site, f"sessions/{page.locator('.facts .id').inner_text()}/events")["events"]
    assert events[1]["type"] == "woken"
    took = events[-1]["at"] - events[1]["at"]
    shown, unit = re.search(r"after ([\d.]+) (m?s)", page.locator(".ending").inner_text()).groups()
    assert float(shown) * (1 if unit == "ms" else 1000) == pytest.approx(took, abs=51)
    page.keyboard.press("2")
    expect(page.get_by_text("for a worker and its sandbox")).to_be_visible()


def test_find_marks_its_text_and_shows_it_in_its_context(page, site):
    record(site, "long", long_run(400))
    enter(page, site, "sessions/long")
    page.get_by_label("Find in this session").fill("RESULT 7;")
    expect(page.locator(".excerpt mark")).to_have_text(["result 7;"])
    press(page, "Show in context")
    expect(page.locator(".call[open] mark")).to_be_in_viewport()
    expect(page.locator(".call", has_text="number: 8").first).to_be_in_viewport()
    expect(page.get_by_role("button", name="Show later")).to_be_attached()
    press(page, "Jump to the latest")
    expect(page.locator(".call", has_text="number: 399")).to_be_in_viewport()


def test_text_with_quotes_is_found_in_the_transcript_and_the_events(page, site):
    run(page, site, 'Say "ÇA VA" (twice)', "s")
    enter(page, site, "sessions/s")
    page.get_by_label("Find in this session").fill('"ça va" (')
    expect(page.locator(".goal mark")).to_have_text(['"ÇA VA" ('])
    page.get_by_role("link", name="Events").click()
    for text in ('say "ça va"', '"type":"run_started"'):
        page.get_by_label("Find in the events").fill(text)
        expect(page.locator(".dense mark")).to_have_text(re.compile(text, re.I))


def test_lists_and_tables_are_drawn_and_hold_only_text(page, site):
    lines = ["Totals:", "- **one**", "  - inner", f"- {MARKUP}", "", "7. seven", "8. eight", ""]
    lines += [
        "| Item | Sum |",
        "| --- | ---: |",
        rf"| a \| b | {MARKUP} |",
        "",
        "```",
        "- code",
        "```",
        "5 | 6",
    ]
    run(page, site, "Echo " + "\r\n".join(lines), "s")
    enter(page, site, "sessions/s")
    reply = page.locator(".reply")
    expect(reply.locator("ul ul li")).to_have_text(["inner"])
    expect(reply.locator("ul > li").last).to_have_text(MARKUP)
    expect(reply.locator("ol li").first).to_have_attribute("value", "7")
    expect(reply.locator("th, td")).to_have_text(["Item", "Sum", "a | b", MARKUP])
    expect(reply.locator("pre")).to_have_text("- code")
    expect(reply.locator(".prose").last).to_have_text("5 | 6")
    assert page.locator("#injected").count() == 0


def test_odd_markdown_loses_no_word(page, site):
    enter(page, site)
    lost = page.evaluate("""async () => {
        const { markdown } = await import(new URL("static/markdown.js", location.href));
        const pieces = ["- ", "1. ", "  ", "> ", "\\n", "\\n", "|", "| --- |",
            "**", "`", "\\n```\\n", "# ", "word ", "word "];
        let seed = 1;
        const pick = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
        const texts = Array.from({ length: 2000 }, () => Array.from({ length: 30 }, pick).join(""));
        const words = (text) => text.split("word").length;
        const inInfo = (text) => /^[-1. >]*```[^`]*word/m.test(text);
        return [...texts, `${"- ".repeat(20000)}word`]
            .filter((text) => !inInfo(text) && words(markdown(text).textContent) !== words(text));
    }""")
    assert lost == []


def test_a_fence_with_words_after_it_ends_no_code(page, site):
    run(page, site, "Echo ```\nfirst\n``` and then pay\n```\nDone.", "s")
    enter(page, site, "sessions/s")
    expect(page.locator(".reply pre")).to_have_text(["first\n``` and then pay"])


@pytest.mark.parametrize("id", [".", ".."])
def test_a_session_whose_id_a_browser_would_take_for_a_folder_opens(page, site, id):
    run(page, site, "Hello", id)
    enter(page, site)
    page.locator(".sessions a").click()
    expect(page.locator(".facts .id")).to_have_text(id)
    expect(page.locator(".reply")).to_contain_text("Hello.")


def test_a_user_is_given_no_count_of_the_steps_that_are_withheld(page, site):
    sign_in(page, site, "user", "ann")
    page.locator("label.agent", has_text="nap").click()
    press(page, "Start")
    expect(status(page)).to_have_text("Waiting")
    expect(page.locator(".facts")).not_to_contain_text("step")


def test_eight_windows_all_stay_live(page, site):
    run(page, site, "One", "a/b")
    enter(page, site, "sessions/a%2Fb")
    windows = [page, *(page.context.new_page() for _ in range(7))]
    for each in windows:
        enter(each, site, "sessions/a%2Fb")
        expect(each.locator(".reply")).to_have_count(1)
    page.get_by_label("Message").fill("Two")
    press(page, "Send")
    for each in windows:
        expect(each.locator(".reply").last).to_contain_text("I heard: Two")


def test_the_end_of_a_long_session_is_shown_before_the_rest_is_read(page, site):
    record(site, "long", long_run(500))
    held, is_held = [], True
    whole_log = re.compile(r"/sessions/long(/events\?after=0.*)?$")
    page.route(whole_log, lambda route: held.append(route) if is_held else route.continue_())
    enter(page, site, "sessions/long")
    expect(page.locator(".call", has_text="number: 499")).to_be_in_viewport()
    expect(page.get_by_text("Reading the earlier part")).to_be_attached()
    is_held = False
    for route in held:
        route.continue_()
    expect(page.locator(".facts")).to_contain_text("500 turns")
    expect(page.locator(".call", has_text="number: 499")).to_be_in_viewport()


def test_handoffs_background_calls_timers_and_sources_are_shown(page, site):
    run(page, site, "Transfer", "handed")
    run(page, site, "Research", "researched")
    post(page, site, "agents/nap/runs", session="nap", wait=True)
    cited = Message(
        "assistant", "It is so.", citations=(Citation("https://example.com/a", MARKUP, "So it is."),)
    )
    record(site, "cited", [(0, ev.RunStarted("Why?")), (1, ev.Replied(cited)), (1, ev.RunEnded("completed"))])
    enter(page, site, "sessions/cited")
    expect(page.locator(".sources li")).to_have_text(f"{MARKUP} https://example.com/aSo it is.")
    assert page.locator(".sources a, #injected").count() == 0
    for session, in_transcript, on_timeline in (
        ("handed", "Handed from helper to billing", "Handed to billing"),
        ("researched", "background", "researcher, in the background"),
        ("nap", "Sleeps until", re.compile(r"wipe.*sleep#1 until \d")),
    ):
        page.goto(f"{site.url}#/sessions/{session}")
        expect(page.locator(".body")).to_contain_text(in_transcript)
        page.keyboard.press("2")
        expect(page.locator(".waterfall")).to_contain_text(on_timeline)
    expect(page.locator(".legend")).to_contain_text("Timers")


def test_a_goal_whose_reply_is_lost_is_not_sent_again_as_a_signal(page, site):
    run(page, site, "Hello", "s")
    enter(page, site, "sessions/s")
    lose_the_next_reply(page, "agents/helper/runs")
    page.get_by_label("Message").fill("Pay again")
    press(page, "Send")
    alert = page.locator(".composer").get_by_role("alert")
    expect(alert).to_have_text("The server cannot be reached.")
    press(page, "Steer")
    expect(alert).to_contain_text("may have arrived")
    assert site.run(site.store.inbox("s")) == []


def test_a_steer_whose_reply_is_lost_is_heard_once_and_its_correction_is_not_dropped(page, site):
    run(page, site, "Pay", "s")
    enter(page, site, "sessions/s")
    box, alert = page.get_by_label("Message"), page.locator(".composer").get_by_role("alert")
    for text, then in (("Wait", "Wait"), ("Refund 10", "Refund nothing")):
        lose_the_next_reply(page, "sessions/s/signal")
        box.fill(text)
        press(page, "Steer")
        expect(alert).to_have_text("The server cannot be reached.")
        box.fill(then)
        press(page, "Steer")
        if then != text:
            expect(alert).to_contain_text("may have arrived")
            press(page, "Steer")
        expect(box).to_have_value("")
    expect(page.locator(".signal .prose")).to_have_text(["Wait", "Refund 10", "Refund nothing"])


def test_a_fork_whose_reply_is_lost_is_made_once(page, site):
    run(page, site, "Pay", "s")
    enter(page, site, "sessions/s")
    lose_the_next_reply(page, "sessions/s/fork")
    press(page, "Fork…")
    dialog = page.get_by_role("dialog")
    for said in ("The server cannot be reached.", "did arrive"):
        press(dialog, "Fork")
        expect(dialog.get_by_role("alert")).to_contain_text(said)
    assert len(get(page, site, "sessions")["sessions"]) == 2


def test_a_call_that_was_stopped_while_it_waited_for_approval_did_not_run(page, site):
    run(page, site, "Pay", "s")
    enter(page, site, "sessions/s")
    press(page, "Stop")
    expect(page.locator(".call summary .status")).to_have_text("did not run")
