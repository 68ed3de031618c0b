"""Django's settings. What differs between casinos comes from the environment; see docs/operations.md."""

from datetime import timedelta

from casino import __version__, environment
from casino.folders import data_folder, secret
from casino.launcher import addresses

DEBUG = False
SECRET_KEY = environment.text("PITBOOK_SECRET_KEY") or secret("secret.key")
SIGNING_KEY_FILE = environment.existing_file("PITBOOK_SIGNING_KEY_FILE") or data_folder() / "signing.key"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *environment.hosts("PITBOOK_HOSTS")]

if environment.is_on("PITBOOK_BEHIND_TLS"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^metrics/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "casino",
    "games",
    "ledger",
    "reports",
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",  # the URLs discover the admin, so commands start sooner
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "casino.health.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "casino.urls"
WSGI_APPLICATION = "casino.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["casino.templatetags.pit", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = True  # served from the packages themselves, so there is no step to collect them

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"  # pages and reports use the casino's own
FORMAT_MODULE_PATH = "casino.formats"

# PostgreSQL

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
PRIVATE_DATABASE = not environment.text("DATABASE_URL")
_database = addresses.private_database() if PRIVATE_DATABASE else addresses.named_database()
DATABASES = {
    "default": {
        **_database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "connect_timeout": 2,
            # A server that vanishes says no goodbye, so TCP is to notice within half a minute.
            "keepalives_idle": 15,
            "keepalives_interval": 5,
            "keepalives_count": 3,
            "prepare_threshold": 5,  # lets the few statements of a live round be prepared
            **_database.get("OPTIONS", {}),
        },
    }
}

# Staff

AUTH_USER_MODEL = "casino.Staff"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]  # the whole floor may sit behind one address
AXES_USERNAME_CALLABLE = "casino.staff.sign_ins.name_to_count"
AXES_SENSITIVE_PARAMETERS = ["username", "code", "csrfmiddlewaretoken"]  # besides the password
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True  # the trail has it
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
# Lockout is by name and not by address, and `sign_ins.identify` answers it in place of the middleware.
SILENCED_SYSTEM_CHECKS = ["axes.W002", "axes.W006"]
OTP_TOTP_ISSUER = "Pitbook"
OTP_TOTP_THROTTLE_FACTOR = 0  # its pause would call a right code wrong; the lockout already counts wrong ones

# The API

DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
TERMINAL_BODY_LIMIT = 64 * 1024  # ten seats on every place of a roulette layout
TERMINAL_REQUESTS_IN_TEN_SECONDS = environment.whole_number("PITBOOK_RATE_LIMIT", 10_000)
METRICS_TOKEN = environment.text("PITBOOK_METRICS_TOKEN")
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["casino.api.media.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["casino.api.media.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "casino.api.problems.answer_problem",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Pitbook",
    "DESCRIPTION": "Dealer terminals settle rounds here, and auditors fetch reports.",
    "VERSION": __version__,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
    "SERVE_INCLUDE_SCHEMA": False,
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "POSTPROCESSING_HOOKS": [],
}

# Jobs

PRIVATE_REDIS = not environment.text("REDIS_URL")
CELERY_BROKER_URL = addresses.private_broker() if PRIVATE_REDIS else addresses.named_broker()
CELERY_BROKER_USE_SSL = addresses.broker_tls(CELERY_BROKER_URL)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2}
CELERY_TASK_IGNORE_RESULT = True
CELERY_RESULT_EXPIRES = None  # or beat would add a job to clear them away
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "casino.jobs:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"queue": queue}}
    for task, seconds, queue in [
        ("reports.tasks.flag_large_payouts", 2, "urgent"),
        ("ledger.tasks.settle_abandoned_rounds", 5, "urgent"),
        ("reports.tasks.roll_up", 5, "celery"),
        ("reports.tasks.reconcile", 10, "celery"),
        ("reports.tasks.review_visits", 10, "celery"),
        ("reports.tasks.make_exports", 3, "celery"),
        ("reports.tasks.send_flags", 30, "celery"),
        ("reports.tasks.send_morning_report", 30, "celery"),
        ("reports.tasks.clear_what_has_expired", 600, "celery"),
    ]
}

# Mail and logs

vars().update(addresses.mail_server())
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.mail_address("PITBOOK_FROM_EMAIL", "pitbook@localhost")
_log_level = environment.one_of("PITBOOK_LOG_LEVEL", "warning", "debug", "info", "error", "critical")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "casino.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": _log_level.upper()},
    "loggers": {"django": {"handlers": []}},
}

UNFOLD = {
    "SITE_TITLE": "Pitbook",
    "SITE_HEADER": "Pitbook",
    "SITE_SYMBOL": "playing_cards",
    "SITE_URL": None,
    "SHOW_HISTORY": False,
    "THEME": "light",
    "ACCOUNT": {"navigation": "casino.admin.account.links"},
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": STATIC_URL + "casino/icon.svg"}],
    "STYLES": [f"{STATIC_URL}casino/{name}.css" for name in ("cards", "pit", "felt")],
    "SCRIPTS": [STATIC_URL + "casino/forms.js"],
    "SIDEBAR": {"navigation": "reports.admin.navigation.sidebar"},
    "COLORS": {
        "primary": {
            str(shade): f"oklch({light}% {chroma} 162)"
            for shade, light, chroma in [
                (50, 98, 0.02),
                (100, 95, 0.05),
                (200, 90, 0.09),
                (300, 84, 0.13),
                (400, 76, 0.16),
                (500, 66, 0.15),
                (600, 51, 0.11),
                (700, 45, 0.10),
                (800, 40, 0.09),
                (900, 35, 0.07),
                (950, 26, 0.05),
            ]
        }
    },
}
