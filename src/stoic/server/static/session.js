// One session: its heading, its tabs, and the stream that keeps them live.

import { get, news, post, remove, url } from "./api.js";
import { composer } from "./composer.js";
import { context } from "./context.js";
import { fill, focusContent, h, onAbort, showCurrent, sync } from "./dom.js";
import { rawEvents } from "./events.js";
import { count, dollars, percent, plural, tokensOf } from "./format.js";
import { Log } from "./log.js";
import { coalesced } from "./polling.js";
import { go, link, route, sessionLink } from "./routes.js";
import { isDream } from "./sessions.js";
import { catchUp, follow } from "./stream.js";
import { timeline } from "./timeline.js";
import { preview, transcript } from "./transcript.js";
import { isUser, maySteer } from "./viewer.js";
import { ask, badge, button, copyButton, empty, field, toast } from "./widgets.js";

const PREVIEWED_EVENTS = 300;
const TABS = [
  ["", "Transcript", transcript],
  ["timeline", "Timeline", timeline],
  ["context", "Context", context],
  ["events", "Events", rawEvents],
];

export function sessionView({ agents, signal }) {
  const id = route().parts[1];
  const node = h(".session", h("p.note.working.loading", "Loading"));
  open(node, id, agents, signal).catch((error) => {
    if (signal.aborted) return;
    const title = error.status === 404 ? "There is no such session" : "The session cannot be shown";
    fill(node, empty(title, error.message, h("a.button", { href: link([]) }, "All sessions")));
  });
  return node;
}

/** The end of a long session is shown first, which takes no longer however long it is. */
async function showPreview(node, id, events, agents, signal) {
  const [info] = (await get(url`sessions?id=${id}&nested=true`, signal)).sessions;
  const log = new Log(id, true);
  log.isWorkflow = agents.some((each) => each.name === info.agent && each.kind === "workflow");
  for (const event of events) log.apply(event);
  const end = preview(log, info.agent);
  fill(node, h("header.top.early", h(".titled", h("h1", info.title || id)), h(".row", badge(info.status))), h(".body", end));
  end.scrollTop = end.scrollHeight;
  if (hasNoFocus()) focusContent();
}

const hasNoFocus = () => document.activeElement.matches("body, main, .tabs a");

async function open(node, id, agents, signal) {
  const [log, { parts, fields }] = [new Log(id), route()];
  if (!parts[2] && !fields.q) {
    const { events, after } = await get(url`sessions/${id}/events?last=${PREVIEWED_EVENTS}`, signal);
    if (after > events.length) await showPreview(node, id, events, agents, signal);
    else for (const event of events) log.apply(event);
  }
  const askedAt = performance.now();
  const [info] = await Promise.all([get(url`sessions/${id}`, signal), catchUp(log, signal)]);
  const isDriven = !info.parent && !isDream(info) && maySteer(info) && agents.some((each) => each.name === info.agent && each.kind === "agent");
  const session = {
    id, log, info, askedAt, signal,
    children: new Map(),
    fork: isDriven ? (turn) => fork(session, turn) : null,
    /** The log cannot tell whether any process has its run. */
    get status() {
      if (log.status !== "running") return log.status;
      return this.info.status === "unfinished" ? "unfinished" : log.isGuest && log.isQueued ? "preparing" : "running";
    },
  };
  const tabs = TABS.filter(([name]) => name !== "context" || !isUser());
  const [facts, actions, tools, body] = [h(".facts"), h(".row"), h(".row.tools"), h(".body")];
  const links = tabs.map(([name, label], index) => h("a", { href: sessionLink(id, name), "aria-keyshortcuts": index + 1 }, label));
  const box = isDriven ? composer(session) : null;
  let [tab, visit] = [null, new AbortController()];
  let [milestones, calls] = [-1, -1];

  const draw = coalesced(() => {
    const all = factsOf(session);
    sync(facts, [all], () => 0, () => h(".row", all), () => all.map((each) => each.textContent).join());
    sync(actions, actionsOf(session), ([label]) => label, (action) => button(...action));
    box?.update();
    tab.update();
  }, 40);

  // A failure here shows as the banner of a lost connection, and the next tick tries again.
  const refreshInfo = coalesced(async () => {
    milestones = log.milestones;
    const askedAt = performance.now();
    await get(url`sessions/${id}`, signal).then((info) => Object.assign(session, { info, askedAt }), () => (milestones = -1));
    draw();
  }, 200);

  const refreshChildren = coalesced(async () => {
    calls = log.events.length;
    const page = await get(url`sessions?parent=${id}&limit=1000`, signal).catch(() => (calls = -1));
    for (const child of page.sessions ?? []) session.children.set(child.id, child);
    draw();
  }, 1000);

  function changed() {
    if (milestones !== log.milestones) refreshInfo();
    if (log.calls.size && calls !== log.events.length) refreshChildren();
    draw();
  }

  function showTab() {
    const { parts, fields } = route();
    if (signal.aborted) return;
    const index = Math.max(0, tabs.findIndex(([name]) => name === parts[2]));
    links.forEach((each, at) => showCurrent(each, at === index));
    visit.abort();
    visit = new AbortController();
    tab = tabs[index][2](session, fields, AbortSignal.any([signal, visit.signal]));
    fill(tools, tab.tools);
    fill(body, tab.node);
    if (box) box.node.hidden = index > 0;
    tab.update();
    if (hasNoFocus()) focusContent();
  }

  fill(node,
    h("header.top",
      h(".titled", h("h1", { title: info.title }, info.title || id), h(".row", actions, copyButton("Copy link", () => location.href))),
      facts, h(".tabbed", h("nav.tabs", { "aria-label": "Views of the session" }, links), tools)),
    body, box?.node);
  showTab();
  addEventListener("hashchange", showTab, { signal });
  news.addEventListener("changed", refreshInfo, { signal });
  const timer = setInterval(() => {
    if (document.hidden) return;
    // A decision is in the inbox, and a run has a worker, before the log shows either.
    const mayChangeUnlogged = session.info.pending.length > 0 || (log.status === "running" && (log.isQueued || session.status === "unfinished"));
    if (milestones < 0 || mayChangeUnlogged) refreshInfo();
    if (log.status === "running" && log.items.at(-1)?.state === "running") refreshChildren();
    tab.tick?.();
  }, 1000);
  onAbort(signal, () => clearInterval(timer));
  changed();
  await follow(log, signal, changed);
}

function factsOf({ id, info, log, status }) {
  const { usage } = log;
  const facts = [
    info.agent,
    log.agent && log.agent !== info.agent && `now with ${log.agent}`,
    !log.isGuest && !log.isWorkflow && log.model,
    info.sender && `from ${info.sender}`,
    info.project && `in ${info.project}`,
    // A user is not sent a workflow's steps.
    log.isWorkflow ? !isUser() && plural(log.calls.size, "step") : !log.isGuest && plural(log.turns, "turn"),
    tokensOf(usage) && `${count(tokensOf(usage))} tokens`,
    usage.cached_tokens && `${percent(usage.cached_tokens, usage.input_tokens)} cached`,
    dollars(usage.usd),
  ];
  const related = (other, label) => other && h("a", { href: sessionLink(other) }, label);
  return [badge(status), ...facts.map((fact) => fact && h("span", fact)), h("span.mono.id", id),
    related(info.parent, "Its parent"), related(info.forked_from, `A fork of ${info.forked_from}`)].filter(Boolean);
}

function actionsOf(session) {
  const { id, info, log } = session;
  if (info.parent || !maySteer(info)) return [];
  const tell = (verb, done) => () => post(url`sessions/${id}/${verb}`).then(() => toast(done));
  const erase = () =>
    ask("Delete this session?", "Delete", () => remove(url`sessions/${id}`).then(() => go(link([]))),
      h("p", "Its log and its sub-agents' logs are deleted for good."), ".danger");
  return [
    ["running", "suspended"].includes(log.status) && ["Stop", tell("interrupt", "Stopping")],
    (log.isWorkflow ? /^error$|_budget$/.test(log.status) : session.fork && log.status === "error") && ["Retry", tell("wake", "Retrying")],
    session.fork && ["Fork…", () => session.fork()],
    log.status !== "running" && ["Delete…", erase, ".quiet"],
  ].filter(Boolean);
}

function fork({ id, log }, turn) {
  async function submit(fields, key) {
    // With the key as its id, a second press cannot make a second fork.
    const made = await post(url`sessions/${id}/fork`, { turn: fields.turn ? Number(fields.turn) : null, name: fields.name.trim() || key });
    go(sessionLink(made.session));
  }
  ask("Fork this session", "Fork", submit, [
    field("After turn", h("input", { name: "turn", type: "number", min: 0, max: log.turns, value: turn, placeholder: "All of it" }),
      "A copy that ends in the middle of a run goes on from there, and may make calls that this session has made or waits to make."),
    field("New session's id", h("input", { name: "name", maxLength: 200, placeholder: "Generated" })),
  ]);
}
