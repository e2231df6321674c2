// Shows the images, documents and audio in a message. A stored one is fetched only when someone asks for it.

import { send, url } from "./api.js";
import { h } from "./dom.js";
import { whole } from "./format.js";
import { button } from "./widgets.js";

const sessions = new WeakMap();

/** Notes which session holds the files in an event's content. */
export function heldBy(session, content) {
  for (const part of [content ?? []].flat()) if (part.sha256) sessions.set(part, session);
}

export function fileOf(part) {
  if (part.url) return h("p.muted", `An image at ${part.url}`);
  if (part.media_type.startsWith("image/")) {
    const src = `data:${part.media_type};base64,${part.data}`;
    return h("img.picture", { src, alt: "An image in the conversation" });
  }
  const action = button("Download", () => download(part), ".quiet");
  return h("p.file", h("b", part.name || kindOf(part)), " ", h("span.muted", factsOf(part)), " ", action);
}

const kindOf = ({ media_type }) => (media_type.startsWith("audio/") ? "Audio" : "Document");

function factsOf({ media_type, size }) {
  return size ? `${media_type}, ${whole(Math.ceil(size / 1000))} kB` : media_type;
}

async function blobOf(part, type) {
  if (part.data) return new Blob([Uint8Array.from(atob(part.data), (each) => each.charCodeAt(0))], { type });
  const response = await send(url`sessions/${sessions.get(part)}/files/${part.sha256}`);
  return new Blob([await response.arrayBuffer()], { type });
}

/** The browser is not told the file's type, so it never opens one as a page of this site. */
async function download(part) {
  const href = URL.createObjectURL(await blobOf(part, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: part.name || kindOf(part).toLowerCase() }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
