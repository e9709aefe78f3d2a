from functools import cache

from django.contrib.staticfiles.storage import staticfiles_storage


@cache
def release() -> str:
    """Return a short hash of the static files manifest, which changes when any static file does."""
    return str(getattr(staticfiles_storage, "manifest_hash", ""))[:8]
