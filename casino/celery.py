import os
from typing import Any

from celery import Celery, signals

from casino.launcher.supervisor import give_way

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load the whole admin into each worker

app = Celery("pitbook")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up no logging of its own once something listens to this signal."""


@signals.celeryd_after_setup.connect
def let_play_go_first(**_: Any) -> None:
    if "urgent" not in app.amqp.queues.consume_from:
        give_way()
