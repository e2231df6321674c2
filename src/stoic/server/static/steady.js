// A click on a button that has just moved was aimed at whatever was there before, so it is ignored.

import { toast } from "./widgets.js";

const REST_MS = 700;
const watched = new Map();

/** Guard the buttons inside the node. The keyboard is not held up, since focus moves with them. */
export function steady(node) {
  watched.set(node, { movedAt: performance.now() });
  dim(node, true);
  node.addEventListener("click", (click) => {
    if (!click.detail || !click.target.closest("button") || !(hasJustMoved(node) || click.detail > 1)) return;
    click.preventDefault();
    click.stopPropagation();
    dim(node, true); // Or it would look ready until the next tick.
    if (click.detail === 1) toast("That button had only just moved there, so nothing was done. Read its card, and click again.", "warn");
  }, true);
  return node;
}

function hasJustMoved(node) {
  const last = watched.get(node);
  const scroller = node.closest(".scroll");
  const { left, top } = node.querySelector("button").getBoundingClientRect();
  const place = { left, top, offset: top + scroller.scrollTop, length: scroller.scrollHeight };
  const differs = (name) => !(Math.abs(place[name] - last[name]) < 2);
  // Someone's own scrolling changes nothing but `top`.
  if (differs("left") || (differs("top") && (differs("offset") || differs("length")))) last.movedAt = performance.now();
  return performance.now() - Object.assign(last, place).movedAt < REST_MS;
}

function dim(node, isDim) {
  for (const each of node.querySelectorAll("button")) each.ariaDisabled = isDim ? "true" : null;
}

setInterval(() => {
  for (const [node, { top }] of watched) if (!node.isConnected && top !== undefined) watched.delete(node);
  const shown = [...watched.keys()].filter((node) => node.isConnected);
  // All are measured before any is changed, or each would cost a layout.
  shown.map(hasJustMoved).forEach((hasMoved, index) => dim(shown[index], hasMoved));
}, 100);
