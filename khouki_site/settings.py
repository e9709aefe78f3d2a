"""With no environment: SQLite and one process. docs/deploy.md lists every setting."""

from pathlib import Path
from typing import Any

import environ

from khouki_site import environment as env

SITE_DIR = Path(__file__).resolve().parent
DATA_DIR = env.data_dir()
DEBUG = env.flag("KHOUKI_DEBUG")
SECRET_KEY = env.text("KHOUKI_SECRET_KEY") or env.secret_key(DATA_DIR / "secret_key")

BOT_PAUSE = env.number("KHOUKI_BOT_PAUSE", 1.5, least=0, most=10)
CHAT_DAYS = int(env.number("KHOUKI_CHAT_DAYS", 30, least=1, most=365))
STAFF_NEED_TOTP = env.flag("KHOUKI_STAFF_TOTP")
LIMIT_FACTOR = env.number("KHOUKI_LIMIT_FACTOR", 1, least=1, most=1_000_000)

# Without a public URL the site answers to any name, so that a phone on the same network reaches it.
_public = env.url("KHOUKI_PUBLIC_URL", "https", "http")
_https = _public is not None and _public.scheme == "https"
PUBLIC_URL = f"{_public.scheme}://{_public.netloc}" if _public else ""
ALLOWED_HOSTS = [_public.hostname, "localhost", "127.0.0.1"] if _public else ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _public else []
PROXIES = int(env.number("KHOUKI_PROXIES", int(_https), least=0, most=5))
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _https
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

INSTALLED_APPS = [
    "khouki_site",
    "khouki_site.common",
    "accounts",
    "games",
    "games.moderation",
    "games.moderation.apps.PanelConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "khouki_site.static_files.StaticFiles",
    "django_htmx",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "khouki_site.common.middleware.protective_headers",
    "django_htmx.middleware.HtmxMiddleware",
    "khouki_site.common.middleware.chosen_language",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "khouki_site.common.middleware.RefusalMiddleware",
    "games.moderation.middleware.sanctions",
]
ROOT_URLCONF = "khouki_site.urls"
ASGI_APPLICATION = "khouki_site.asgi.application"
CSRF_FAILURE_VIEW = "khouki_site.common.errors.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 0

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "khouki_site.common.template_tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.preferences.context",
            ],
        },
    }
]

_database = env.url("DATABASE_URL", "postgres", "postgresql", "sqlite")
DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(env.text("DATABASE_URL"))
    if _database
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "khouki.sqlite3")}
}
if _database is None or _database.scheme == "sqlite":
    DATABASES["default"]["OPTIONS"] = {
        # FULL: a move that was shown survives a power cut too.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 10,
    }
else:
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"max_size": 16, "timeout": 5}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.text("REDIS_URL") if env.url("REDIS_URL", "redis", "rediss", "unix") else ""
_memory = {
    "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
    "OPTIONS": {"MAX_ENTRIES": 50_000},
}
CACHES: dict[str, dict[str, Any]] = {"default": _memory, "local": _memory}
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {
    # Each hub is the only reader of its channel, so a deep queue costs nothing.
    "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 10_000}}
}
if REDIS_URL:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_timeout": 0.5, "socket_connect_timeout": 0.5},
    }
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
# A guest's session is all that they have, so it lasts.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60

LANGUAGE_CODE = "fa"
LANGUAGES = [("fa", "فارسی"), ("en", "English")]
LOCALE_PATHS = [SITE_DIR / "locale"]
TIME_ZONE = env.text("KHOUKI_TIME_ZONE", "Asia/Tehran")

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "khouki_site.static_files.Storage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Refusals are everyday answers, and their paths hold the codes of private tables.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
