"""Reads settings from environment variables. An invalid one stops startup with the reason."""

import os
import re
import secrets
import stat
import tempfile
from configparser import ConfigParser
from contextlib import suppress
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

import environ
import platformdirs
from django import forms
from django.core.exceptions import ImproperlyConfigured, ValidationError

Number = TypeVar("Number", int, float)

# Glob patterns for the secret files in the data folder, whose permissions are tightened at startup.
PRIVATE = ("secret_key", "khouki.sqlite3*", "backups", "backups/khouki-*", "replaced-*")

names: set[str] = set()  # Every variable read so far, for spotting misspellings.


def ensure(condition: object, complaint: str) -> None:
    if not condition:
        raise ImproperlyConfigured(complaint)


def ensure_no_misspellings() -> None:
    """Reject KHOUKI_ variables that nearly match a setting.

    Other unknown ones are allowed, because container hosts add variables named after the app.
    """
    for name in sorted(os.environ.keys() - names):
        if name.startswith("KHOUKI_"):
            endings = {known.removeprefix("KHOUKI_"): known for known in names}
            for meant in get_close_matches(name.removeprefix("KHOUKI_"), endings, cutoff=0.8):
                raise ImproperlyConfigured(f"{name} is no setting. Did you mean {endings[meant]}?")


def text(name: str, default: str = "") -> str:
    names.add(name)
    return os.environ.get(name, "").strip() or default


def number(name: str, default: Number, *, least: int, most: int) -> Number:
    is_whole = isinstance(default, int)
    field = (forms.IntegerField if is_whole else forms.FloatField)(min_value=least, max_value=most)
    with suppress(ValidationError):
        return cast(Number, field.clean(text(name, str(default))))
    kind = "whole number" if is_whole else "number"
    raise ImproperlyConfigured(f"{name} must be a {kind} from {least} to {most}.")


def secret(name: str, *, shortest: int) -> str:
    value = text(name)
    ensure(not value or len(value) >= shortest, f"{name} must have {shortest} characters or more.")
    return value


def time_zone(name: str, default: str) -> str:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(text(name, default)).key
    raise ImproperlyConfigured(f"{name} must be the name of a time zone, such as {default}.")


def flag(name: str, default: bool = False) -> bool:
    # django-environ's bool() is avoided, because it would read a misspelt "true" as false.
    value = ConfigParser.BOOLEAN_STATES.get(text(name, str(default)).lower())
    ensure(value is not None, f"{name} must be true or false.")
    return bool(value)


def url(name: str, *schemes: str) -> SplitResult | None:
    if not text(name):
        return None
    with suppress(ValueError):
        if (parts := urlsplit(text(name))).scheme in schemes and parts.port != 0:
            return parts
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"{name} must be a URL that starts with {starts}.")


def origin(name: str) -> str:
    """Read a URL and return its origin as browsers send it: lower-case ASCII, no default port."""
    if (parts := url(name, "https", "http")) is None:
        return ""
    host = ""
    with suppress(UnicodeError):
        host = (parts.hostname or "").encode("idna").decode()
    bare = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
    ensure(
        bare and re.fullmatch(r"[a-z0-9.:-]+", host),
        f"{name} must name a host and nothing after it, such as https://khouki.example.",
    )
    usual = parts.port in (None, {"https": 443, "http": 80}[parts.scheme])
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if usual else f":{parts.port}")


def hosts(name: str, default: str) -> list[str]:
    """Read a list of host names, each with an optional `*.` prefix and port. `none` means empty."""
    found = text(name, default).lower().replace(",", " ").split()
    ensure(
        all(re.fullmatch(r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]+)?", host) for host in found),
        f"{name} must be `none`, or host names such as push.example, *.push.example.",
    )
    return [] if found == ["none"] else found


def database(name: str) -> dict[str, Any] | None:
    if (parts := url(name, "postgres", "postgresql", "sqlite")) is None:
        return None
    config: dict[str, Any] = environ.Env.db_url_config(text(name))
    ensure(config.get("NAME") not in (None, "", ":memory:"), f"{name} must name a database.")
    if parts.scheme == "sqlite":
        for suffix in ("", "-wal", "-shm"):
            _make_private(Path(f"{Path(config['NAME']).resolve()}{suffix}"))
    else:
        _ensure_installed(name, "psycopg", "psycopg_pool")
    return config


def redis_url(name: str) -> str:
    if parts := url(name, "redis", "rediss", "unix"):
        numbered = parts.scheme == "unix" or re.fullmatch(r"/?[0-9]*", parts.path)
        ensure(numbered, f"{name} must end in a database's number, such as /0.")
        _ensure_installed(name, "channels_redis")
    return text(name)


def _ensure_installed(name: str, *modules: str) -> None:
    ensure(all(map(find_spec, modules)), f"{name} needs Khouki installed with its [cluster] extra.")


def data_dir() -> Path:
    path = Path(text("KHOUKI_DATA_DIR", platformdirs.user_data_dir("khouki"))).expanduser()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KHOUKI_DATA_DIR: cannot make {path}: {error}") from None
    _make_private(path)
    for pattern in PRIVATE:
        for private in path.glob(pattern):
            _make_private(private)
    return path.resolve()


def _make_private(path: Path) -> None:
    with suppress(OSError):  # The file may be missing, or belong to another user.
        mode = path.stat().st_mode
        # Leave a folder with the sticky bit, such as /tmp, alone: other users need it.
        if mode & 0o077 and not mode & stat.S_ISVTX:
            path.chmod(stat.S_IMODE(mode) & ~0o077)


def secret_key(path: Path) -> str:
    try:
        if not path.exists():
            # os.link() is atomic and never overwrites, so concurrent first starts get one key.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        key = path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot keep the secret key in {path}: {error}") from None
    ensure(key, f"{path} is empty. Put the key back, or delete the file to sign everyone out.")
    return key
