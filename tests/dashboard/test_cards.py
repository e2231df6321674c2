"""Deciding on calls while others arrive, and while other people decide too."""

import re

from playwright.sync_api import expect

from stoic.kernel import events as ev
from stoic.kernel.inbox import Decision
from stoic.runtime.log import Writer, when_free
from tests.dashboard.site import (
    ACCOUNT,
    enter,
    get,
    post,
    press,
    run,
    sign_in,
    status,
)


def waiting(page, site, *sessions, goal="Pay"):
    return [run(page, site, f"{goal} {each}", each)["pending"][0]["id"] for each in sessions]


def card_of(page, session):
    return page.locator(".cards > *", has_text=f"Pay {session}")


def hover(page, button):
    expect(button).to_be_enabled()
    box = button.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    return box


def test_cards_hold_their_place_while_one_arrives_and_one_is_settled_elsewhere(page, site):
    first, _ = waiting(page, site, "one", "two")
    enter(page, site, "approvals")
    approve = card_of(page, "two").get_by_role("button", name="Approve")
    place = hover(page, approve)
    waiting(page, site, "three")
    post(page, site, f"sessions/one/calls/{first}/deny", by="Grace")
    expect(card_of(page, "one")).to_contain_text("Denied by Grace.")
    expect(page.locator(".pending")).to_have_count(2)
    page.wait_for_timeout(7000)  # Without the pointer on the cards, the settled one would have gone by now.
    assert approve.bounding_box() == place
    page.mouse.down()
    page.mouse.up()
    expect(card_of(page, "two")).to_contain_text("Approved by you.")
    assert [each["root"] for each in get(page, site, "pending")["pending"]] == ["three"]
    page.mouse.move(0, 0)
    expect(page.locator(".cards > *")).to_have_count(1)


def test_a_button_that_has_just_moved_ignores_the_click(page, site):
    waiting(page, site, "one", "two")
    enter(page, site, "approvals")
    hover(page, card_of(page, "two").get_by_role("button", name="Approve"))
    # In one task, so that no time passes between the move and the click.
    page.evaluate("""() => {
        const [first, second] = document.querySelectorAll(".pending");
        first.remove();
        second.querySelector(".primary").dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true }));
    }""")
    expect(page.get_by_text("had only just moved there")).to_be_visible()
    assert len(get(page, site, "pending")["pending"]) == 2
    press(card_of(page, "two"), "Approve")
    expect(page.locator(".pending")).to_have_count(0)
    assert [each["root"] for each in get(page, site, "pending")["pending"]] == ["one"]


def test_the_loser_of_a_race_is_told_who_decided_what(page, site):
    (id,) = waiting(page, site, "one")
    enter(page, site, "approvals")
    press(page, "Deny…")
    post(page, site, f"sessions/one/calls/{id}/approve", by="Grace", arguments={"account": 2, "memo": "tea"})
    expect(card_of(page, "one")).to_contain_text("by Grace")
    page.wait_for_timeout(6500)  # With no dialog, the card would have gone by now.
    press(page.get_by_role("dialog"), "Deny")
    expect(card_of(page, "one")).to_contain_text("Approved with edits by Grace. Your decision came too late")
    expect(card_of(page, "one")).to_contain_text("The arguments above are as first asked")
    page.goto(f"{site.url}#/sessions/one")
    expect(page.locator(".call summary")).to_contain_text(re.compile(r'account: 2, memo: "tea"edited'))
    page.locator(".call summary").click()
    expect(page.locator(".call")).to_contain_text(re.compile(f"as first asked.*{ACCOUNT}", re.S))


def test_an_edit_that_was_not_first_is_not_shown_as_what_ran(page, site):
    (id,) = waiting(page, site, "one")

    async def decide_at_once():
        decisions = (
            Decision(id, "approve", by="Grace"),
            Decision(id, "approve", value={"account": 2}, by="Ada"),
        )
        async with Writer.open(site.store, await site.store.info("one")):  # So that no worker comes between.
            for each in decisions:
                await site.store.post("one", ev.encode(each))

    site.run(when_free(site.store, "one", decide_at_once, 30))
    enter(page, site, "sessions/one")
    expect(page.get_by_text("Ada chose to approve pay, but was not first")).to_be_visible()
    expect(page.locator(".call summary")).to_contain_text(f"account: {ACCOUNT}")


def test_a_card_in_a_transcript_goes_when_it_is_settled_elsewhere(page, site):
    (id,) = waiting(page, site, "one")
    enter(page, site, "sessions/one")
    expect(page.locator(".pending")).to_be_visible()
    site.run(site.helper.approve("one", id, by="Grace"))
    expect(page.locator(".settled")).to_contain_text("Approved by Grace.")
    expect(page.locator(".cards > *")).to_have_count(0)


def test_a_half_typed_answer_outlives_other_cards_a_reload_and_its_own_card(page, site):
    (id,) = waiting(page, site, "q", goal="Ask")
    enter(page, site, "approvals")
    page.get_by_label("Your answer").fill("Half of an ans")
    waiting(page, site, "one")
    expect(page.locator(".pending")).to_have_count(2)
    expect(page.get_by_label("Your answer")).to_be_focused()
    page.reload()
    page.goto(f"{site.url}#/sessions/q")
    expect(page.get_by_label("Your answer")).to_have_value("Half of an ans")
    post(page, site, f"sessions/q/calls/{id}/answer", value="Red", by="Grace")
    expect(page.locator(".settled")).to_contain_text("You had typed: Half of an ansAnswered by Grace.")


def test_a_form_is_answered_field_by_field(page, site):
    waiting(page, site, "s", goal="Form")
    enter(page, site, "sessions/s")
    page.get_by_label("Seats").fill("two")
    press(page, "Answer")
    expect(page.locator(".pending").get_by_role("alert")).to_contain_text("does not fit")
    page.get_by_label("Seats").fill("2")
    page.get_by_label("window").select_option("yes")
    press(page, "Answer")
    expect(page.locator(".reply").last).to_contain_text("{'seats': 2, 'window': True}")


def test_the_card_of_a_fork_says_so(page, site):
    waiting(page, site, "one")
    post(page, site, "sessions/one/fork", name="copy", turn=1)
    enter(page, site, "approvals")
    expect(page.locator(".pending")).to_have_count(2)
    expect(page.locator(".pending").first).not_to_contain_text("fork")
    expect(page.locator(".pending").last).to_contain_text("This is in a fork of one")


def test_approvals_say_that_more_than_a_hundred_wait_and_show_them(page, site):
    for number in range(102):
        site.run(site.helper.run(f"Pay {number}."))
    enter(page, site, "approvals")
    expect(page.get_by_text("The oldest 100 calls. More are waiting.")).to_be_visible()
    expect(page).to_have_title("(100+) Stoic")
    press(page, "Show more")
    expect(page.locator(".pending")).to_have_count(102)
    expect(page.locator(".pending").last).to_contain_text("Pay 101.")


def test_each_role_is_offered_only_what_it_may_do(page, site):
    site.run(site.helper.run("Pay", session="s", tenant="acme", sender="ann"))
    buttons, sections = page.locator("main button:visible"), page.locator(".bar-top nav a")

    sign_in(page, site, "user", "ann", "sessions/s")
    expect(page.locator(".pending")).to_contain_text("Someone else decides on this.")
    expect(buttons).to_have_text(["Stop", "Fork…", "Delete…", "Copy link", "Steer"])
    expect(page.locator(".tabs a")).to_have_text(["Transcript", "Timeline", "Events"])
    expect(sections).to_have_text(["Sessions", "List", "Approvals1", "Memory", "Schedules"])
    sections.get_by_text("Memory").click()
    expect(buttons).to_have_text(["Forget me…", "Add a memory"])
    sections.get_by_text("Schedules").click()
    expect(page.get_by_text("Nothing is scheduled")).to_be_visible()
    expect(buttons).to_have_count(0)

    sign_in(page, site, "approver", "bo", "sessions/s")
    expect(buttons).to_have_text(["Copy link", "Approve", "Edit…", "Deny…"])
    sections.get_by_text("Approvals").click()
    expect(page.get_by_role("heading", name="Approvals")).to_be_visible()
    expect(page.get_by_label("Your name")).to_have_count(0)
    press(page, "Approve")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()

    sign_in(page, site, "admin", "cy", "sessions/s")
    expect(sections).to_have_count(6)
    expect(status(page)).to_have_text("Completed")
    page.locator(".call summary").click()
    expect(page.locator(".call")).to_contain_text("Approved by bo")


def test_what_someone_has_typed_is_not_shown_to_the_next_who_signs_in(page, site):
    site.run(site.helper.run("Ask", session="s", tenant="acme", sender="ann"))
    boxes = (("new", "Goal"), ("sessions/s", "Message"), ("sessions/s", "Your answer"))
    sign_in(page, site, "user", "ann")
    for fragment, label in boxes:
        page.goto(f"{site.url}#/{fragment}")
        page.get_by_label(label).fill("Private")
    sign_in(page, site, "admin", "cy")
    for fragment, label in boxes:
        page.goto(f"{site.url}#/{fragment}")
        expect(page.get_by_label(label)).to_have_value("")
