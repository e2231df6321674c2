// The small parts that many views share.

import { newKey } from "./api.js";
import { fill, focusContent, h } from "./dom.js";
import { ago, moment, statusOf } from "./format.js";

export function toast(message, tone = "good") {
  const node = h(`.toast.${tone}`, message);
  document.getElementById("toasts").append(node);
  setTimeout(() => node.remove(), tone === "good" ? 3000 : 10000);
}

export function report(error) {
  if (error.name !== "AbortError" && error.status !== 401) toast(error.message, "bad");
}

/** It ignores clicks while its action is under way, and says why the action failed. */
export function button(label, action, classes = "") {
  const node = h(`button${classes}`, { type: "button" }, label);
  node.onclick = (click) => once(node, () => action(click)).catch(report);
  return node;
}

/** A form's `submit` throws this if its key may have gone with another request. The next press has a new key. */
export class KeySpent extends Error {}

/**
 * `submit` gets the fields by name, and an idempotency key, which stays the same until it has succeeded.
 * A refusal is shown in the form, which keeps what was typed.
 */
export function form(classes, submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const node = h(`form${classes}`, children, problem);
  let key = newKey();
  node.onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    const fields = Object.fromEntries(new FormData(node));
    const send = async () => {
      await submit(fields, key);
      key = newKey();
    };
    once(node, send).catch((error) => {
      if (error.message.includes(key)) error = new KeySpent("What you sent before did arrive, though its reply was lost.");
      fill(problem, error.message, error instanceof KeySpent && " To send this as well, press again.");
      if (error instanceof KeySpent) key = newKey();
    });
  };
  node.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    node.requestSubmit();
  };
  return node;
}

async function once(node, action) {
  if (node.ariaBusy) return;
  node.ariaBusy = "true";
  try {
    await action();
  } finally {
    node.ariaBusy = null;
  }
}

export function dialog(title, ...children) {
  const node = h("dialog", { "aria-label": title }, h("h2", title), children);
  node.onclose = () => {
    node.remove();
    if (document.activeElement === document.body) focusContent(); // What opened it has gone.
  };
  document.body.append(node);
  node.showModal();
  return node;
}

export function closeDialogs() {
  for (const each of document.querySelectorAll("dialog")) each.close();
}

export function ask(title, verb, submit, children, classes = ".primary") {
  const buttons = h(".row.end", button("Cancel", () => node.close()), h(`button${classes}`, verb));
  const send = async (fields, key) => {
    await submit(fields, key);
    node.close();
  };
  const node = dialog(title, form(".stack", send, children, buttons));
}

export function field(label, control, hint) {
  return h(".field", h("label", h("span", label), control), hint && h("small", hint));
}

export function checkbox(label, name) {
  return h("label.check", h("input", { type: "checkbox", name }), label);
}

/** Each option is a value, or a value and its label. */
export function select(properties, options, chosen) {
  const pairs = [...options].map((each) => (Array.isArray(each) ? each : [each, each]));
  return h("select", properties, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export function searchBox(label, value, search) {
  let timer;
  const node = h("input", { type: "search", placeholder: label, "aria-label": label, maxLength: 200, value });
  node.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => node.isConnected && search(node.value.trim()), 200);
  };
  node.onkeydown = (event) => {
    if (event.key !== "Escape" || !node.value) return;
    clearTimeout(timer);
    search((node.value = ""));
  };
  return node;
}

export function empty(title, advice, ...more) {
  return h(".empty", h("h2", title), h("p", advice), more);
}

export function heading(title, ...actions) {
  return h("header.heading", h("h1", title), h(".row", actions));
}

export function badge(status) {
  const [label, tone] = statusOf(status);
  return h(`span.status.${tone}`, label);
}

export function stat(label, value) {
  return h(".stat", h("dt", label), h("dd", value));
}

export function table(titles, rows) {
  const head = h("tr", titles.map((title) => h("th", { scope: "col" }, title)));
  const body = rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))));
  return h(".table", { tabIndex: 0 }, h("table", h("thead", head), h("tbody", body)));
}

/** Its content is made when it is first opened. `state` remembers that across redraws. */
export function fold(classes, summary, content, state = {}) {
  const node = h(`details${classes}`, { open: Boolean(state.isOpen) }, h("summary", summary));
  const draw = () => {
    state.isOpen = node.open;
    if (node.open && node.childElementCount === 1) node.append(h(".inside", content()));
  };
  node.ontoggle = draw;
  draw();
  return node;
}

export function copyButton(label, text) {
  const copy = async () => {
    // A page on plain HTTP has no clipboard, except on loopback.
    if (!navigator.clipboard) return dialog(label, h("textarea", { readOnly: true, value: text() })).lastChild.select();
    await navigator.clipboard.writeText(text());
    toast("Copied");
  };
  return button(label, copy, ".quiet");
}

export function when(milliseconds) {
  return h("time", { "data-at": milliseconds, title: moment(milliseconds) }, ago(milliseconds));
}

setInterval(() => {
  for (const node of document.querySelectorAll("time[data-at]")) fill(node, ago(Number(node.dataset.at)));
}, 10000);
