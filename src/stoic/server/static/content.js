// Shows what people, models and tools said. No link is made and no address is fetched.

import { h } from "./dom.js";
import { fileOf } from "./files.js";
import { whole } from "./format.js";
import { button } from "./widgets.js";

const LONGEST = 20000;

/** `draw` shows the text parts. */
export function contentOf(content, draw = verbatim) {
  return [content ?? []].flat().map((part) => (typeof part === "string" ? clipped(part, draw) : fileOf(part)));
}

export const verbatim = (text) => h("pre", text);
export const paragraph = (text) => h(".prose", text);

/** Code, headings and bold are set apart. All else stays as it was written. */
export function prose(text) {
  const blocks = text.split(/^```[^\n`]*(?:\n|$)/m);
  const draw = (block, index) => (index % 2 ? verbatim(block.trimEnd()) : block.trim() && h(".prose", inline(block.trim())));
  return h(".stack.tight", blocks.map(draw));
}

function inline(text) {
  return text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,4} .+)/m).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece.startsWith("`")) return h("code", piece.slice(1, -1));
    return h("strong", piece.startsWith("#") ? piece.replace(/^#+ /, "") : piece.slice(2, -2));
  });
}

function clipped(text, draw) {
  if (text.length <= LONGEST) return draw(text);
  const showAll = () => node.replaceWith(draw(text));
  const node = h("div", draw(text.slice(0, LONGEST)), button(`Show all ${whole(text.length)} characters`, showAll, ".quiet"));
  return node;
}
