// Keeps the element marked data-refresh up to date, and says so when it cannot.
const region = document.querySelector("[data-refresh]");
const seconds = Number(region.dataset.refresh);

async function refresh() {
  const warning = document.getElementById("out-of-touch");
  try {
    const headers = { "X-Pitbook-Refresh": "1" };
    const response = await fetch(location.href, { headers, signal: AbortSignal.timeout(10000) });
    if (response.redirected) return location.assign(response.url);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelector("[data-refresh]");
    const focused = region.contains(document.activeElement) && document.activeElement.href;
    const chosen = region.querySelector("input:checked")?.id;
    region.replaceChildren(...fresh.childNodes);
    if (chosen) document.getElementById(chosen)?.toggleAttribute("checked", true);
    // Someone who is tabbing through it keeps their place.
    [...region.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
    warning.hidden = true;
  } catch {
    warning.hidden = false;
  }
  setTimeout(refresh, seconds * 1000);
}

setTimeout(refresh, seconds * 1000);
