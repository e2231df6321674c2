// Signs in, draws the frame, and shows the view that the address names.

import { get, news, tenant } from "./api.js";
import { approvals, watchInbox } from "./approvals.js";
import { fill, h, onAbort, showCurrent } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { memory } from "./memory.js";
import { link, route } from "./routes.js";
import { schedules } from "./schedules.js";
import { sessionView } from "./session.js";
import { sessionList } from "./sessions.js";
import { signIn } from "./signin.js";
import { start } from "./start.js";
import { applyTheme, switchTheme } from "./theme.js";
import { forgetToken, takeTokenFromAddress, token } from "./token.js";
import { button, empty } from "./widgets.js";

const VIEWS = new Map(Object.entries({ "": start, new: start, sessions: sessionView, approvals, memory, schedules }));
const SECTIONS = [["", "Sessions"], ["approvals", "Approvals"], ["memory", "Memory"], ["schedules", "Schedules"]];
const app = document.getElementById("app");
let visit = new AbortController();

async function enter(wasRefused = false) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  document.querySelector("dialog")?.close();
  document.title = "Stoic";
  if (!token()) return fill(app, signIn(wasRefused, enter));
  try {
    drawFrame((await get("agents", signal)).agents, signal);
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
  const links = SECTIONS.map(([name, label]) => h("a", { href: link([name]) }, label, name === "approvals" && waiting));
  const banner = h("p.banner", { role: "alert", hidden: true }, "The server cannot be reached. Trying again…");
  const panes = h(".panes", sessionList(agents, signal), main);
  let [shown, view] = [null, new AbortController()];

  function navigate() {
    const [name, id] = route().parts;
    const section = Math.max(0, SECTIONS.findIndex(([each]) => each === name));
    links.forEach((each, index) => showCurrent(each, index === section));
    panes.dataset.view = section ? "page" : name ? "detail" : "list";
    // A session changes its own tabs, and keeps its stream.
    if (name === "sessions" && shown === id) return;
    shown = name === "sessions" ? id : null;
    view.abort();
    view = new AbortController();
    fill(main, (VIEWS.get(name === "sessions" && !id ? "" : name) ?? notFound)({ agents, inbox, signal: view.signal }));
    if (name === "new") main.querySelector("textarea")?.focus();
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
  fill(app, button("Skip to the content", () => main.focus(), ".skip"),
    h("header.bar-top", h("a.brand", { href: link([]) }, h("img", { src: "static/icon.svg", alt: "" }), "Stoic"),
      h("nav", { "aria-label": "Sections" }, links),
      h(".row.aside", tenant && h("a.button.quiet", { href: location.pathname, title: "Leave this tenant" }, `${tenant} ×`),
        button("Keys", showKeys, ".quiet.keys"), button("Theme", switchTheme, ".quiet"), button("Sign out", () => leave(false), ".quiet"))),
    banner, panes);
  navigate();
}

function notFound() {
  return empty("There is no such page", "The link may be cut short.", h("a.button", { href: link([]) }, "All sessions"));
}

news.addEventListener("unauthorized", () => leave(true));
addEventListener("hashchange", () => takeTokenFromAddress() && enter());
applyTheme();
takeTokenFromAddress();
enter();
