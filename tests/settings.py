"""Each test process gets a data folder, and so a PostgreSQL, of its own."""

import atexit
import os
import shutil
import tempfile

from casino.environment import drop_strays

_home = tempfile.mkdtemp(prefix="pitbook-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("PITBOOK_") or name in ("DATABASE_URL", "REDIS_URL")]:
    if _name not in ("PITBOOK_CACHE", "PITBOOK_SERVERS", "PITBOOK_BROWSER"):
        del os.environ[_name]
drop_strays()
os.environ["PITBOOK_HOME"] = _home
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running

from casino.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each new client would first look over every static file
