"""What is asked before Django starts, as its settings make the data folder."""

import django
from django.conf import settings

from casino import environment
from casino.folders import data_folder
from casino.refusals import Refused


def start_django(*, make: bool = True) -> None:
    """Without `make`, a data folder that holds no casino is refused, and is left as it is."""
    if not (make or environment.text("DATABASE_URL") or (data_folder() / "postgres").is_dir()):
        raise no_casino(str(data_folder()))
    if environment.text("DJANGO_SETTINGS_MODULE") != "casino.settings":
        _check_own_settings()
    django.setup()


def no_casino(where: str) -> Refused:
    advice = "Check PITBOOK_HOME and DATABASE_URL, or make one with `pitbook up`."
    return Refused("no_casino", f"There is no casino in {where}. {advice}")


def _check_own_settings() -> None:
    """The variable may have been set for another project."""
    should = "be unset, or name a module that imports casino.settings"
    try:
        are_pitbooks = hasattr(settings, "PRIVATE_DATABASE")
    except ImportError as error:
        raise environment.bad("DJANGO_SETTINGS_MODULE", f"{should}: {error}") from None
    if not are_pitbooks:
        raise environment.bad("DJANGO_SETTINGS_MODULE", should)
