// Light or dark. It follows the system unless someone chose the other.

const KEY = "stoic.theme";
const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function switchTheme() {
  const other = (localStorage.getItem(KEY) ?? system()) === "dark" ? "light" : "dark";
  if (other === system()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, other);
  applyTheme();
}
