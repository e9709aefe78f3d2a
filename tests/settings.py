"""The site's settings, with data of its own for each test process."""

import atexit
import os
import shutil
import tempfile

from tests import answers, cluster

os.environ["KHOUKI_DATA_DIR"] = tempfile.mkdtemp(prefix="khouki-test-")
atexit.register(shutil.rmtree, os.environ["KHOUKI_DATA_DIR"], ignore_errors=True)
os.environ[answers.FINDINGS] = f"{os.environ['KHOUKI_DATA_DIR']}/findings"
os.environ.pop("REDIS_URL", None)  # Tests clear the cache, which must not be a real site's.
if cluster.WANTED:
    cluster.start()

from khouki_site.settings import *  # noqa: E402, F403
from khouki_site.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

answers.watch_answers(MIDDLEWARE)
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that real server processes and racing threads can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    # A test sits in one transaction for as long as it takes, and is no running site.
    DATABASES["default"]["OPTIONS"] |= {
        "options": "-c lock_timeout=0 -c idle_in_transaction_session_timeout=0",
        "application_name": "tests",
    }
    DATABASES["default"]["OPTIONS"]["pool"] |= {"max_size": 32, "timeout": 30}
PASSWORD_HASHERS = ["tests.hashers.QuickHasher"]
