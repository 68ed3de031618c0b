"""A player's page."""

from typing import Any

from django.core.paginator import Paginator

from casino.admin.pages import Link, links, page
from casino.codes import folded
from casino.models import Casino
from casino.staff.roles import Duty
from ledger.admin.players import OfAPlayer
from ledger.admin.rounds import rounds_url
from ledger.models import Bar, Comp, Dispute, Exchange, Rating, Table, Talk
from ledger.players import exclusions
from ledger.players.bars import barred_because, ends_at
from ledger.players.ratings import live_ratings
from ledger.players.records import lookalikes
from ledger.players.talks import unanswered
from reports.admin.charts import waterfall
from reports.admin.grounds import gathered
from reports.models import Case, Flag, PlayerDay
from reports.players.comps import allowance_of
from reports.players.visits import total_of, visits_of

VISITS_ON_A_PAGE = 20


@page("players/<int:pk>/", "player")
class OnePlayer(OfAPlayer):
    duty = Duty.SEE_PLAYERS
    title = "{}"
    template = "reports/players/player.html"

    def buttons(self) -> list[Link]:
        player = self.player
        check = (
            ("Withdraw their check", "unverify_player") if player.is_verified else ("Check identity", "verify_player")
        )
        tasks = (
            [("Correct details", "correct_player"), check] if player.name else [("Give them a name", "correct_player")]
        )
        tasks += [("Give a comp", "give_comp"), ("Log a word", "log_talk"), ("Exclude", "exclude_player")]
        tasks += [("Merge", "merge_player"), ("Export all that is held", "export_player"), ("Erase", "erase_player")]
        return links(self.staff, *((*task, player.pk) for task in tasks))

    def context(self) -> dict[str, Any]:
        player, may = self.player, self.staff.may
        self.records = list(player.records.order_by("pk"))
        self.keys, theirs = [record.key for record in self.records], {"player__in": self.records}
        today = Casino.get().calendar.day_of(self.now)
        tonight = Exchange.objects.standing().filter(key__in=self.keys, day=today).select_related("table")
        return {
            "player": player,
            "merged": [record for record in self.records if record != player],
            "check": next((record for record in self.records if record.verified_on), None),
            "bars": Bar.objects.at(self.now).filter(key=player.key).distinct("why"),
            "lookalikes": [
                (other, barred_because(other, self.now)) for other in lookalikes(player.name, player.born, player)
            ],
            "exclusions": self.exclusions(),
            "seats": self.seats(),
            "rated_now": live_ratings().filter(**theirs).select_related("table").first(),
            "tonight": tonight.order_by("-at")[:20],
            "alerts": unanswered().filter(**theirs)[:5] if may(Duty.ENROL) else (),
            "talks": Talk.objects.filter(**theirs)[:10],
            "cases": Case.objects.filter(**theirs)[:20] if may(Duty.COMPLY) else (),
            "may": {duty.value: may(duty) for duty in (Duty.RUN_TABLES, Duty.ENROL, Duty.KEEP_RECORDS)},
            **(self.worth() if may(Duty.SEE_FLOOR) else {}),
        }

    def worth(self) -> dict[str, Any]:
        visits, theirs = visits_of(self.player, self.now), {"player__in": self.records}
        total = total_of(visits)
        shown = Paginator(list(visits), VISITS_ON_A_PAGE).get_page(self.request.GET.get("page"))
        references = {record.key: record.reference for record in self.records}
        played = PlayerDay.objects.filter(key__in=self.keys, day__in=list(shown)).order_by("first_at")
        places = list(played.values_list("day", "key", "table", "table__code"))
        rows = [
            (
                day,
                visits[day],
                {rounds_url(pk, day, day, references[key]): code for d, key, pk, code in places if d == day},
            )
            for day in shown
        ]
        ratings = Rating.objects.filter(**theirs).select_related("table")[:10]
        return {
            **gathered(Flag.objects.of_player(references.values())),
            "total": total,
            "waterfall": waterfall(total.theoretical, total.decisions, total.payout_errors, total.luck),
            "visits": rows,
            "visits_page": shown,
            "ratings": [(rating, rating.time(self.now), rating.theoretical(self.now)) for rating in ratings],
            "allowance": allowance_of(self.player, total),
            "comps": Comp.objects.filter(**theirs)[:10],
            "disputes": Dispute.objects.filter(**theirs).select_related("table")[:10],
        }

    def exclusions(self) -> list[dict[str, Any]]:
        calendar, rows = Casino.get().calendar, []
        for each in exclusions.exclusions_of(self.player):
            stands, last = not each.lifted_at and ends_at(each, calendar) > self.now, exclusions.last_day_of(each)
            can_lift = stands and (last is None or calendar.day_of(self.now) > last)
            is_stray = stands and exclusions.is_anothers(each, self.player)
            is_fresh = stands and not is_stray and exclusions.is_fresh(each, self.now)
            rows.append({"it": each, "can_lift": can_lift and not is_stray, "is_fresh": is_fresh, "is_stray": is_stray})
        return rows

    def seats(self) -> list[tuple[Table, str]]:
        tables = Table.objects.filter(seated__overlap=self.keys)
        return [
            (table, seat) for table in tables for seat, sitting in table.seats.items() if folded(sitting) in self.keys
        ]
