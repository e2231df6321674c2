// The card on which someone approves, denies or answers a call.

import { post, query, url } from "./api.js";
import { h, sync } from "./dom.js";
import { exact } from "./format.js";
import { listedLink } from "./routes.js";
import { ask, button, field, form, toast, when } from "./widgets.js";

export const DECIDER = "stoic.decider";

const KINDS = { approval: "Needs approval", question: "Question", outcome: "Outcome unknown" };

export function pendingCards(parent, calls) {
  sync(parent, calls, (call) => `${call.tenant} ${call.id} ${call.number ?? 0} ${call.reason}`, card);
}

/** A workflow's code would take the text "no" for a yes, so it gets a value. */
function valueOf(text) {
  if (/^\s*(y|yes|true|n|no|false)\s*$/i.test(text)) return /^\s*[yt]/i.test(text);
  try {
    return /^\s*["[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function card(call) {
  const isQuestion = call.kind === "question";
  const isOnlyAQuestion = isQuestion && Object.values(call.arguments).every((value) => value === call.reason);
  const isFromWorkflow = isQuestion && call.name === "ask" && Object.keys(call.arguments).join() === "question";
  const by = () => localStorage.getItem(DECIDER) || "the dashboard";

  async function settle(choice, body, done) {
    await post(url`sessions/${call.session}/calls/${call.id}/${choice}` + query({ tenant: call.tenant }), body);
    toast(`${done} ${call.name}`);
  }

  // The next card moves under the pointer, and must not get the second half of a double click.
  const approve = (click) => click.detail > 1 || settle("approve", { by: by() }, "Approved");

  const no = (click) => click.detail > 1 || settle("deny", { by: by() }, "Answered");

  const deny = () =>
    ask(`Deny ${call.name}`, "Deny", ({ reason }) => settle("deny", { reason, by: by() }, "Denied"),
      field("Reason", h("textarea", { name: "reason", rows: 3 }), "The model is told this. It may be empty."), ".danger");

  function approveEdited({ edited }) {
    if (!JSON.stringify(JSON.parse(edited)).startsWith("{")) throw new Error("The arguments must be a JSON object.");
    // As it was typed, so that no number is rounded on the way.
    return settle("approve", `{"by":${JSON.stringify(by())},"arguments":${edited}}`, "Approved");
  }

  const edit = () =>
    ask(`Edit ${call.name}`, "Approve as edited", approveEdited,
      field("Arguments", h("textarea.mono", { name: "edited", rows: 12, spellcheck: false, value: exact(call.arguments) }), "They pass the gate again."));

  const outcomes = () =>
    form(".stack", ({ value }) => settle("answer", { value, by: by() }, "Answered"),
      h("textarea", { name: "value", rows: 2, required: true, "aria-label": "Its result", placeholder: "Its result, if it took effect" }),
      h(".row", h("button.primary", "It took effect"), button("It did not: run it again", approve), button("Deny…", deny)));

  const choices = call.kind === "outcome" ? outcomes() : isQuestion
    ? form(".stack", ({ value }) => settle("answer", { value: isFromWorkflow ? valueOf(value) : value, by: by() }, "Answered"),
        h("textarea", { name: "value", rows: 2, required: true, "aria-label": "Your answer", placeholder: "Your answer" }),
        h(".row", h("button.primary", "Answer"), isFromWorkflow ? [button("Yes", approve), button("No", no)] : button("Deny…", deny)))
    : h(".row", button("Approve", approve, ".primary"), button("Edit…", edit), button("Deny…", deny));

  return h("section.card.pending.stack", { "aria-label": `${call.name} waits` },
    h("header.row", h("span.status.warn", call.is_stuck ? "Cannot run yet" : KINDS[call.kind]), h("b.mono", call.name),
      call.root && h("span.aside", call.root === call.session ? call.agent : `a sub-agent of ${call.agent}`, " · ", when(call.since * 1000))),
    call.root && h("p", h("a", { href: listedLink(call.root, call.tenant) }, call.title || call.root)),
    h(isQuestion ? "p.prose" : "p.prose.muted.reason", call.reason),
    !isOnlyAQuestion && h("pre", exact(call.arguments)),
    call.may_settle === false ? h("p.muted", "Someone else decides on this.") : choices);
}
