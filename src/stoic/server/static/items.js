// Draws each kind of item in a transcript.

import { drawCall } from "./calls.js";
import { contentOf, paragraph, prose } from "./content.js";
import { h } from "./dom.js";
import { count, dollars, duration, exact, moment, plain, textOf, tokensOf } from "./format.js";
import { sessionLink } from "./routes.js";
import { badge, button, copyButton, fold } from "./widgets.js";

const clock = (at) => h("time", { title: moment(at) }, new Date(at).toLocaleTimeString());

const DRAW = {
  goal: ({ content, criteria, at, isGuest, isWorkflow }) =>
    h("article.goal", h("header", h("b", isGuest ? "Guest" : isWorkflow ? "Arguments" : "Goal"), clock(at)), contentOf(content, paragraph),
      criteria.length > 0 && h("ul", criteria.map((each) => h("li", each)))),

  signal: ({ name, payload, at }) =>
    h("article.goal.signal", h("header", h("b", `Signal: ${name}`), clock(at)), payload != null && contentOf(plain(payload), paragraph)),

  reply(item, { agent, fork }) {
    const { content, thinking, usage, turn, model } = item;
    const facts = [`turn ${turn}`, model, usage && `${count(tokensOf(usage))} tokens`, dollars(usage?.usd)];
    const actions = h(".actions", content && copyButton("Copy", () => textOf(content)), fork && button("Fork here", () => fork(turn), ".quiet"));
    return h("article.reply", h("header", h("b", item.agent || agent), h("span", facts.filter(Boolean).join(" · ")), actions),
      thinking && fold(".note", "Reasoning", () => contentOf(thinking, paragraph), item), contentOf(content, prose));
  },

  result: ({ content, at }) => h("article.reply", h("header", h("b", "Result"), clock(at)), contentOf(content)),

  call: (item, { children, drawChild }) => drawCall(item, children.get(`sub-${item.id}`), () => drawChild(`sub-${item.id}`)),

  line: ({ text, at }) => h(".line.mono", clock(at), h("span", text)),

  note(item) {
    const { title, detail } = item;
    return detail ? fold(".note", title, () => contentOf(typeof detail === "string" ? detail : exact(detail)), item) : h("p.note", title);
  },

  fork: ({ session }) => h("p.note", "Forked from ", h("a", { href: sessionLink(session) }, session)),

  end: ({ status, error, took, wakeAt }) =>
    h(".ending", h(".rule", badge(status), status !== "suspended" && h("span", `after ${duration(took)}`),
      wakeAt && h("span", `wakes at ${moment(wakeAt)}`)), error && contentOf(error)),
};

export const drawItem = (item, surroundings) => DRAW[item.kind](item, surroundings);

export function drawDraft({ origin, text, thinking, notice }, agent) {
  const tail = (all) => (all.length > 400 ? `…${all.slice(-400)}` : all);
  return h("article.reply.draft", h("header", h("b", origin || agent), h("span", origin ? "sub-agent" : "writing")),
    notice && h("p.ruling", h("span.status.warn", "Notice"), " ", notice),
    !text && thinking && h(".prose.muted", tail(thinking)),
    text && (origin ? h(".prose.muted", tail(text)) : prose(text)));
}

export function searchableText({ content, thinking, name, arguments: given, result, text, title, detail, payload, error }) {
  const parts = [textOf(content), thinking, name, given, textOf(result?.content), text, title, detail, payload, error];
  return parts.filter(Boolean).map(plain).join("\n").toLowerCase();
}
