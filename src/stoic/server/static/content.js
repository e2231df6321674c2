// Shows what people, models and tools said. No link is made and no address is fetched.

import { h } from "./dom.js";
import { fileOf } from "./files.js";
import { whole } from "./format.js";
import { verbatim } from "./markdown.js";
import { button } from "./widgets.js";

const LONGEST = 20000;

/** `draw` shows the text parts. */
export function contentOf(content, draw = verbatim) {
  return [content ?? []].flat().map((part) => (typeof part === "string" ? clipped(part, draw) : fileOf(part)));
}

export const paragraph = (text) => h(".prose", text);

function clipped(text, draw) {
  if (text.length <= LONGEST) return draw(text);
  const showAll = () => node.replaceWith(draw(text));
  const node = h("div", draw(text.slice(0, LONGEST)), button(`Show all ${whole(text.length)} characters`, showAll, ".quiet"));
  return node;
}
