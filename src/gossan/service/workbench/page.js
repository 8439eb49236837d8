// Building the page. Text only ever becomes text nodes, so nothing from a file can be markup.

export function make(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("aria-") || name === "list") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export const link = (href, text, className = "") => make("a", { href, className }, text);
export const card = (href, title, text) => make("a", { className: "card", href }, make("b", {}, title), make("span", {}, text));
export const badge = (word) => make("span", { className: `state ${word}` }, word);
export const muted = (text) => make("p", { className: "muted" }, text);
export const fault = (text) => make("p", { className: "fault", role: "alert" }, withFieldNames(text));
/** Messages name options as the command line does, and here they are fields. */
export const withFieldNames = (text) => text.replace(/--([a-z][a-z-]*)/g, (_, name) => `“${titled(name.replace(/-/g, " "))}”`);
export const dateAndTime = (text) =>
  new Date(text).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const titled = (name) =>
  name.replace(/_/g, " ").replace(/^./, (first) => first.toUpperCase()).replace(/\b(roz|crs|auc|f1)\b/gi, (word) => word.toUpperCase());

export function heading(title, ...actions) {
  document.title = `${title} · Gossan`;
  return make("div", { className: "heading" }, make("h1", {}, title), actions);
}

/** It is disabled while `act` is under way. */
export function button(text, act, className = "") {
  const node = make("button", { type: "button", className }, text);
  node.onclick = async () => {
    node.disabled = true;
    try {
      await act();
    } finally {
      node.disabled = false;
    }
  };
  return node;
}

/** `options` are values, or pairs of a value and its text. */
export function select(options, value, properties = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const node = make("select", properties, pairs.map(([choice, text]) => new Option(text, choice)));
  if (pairs.some(([choice]) => choice === value)) node.value = value;
  return node;
}

export function table(headers, rows) {
  const line = (tag, cells) => make("tr", {}, cells.map((cell) => make(tag, {}, cell)));
  const body = make("tbody", {}, rows.map((row) => line("td", row)));
  return make("div", { className: "table" }, make("table", {}, make("thead", {}, line("th", headers)), body));
}

export function save(blob, name) {
  make("a", { href: URL.createObjectURL(blob), download: name }).click();
}

/** Call `refresh` every so often, until `node` leaves the page or it returns false. */
export function poll(node, refresh, milliseconds = 600) {
  setTimeout(async () => {
    if (!node.isConnected) return;
    // The service may be restarting.
    const again = await refresh().catch(() => true);
    if (again !== false) poll(node, refresh, milliseconds);
  }, milliseconds);
}

export const go = (address) => (location.hash = address);
export const reload = () => dispatchEvent(new Event("hashchange"));
