// Signs in, draws the frame, and shows the view that the address names.

import { get, news, tenant } from "./api.js";
import { approvals, watchInbox } from "./approvals.js";
import { fill, focusContent, h, onAbort, showCurrent } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { list } from "./list.js";
import { memory } from "./memory.js";
import { overview } from "./overview.js";
import { link, route } from "./routes.js";
import { schedules } from "./schedules.js";
import { sessionView } from "./session.js";
import { sessionList } from "./sessions.js";
import { signIn } from "./signin.js";
import { start } from "./start.js";
import { applyTheme, switchTheme } from "./theme.js";
import { forgetToken, takeTokenFromAddress, token } from "./token.js";
import { isAdmin, viewer } from "./viewer.js";
import { button, closeDialogs, empty } from "./widgets.js";

const VIEWS = { "": start, new: start, sessions: sessionView, list, overview, approvals, memory, schedules };
/** Each has its name in the address, its label and its key. */
const SECTIONS = [
  ["", "Sessions", "s"], ["list", "List", "l"], ["overview", "Overview", "o"],
  ["approvals", "Approvals", "a"], ["memory", "Memory", "m"], ["schedules", "Schedules", "c"],
];
const mayOpen = (name) => Object.hasOwn(VIEWS, name) && (name !== "overview" || isAdmin());
const app = document.getElementById("app");
let visit = new AbortController();

async function enter(wasRefused = false) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  closeDialogs();
  document.title = "Stoic";
  if (!token()) return fill(app, signIn(wasRefused, enter));
  try {
    const [{ agents }, caller] = await Promise.all([get("agents", signal), get("me", signal)]);
    Object.assign(viewer, caller);
    drawFrame(agents, signal);
  } catch (error) {
    if (!signal.aborted) fill(app, empty("The dashboard cannot start", error.message, button("Try again", () => enter())));
  }
}

function leave(wasRefused) {
  forgetToken();
  enter(wasRefused);
}

function drawFrame(agents, signal) {
  const inbox = watchInbox(signal);
  const [main, waiting] = [h("main", { tabIndex: -1 }), h("span.count")];
  const sections = SECTIONS.filter(([name]) => mayOpen(name));
  const links = sections.map(([name, label, key]) => h("a", { href: link([name]), "aria-keyshortcuts": key }, label, name === "approvals" && waiting));
  const banner = h("p.banner", { role: "alert", hidden: true }, "The server cannot be reached. Trying again…");
  const panes = h(".panes", sessionList(agents, signal), main);
  let [shown, view] = [null, new AbortController()];

  function navigate() {
    const [name, id] = route().parts;
    closeDialogs();
    const section = Math.max(0, sections.findIndex(([each]) => each === name));
    links.forEach((each, index) => showCurrent(each, index === section));
    panes.dataset.view = section ? "page" : name ? "detail" : "list";
    // A session changes its own tabs, and keeps its stream.
    if (name === "sessions" && shown === id) return;
    shown = name === "sessions" ? id : null;
    view.abort();
    view = new AbortController();
    const draw = mayOpen(name) ? VIEWS[name === "sessions" && !id ? "" : name] : notFound;
    fill(main, draw({ agents, inbox, signal: view.signal }));
    const first = name === "new" && (main.querySelector("textarea:enabled") ?? main.querySelector(":checked"));
    if (first) first.focus();
    else focusContent();
  }

  inbox.addEventListener("change", () => {
    const size = inbox.calls?.length;
    fill(waiting, size && `${size}${inbox.isPartial ? "+" : ""}`);
    document.title = size ? `(${waiting.textContent}) Stoic` : "Stoic";
  });
  for (const state of ["online", "offline"]) news.addEventListener(state, () => (banner.hidden = state === "online"), { signal });
  addEventListener("hashchange", navigate, { signal });
  onAbort(signal, () => view.abort());
  listenForKeys(signal);
  fill(app, button("Skip to the content", focusContent, ".skip"),
    h("header.bar-top", h("a.brand", { href: link([]) }, h("img", { src: "static/icon.svg", alt: "" }), "Stoic"),
      h("nav", { "aria-label": "Sections" }, links),
      h(".row.aside", tenant && h("a.button.quiet", { href: location.pathname, title: "Leave this tenant" }, `${tenant} ×`),
        viewer.is_verified && h("span.muted.who", [viewer.sender, viewer.tenant, viewer.role].filter(Boolean).join(" · ")),
        button("Keys", showKeys, ".quiet.keys"), button("Theme", switchTheme, ".quiet"), button("Sign out", () => leave(false), ".quiet"))),
    banner, panes);
  navigate();
}

function notFound() {
  return empty("There is no such page", "The link may be cut short, or be for another role.", h("a.button", { href: link([]) }, "All sessions"));
}

news.addEventListener("unauthorized", () => leave(true));
addEventListener("hashchange", () => takeTokenFromAddress() && enter());
applyTheme();
takeTokenFromAddress();
enter();
