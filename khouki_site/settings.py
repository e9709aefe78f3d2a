"""Django settings. The defaults use SQLite and one process; docs/deploy.md lists the rest."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from khouki_site import environment as env

SITE_DIR = Path(__file__).resolve().parent
# A Git checkout has templates/ and static/ at its root. A wheel has them inside this package,
# where Django's app directory loaders find them.
IN_CHECKOUT = not (SITE_DIR / "templates").is_dir()
DATA_DIR = env.data_dir()
DEBUG = env.flag("KHOUKI_DEBUG")
SECRET_KEY = env.secret("KHOUKI_SECRET_KEY", shortest=50) or env.secret_key(DATA_DIR / "secret_key")

BOT_PAUSE = env.number("KHOUKI_BOT_PAUSE", 1.5, least=0, most=10)
CHAT_DAYS = env.number("KHOUKI_CHAT_DAYS", 30, least=1, most=365)
LIMIT_FACTOR = env.number("KHOUKI_LIMIT_FACTOR", 1.0, least=1, most=1_000_000)
BACKUP_DAYS = env.number("KHOUKI_BACKUP_DAYS", 7, least=0, most=365)
METRICS_TOKEN = env.secret("KHOUKI_METRICS_TOKEN", shortest=16)
PUSH_SERVICES = env.hosts(
    "KHOUKI_PUSH_SERVICES",
    "fcm.googleapis.com, jmt17.google.com, "  # Non-stable Chromium builds use jmt17.google.com.
    "*.push.services.mozilla.com, *.push.apple.com, *.notify.windows.com",
)

# Without a public URL any host name is allowed, so that phones on the local network can connect.
PUBLIC_URL = env.origin("KHOUKI_PUBLIC_URL")
_https, _host = PUBLIC_URL.startswith("https:"), urlsplit(PUBLIC_URL).hostname or ""
ALLOWED_HOSTS = (
    [f"[{_host}]" if ":" in _host else _host, "localhost", "127.0.0.1"] if _host else ["*"]
)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
PROXIES = env.number("KHOUKI_PROXIES", int(_https), least=0, most=5)
STAFF_NEED_TOTP = env.flag("KHOUKI_STAFF_TOTP", _https)
OTP_TOTP_ISSUER = "Khouki"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _https
# auth.W004 misses the partial unique index that makes usernames unique. See `User.Meta`.
SILENCED_SYSTEM_CHECKS = ["auth.W004"]
if _https:
    env.ensure(not DEBUG, "KHOUKI_DEBUG must be off on a public site: its pages show hidden cards.")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(PUBLIC_URL).netloc
    # Monitoring tools fetch these two paths over plain HTTP, without going through the proxy.
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS subdomains and preload stay off: they affect the operator's other sites, irreversibly.
    SILENCED_SYSTEM_CHECKS += ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "khouki_site",
    "khouki_site.common",
    "accounts",
    "games",
    "games.about",
    "games.climbing",
    "games.demo",
    "games.figures",
    "games.friends",
    "games.inbox",
    "games.moderation",
    "games.moderation.apps.PanelConfig",
    "games.push",
    "games.tournaments",
    "games.puzzles",
    "games.path",
    "games.replays",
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
    "khouki_site.common.middleware.timed",
    "django_htmx.middleware.HtmxMiddleware",  # Must be early: error pages read request.htmx.
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "khouki_site.common.middleware.protective_headers",
    "games.about.search_engines.unlisted_by_default",
    "khouki_site.common.middleware.chosen_language",
    "khouki_site.common.middleware.utf8_only",
    "khouki_site.common.resending.once_only",
    "accounts.sessions.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "khouki_site.common.middleware.RefusalMiddleware",
    "khouki_site.common.links.forgiving_links",
    "accounts.preferences.follow_account",
    "games.push.browsers.follow_browser",
    "games.moderation.middleware.sanctions",
]
ROOT_URLCONF = "khouki_site.urls"
ASGI_APPLICATION = "khouki_site.asgi.application"
CSRF_FAILURE_VIEW = "khouki_site.common.errors.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 40  # Low, because each multipart field can take 2 ms to parse.
DATA_UPLOAD_MAX_NUMBER_FILES = 1  # Only for a view marked `takes_upload`; others refuse any file.

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [SITE_DIR.parent / "templates"] if IN_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "khouki_site.common.template_tags",
                "games.slots",
            ],
            "libraries": {
                "outcome": "games.table.outcome",
                "players": "games.players.template_tags",
                "quick_match": "games.lobby.quick_match.template_tags",
                "review": "games.review.template_tags",
                "rooms": "games.rooms.template_tags",
                "rulesets": "games.table.template_tags",
            },
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.preferences.context",
            ],
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.database("DATABASE_URL")
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "khouki.sqlite3")}
}
POOL_SIZE = 16  # At least one connection for each thread of common/lanes.py.
SQLITE_WAL_BYTES = 4 * 1024 * 1024
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["CONN_MAX_AGE"] = None  # Keep connections: the threads are few and reused.
    DATABASES["default"]["OPTIONS"] = {
        # With synchronous=FULL, a move that players have seen survives a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        # Without secure_delete, deleted names and messages stay in free pages, and so in backups.
        "PRAGMA secure_delete=ON;"
        # Automatic checkpoints are off because of a SQLite bug. See operations/checkpoints.py.
        f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={SQLITE_WAL_BYTES}",
        "transaction_mode": "IMMEDIATE",
        "timeout": 10,
    }
else:
    DATABASES["default"]["OPTIONS"] = {
        # These are client-side timeouts. operations/postgresql.py sets the server-side ones.
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "tcp_user_timeout": 15_000,
        **DATABASES["default"].get("OPTIONS", {}),
        "application_name": f"khouki {os.getpid()}",  # Lets `restore` detect a running server.
        # After an outage the pool retries ever more slowly. A short reconnect_timeout makes it give
        # up instead, so that the next query tries to connect at once.
        "pool": {"min_size": 2, "max_size": POOL_SIZE, "timeout": 3, "reconnect_timeout": 2},
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.redis_url("REDIS_URL")
_memory = {
    "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
    "OPTIONS": {"MAX_ENTRIES": 50_000},
}
CACHES: dict[str, dict[str, Any]] = {"default": _memory, "local": _memory}
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "khouki_site.common.channel_layers.LocalChannelLayer"}
}
if REDIS_URL:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_timeout": 0.5, "socket_connect_timeout": 0.5},
    }
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "khouki_site.common.channel_layers.RedisRelayChannelLayer",
        "CONFIG": {
            "hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2}],
            # Redis pub/sub ignores the database number, so the prefix keeps two sites apart.
            "prefix": f"khouki{urlsplit(REDIS_URL).path}",
        },
    }

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.backends.Backend"]
# One class per feature. Each exports, deletes or expires a user's data, or moves it from a guest.
USER_DATA = [
    "accounts.account_data.AccountData",
    "games.tournaments.user_data.TournamentData",
    "games.matches.user_data.MatchData",
    "games.rooms.user_data.RoomData",
    "games.lobby.quick_match.user_data.SearchData",
    "games.chat.user_data.ChatData",
    "games.friends.user_data.FriendData",
    "games.inbox.user_data.InboxData",
    "games.players.user_data.RatingData",
    "games.climbing.user_data.AwardData",
    "games.puzzles.user_data.PuzzleData",
    "games.path.user_data.PathData",
    "games.replays.user_data.PickData",
    "games.push.user_data.PushData",
    "games.moderation.user_data.ModerationData",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_HASHERS = ["accounts.hashers.PasswordHasher"]
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_ENGINE = "accounts.sessions"
# Sessions last a year, because a guest has no password and loses their matches with the session.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60

LANGUAGE_CODE = "fa"
LANGUAGES = [("fa", "فارسی"), ("en", "English")]
LOCALE_PATHS = [SITE_DIR / "locale"]
TIME_ZONE = env.time_zone("KHOUKI_TIME_ZONE", "Asia/Tehran")

STATIC_URL = "/static/"
STATICFILES_DIRS = [SITE_DIR.parent / "static"] if IN_CHECKOUT else []
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "khouki_site.static_files.Storage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "khouki_site.operations.logs.RedactingFormatter",
            "format": "{asctime} {levelname} [{process}] {name}: {message}",
            "style": "{",
        }
    },
    "filters": {"outages": {"()": "khouki_site.operations.logs.Outages"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["outages"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Django logs 4xx responses as warnings, but they are routine here.
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
    },
}

env.ensure_no_misspellings()
