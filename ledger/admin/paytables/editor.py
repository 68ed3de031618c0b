"""Changing a paytable in a form, with its exact edge shown before anything is saved."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from casino.admin.pages import Task, moment_field, page, url
from casino.fields import PoundsField
from casino.money import plain
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.wording import in_words
from games.catalogue import GAMES
from games.models import PaytableVersion
from games.paytables.changes import is_already_asked, propose_paytable, waiting_change
from games.paytables.files import (
    LARGEST_FILE,
    MONEY_RULES,
    RULE_CHOICES,
    paytable_from,
    read_paytable,
    stored_paytable,
    write_paytable,
)
from games.paytables.terms import REFINES, Section, Terms, percent
from ledger.admin.paytables.appraisal import appraise, consequences, in_force

UPLOADED = "uploaded_paytable"


class _Amount(PoundsField):
    """Typed as in any form, and passed on as a file would spell it."""

    def clean(self, value: Any) -> str:
        pence = super().clean(value)
        return "" if pence is None else plain(pence)


def _is_money(key: str) -> bool:
    return key.rpartition(".")[2] in (*MONEY_RULES, "at_least", "at_most", "starts_at")


def _field_for(key: str, value: object) -> Callable[..., forms.Field]:
    if choices := RULE_CHOICES.get(key.removeprefix("rules.")):
        return partial(forms.ChoiceField, choices=[(choice, choice) for choice in choices])
    return forms.BooleanField if isinstance(value, bool) else _Amount if _is_money(key) else forms.CharField


def _heading(section: str) -> str:
    return f"Pays: {in_words(section)}"


def _if_left_empty(section: Section) -> str:
    if section.lines_are_wagers:
        return "A bet that is left empty is not offered."
    can_lose = len(section.lines) > 1 and not (section.every_line or section.optional)
    notes = ["An empty line loses."] if can_lose else []
    if not section.optional and (finer := [line for line in section.lines if line in REFINES]):
        notes.append(f"A finer line, such as “{in_words(finer[0])}”, pays as the plain hand if it is empty.")
    return " ".join([*notes, "With none, the bet is not offered."] if section.side_bet else notes)


class PaytableForm(forms.Form):
    """Each field is named for its key in the file, so the file's own checks can mark the field at fault."""

    name = forms.CharField(max_length=60, help_text="Keep it for a new version, or change it for a new paytable.")
    in_force_from = moment_field("In force from")
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, start: Terms, **bound: Any) -> None:
        super().__init__(**bound)
        self.game = start.game
        self.fields["name"].initial = start.name
        self.groups: dict[str, list[str]] = {}
        for group, key, label, value in _terms_of(start):
            self.fields[key] = _field_for(key, value)(label=label, required=False, initial=value)
            self.groups.setdefault(group, []).append(key)

    def sections(self) -> list[tuple[str, str, list[forms.BoundField]]]:
        notes = {_heading(name): _if_left_empty(section) for name, section in GAMES[self.game].engine.sections.items()}
        return [(group, notes.get(group, ""), [self[key] for key in keys]) for group, keys in self.groups.items()]

    def terms(self) -> Terms:
        document: dict[str, Any] = {"name": self.cleaned_data["name"], "game": self.game}
        for key in (key for keys in self.groups.values() for key in keys if self.cleaned_data[key] != ""):
            *path, last = key.split(".")
            table = document
            for step in path:
                table = table.setdefault(step, {})
                if not isinstance(table, dict):
                    raise Refused(
                        "bad_paytable", "Give this line a fixed pay or a share of the meter, not both.", field=key
                    )
            table[last] = self.cleaned_data[key]
        try:
            return paytable_from(document)
        except Refused as refusal:
            cause = (
                refusal.message.removeprefix(f"{refusal.field}: ") if refusal.field in self.fields else refusal.message
            )
            raise Refused(refusal.code, cause[:1].upper() + cause[1:], field=refusal.field) from None


def _terms_of(paytable: Terms) -> Iterator[tuple[str, str, str, object]]:
    engine = GAMES[paytable.game].engine
    for name, section in engine.sections.items():
        group = _heading(name)
        for line in reversed(section.lines):
            pay, key = paytable.pays[name].get(line), f"pays.{name}.{line}"
            yield group, key, in_words(line), pay.words if pay else ""
            if line in section.shared_lines:
                prize = paytable.shares.get(line)
                yield group, f"{key}.share", "or a share of the meter", percent(prize.share) if prize else ""
                yield group, f"{key}.at_least", "of at least", plain(prize.at_least) if prize else ""
                yield group, f"{key}.at_most", "and at most", plain(prize.at_most) if prize and prize.at_most else ""
    for rule in engine.house_rules:
        value = getattr(paytable.rules, rule)
        yield (
            "Rules",
            f"rules.{rule}",
            in_words(rule),
            (plain(value) if value else "") if rule in MONEY_RULES else value,
        )
    if engine.has_jackpot:
        jackpot = paytable.jackpot
        yield "Rules", "jackpot.starts_at", "Jackpot starts at", plain(jackpot.starts_at) if jackpot else ""
        yield "Rules", "jackpot.contribution", "Jackpot contribution", percent(jackpot.contribution) if jackpot else ""


class Editor(Task):
    duty = Duty.DRAFT
    template = "ledger/paytables/editor.html"
    start: Terms
    draft: PaytableVersion | None = None

    def form(self, **bound: Any) -> PaytableForm:
        waiting = waiting_change(self.draft) if self.draft else None
        self.edited = PaytableForm(self.start, initial={"in_force_from": waiting and waiting.in_force_from}, **bound)
        return self.edited

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        terms, starts = self.edited.terms(), data["in_force_from"]
        seen = hashlib.sha256(write_paytable(terms).encode()).hexdigest()
        # Terms that changed after they were priced are priced again, and not sent.
        if "send" in self.request.POST and data["seen"] == seen:
            self.require_a_change(terms, starts)
            return self.asked(propose_paytable(terms, starts, draft=self.draft, by=self.staff, now=self.now))
        against = in_force(terms.name, self.now) or in_force(self.start.name, self.now)
        appraisal = appraise(stored_paytable(write_paytable(terms)), against, self.now)
        appraisal["warnings"] += consequences(terms, starts, self.now)
        return self.show(form=self.edited, seen=seen, **appraisal)

    def require_a_change(self, terms: Terms, wanted: datetime | None) -> None:
        source, starts = write_paytable(terms), max(wanted or self.now, self.now)
        if is_already_asked(source, wanted):
            raise Refused("no_change", "These very terms are already waiting for approval.")
        present = in_force(terms.name, starts)
        if present and present.source == source:
            raise Refused("no_change", f"Nothing has been changed. These are the terms of {present}.")


@page("paytables/<int:pk>/change/", "edit_paytable")
class EditVersion(Editor):
    def load(self, pk: int) -> None:
        version = get_object_or_404(PaytableVersion, pk=pk)
        # The form remembers that it began on a draft, which may have been approved since.
        is_draft = version.number is None or "draft" in self.request.POST
        self.start, self.draft = version.terms, version if is_draft else None
        self.title = f"Change {version}" if is_draft else f"A new version from {version}"


@page("paytables/uploaded/", "edit_uploaded_paytable")
class EditUploaded(Editor):
    title = "A new version from a file"

    def load(self) -> None:
        if UPLOADED not in self.request.session:
            raise Http404
        self.start = stored_paytable(self.request.session[UPLOADED])


class UploadForm(forms.Form):
    file = forms.FileField(label="Paytable file", help_text="In TOML, like the files that each version's page offers.")


@page("paytables/upload/", "upload_paytable")
class Upload(Task):
    duty = Duty.DRAFT
    title = "Upload a paytable file"
    form_class = UploadForm
    submit = "Open it in the editor"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        try:
            self.request.session[UPLOADED] = write_paytable(read_paytable(data["file"].read(LARGEST_FILE + 1)))
        except Refused as refusal:
            raise Refused(refusal.code, refusal.message, field="file") from None
        return redirect(url("edit_uploaded_paytable"))
