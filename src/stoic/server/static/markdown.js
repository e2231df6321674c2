// Draws a reply's Markdown: code, headings, bold, quotes, lists and tables. All else stays as it was written.

import { h } from "./dom.js";

const DEEPEST = 8;
const LONGEST_PLAIN_CODE = 600;
const FENCE = /^ {0,3}```[^`]*$/;
const CLOSING_FENCE = /^ {0,3}```\s*$/;
const ITEM = /^( *)(?:[-*+]|(\d{1,9})[.)]) +(?=\S)/;
const QUOTE = /^ {0,3}> ?/;
const RULE_CELL = /^:?-+:?$/;

/** A long one may scroll, so the keyboard must reach it. */
export const verbatim = (text) => h("pre", { tabIndex: text.length > LONGEST_PLAIN_CODE || text.split("\n", 21).length > 20 ? 0 : null }, text);

export const markdown = (text) => h(".stack.tight.markdown", blocks(text.split(/\r?\n/), 0));

/** Each of these takes the lines and a place in them. If its block starts there, it gives that and the place after it. */
const BLOCKS = [code, table, list, quote];

function blocks(lines, depth) {
  const found = [];
  let text = [];
  const endText = () => found.push(text.join("").trim() && h(".prose", inline(text.join("\n").trim())));
  for (let at = 0; at < lines.length; ) {
    const block = depth < DEEPEST && BLOCKS.reduce((first, read) => first || read(lines, at, depth + 1), null);
    if (block) {
      endText();
      found.push(block.node);
      [text, at] = [[], block.end];
    } else text.push(lines[at++]);
  }
  endText();
  return found;
}

function until(lines, start, isEnd) {
  let end = start;
  while (end < lines.length && !isEnd(lines[end], end)) end++;
  return end;
}

function code(lines, at) {
  if (!FENCE.test(lines[at])) return null;
  const end = until(lines, at + 1, (line) => CLOSING_FENCE.test(line));
  return { node: verbatim(lines.slice(at + 1, end).join("\n")), end: end + 1 };
}

function quote(lines, at, depth) {
  const end = until(lines, at, (line) => !QUOTE.test(line));
  const inside = () => lines.slice(at, end).map((line) => line.replace(QUOTE, ""));
  return end > at && { node: h("blockquote", blocks(inside(), depth)), end };
}

function list(lines, at, depth) {
  const first = ITEM.exec(lines[at]);
  if (!first) return null;
  const items = [];
  for (let item = first; item && !item[2] === !first[2]; item = ITEM.exec(lines[at] ?? "")) {
    const [marker, indent, number] = item;
    const end = until(lines, at + 1, (line) => line.trim() && line.search(/\S/) <= indent.length + 1);
    const rest = lines.slice(at + 1, end).map((line) => line.slice(Math.min(marker.length, line.search(/\S|$/))));
    // It keeps its own number, which may be an amount or a year.
    items.push(h("li", { value: number }, blocks([lines[at].slice(marker.length), ...rest], depth)));
    at = end;
  }
  return { node: h(first[2] ? "ol" : "ul", items), end: at };
}

function cellsOf(line) {
  return line.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function table(lines, at) {
  if (!(lines[at].includes("|") && lines[at + 1]?.includes("|"))) return null;
  const [titles, rules] = [cellsOf(lines[at]), cellsOf(lines[at + 1])];
  if (titles.length !== rules.length || !rules.every((cell) => RULE_CELL.test(cell))) return null;
  const end = until(lines, at + 2, (line) => !line.includes("|"));
  const alignOf = (rule = "") => (rule.endsWith(":") ? (rule.startsWith(":") ? "center" : "right") : "left");
  const row = (tag, cells) => h("tr", cells.map((cell, index) => h(tag, { style: { textAlign: alignOf(rules[index]) } }, inline(cell))));
  const body = lines.slice(at + 2, end).map((line) => row("td", cellsOf(line)));
  return { node: h(".table", { tabIndex: 0 }, h("table", h("thead", row("th", titles)), h("tbody", body))), end };
}

function inline(text) {
  return text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+)/m).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece.startsWith("`")) return h("code", piece.slice(1, -1));
    return h("strong", piece.startsWith("#") ? piece.replace(/^#+ /, "") : piece.slice(2, -2));
  });
}
