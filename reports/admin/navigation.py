"""The sidebar. It has what its reader opens every day, and a page of all else that they may."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from django.http import HttpRequest

from casino.admin.pages import PAGES, Page, page, url
from casino.admin.site import site, staff_of
from casino.models import Staff
from casino.staff.roles import Duty, Role
from reports.in_use import Use, unused

MENU = {
    "Pit": [
        ("Floor", "index", "table_restaurant"),
        ("Pits", "pits", "touch_app"),
        ("Approvals", "casino_approval_changelist", "draw"),
        ("Tables", "ledger_table_changelist", "casino"),
        ("Rounds", "ledger_round_changelist", "playing_cards"),
        ("Paytables", "games_paytableversion_changelist", "percent"),
        ("Jackpots", "ledger_pool_changelist", "trophy"),
        ("Handovers", "ledger_handover_changelist", "swap_horiz"),
        ("Yield", "yield", "calendar_view_week"),
        ("Gaming day", "gaming_day", "event_available"),
    ],
    "People": [
        ("Players", "players", "person_search"),
        ("Dealers", "dealers", "badge"),
        ("Disputes", "ledger_dispute_changelist", "gavel"),
        ("Cases", "reports_case_changelist", "policy"),
    ],
    "Cash": [
        ("Cage", "cage", "payments"),
        ("Machines", "machines", "toll"),
        ("Slips", "ledger_slip_changelist", "receipt_long"),
        ("Counts", "ledger_session_changelist", "calculate"),
    ],
    "Accounts": [
        ("Morning report", "morning", "wb_sunny"),
        ("Month end", "month_end", "account_balance"),
    ],
    "Audit": [
        ("Hold", "hold", "monitoring"),
        ("Wheels", "wheels", "donut_large"),
        ("Flags", "reports_flag_changelist", "flag"),
        ("Reports", "reports", "description"),
        ("Exports", "exports", "download"),
        ("Checkpoints", "reports_checkpoint_changelist", "verified"),
        ("Journal", "ledger_entry_changelist", "menu_book"),
        ("Trail", "casino_trailentry_changelist", "history"),
        ("Import", "import", "upload_file"),
    ],
    "Set-up": [
        ("Casino", "casino", "settings"),
        ("Staff", "casino_staff_changelist", "group"),
        ("Terminals", "ledger_terminal_changelist", "tablet"),
    ],
}


# What each role opens every day, besides the floor. None is an administrator.
DAILY: Mapping[str | None, tuple[str, ...]] = {
    Role.DEALER: ("Approvals",),
    Role.PIT_BOSS: ("Pits", "Approvals", "Tables", "Rounds", "Players", "Flags"),
    Role.SHIFT_MANAGER: ("Pits", "Approvals", "Tables", "Gaming day", "Players", "Morning report", "Flags", "Reports"),
    Role.CASHIER: ("Approvals", "Players", "Cage", "Machines", "Slips", "Counts"),
    Role.AUDITOR: ("Rounds", "Hold", "Flags", "Reports", "Exports", "Journal", "Trail"),
    Role.COMPLIANCE_OFFICER: ("Approvals", "Players", "Cases", "Flags", "Reports"),
    Role.ACCOUNTANT: ("Approvals", "Morning report", "Month end", "Reports", "Exports"),
    None: ("Approvals", "Tables", "Paytables", "Import", "Casino", "Staff", "Terminals"),
}
NEEDS = {
    "Rounds": Use.RECORDED_PLAY,
    "Hold": Use.RECORDED_PLAY,
    "Jackpots": Use.JACKPOTS,
    "Machines": Use.MACHINES,
    "Wheels": Use.ROULETTE,
    "Terminals": Use.TERMINALS,
    "Handovers": Use.HANDOVERS,
    "Disputes": Use.DISPUTES,
}


class Item(NamedTuple):
    group: str
    title: str
    name: str
    icon: str
    is_in_use: bool

    @property
    def link(self) -> str:
        return url(self.name)


@cache
def _duties_of_lists() -> dict[str, Duty]:
    return {f"{each.opts.app_label}_{each.opts.model_name}_changelist": each.duty for each in site._registry.values()}


def items_for(staff: Staff) -> list[Item]:
    """All that this person may open."""
    idle = unused()
    return [
        Item(group, title, name, icon, NEEDS.get(title) not in idle)
        for group, items in MENU.items()
        for title, name, icon in items
        if (PAGES[name].allows(staff) if name in PAGES else staff.may(_duties_of_lists()[name]))
    ]


def _menu_of(request: HttpRequest) -> list[Item]:
    """Kept on the request, as the More page has a sidebar too."""
    if not hasattr(request, "menu"):
        request.menu = items_for(staff_of(request))  # type: ignore[attr-defined]
    return request.menu  # type: ignore[attr-defined,no-any-return]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    staff = staff_of(request)
    roles = [*staff.roles, None] if staff.is_superuser else staff.roles
    daily = {"Floor", *(title for role in roles for title in DAILY[role])}
    theirs = _menu_of(request)
    shown = [
        {"title": item.title, "link": item.link, "icon": item.icon}
        for item in theirs
        if item.title in daily and item.is_in_use
    ]
    if len(shown) < len(theirs):
        shown.append({"title": "More", "link": url("more"), "icon": "more_horiz"})
    return [{"items": shown}]


@page("more/", "more")
class More(Page):
    duty = None
    title = "All pages"
    template = "reports/more.html"

    def context(self) -> dict[str, Any]:
        theirs = _menu_of(self.request)
        return {
            "in_use": [item for item in theirs if item.is_in_use],
            "unused": [item for item in theirs if not item.is_in_use],
        }
