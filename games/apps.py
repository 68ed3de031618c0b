from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.paytables import changes  # noqa: F401 - registers its proposal

        post_migrate.connect(put_shipped_paytables_in_force, sender=self)


def put_shipped_paytables_in_force(**_: Any) -> None:
    """Those whose names are free, so that an upgrade brings the new ones and leaves the casino's own alone."""
    from games.models import THE_BEGINNING, Paytable, PaytableVersion
    from games.paytables.files import shipped_paytables

    taken = set(Paytable.objects.values_list("name", flat=True))
    for terms in (terms for terms in shipped_paytables().values() if terms.name not in taken):
        paytable = Paytable.objects.create(name=terms.name, game=terms.game)
        version = PaytableVersion(paytable=paytable, number=1, in_force_from=THE_BEGINNING)
        version.set_terms(terms)
        version.save()
