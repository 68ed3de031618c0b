"""Pages and their forms, read and sent as a browser does."""

import html
import re
from html.parser import HTMLParser

from django.db import connection
from django.utils.html import strip_tags

BOOKKEEPING = {"django_session", "casino_submission"}


class Forms(HTMLParser):
    """For each form that posts to its own page: its values as they stand, and its buttons by label."""

    def __init__(self, response):
        super().__init__()
        self.found, self._form, self._within = [], None, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attributes):
        its = dict(attributes)
        if tag == "form" and its.get("method") == "post" and not its.get("action"):
            self._form = {}, {}
            self.found.append(self._form)
        if self._form is None or "disabled" in its:
            return
        values, name = self._form[0], its.get("name")
        if tag in ("select", "textarea", "button"):
            self._within = tag, its
            if tag == "textarea":
                values[name] = ""
        elif tag == "option" and (self._within[1]["name"] not in values or "selected" in its):
            values[self._within[1]["name"]] = its["value"]
        elif tag == "input" and its["type"] in ("checkbox", "radio"):
            if "checked" in its:
                values.setdefault(name, []).append(its.get("value", "on"))
        elif tag == "input" and its["type"] != "file":
            values[name] = its.get("value") or ""

    def handle_data(self, text):
        tag, its = self._within or (None, None)
        if tag == "textarea":
            self._form[0][its["name"]] = text.removeprefix("\n").replace("\n", "\r\n")
        elif tag == "button":
            self._form[1][text] = {its["name"]: its.get("value") or ""} if "name" in its else {}

    def handle_endtag(self, tag):
        if tag in ("select", "textarea", "button"):
            self._within = None
        elif tag == "form":
            self._form = None


def filled_in(page, button=None, **typed):
    """What the page's form sends. With no button named, the Enter key presses the first."""
    for values, buttons in Forms(page).found:
        if buttons and (button is None or button in buttons):
            return values | buttons[button or next(iter(buttons))] | typed
    raise AssertionError(f"There is no button {button}: {words_on(page)}")


def submit(browser, address, button=None, **typed):
    return browser.post(address, filled_in(browser.get(address), button, **typed), follow=True)


def words_on(page):
    return " ".join(html.unescape(strip_tags(re.sub(r">\s*<", "> <", page.content.decode()))).split())


def rows_on(page):
    """Of a list: each row's cells, as they read."""
    rows = re.findall(r'<tr class="[^"]*data-row.*?</tr>', page.content.decode(), re.S)
    cells = (re.findall(r"<t[dh] [^>]*field-.*?</t[dh]>", row, re.S) for row in rows)
    return [[" ".join(html.unescape(strip_tags(cell)).split()) for cell in row] for row in cells]


def everything_stored():
    tables = sorted(set(connection.introspection.table_names()) - BOOKKEEPING)
    each = (f"SELECT '{name}', md5(string_agg(t::text, '' ORDER BY t::text)) FROM {name} t" for name in tables)
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(each))
        return dict(cursor.fetchall())
