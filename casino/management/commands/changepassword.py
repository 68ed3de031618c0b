from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.utils import timezone

from casino.models import Staff
from casino.refusals import Refused
from casino.staff import trail
from casino.staff.changes import shut_out


class Command(changepassword.Command):
    help = "Give someone a new password, sign them out everywhere, and end their lockout."

    def handle(self, *args: Any, **options: Any) -> Any:
        if not (username := options["username"]):
            raise Refused("no_username", "Name the member of staff whose password is to change.")
        outcome = super().handle(*args, **options)
        by, now = trail.command_line(), timezone.now()
        trail.record("Password changed", username, by=by, now=now)
        shut_out(Staff.objects.get(username=username), by=by, now=now)
        return outcome
