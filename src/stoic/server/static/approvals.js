// The inbox: every call that waits for someone, in any session.

import { get, getPages, news } from "./api.js";
import { pendingCards } from "./cards.js";
import { DECIDER } from "./decisions.js";
import { fill, h } from "./dom.js";
import { plural } from "./format.js";
import { poll } from "./polling.js";
import { viewer } from "./viewer.js";
import { button, empty, heading } from "./widgets.js";

const PAGE = 100;
const STALE_MS = 5000;

/** Its `calls` stay fresh, and it says "change". They are of the sessions that have waited longest. */
export function watchInbox(signal) {
  const inbox = Object.assign(new EventTarget(), { calls: null, askedAt: 0, isPartial: false, problem: "", readMore });
  let [seen, seenAt, pages] = [null, 0, 1];
  const announce = (fields) => Object.assign(inbox, fields).dispatchEvent(new Event("change"));
  news.addEventListener("changed", () => (seen = null), { signal });

  async function load() {
    // The listing is cheap. Finding the calls reads each session's log, so that waits for a change.
    const { sessions } = await get(`sessions?status=suspended&limit=${PAGE}`, signal);
    const listed = sessions.map((each) => `${each.id} ${each.updated}`).join();
    // A call that waits beside a running one changes no listing.
    if (listed === seen && Date.now() - seenAt < STALE_MS) return;
    [seen, seenAt] = [listed, Date.now()];
    const askedAt = performance.now();
    const { items, hasMore } = await getPages("pending", { ascending: true, limit: PAGE }, pages, signal);
    announce({ calls: items, askedAt, isPartial: hasMore, problem: "" });
  }

  function readMore() {
    [seen, pages] = [null, pages + 1];
    return refresh();
  }

  const refresh = poll(load, 2, signal, (error) => {
    seen = null;
    announce({ problem: error.message });
  });
  return inbox;
}

export function approvals({ inbox, signal }) {
  const [cards, problem, total] = [pendingCards(signal), h("p.problem"), h("p.muted", { role: "status" })];
  const none = empty("Nothing waits for you", "A call that an ask rule matches waits here, and so does an agent's question.");
  const more = button("Show more", inbox.readMore);
  const name = h("input", { placeholder: "Your name, for the audit", "aria-label": "Your name, for the audit", maxLength: 200,
    value: localStorage.getItem(DECIDER), oninput: () => localStorage.setItem(DECIDER, name.value.trim()) });
  function update() {
    const { calls, askedAt, isPartial } = inbox;
    if (calls) cards.show(calls, askedAt);
    [none.hidden, more.hidden, problem.textContent] = [calls?.length !== 0 || isPartial, !isPartial, inbox.problem];
    fill(total, !calls ? "Loading" : isPartial ? `The oldest ${plural(calls.length, "call")}. More are waiting.` : `${plural(calls.length, "call")} waiting, oldest first.`);
  }
  inbox.addEventListener("change", update, { signal });
  update();
  // What comes and goes is below the cards, where it cannot move them.
  return h(".scroll", h(".column.stack", heading("Approvals", !viewer.is_verified && name), total, cards.node, problem, none, more));
}
