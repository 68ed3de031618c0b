from datetime import time
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CasinoConfig(AppConfig):
    name = "casino"

    def ready(self) -> None:
        from casino.staff import sign_ins  # noqa: F401 - connects the trail to Django's signals

        post_migrate.connect(found_casino, sender=self)


def found_casino(**_: Any) -> None:
    from casino.models import Casino, Shift

    if Casino.objects.get_or_create(id=1)[1]:
        Shift.objects.bulk_create(
            Shift(name=name, starts=time(hour)) for name, hour in [("Day", 6), ("Swing", 14), ("Grave", 22)]
        )
