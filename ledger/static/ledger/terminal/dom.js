// Describing a screen, and bringing the page into line with it. Text only ever goes in as text.

const SVG_TAGS = new Set(["svg", "g", "rect", "circle", "line", "text", "title"]);

/** @type {WeakMap<Element, Properties>} */
const drawnWith = new WeakMap();

/**
 * @param {string} selector A tag, and any classes after dots.
 * @param {Properties} properties
 * @param {Child[]} children
 * @returns {Drawing}
 */
export function h(selector, properties = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  return { tag, properties: { class: classes.filter(Boolean).join(" "), ...properties }, children };
}

/**
 * @param {string} id
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Properties & {key?: string | false, kind?: string}} options `key` is its shortcut, which is shown on it.
 */
export function button(id, label, onclick, { key, kind = "", ...properties } = {}) {
  const shortcut = key && h("kbd", { "aria-hidden": "true" }, key.toUpperCase());
  return h(`button.${kind}`, { id, type: "button", onclick, "data-key": key, ...properties }, label, shortcut);
}

/** @param {string} text For a picture whose units are boxes. Browsers set type badly below a pixel, so it is scaled. */
export function lettering(text, x = 0, y = 0) {
  return h("text", { transform: `translate(${x} ${y}) scale(0.01)` }, text);
}

/**
 * Elements are kept and changed, since a tap is lost if its button is replaced while the finger is down.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const wanted = flattened(children);
  for (const [place, child] of wanted.entries()) {
    const there = parent.childNodes[place];
    const node = brought(there, child);
    if (!there) parent.append(node);
    else if (node !== there) there.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * A child that is left out keeps its place, so that the ones after it do not move.
 * @param {Child} child
 * @returns {(Drawing | string)[]}
 */
function flattened(child) {
  return Array.isArray(child) ? child.flatMap(flattened) : [child || ""];
}

/**
 * @param {ChildNode | undefined} there
 * @param {Drawing | string} child
 */
function brought(there, child) {
  if (typeof child === "string") return there instanceof Text && there.data === child ? there : new Text(child);
  const isSame = there instanceof Element && there.localName === child.tag && there.id === (child.properties.id ?? "");
  const element = isSame ? there : created(child.tag);
  const before = drawnWith.get(element) ?? {};
  for (const name of new Set([...Object.keys(before), ...Object.keys(child.properties)])) {
    const value = child.properties[name];
    if (value === before[name]) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  drawnWith.set(element, child.properties);
  patch(element, child.children);
  return element;
}

/** @param {string} tag */
function created(tag) {
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

/** @param {string} id Of a part of the page's shell. */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
