// One tool call in a transcript: its arguments, the gate's verdicts, people's decisions and its result.

import { contentOf } from "./content.js";
import { h } from "./dom.js";
import { count, dollars, duration, exact, plain, shorten, tokensOf, whole } from "./format.js";
import { sessionLink } from "./routes.js";
import { fold } from "./widgets.js";

const TONES = { queued: "plain", running: "busy", waiting: "warn", done: "good", failed: "bad", denied: "bad", dropped: "plain", unknown: "warn" };
const LABELS = { dropped: "did not run", unknown: "outcome unknown" };
const VERDICTS = { allow: ["Allowed", "good"], ask: ["Asked", "warn"], deny: ["Denied", "bad"] };
const DECISIONS = { approve: ["Approved", "good"], answer: ["Answered", "good"], deny: ["Denied", "bad"] };
const OUTCOMES = { happened: ["Took effect", "good"], did_not_happen: ["Did not take effect", "warn"], unknown: ["Outcome unknown", "bad"] };

export const labelOf = (state) => LABELS[state] ?? state;

/** `child` is the listing of the sub-agent that the call started, and `drawChild` draws its transcript. */
export function drawCall(call, child, drawChild) {
  const took = call.result && call.started && duration(call.result.at - call.started);
  const decision = call.decisions.at(-1);
  const summary = [
    h("b.mono", call.name),
    h("span.preview.mono", (call.state === "running" && call.progress) || preview(call.arguments)),
    child && h("span.tag", "sub-agent"),
    decision?.verdict === "approve" && h("span.tag", call.isEdited ? "edited" : "approved"),
    call.receipt && h("span.tag", call.isCancelled ? "cancelled" : call.isBackground ? "background" : "outlives its turn"),
    call.findings.length > 0 && h("span.tag", "reconciled"),
    h(`span.status.${TONES[call.state]}`, (call.state === "done" && took) || labelOf(call.state)),
  ];
  const classes = `.call.${call.state}${call.within ? ".nested" : ""}`;
  return fold(classes, summary, () => details(call, child, drawChild), call);
}

function preview(given) {
  if (typeof given === "string") return shorten(given, 200);
  const pairs = Object.entries(given).map(([name, value]) => `${name}: ${shorten(exact(value, 0), 200)}`);
  return pairs.slice(0, 10).join(", ");
}

function details(call, child, drawChild) {
  const { result, usage } = call;
  const spent = usage && [`${count(tokensOf(usage))} tokens`, dollars(usage.usd)].filter(Boolean).join(" · ");
  return [
    h("h3", call.asked === call.arguments ? "Arguments" : "Arguments as first asked"),
    contentOf(typeof call.asked === "string" ? call.asked : exact(call.asked)),
    call.verdicts.map(({ verdict, stage, reason, arguments: rewritten }) => [
      ruling(VERDICTS[verdict], `at the ${stage.replace("_", " ")} stage${reason && `: ${reason}`}`),
      rewritten && [h("h3", "Arguments as judged"), contentOf(exact(rewritten))],
    ]),
    call.decisions.map(({ verdict, by, value }) => [
      ruling(DECISIONS[verdict], `by ${by ?? "someone"}${verdict !== "approve" && value != null ? `: ${plain(value)}` : ""}`),
      verdict === "approve" && value && [h("h3", "Arguments as edited"), contentOf(exact(value))],
    ]),
    call.findings.map(({ outcome, by, reason }) => ruling(OUTCOMES[outcome], `says ${by ?? "its reconciler"}. ${reason}`)),
    child && [h("h3", h("a", { href: sessionLink(child.id) }, `Session of ${child.agent}`), spent && ` · ${spent}`), drawChild()],
    call.receipt && [h("h3", "Receipt"), contentOf(call.receipt)],
    result && [h("h3", call.state in LABELS ? "What the model was told" : result.is_error ? "Error" : "Result"), contentOf(result.content)],
    result?.shown != null && h("p.muted", `The model was shown ${whole(result.shown)} characters of it.`),
  ];
}

function ruling([label, tone], text) {
  return h("p.ruling", h(`span.status.${tone}`, label), " ", text);
}
