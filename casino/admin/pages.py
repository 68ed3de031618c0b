"""The three shapes of page: one that shows, one that does a task, and a list."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, NamedTuple, TypeVar

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import label_for_field, lookup_field
from django.core import paginator
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils import timezone
from django.utils.formats import localize
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.views import View
from unfold.admin import ModelAdmin

from casino.admin.filtering import FilteredList, Filters, ListForm, containing
from casino.admin.once import Once, Outcome
from casino.admin.site import site, staff_of
from casino.approvals.procedures import awaited
from casino.fields import MOMENT_VALIDATORS
from casino.models import Approval, Staff
from casino.refusals import Forbidden, Refused
from casino.staff.roles import Duty
from casino.templatetags import pit

P = TypeVar("P", bound=type["Page"])

DOUBLE_CLICK = timedelta(seconds=5)
PAGES: dict[str, type["Page"]] = {}


def page(route: str, name: str) -> Callable[[P], P]:
    def register(view: P) -> P:
        PAGES[name] = view
        site.pages.append(path(route, site.admin_view(view.as_view()), name=name))  # type: ignore[arg-type]
        return view

    return register


def url(name: str, *args: object) -> str:
    return reverse(f"admin:{name}", args=args)


class Link(NamedTuple):
    label: str
    url: str


def links(staff: Staff, *wanted: Sequence[Any]) -> list[Link]:
    """Of these (label, page name, arguments…), the ones that this person may open."""
    return [Link(label, url(name, *args)) for label, name, *args in wanted if PAGES[name].allows(staff)]


class Page(View):
    """`duty` decides who sees it. What may be done from it is checked again by the procedure that does it."""

    duty: ClassVar[Duty | None]  # None is anyone who has signed in
    template: ClassVar[str]
    title = ""
    staff: Staff
    now: datetime

    @classmethod
    def allows(cls, staff: Staff) -> bool:
        return cls.duty is None or staff.may(cls.duty)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.staff, self.now = staff_of(request), timezone.now()
        if self.duty:
            self.staff.require(self.duty)
        self.load(**kwargs)
        return super().dispatch(request)

    def load(self, *args: Any, **kwargs: Any) -> None:
        """Fetch what the URL names."""

    def context(self) -> dict[str, Any]:
        return {}

    def buttons(self) -> list[Link]:
        return []

    def paged(self, things: Sequence[Any] | QuerySet[Any], size: int) -> paginator.Page:
        """For `casino/paging.html`. A page that is not there gives the nearest, as a floor's may go while it shows."""
        return paginator.Paginator(things, size).get_page(self.request.GET.get("p"))

    def get(self, request: HttpRequest) -> HttpResponseBase:
        return self.show()

    def show(self, status: int = 200, template: str = "", **more: Any) -> HttpResponse:
        own = {"page": self, "buttons": self.buttons(), **self.context(), **more}
        self.request.current_app = site.name
        context = {**site.each_context(self.request), "title": self.title, **own}
        return TemplateResponse(self.request, template or self.template, context, status=status)


class Task(Page):
    """A form, one call, and where to go next. A refusal goes back on the form, beside what was typed.

    Once `perform` has changed anything it ends in `done`, `asked` or `reveal`, and never runs again for that form.
    """

    template = "casino/task.html"
    form_class: ClassVar[type[forms.BaseForm]] = forms.Form
    submit = "Save"
    explanation = ""
    _outcome: Outcome | None = None

    def form(self, **bound: Any) -> forms.BaseForm:
        return self.form_class(**bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        """Why this looks like a slip of the finger. The task waits until the user says that it is right."""
        return []

    def vouch(self, data: dict[str, Any]) -> None:
        """Check whoever else signs. What this writes, such as a wrong PIN, is kept even if the task is refused."""

    def perform(self, data: dict[str, Any]) -> HttpResponseBase:
        raise NotImplementedError

    def get(self, request: HttpRequest) -> HttpResponseBase:
        return self.show(form=self.form())

    @transaction.atomic
    def post(self, request: HttpRequest) -> HttpResponseBase:
        once = Once(request)
        if first := once.earlier():
            list(messages.get_messages(request))  # the first's own, if it reached the browser
            if self.now - first.at > DOUBLE_CLICK:
                when = localize(timezone.localtime(first.at))
                messages.warning(request, f"You sent this before, on {when}. It has not been done again.")
            return self._tell(first)
        self.bound = self.form(data=request.POST, files=request.FILES)
        response = self.attempt(self.bound)
        if self._outcome:
            once.keep(self._outcome)
        return response

    def attempt(self, form: forms.BaseForm) -> HttpResponseBase:
        if not form.is_valid():
            return self.show(form=form)
        data, asked = form.cleaned_data, dict[str, Any]()
        try:
            if doubts := self.doubts(data):
                # It goes into the page, so it must hold no PIN.
                doubted = _digest([item for item in data.items() if not item[0].startswith(("badge", "pin"))])
                asked = {"doubts": doubts, "doubted": doubted, "is_sure": self.request.POST.get("sure") == doubted}
                if not asked["is_sure"]:
                    return self.show(form=form, **asked)
            self.vouch(data)
            with transaction.atomic():
                return self.perform(data)
        except Refused as refusal:
            refusal.leave_a_record()
            form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
            return self.show(403 if isinstance(refusal, Forbidden) else 200, form=form, **asked)

    def done(self, message: str, name: str, *args: object, warning: str = "") -> HttpResponse:
        return self._tell(Outcome(self.now, message, url(name, *args), warning=warning))

    def asked(self, approval: Approval) -> HttpResponse:
        return self.done(f"This now waits for {awaited(approval)}.", "approval", approval.pk)

    def reveal(self, template: str, **secrets: str) -> HttpResponse:
        """Show what Pitbook does not keep, such as a token."""
        return self._tell(Outcome(self.now, template=template, context=secrets))

    def _tell(self, outcome: Outcome) -> HttpResponse:
        self._outcome = outcome
        if outcome.template:
            return self.show(200, outcome.template, **outcome.context)
        messages.warning(self.request, outcome.warning)  # Django drops an empty one
        messages.success(self.request, outcome.message)
        return redirect(outcome.goes_to)


class Change(Task):
    """A task whose form shows how something stands. Untouched, it changes nothing, and undoes nobody else's change."""

    def attempt(self, form: forms.BaseForm) -> HttpResponseBase:
        if self.request.POST.get("as_shown") not in (None, self.as_it_stands(form)):
            changed = "Someone changed this while your page was open, so nothing was saved. This is how it now stands."
            messages.warning(self.request, changed)
        elif not form.has_changed():
            messages.info(self.request, "Nothing was changed.")
        else:
            return super().attempt(form)
        return redirect(self.request.get_full_path())

    def show(self, status: int = 200, template: str = "", **more: Any) -> HttpResponse:
        return super().show(status, template, as_shown=self.as_it_stands(more["form"]), **more)

    def as_it_stands(self, form: forms.BaseForm) -> str:
        return _digest([field.initial for field in form])


def _digest(values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


def attachment(content: str, name: str, media_type: str) -> HttpResponse:
    return HttpResponse(content, media_type, headers={"Content-Disposition": content_disposition_header(True, name)})


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=1000, widget=forms.Textarea({"rows": 3}))


def moment_field(label: str, help_text: str = "In the casino's time. Empty is at once.") -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(
        label=label, required=False, widget=widget, validators=MOMENT_VALIDATORS, help_text=help_text
    )


class Listing(ModelAdmin):
    """Read-only for everyone, superusers too. A row opens its own page, and changes are made by tasks."""

    duty: ClassVar[Duty]
    title: ClassVar[str]
    opens: ClassVar[str | None] = None  # the page of one row
    tasks: ClassVar[Iterable[tuple[str, str]]] = ()
    filters: ClassVar[Filters] = {}
    search_in: ClassVar[Sequence[str]] = ()
    search_hint: ClassVar[str] = ""  # a list with none has no search
    actions = None
    list_per_page = 50
    list_max_show_all = 0
    list_fullwidth = True
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "casino/list.html"

    def get_urls(self) -> list[Any]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_changelist"
        return [path("", site.admin_view(self.changelist_view), name=name)]

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> None:
        return None

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        first, *others = self.list_display
        return [self._linked(first) if self.opens else first, *others]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        staff_of(request).require(self.duty)
        extra = {"title": self.title, "buttons": links(staff_of(request), *self.tasks)}
        if not (form := self.list_form(request)).is_valid():
            request.current_app = site.name
            context = {**site.each_context(request), **extra, "form": form}
            return TemplateResponse(request, "casino/list_refused.html", context, status=400)
        response: HttpResponse = super().changelist_view(request, extra)
        return response

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[FilteredList]:
        return FilteredList

    def list_form(self, request: HttpRequest) -> ListForm:
        """Kept on the request, as Django's list asks in several places and cleaning it takes queries."""
        if (form := getattr(request, "list_form", None)) is None:
            form = ListForm(request.GET, self.filters, search_hint=self.search_hint, can_sort=self.sortable_by != ())
            form.full_clean()
            request.list_form = form  # type: ignore[attr-defined]
        return form

    def narrow(self, rows: QuerySet[Any], chosen: dict[str, Any]) -> QuerySet[Any]:
        """A list with a filter that is no plain lookup takes it out of `chosen` first."""
        return rows.filter(containing(chosen.pop("q", ""), self.search_in), **chosen)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return isinstance(request.user, Staff) and request.user.may(self.duty)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    has_delete_permission = has_change_permission

    def _linked(self, field: str) -> Callable[[Model], str]:
        @admin.display(description=str(label_for_field(field, self.model, self)))
        def link(row: Model) -> str:
            label = lookup_field(field, row, self)[2]
            return format_html('<a class="row-link" href="{}">{}</a>', url(str(self.opens), row.pk), label)

        return link


def money_column(field: str, heading: str | None = None) -> Callable[[Model], str]:
    @admin.display(description=heading or pit.words(field))
    def column(row: Model) -> str:
        return format_html('<span class="figure">{}</span>', pit.money(getattr(row, field)))

    return column


def words_column(field: str) -> Callable[[Model], str]:
    return admin.display(description=pit.words(field), ordering=field)(lambda row: pit.words(getattr(row, field)))


def badge_column(field: str) -> Callable[[Model], str]:
    return admin.display(description=pit.words(field))(lambda row: pit.badge(getattr(row, field)))
