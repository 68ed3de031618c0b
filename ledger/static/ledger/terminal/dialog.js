// Forms and menus, over the table.

import { Problem } from "./api.js";
import { button, h, part, patch } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));

export const isAsking = () => dialog.open;

/**
 * It stays open until `send` succeeds, so a wrong PIN costs only the PIN.
 * @param {object} form
 * @param {string} form.title
 * @param {Child} [form.text]
 * @param {(Properties & {label: string})[]} [form.fields]
 * @param {string} form.submit
 * @param {(values: Record<string, string>, givenUp: AbortSignal) => unknown} form.send
 * @param {Choice[]} [form.others]
 */
export function ask({ title, text, fields = [], submit, send, others = [] }) {
  const closed = new AbortController();
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.ariaBusy === "true") return;
    const [values, fault] = [Object.fromEntries(new FormData(form)), part("fault")];
    form.ariaBusy = "true";
    fault.textContent = "";
    try {
      await send(/** @type {Record<string, string>} */ (values), closed.signal);
      if (form.isConnected) close();
    } catch (error) {
      if (closed.signal.aborted) return;
      if (!(error instanceof Problem || error instanceof RangeError)) throw error;
      fault.textContent = error.message;
      const secret = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=password]"));
      if (secret) secret.value = "";
      (secret ?? form.querySelector("input"))?.focus();
    } finally {
      form.ariaBusy = "false";
    }
  };
  const inputs = fields.map(({ label, ...input }) =>
    h("label", {}, label, h("input", { autocomplete: "off", ...input })),
  );
  const fault = h("p.fault", { id: "fault", role: "alert" });
  open(
    title,
    h("form", { onsubmit }, text, h("div.fields", {}, inputs), fault, h("button.main", { id: "send" }, submit)),
    others,
    closed,
  );
}

/**
 * @param {string} title
 * @param {Child} text
 * @param {(Choice | false | null | undefined)[]} choices
 */
export function offer(title, text, choices = []) {
  open(
    title,
    text,
    choices.flatMap((choice) => (choice ? [choice] : [])),
    new AbortController(),
  );
}

/** @type {AbortController | undefined} */
let onShow;

/**
 * @param {string} title
 * @param {Child} body
 * @param {Choice[]} choices
 * @param {AbortController} closed
 */
function open(title, body, choices, closed) {
  close();
  onShow = closed;
  const buttons = choices.map(([id, label, choose]) =>
    button(id, label, () => {
      close();
      choose();
    }),
  );
  patch(dialog, [h("h2", {}, title), body, buttons, button("cancel", "Close", close)]);
  dialog.showModal();
}

// Emptied, so that no PIN stays in the page.
function close() {
  onShow?.abort();
  dialog.close();
  dialog.replaceChildren();
}

dialog.oncancel = close;
