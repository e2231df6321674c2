// The cards of the calls that wait. None moves to make room: a new one goes last, and a settled one keeps its place for a while.

import { get, post, query, url } from "./api.js";
import { choicesFor } from "./decisions.js";
import { discard, fill, h, onAbort } from "./dom.js";
import { draftOf } from "./drafts.js";
import { exact } from "./format.js";
import { listedLink } from "./routes.js";
import { steady } from "./steady.js";
import { button, when } from "./widgets.js";

const KINDS = { approval: "Needs approval", question: "Question", outcome: "Outcome unknown" };
const VERDICTS = { approve: ["Approved", "good"], answer: ["Answered", "good"], deny: ["Denied", "bad"] };
const [OWN_MS, OTHERS_MS] = [1500, 6000];

const keyOf = ({ tenant, session, id, number = 0 }) => JSON.stringify([tenant, session, id, number]);

export function pendingCards(signal) {
  const node = h(".stack.cards");
  const cards = new Map();

  /** `askedAt` is when the server was asked for the calls, since its answer may be older than a decision. */
  function show(calls, askedAt) {
    const listed = new Map(calls.map((call) => [keyOf(call), call]));
    for (const [key, card] of cards) if (!listed.has(key)) card.checkOnce(askedAt);
    for (const [key, call] of listed) {
      const old = cards.get(key);
      if (old && (old.endedAt ? askedAt < old.endedAt : old.call.reason === call.reason)) continue;
      const card = new Card(call);
      cards.set(key, card);
      if (old?.node.isConnected) old.node.replaceWith(card.node);
      else node.append(card.node);
    }
  }

  const timer = setInterval(() => {
    if (document.querySelector("dialog")) return; // It may be a card's, which must then say that it came too late.
    for (const card of cards.values()) {
      if (!(card.node.parentNode && performance.now() > card.goesAt)) continue;
      const last = [...node.querySelectorAll(".pending")].at(-1);
      const movesOthers = last && card.node.compareDocumentPosition(last) & Node.DOCUMENT_POSITION_FOLLOWING;
      if (!(movesOthers && node.matches(":hover"))) discard(card.node);
    }
  }, 250);
  onAbort(signal, () => clearInterval(timer));
  return { node, show };
}

class Card {
  endedAt = 0;
  goesAt = Infinity;
  #checkedFor = null;
  #isPosting = false;
  #badge;
  #choices;
  #draft;

  constructor(call) {
    this.call = call;
    this.#draft = draftOf(keyOf(call));
    this.#badge = h("span.status.warn", call.is_stuck ? "Cannot run yet" : KINDS[call.kind]);
    this.#choices = call.may_settle
      ? steady(choicesFor(call, (choice, body) => this.#settle(choice, body), this.#draft))
      : h("p.muted", "Someone else decides on this.");
    this.node = h("section.card.pending.stack", { "aria-label": `${call.name} waits`, tabIndex: -1 }, describe(call, this.#badge), this.#choices);
  }

  /** Its call is missing from a list, which may only be because the list is cut short. */
  checkOnce(askedAt) {
    if (this.endedAt || this.#isPosting || this.#checkedFor === askedAt) return;
    this.#checkedFor = askedAt;
    this.#standing().then((standing) => standing.is_waiting || this.#end(standing, OTHERS_MS), () => (this.#checkedFor = null));
  }

  #path(choice = "") {
    const { session, id, tenant } = this.call;
    return url`sessions/${session}/calls/${id}` + choice + query({ tenant });
  }

  #standing() {
    return get(this.#path()).catch((error) => (error.status === 404 ? { is_waiting: false } : Promise.reject(error)));
  }

  async #settle(verdict, body) {
    this.#isPosting = true;
    try {
      await post(this.#path(`/${verdict}`), body);
      this.#draft.clear();
      this.#end({ verdict, by: "you", is_edited: typeof body === "string" }, OWN_MS);
    } catch (error) {
      if (![404, 409].includes(error.status)) throw error;
      this.#end(await this.#standing(), Infinity, "Your decision came too late, and changed nothing.");
    } finally {
      this.#isPosting = false;
    }
  }

  #end({ verdict, by, is_edited }, shownFor, remark) {
    if (this.endedAt && !remark) return;
    const [label, tone] = VERDICTS[verdict] ?? ["No longer waits", "plain"];
    const said = verdict ? `${label}${is_edited ? " with edits" : ""} by ${by}.` : "Its run was stopped, given a new goal, or deleted.";
    const caveat = is_edited && h("small", "The arguments above are as first asked.");
    const typed = this.#draft.text();
    const hadFocus = this.node.contains(document.activeElement);
    const outcome = h(".row", h("p", { role: "status" }, h("b", said), " ", remark, " ", caveat), button("Dismiss", () => this.#dismiss(), ".quiet.aside"));
    [this.endedAt, this.goesAt] = [performance.now(), performance.now() + (typed ? Infinity : shownFor)];
    this.node.style.minHeight = `${this.node.getBoundingClientRect().height}px`;
    this.node.classList.replace("pending", "settled");
    this.node.ariaLabel = `${this.call.name} is settled`;
    fill(this.#badge, label).className = `status ${tone}`;
    this.#choices.replaceWith((this.#choices = h(".stack.tight", typed && h("p.prose.muted", `You had typed: ${typed}`), outcome)));
    if (hadFocus) this.node.focus({ preventScroll: true });
  }

  #dismiss() {
    this.#draft.clear();
    discard(this.node);
  }
}

function describe(call, badge) {
  const { name, root, session, agent, tenant, title, since, forked_from, reason, kind } = call;
  const isOnlyAQuestion = kind === "question" && Object.values(call.arguments).every((value) => value === reason);
  return [
    h("header.row", badge, h("b.mono", name),
      root && h("span.aside", tenant && `${tenant} · `, root === session ? agent : `a sub-agent of ${agent}`, " · ", when(since * 1000))),
    root && h("p", h("a", { href: listedLink(root, tenant) }, title || root), title && h("span.mono.muted", ` ${root}`)),
    forked_from && h("p.caution", "This is in a fork of ", h("a", { href: listedLink(forked_from, tenant) }, forked_from),
      ", which may make the same call, or have made it."),
    h(kind === "question" ? "p.prose" : "p.prose.muted.reason", reason),
    !isOnlyAQuestion && h("pre", exact(call.arguments)),
  ];
}
