from typing import Any

from axes.utils import reset
from django.contrib.auth.management.commands import changepassword
from django.utils import timezone

from casino.refusals import Refused
from casino.staff import trail


class Command(changepassword.Command):
    help = "Give someone a new password, and end their lockout."

    def handle(self, *args: Any, **options: Any) -> Any:
        if not (username := options["username"]):
            raise Refused("no_username", "Name the member of staff whose password is to change.")
        outcome = super().handle(*args, **options)
        reset(username=username)
        trail.record("Password changed", username, by=trail.command_line(), now=timezone.now())
        return outcome
