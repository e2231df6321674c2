// Asks for the token. The address stays as it is, so a shared link opens afterwards.

import { send } from "./api.js";
import { h } from "./dom.js";
import { isToken, keepToken } from "./token.js";
import { checkbox, field, form } from "./widgets.js";

export function signIn(wasRefused, done) {
  async function submit(fields) {
    const [bearer, wrong] = [fields.token.trim(), new Error("That is not this server's token.")];
    if (!isToken(bearer)) throw wrong;
    await send("agents", { bearer }).catch((error) => Promise.reject(error.status === 401 ? wrong : error));
    keepToken(bearer, Boolean(fields.lasting));
    done();
  }
  return h("main.signin", form(".card.stack", submit,
    h("h1.brand", h("img", { src: "static/icon.svg", alt: "" }), "Stoic"),
    wasRefused && h("p", "The server refused the token. A generated one changes at each start."),
    h("input", { autocomplete: "username", value: "stoic", hidden: true }), // For password managers.
    field("Token", h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "current-password" }),
      "It is STOIC_TOKEN, or the one that stoic serve showed when it started."),
    checkbox("Remember it in this browser", "lasting"), h("button.primary", "Sign in")));
}
