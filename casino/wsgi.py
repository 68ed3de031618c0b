import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
application = get_wsgi_application()

# Import every view now, so that no dealer waits for it, and spare the collector from walking them ever after.
get_resolver().check()
gc.freeze()
# A collection stops every request. Short ones come often, so that garbage never piles up. A full one walks each open
# connection and frees little, so it comes seldom.
gc.set_threshold(700, 10, 100)
