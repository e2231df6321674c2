// A session's transcript. Only its end is in the page, so a long one costs no more to draw than a short one.

import { pendingCards } from "./decisions.js";
import { fill, h, sync } from "./dom.js";
import { plural, whole } from "./format.js";
import { drawDraft, drawItem, searchableText } from "./items.js";
import { Log } from "./log.js";
import { coalesced } from "./polling.js";
import { remember } from "./routes.js";
import { catchUp } from "./stream.js";
import { button, report, searchBox } from "./widgets.js";

const WINDOW = 150;

export function transcript(session, fields) {
  const { log, signal } = session;
  let [wanted, size, isFollowing, total] = [fields.q ?? "", WINDOW, true, 0];
  const [list, drafts, pending, found] = [h(".items"), h(".items"), h(".items"), h("span.muted", { role: "status" })];
  const earlier = button("", showEarlier);
  const latest = button("Jump to the latest", () => (node.scrollTop = node.scrollHeight), ".latest");
  const search = searchBox("Find in this session", wanted, (text) => {
    [wanted, size, isFollowing] = [text, WINDOW, true];
    remember({ q: text });
    update();
  });
  const node = h(".scroll", { tabIndex: 0, role: "region", "aria-label": "Transcript" },
    h(".column.items", earlier, list, drafts, pending, latest));
  node.onscroll = () => {
    isFollowing = node.scrollHeight - node.scrollTop - node.clientHeight < 60;
    latest.hidden = isFollowing;
  };
  node.addEventListener("toggle", node.onscroll, true); // Opening a call moves the end away too.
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

  function showEarlier() {
    const fromEnd = node.scrollHeight - node.scrollTop;
    size += WINDOW;
    isFollowing = false;
    update();
    node.scrollTop = node.scrollHeight - fromEnd;
  }

  function update() {
    const items = wanted ? log.items.filter((item) => searchableText(item).includes(wanted.toLowerCase())) : log.items;
    // What someone has scrolled up to read stays in the page.
    if (!isFollowing) size += Math.max(0, items.length - total);
    total = items.length;
    const versionOf = (item) => `${item.version} ${session.children.has(`sub-${item.id}`)}`;
    sync(list, items.slice(-size), (item) => item.key, (item) => drawItem(item, surroundings), versionOf);
    fill(earlier, `Show earlier (${whole(total - size)} more)`).hidden = total <= size;
    fill(found, wanted && `${plural(total, "item")} found`);
    const isAsking = log.status === "running" && !log.isGuest && !log.drafts.size && !log.items.at(-1)?.state?.match(/running|queued|waiting/);
    fill(drafts, [...log.drafts.values()].map((draft) => drawDraft(draft, log.agent || session.info.agent)), isAsking && h("p.note.working", "Working"));
    pendingCards(pending, session.info.pending);
    if (isFollowing) node.scrollTop = node.scrollHeight;
  }

  function tick() {
    for (const [id, each] of nested) if (each.node.isConnected && !log.calls.get(id.slice(4)).result) each.refresh();
  }

  return { node, update, tick, tools: [found, search] };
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
