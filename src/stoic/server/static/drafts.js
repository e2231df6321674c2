// What is typed and not yet sent outlives its view and a reload, but not its writer's token.

const PREFIX = "stoic.draft:";

export function draftOf(place) {
  const key = PREFIX + place;
  const fields = () => JSON.parse(sessionStorage.getItem(key)) ?? {};
  return {
    get: (name) => (Object.hasOwn(fields(), name) ? fields()[name] : ""),
    set: (name, value) => sessionStorage.setItem(key, JSON.stringify({ ...fields(), [name]: value })),
    text: () => Object.values(fields()).filter(Boolean).join(", "),
    clear: () => sessionStorage.removeItem(key),
  };
}

export function forgetDrafts() {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
}
