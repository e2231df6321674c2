// Wakes, stops or deletes many sessions, and says what came of each that was refused.

import { announceChange, query, send, url } from "./api.js";
import { fill, h } from "./dom.js";
import { plural, whole } from "./format.js";
import { listedLink } from "./routes.js";
import { isDream } from "./sessions.js";
import { maySteer } from "./viewer.js";
import { ask, button, dialog, toast } from "./widgets.js";

const AT_ONCE = 2;
const MOST_NAMED = 10;
const ACTIONS = [
  { verb: "Wake", done: "Asked to wake", method: "POST", path: "/wake", warning: "Each failed run goes on, and may call tools and cost money.",
    fits: (each, kind) => each.status === "error" && ["agent", "workflow"].includes(kind) && !isDream(each) },
  { verb: "Stop", done: "Asked to stop", method: "POST", path: "/interrupt", warning: "Their waiting calls are declined.",
    fits: (each) => ["running", "unfinished", "suspended"].includes(each.status) },
  { verb: "Delete", done: "Deleted", method: "DELETE", path: "", warning: "Their logs and their sub-agents' logs are deleted for good.",
    fits: (each) => each.status !== "running" },
];

/** `selected` gives the sessions, and `finished` is given those that were acted on. */
export function bulkActions(agents, selected, finished) {
  const kinds = new Map(agents.map(({ name, kind }) => [name, kind]));
  const targets = (action) => selected().filter((each) => !each.parent && maySteer(each) && action.fits(each, kinds.get(each.agent)));
  const buttons = ACTIONS.map((action) => button("", () => confirm(action, targets(action), selected().length, finished)));
  function update() {
    ACTIONS.forEach((action, index) => {
      const { length } = targets(action);
      fill(buttons[index], `${action.verb}${length ? ` ${whole(length)}` : ""}…`).disabled = !length;
    });
  }
  return { node: h(".row", buttons), update };
}

const named = (session) => h("a", { href: listedLink(session.id, session.tenant) }, session.title || session.id);

function confirm(action, sessions, selected, finished) {
  const progress = h("p.muted", { role: "status" });
  const [waiting, done, refused] = [sessions.values(), [], []];

  async function work() {
    for (const session of waiting) {
      const path = url`sessions/${session.id}` + action.path + query({ tenant: session.tenant });
      await send(path, { method: action.method }).then(() => done.push(session), (error) => refused.push([session, error.message]));
      fill(progress, `${whole(done.length + refused.length)} of ${whole(sessions.length)}`);
      if (!progress.isConnected) return; // The dialog was cancelled.
    }
  }

  async function submit() {
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    announceChange();
    finished(done);
    const summary = `${action.done} ${plural(done.length, "session")}`;
    if (!refused.length) return toast(summary);
    const node = dialog(`${summary}. ${whole(refused.length)} refused`,
      h("ul", refused.map(([session, message]) => h("li", named(session), `: ${message}`))), h(".row.end", button("Close", () => node.close())));
  }

  ask(`${action.verb} ${plural(sessions.length, "session")}?`, action.verb, submit, [
    h("p", action.warning),
    h("ul", sessions.slice(0, MOST_NAMED).map((each) => h("li", each.title || each.id)),
      sessions.length > MOST_NAMED && h("li", `and ${whole(sessions.length - MOST_NAMED)} more`)),
    selected > sessions.length && h("p.muted", `This does not apply to the other ${whole(selected - sessions.length)} that you selected.`),
    progress,
  ], action.verb === "Wake" ? ".primary" : ".danger");
}
