from django.contrib.staticfiles.storage import staticfiles_storage


def release() -> str:
    """Identifies the scripts and styles being served. It changes whenever any of them does."""
    return str(getattr(staticfiles_storage, "manifest_hash", ""))[:8]
