// The server does a task once however often it is sent. But the browser drops the first answer when a second is asked
// for, and with it the new cookie of a sign-in or a changed password. So a double click is sent as one.
const PATIENCE = 3000;
let last = { pressed: undefined, at: 0 };

document.addEventListener("submit", (event) => {
  // A form that only fetches stays on the page, and its other buttons are other exports.
  const pressed = event.target.method === "post" ? event.target : event.submitter;
  if (pressed === last.pressed && event.timeStamp - last.at < PATIENCE) event.preventDefault();
  else last = { pressed, at: event.timeStamp };
});

// Unfold listens to every file box as if it were its own widget, and throws when it is not.
document.addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), true);

// A count's total, as it is typed. Each box says what one of its pieces is worth, in pence.
function addUp(holder) {
  const boxes = [...holder.querySelectorAll("[data-worth]")].filter((box) => box.value.trim());
  const pence = boxes.reduce((sum, box) => sum + box.dataset.worth * Number(box.value.replace(/[£€$,\s]/g, "")), 0);
  const total = (pence / 100).toLocaleString("en-GB", { minimumFractionDigits: 2 });
  holder.querySelector("output")?.replaceChildren(boxes.length && !Number.isNaN(pence) ? total : "");
}
document.addEventListener("DOMContentLoaded", () => document.querySelectorAll("[data-adds-up]").forEach(addUp));
document.addEventListener("input", ({ target }) => target.dataset.worth && addUp(target.closest("[data-adds-up]")));

// On a sheet, Enter goes to the next box. Otherwise it would send the sheet after its first figure.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".sheet input")) return;
  event.preventDefault();
  const boxes = [...event.target.form.querySelectorAll("input:not([type=hidden]), button")];
  boxes[boxes.indexOf(event.target) + 1].focus();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
  if (target.dataset.then) document.getElementById(target.dataset.then).focus();
});

// A box that finds players as one types. Choosing one puts their number in it, unless the page has its own list of them.
let finding;
document.addEventListener("input", ({ target: box }) => {
  if (!box.dataset.finds) return;
  finding?.abort();
  const { signal } = (finding = new AbortController());
  const body = new URLSearchParams({ q: box.value, as_typed: 1, csrfmiddlewaretoken: box.form.csrfmiddlewaretoken.value });
  if (!box.nextElementSibling?.matches(".found")) box.insertAdjacentHTML("afterend", '<div class="found floats"></div>');
  setTimeout(async () => {
    const response = await fetch(box.dataset.finds, { method: "POST", body, signal }).catch(() => {});
    const found = response?.ok && !response.redirected ? await response.text().catch(() => {}) : undefined;
    if (!signal.aborted) box.nextElementSibling.innerHTML = found ?? "Pitbook is not answering.";
  }, 120);
});
document.addEventListener("click", (event) => {
  const list = document.querySelector(".found.floats");
  const chosen = event.target.closest(".found.floats [data-reference]");
  if (chosen) {
    event.preventDefault();
    list.previousElementSibling.value = chosen.dataset.reference;
  }
  if (list && event.target !== list.previousElementSibling) {
    finding.abort();
    list.remove();
  }
});
