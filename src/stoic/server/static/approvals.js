// The inbox: every call that waits for someone, in any session.

import { get, news } from "./api.js";
import { DECIDER, pendingCards } from "./decisions.js";
import { h } from "./dom.js";
import { poll } from "./polling.js";
import { empty, heading } from "./widgets.js";

const MOST_SESSIONS = 100;
const STALE_MS = 5000;

/** Its `calls` stay fresh, and it says "change". */
export function watchInbox(signal) {
  const inbox = Object.assign(new EventTarget(), { calls: null, isPartial: false, problem: "" });
  let [seen, seenAt] = [null, 0];
  const announce = (fields) => Object.assign(inbox, fields).dispatchEvent(new Event("change"));
  news.addEventListener("changed", () => (seen = null), { signal });
  async function refresh() {
    // The listing is cheap. Finding the calls reads each session's log, so that waits for a change.
    const { sessions } = await get(`sessions?status=suspended&limit=${MOST_SESSIONS}`, signal);
    const listed = sessions.map((each) => `${each.id} ${each.updated}`).join();
    // A call that waits beside a running one changes no listing.
    if (listed === seen && Date.now() - seenAt < STALE_MS) return;
    [seen, seenAt] = [listed, Date.now()];
    const { pending, next } = await get(`pending?limit=${MOST_SESSIONS}`, signal);
    announce({ calls: pending.sort((one, other) => one.since - other.since), isPartial: Boolean(next), problem: "" });
  }
  poll(refresh, 2, signal, (error) => {
    seen = null;
    announce({ problem: error.message });
  });
  return inbox;
}

export function approvals({ inbox, signal }) {
  const [cards, problem] = [h(".stack"), h("p.problem")];
  const none = empty("Nothing waits for you", "A call that an ask rule matches waits here, and so does an agent's question.",
    h("pre", 'Governance(ask=["send_email"])'));
  const partial = h("p.muted", `These are from the newest ${MOST_SESSIONS} sessions that wait. Others follow as you settle them.`);
  const name = h("input", { placeholder: "Your name, for the audit", "aria-label": "Your name, for the audit", maxLength: 200,
    value: localStorage.getItem(DECIDER), oninput: () => localStorage.setItem(DECIDER, name.value.trim()) });
  function update() {
    pendingCards(cards, inbox.calls ?? []);
    [none.hidden, partial.hidden, problem.textContent] = [inbox.calls?.length !== 0, !inbox.isPartial, inbox.problem];
  }
  inbox.addEventListener("change", update, { signal });
  update();
  return h(".scroll", h(".column.stack", heading("Approvals", name), problem, none, cards, partial));
}
