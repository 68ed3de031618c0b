"""The sidebar. Each person sees the pages that they may open."""

from typing import Any

from django.http import HttpRequest

from casino.admin.pages import PAGES, url
from casino.admin.site import site, staff_of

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


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    staff = staff_of(request)
    lists = {f"{each.opts.app_label}_{each.opts.model_name}_changelist": each for each in site._registry.values()}

    def is_theirs(name: str) -> bool:
        return PAGES[name].allows(staff) if name in PAGES else staff.may(lists[name].duty)

    groups = {
        group: [{"title": title, "link": url(name), "icon": icon} for title, name, icon in items if is_theirs(name)]
        for group, items in MENU.items()
    }
    return [{"title": group, "items": items} for group, items in groups.items() if items]
