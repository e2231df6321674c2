// What is on show is in the address's fragment, so any view can be linked to.

import { query, tenant } from "./api.js";
import { viewer } from "./viewer.js";

export const link = (parts, fields = {}) => `#/${parts.filter(Boolean).map(encodeURIComponent).join("/")}${query(fields)}`;

export const sessionLink = (id, tab) => link(["sessions", id, tab]);

/** An id means a session only within its tenant, so the link to another tenant's opens the page anew. */
export const inTenant = (its, address) => (its && its !== (tenant ?? viewer.tenant) ? query({ tenant: its }) : "") + address;

export const listedLink = (id, its) => inTenant(its, sessionLink(id));

export function route() {
  const [path, search] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/);
  const decoded = (part) => new URLSearchParams(`p=${part.replace(/[+&]/g, encodeURIComponent)}`).get("p");
  return { parts: path.split("/").map(decoded), fields: Object.fromEntries(new URLSearchParams(search)) };
}

export function go(address) {
  location.hash = address;
}

/** Put a view's filters in the address, without drawing it again. */
export function remember(fields) {
  history.replaceState(null, "", link(route().parts, fields));
}
