"""The site's settings, with data of its own for each test process."""

import atexit
import os
import shutil
import tempfile

os.environ["KHOUKI_DATA_DIR"] = tempfile.mkdtemp(prefix="khouki-test-")
atexit.register(shutil.rmtree, os.environ["KHOUKI_DATA_DIR"], ignore_errors=True)

from khouki_site.settings import *  # noqa: E402, F403
from khouki_site.settings import CACHES, DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that real server processes and racing threads can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
CACHES["default"]["KEY_PREFIX"] = DATA_DIR.name
PASSWORD_HASHERS = ["tests.hashers.QuickHasher"]
