// Draws each kind of item in a transcript.

import { drawCall } from "./calls.js";
import { contentOf, paragraph } from "./content.js";
import { h } from "./dom.js";
import { textIn } from "./find.js";
import { count, dollars, duration, exact, moment, plain, shorten, textOf, tokensOf } from "./format.js";
import { markdown } from "./markdown.js";
import { sessionLink } from "./routes.js";
import { badge, button, copyButton, fold } from "./widgets.js";

const clock = (at) => h("time", { title: moment(at) }, new Date(at).toLocaleTimeString());

const DRAW = {
  goal: ({ content, criteria, at, isGuest, isWorkflow }) =>
    h("article.goal", h("header", h("b", isGuest ? "Guest" : isWorkflow ? "Arguments" : "Goal"), clock(at)), contentOf(content, paragraph),
      criteria.length > 0 && h("ul", criteria.map((each) => h("li", each)))),

  signal: ({ name, payload, at, isWithdrawn }) =>
    h("article.goal.signal",
      h("header", h("b", `Signal: ${name}`), clock(at), isWithdrawn && h("span.status.warn", "Not delivered: the run was stopped")),
      payload != null && contentOf(plain(payload), paragraph)),

  handoff: (item) =>
    h(".stack.tight", h("p.rule.handoff", `Handed from ${item.giver} to ${item.agent}`),
      item.detail && fold(".note", "The history that it was given", () => contentOf(exact(item.detail)), item)),

  sources: ({ detail }) =>
    h("section.sources", h("b", "Sources"), h("ol", detail.map(({ title, url, text }) =>
      h("li", title, " ", url && h("span.mono", url), text && h("blockquote.prose", shorten(text, 400)))))),

  reply(item, { agent, fork }) {
    const { content, thinking, usage, turn, model } = item;
    const facts = [turn && `turn ${turn}`, model, usage && `${count(tokensOf(usage))} tokens`, dollars(usage?.usd)];
    const actions = h(".actions", content && copyButton("Copy", () => textOf(content)), fork && button("Fork here", () => fork(turn), ".quiet"));
    return h("article.reply", h("header", h("b", item.agent || agent), h("span", facts.filter(Boolean).join(" · ")), actions),
      thinking && fold(".note", "Reasoning", () => contentOf(thinking, paragraph), item), contentOf(content, markdown));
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
    h(".ending", h(".rule", badge(status), status !== "suspended" && took >= 0 && h("span", `after ${duration(took)}`),
      wakeAt && h("span", `wakes at ${moment(wakeAt)}`)), error && contentOf(error)),
};

export const drawItem = (item, surroundings) => DRAW[item.kind](item, surroundings);

export function drawDraft({ origin, text, thinking, notice }, agent) {
  const tail = (all) => (all.length > 400 ? `…${all.slice(-400)}` : all);
  return h("article.reply.draft", h("header", h("b", origin || agent), h("span", origin ? "sub-agent" : "writing")),
    notice && h("p.ruling", h("span.status.warn", "Notice"), " ", notice),
    !text && thinking && h(".prose.muted", tail(thinking)),
    text && (origin ? h(".prose.muted", tail(text)) : markdown(text)));
}

export function searchableText({ content, thinking, name, arguments: given, result, text, title, detail, payload, error }) {
  return textIn([textOf(content), thinking, name, given, textOf(result?.content), text, title, detail, payload, error]);
}
