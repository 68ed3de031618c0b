import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
application = get_wsgi_application()

# Import every view now, so that no dealer waits for it, and spare the collector from walking them ever after.
get_resolver().check()
gc.freeze()
