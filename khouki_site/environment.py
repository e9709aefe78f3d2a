"""Reading settings from the environment. A wrong one stops the start, and says why."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import platformdirs
from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: float, *, least: float, most: float) -> float:
    with suppress(ValueError):
        if least <= (value := float(text(name, str(default)))) <= most:
            return value
    raise ImproperlyConfigured(f"{name} must be a number from {least:g} to {most:g}.")


def flag(name: str, default: bool = False) -> bool:
    value = text(name, str(default)).lower()
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise ImproperlyConfigured(f"{name} must be true or false.")
    return value in {"1", "true", "yes", "on"}


def url(name: str, *schemes: str) -> SplitResult | None:
    if not text(name):
        return None
    with suppress(ValueError):
        if (parts := urlsplit(text(name))).scheme in schemes and parts.port != 0:
            return parts
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"{name} must be a URL that starts with {starts}.")


def data_dir() -> Path:
    path = Path(text("KHOUKI_DATA_DIR", platformdirs.user_data_dir("khouki"))).expanduser()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KHOUKI_DATA_DIR: cannot make {path}: {error}") from None
    return path.resolve()


def secret_key(path: Path) -> str:
    """The key in this file, which is made on first start."""
    try:
        if not path.exists():
            # A link appears whole or not at all, so two first starts agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot keep the secret key in {path}: {error}") from None
