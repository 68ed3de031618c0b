"""Changing the casino's own settings."""

from collections.abc import Mapping
from datetime import datetime, time

from django.db import transaction
from django.dispatch import Signal
from django.forms.models import model_to_dict

from casino.models import CapChange, Casino, Shift, Staff
from casino.money import plain
from casino.refusals import Refused
from casino.staff import trail
from casino.staff.roles import Duty

changing_currency = Signal()  # whoever holds amounts in the present `currency` may refuse


@transaction.atomic
def change_casino(casino: Casino, shifts: Mapping[str, time], *, by: Staff, now: datetime) -> None:
    by.require(Duty.SET_UP)
    if casino.cap <= 0:
        raise Refused("bad_amount", "The cap must be more than nothing.", field="cap")
    old = Casino.objects.select_for_update().get()
    if casino.currency != old.currency:
        changing_currency.send(Casino, currency=old.currency)
    before = model_to_dict(old) | {"shifts": dict(Shift.objects.values_list("name", "starts"))}
    after = model_to_dict(casino) | {"shifts": dict(shifts)}
    if changed := [name for name in after if after[name] != before[name]]:
        casino.save()
        if casino.cap != old.cap:
            CapChange.objects.create(at=now, by=by.username, was=old.cap, cap=casino.cap)
        Shift.objects.all().delete()
        Shift.objects.bulk_create(Shift(name=name, starts=starts) for name, starts in shifts.items())
        before, after = ({name: _shown(name, values[name]) for name in changed} for values in (before, after))
        trail.record(trail.CASINO_CHANGED, casino, by=by, now=now, before=before, after=after)


def _shown(name: str, value: object) -> object:
    if name in ("cap", "signing_limit", "id_threshold", "little_play_from", "large_loss") and isinstance(value, int):
        return plain(value)
    return [plain(chip) for chip in value] if name in ("chips", "banknotes") and isinstance(value, list) else value
