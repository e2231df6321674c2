// Keyboard shortcuts. None of them approves, stops or deletes anything.

import { focusContent, h } from "./dom.js";
import { go, link } from "./routes.js";
import { switchTheme } from "./theme.js";
import { button, dialog } from "./widgets.js";

const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.offsetParent);

function open(key) {
  document.querySelector(`nav [aria-keyshortcuts="${key}"]`)?.click();
  focusContent();
}

function step(by) {
  const rows = [...document.querySelectorAll(".sessions a")];
  const row = rows[Math.max(0, rows.findIndex((each) => each.ariaCurrent) + by)];
  row?.click();
  row?.scrollIntoView({ block: "nearest" });
}

const SHORTCUTS = [
  [["n"], "Start a run", () => go(link(["new"]))],
  [["s", "l", "o"], "Sessions, their list, the overview", (_, key) => open(key)],
  [["a", "m", "c"], "Approvals, memory, schedules", (_, key) => open(key)],
  [["j", "k"], "Next session, previous session", (index) => step(index ? -1 : 1)],
  [["1", "2", "3", "4"], "Transcript, timeline, context, events", (_, key) => open(key)],
  [["/"], "Search the list", () => visible("input[type=search]")[0]?.focus()],
  [["f"], "Find in this session", () => visible(".tools input")[0]?.focus()],
  [["r"], "Write to the agent", () => visible("main textarea").at(-1)?.focus()],
  [["t"], "Light or dark", switchTheme],
  [["?"], "Show these keys", showKeys],
];

export function showKeys() {
  const rows = [...SHORTCUTS, [["Ctrl+Enter"], "Send a form"], [["Esc"], "Leave a field, clear a search, or close a dialog"]];
  const node = dialog("Keys",
    h("dl.shortcuts", rows.map(([keys, meaning]) => [h("dt", keys.map((key) => h("kbd", key))), h("dd", meaning)])),
    h(".row.end", button("Close", () => node.close())));
}

export function listenForKeys(signal) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    if (event.target.matches("input, textarea, select")) return event.key === "Escape" && focusContent();
    const [keys, , act] = SHORTCUTS.find(([keys]) => keys.includes(event.key)) ?? [];
    if (!act) return;
    event.preventDefault();
    act(keys.indexOf(event.key), event.key);
  }, { signal });
}
