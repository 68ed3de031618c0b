import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.floor import PASSWORD

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
HINT = "No browser is installed. Install Chromium, or run `.venv/bin/playwright install chromium`."

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    installed = filter(
        None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"))
    )
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=os.environ.get("PITBOOK_BROWSER") or next(installed, None), args=QUIET
            )
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip(HINT)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser, live_server, live_floor):
    """Each page is a different person's device. None may throw, or load anything from outside."""
    contexts, problems = [], []

    def new_page(**options):
        contexts.append(
            browser.new_context(**{"base_url": live_server.url, "viewport": {"width": 1366, "height": 820}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith((live_server.url, "data:")) or problems.append(request.url),
        )
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not problems


OUT_OF_VIEW = """() => {
    const isCut = (each) => {
        const { left, top, right, bottom } = each.getBoundingClientRect();
        const inset = Math.min(bottom - top, right - left) / 4;
        const corners = [[left + inset, top + inset], [right - inset, bottom - inset]];
        const isCovered = corners.some(([x, y]) => !each.contains(document.elementFromPoint(x, y)));
        return isCovered || each.scrollWidth > each.clientWidth + 1;
    };
    const wanted = ".result, .result strong, .banner, .banner button, footer button:not(.waiting), .spot, .choices > *";
    const cut = [...document.querySelectorAll(wanted)].filter((each) => each.checkVisibility() && isCut(each));
    const { scrollHeight, scrollWidth } = document.documentElement;
    const scrolls = scrollHeight > innerHeight || scrollWidth > innerWidth;
    return [...cut.map((each) => each.id || each.textContent), ...(scrolls ? ["the page"] : [])];
}"""
TABLETS = [{"width": 1024, "height": 768}, {"width": 768, "height": 1024}]


class Terminal:
    def __init__(self, page):
        self.page, self.taps = page, 0

    def settle_down(self):
        self.page.wait_for_selector("body[aria-busy=false]", state="attached")

    def click(self, *ids, **how):
        for id in ids:
            self.page.click(f"#{id}", **how)
            self.settle_down()

    def tap(self, words):
        """Without waiting for any answer. A word in capitals is a card."""
        for word in words.split():
            self.page.tap(f"#card-{word}" if word.isupper() else f"#{word}")
            self.taps += 1
        self.settle_down()

    def keys(self, keys, *, wait=True):
        """With no pauses. Spaces are only for the reader."""
        self.page.keyboard.type(keys.replace(" ", ""))
        if wait:
            self.settle_down()

    def answer(self, **fields):
        for name, value in fields.items():
            self.page.fill(f'dialog [name="{name}"]', value)
        self.page.keyboard.press("Enter")

    def shows(self, id, text):
        expect(self.page.locator(f"#{id}")).to_contain_text(text)

    def fits(self):
        """Every result, warning and key is in view on a tablet, either way up."""
        for screen in TABLETS:
            self.page.set_viewport_size(screen)
            assert self.page.evaluate(OUT_OF_VIEW) == [], screen

    def reload(self):
        self.page.reload()
        self.settle_down()


@pytest.fixture
def terminal_at(new_page, live_floor):
    def terminal_at(code, **options):
        terminal = Terminal(new_page(has_touch=True, viewport=TABLETS[0], **options))
        terminal.page.goto(f"/terminal/{live_floor[code]}/#{live_floor.tokens[code]}")
        terminal.settle_down()
        return terminal

    return terminal_at


@pytest.fixture
def signed_in(new_page):
    def signed_in(username, **options):
        page = new_page(**options)
        page.goto("/")
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text("Waiting for my signature")).to_be_visible()
        return page

    return signed_in
