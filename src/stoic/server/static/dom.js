// Builds the page. A string only ever becomes a text node, so nothing that a model or a tool says is markup.

/** h("a.button.small", {href, onclick}, "Open"). The properties are optional, and empty children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (value == null) continue;
    // The policy forbids the style attribute, but not the style object.
    if (name === "style") Object.assign(node.style, value);
    else if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

const drawn = new WeakMap();

/** Show `items` in `parent`. Only those with a new version are drawn again, so focus and typing survive. */
export function sync(parent, items, keyOf, draw, versionOf = () => 0) {
  const old = drawn.get(parent) ?? new Map();
  const kept = new Map();
  let refocus;
  for (const item of items) {
    const [key, version] = [keyOf(item), versionOf(item)];
    const last = old.get(key);
    const entry = last && last.version === version ? last : { version, node: draw(item) };
    if (last && entry !== last && last.node.contains(document.activeElement)) refocus = entry.node;
    kept.set(key, entry);
  }
  for (const [key, entry] of old) if (kept.get(key) !== entry) kept.has(key) ? entry.node.remove() : discard(entry.node);
  let next = parent.firstChild;
  for (const { node } of kept.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  drawn.set(parent, kept);
  (refocus?.querySelector("summary, a, button") ?? refocus)?.focus({ preventScroll: true });
}

/** Remove a node. If it has the focus, that goes to its neighbour as a whole, where Enter presses nothing. */
export function discard(node) {
  const [hadFocus, neighbour] = [node.contains(document.activeElement), node.nextElementSibling ?? node.previousElementSibling];
  node.remove();
  if (!hadFocus) return;
  if (!neighbour) return focusContent();
  if (neighbour.tabIndex < 0) neighbour.tabIndex = -1;
  neighbour.focus({ preventScroll: true });
}

/** Focus what the view scrolls, so that the keys for scrolling reach it. */
export function focusContent() {
  const node = document.querySelector('[data-view="list"] aside .scroll, main .scroll') ?? document.querySelector("main");
  if (!node) return;
  if (node.matches(".scroll")) node.tabIndex = 0;
  // A ring around the whole view helps only someone who has come to it with Tab.
  node.classList.add("unringed");
  node.onblur = () => node.classList.toggle("unringed", document.activeElement === node);
  node.focus({ preventScroll: true });
}

export function onAbort(signal, undo) {
  signal.addEventListener("abort", undo, { once: true });
}

export function showCurrent(link, isCurrent) {
  link.ariaCurrent = isCurrent ? "page" : null;
}
