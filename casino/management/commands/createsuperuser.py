from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.utils import timezone

from casino.models import Staff
from casino.staff import trail


class Command(createsuperuser.Command):
    help = "Make an administrator."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        before = list(Staff.objects.values_list("pk", flat=True))
        super().handle(*args, **options)
        for staff in Staff.objects.filter(is_superuser=True).exclude(pk__in=before):
            after = {"is_superuser": True}
            trail.record("Staff added", staff.username, by=trail.command_line(), now=timezone.now(), after=after)
