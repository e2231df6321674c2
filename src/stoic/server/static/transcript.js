// A session's transcript. Only a part of it is in the page, so a long one costs no more to draw than a short one.

import { pendingCards } from "./cards.js";
import { fill, h, sync } from "./dom.js";
import { excerpt, markFolds, markIn, patternOf } from "./find.js";
import { plural, whole } from "./format.js";
import { drawDraft, drawItem, searchableText } from "./items.js";
import { Log } from "./log.js";
import { coalesced } from "./polling.js";
import { remember } from "./routes.js";
import { catchUp } from "./stream.js";
import { button, report, searchBox } from "./widgets.js";

const WINDOW = 150;
const LONGEST_AT_A_GLANCE = 600;
const scroller = (...children) => h(".scroll", { tabIndex: 0, role: "region", "aria-label": "Transcript" }, h(".column.items", children));

export function transcript(session, fields, signal) {
  const { log } = session;
  /** `wanted` narrows the items, and `marked` stays marked after that. With an `end`, the later items are left out. */
  let [wanted, marked, size, end, isFollowing, total] = [fields.q ?? "", fields.q ?? "", WINDOW, null, true, 0];
  const [list, drafts, cards, found] = [h(".items"), h(".items"), pendingCards(signal), h("span.muted", { role: "status" })];
  const earlier = button("", showEarlier);
  const later = button("", () => {
    [size, end] = [size + WINDOW, end + WINDOW];
    update();
  });
  const latest = button("Jump to the latest", () => show(wanted, marked, null), ".latest");
  const search = searchBox("Find in this session", wanted, (text) => show(text, text, null));
  const node = scroller(earlier, list, later, drafts, cards.node, latest);
  node.onscroll = () => {
    isFollowing = end === null && node.scrollHeight - node.scrollTop - node.clientHeight < 60;
    latest.hidden = isFollowing;
  };
  node.addEventListener("toggle", node.onscroll, true); // Opening a call moves the end away too.
  markFolds(list, () => marked && patternOf(marked));
  latest.hidden = true;

  const nested = new Map();
  const surroundings = {
    agent: session.info.agent,
    fork: session.fork,
    children: session.children,
    drawChild(id) {
      if (!nested.has(id)) nested.set(id, subTranscript(session.children.get(id), signal));
      nested.get(id).refresh();
      return nested.get(id).node;
    },
  };

  function show(text, toMark, last) {
    [wanted, marked, size, end, isFollowing, search.value] = [text, toMark, WINDOW, last, last === null, text === search.value.trim() ? search.value : text];
    latest.hidden = isFollowing;
    remember({ q: text });
    update();
  }

  function showEarlier() {
    const fromEnd = node.scrollHeight - node.scrollTop;
    size += WINDOW;
    isFollowing = false;
    update();
    node.scrollTop = node.scrollHeight - fromEnd;
  }

  function showInContext(item) {
    const index = log.items.indexOf(item);
    item.isOpen = true;
    show("", marked, index + WINDOW / 2);
    const drawn = list.children[index - Math.max(0, Math.min(index + WINDOW / 2, total) - WINDOW)];
    (drawn.querySelector("mark") ?? drawn).scrollIntoView({ block: "center" });
    node.focus({ preventScroll: true });
  }

  function draw(item) {
    const drawn = drawItem(item, surroundings);
    if (marked) markIn(drawn, patternOf(marked));
    if (!wanted) return drawn;
    const text = searchableText(item);
    const isPlain = drawn.querySelector("mark") && text.length < LONGEST_AT_A_GLANCE;
    return h(".hit", drawn, h(".row", h("p.excerpt", !isPlain && excerpt(text, patternOf(wanted))), button("Show in context", () => showInContext(item), ".quiet")));
  }

  function update() {
    const pattern = patternOf(wanted);
    const items = wanted ? log.items.filter((item) => pattern.test(searchableText(item))) : log.items;
    // What someone has scrolled up to read stays in the page.
    if (!isFollowing && end === null) size += Math.max(0, items.length - total);
    total = items.length;
    if (end >= total) end = null;
    const last = end ?? total;
    const versionOf = (item) => JSON.stringify([item.version, session.children.has(`sub-${item.id}`), wanted, marked]);
    sync(list, items.slice(Math.max(0, last - size), last), (item) => item.key, draw, versionOf);
    fill(earlier, `Show earlier (${whole(last - size)} more)`).hidden = last <= size;
    fill(later, `Show later (${whole(total - last)} more)`).hidden = last === total;
    fill(found, wanted && `${plural(total, "item")} found`);
    fill(drafts, [...log.drafts.values()].map((draft) => drawDraft(draft, log.agent || session.info.agent)), activityOf(session));
    const { pending, may_settle, forked_from } = session.info;
    cards.show(pending.map((call) => ({ ...call, tenant: session.info.tenant, forked_from, may_settle: may_settle.includes(call.id) })), session.askedAt);
    if (isFollowing) node.scrollTop = node.scrollHeight;
  }

  function tick() {
    for (const [id, each] of nested) if (each.node.isConnected && !log.calls.get(id.slice(4)).result) each.refresh();
  }

  return { node, update, tick, tools: [found, search] };
}

function activityOf({ log, status }) {
  if (status === "preparing") return h("p.note.working", "Preparing the sandbox, which takes a while the first time");
  const isAsking = status === "running" && !log.isGuest && !log.drafts.size && !log.items.at(-1)?.state?.match(/running|queued|waiting/);
  return isAsking && h("p.note.working", "Working");
}

/** The end of a long session, to read while the rest of its log is on its way. */
export function preview(log, agent) {
  return scroller(h("p.note.working", "Reading the earlier part"), log.items.slice(-WINDOW).map((item) => drawItem(item, { agent, children: new Map() })));
}

/** Polled, since a stream for each would use up the browser's connections. */
function subTranscript(info, signal) {
  const [log, list, more] = [new Log(info.id), h(".items"), h("p.note")];
  const surroundings = { agent: info.agent, children: new Map() };
  const refresh = coalesced(async () => {
    await catchUp(log, signal).catch(report);
    fill(more, "Its session has the earlier part.").hidden = log.items.length <= WINDOW;
    sync(list, log.items.slice(-WINDOW), (item) => item.key, (item) => drawItem(item, surroundings), (item) => item.version);
  });
  return { node: h(".sub", more, list), refresh };
}
