// The pieces that every screen is made of. Text only ever goes in as text.

export const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.className = classes.filter(Boolean).join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// `key` is a shortcut. The id lets the focus survive a redraw.
export function button(id, label, onclick, { key, kind = "", ...properties } = {}) {
  const shortcut = key && h("kbd", { "aria-hidden": "true" }, key.toUpperCase());
  return h(`button.${kind}`, { id, type: "button", onclick, "aria-keyshortcuts": key, ...properties }, label, shortcut);
}

export function card(name) {
  if (!name) return h("span.card.face-down", { role: "img", "aria-label": "Face-down card" });
  const face = [h("b", {}, name.slice(0, -1)), h("i", {}, SUITS[name.at(-1)])];
  return h(`span.card.suit-${name.at(-1)}`, { role: "img", "aria-label": name }, face);
}

export function cards(names, size = names.length) {
  return h("span.cards", {}, Array.from({ length: size }, (_, place) => card(names[place])));
}

export const pence = (amount) => Math.round(Number(amount) * 100);
export const plain = (pennies) => (pennies / 100).toFixed(2);

export function money(pennies, currency, signed = false) {
  const digits = pennies % 100 ? 2 : 0;
  const options = { style: "currency", currency, currencyDisplay: "narrowSymbol", minimumFractionDigits: digits };
  return new Intl.NumberFormat("en-GB", { ...options, signDisplay: signed ? "exceptZero" : "auto" }).format(pennies / 100);
}

const PROPER_NAMES = { pair_plus: "Pair Plus", perfect_pairs: "Perfect Pairs", twenty_one_plus_three: "21+3" };

export function words(name) {
  return PROPER_NAMES[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function paytable(table) {
  const section = ([name, lines]) =>
    h("table", {}, h("caption", {}, words(name)),
      Object.entries(lines).map(([line, pay]) => h("tr", {}, h("th", {}, words(line)), h("td", {}, pay))));
  return h("div.paytable", {}, Object.entries(table.pays).map(section));
}

export function outcome(hand, currency) {
  const signed = (amount) => money(pence(amount), currency, true);
  if (hand.void) return h("div.outcome", {}, h("strong", {}, "Void"), h("p", {}, "The stakes go back."));
  if (hand.net === null) return null;
  return h(`div.outcome.${pence(hand.net) > 0 ? "won" : ""}`, {},
    h("strong", {}, `${hand.hand ? words(hand.hand) : "Folded"} ${signed(hand.net)}`),
    hand.wagers.map((wager) => h("p", {}, `${words(wager.wager)} ${signed(wager.net)}: ${wager.reason}`)),
    hand.held && h("p.held", {}, `${money(pence(hand.payout), currency)} is held for approval.`));
}

// Asks for some fields, and resolves to their values or to null.
export function ask(title, fields, submit) {
  const dialog = document.getElementById("dialog");
  const inputs = fields.map(({ label, ...input }) => h("label", {}, label, h("input", { autocomplete: "off", ...input })));
  const cancel = button("cancel", "Cancel", () => dialog.close());
  const form = h("form", { method: "dialog" }, h("h2", {}, title), inputs, h("button.main", { value: "yes" }, submit), cancel);
  dialog.replaceChildren(form);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
      form.reset();
    };
  });
}
