// Finds text in what a session holds, in any case, and marks it in the page.

import { h } from "./dom.js";
import { spelled } from "./format.js";

const BEFORE = 60;
const AFTER = 140;

export const patternOf = (text) => new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")})`, "iu");

/** The text in a value as it was written, where JSON would escape its quotes and line breaks. */
export function textIn(value) {
  if (value == null) return "";
  if (typeof value !== "object") return String(value);
  if (JSON.isRawJSON(value)) return value.rawJSON;
  const parts = Array.isArray(value) ? value.map(textIn) : Object.entries(value).map(([name, each]) => `${name}: ${textIn(each)}`);
  return parts.filter(Boolean).join("\n");
}

const marked = (text, pattern, show = String) => text.split(pattern).map(show).map((piece, index) => (index % 2 ? h("mark", piece) : piece));

/** The first match, with the words around it. */
export function excerpt(text, pattern) {
  const at = text.search(pattern);
  const [start, end] = [Math.max(0, at - BEFORE), at + pattern.source.length + AFTER];
  return [start > 0 && "…", marked(text.slice(start, end), pattern, spelled), end < text.length && "…"];
}

export function markIn(node, pattern) {
  const [walker, texts] = [document.createTreeWalker(node, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    if (pattern.test(text.data) && !text.parentElement.closest("mark, button")) text.replaceWith(...marked(text.data, pattern));
  }
  return node;
}

/** What a fold holds is drawn when it opens, so it is marked then. */
export function markFolds(container, pattern) {
  container.addEventListener("toggle", ({ target }) => requestAnimationFrame(() => pattern() && markIn(target, pattern())), true);
}
