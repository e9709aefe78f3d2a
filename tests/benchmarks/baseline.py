"""The release that the code is measured beside, checked out from git, with data of its own."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks import folders, servers
from tests.benchmarks.stage import Invitation
from tests.servers import ROOT, free_port

COMMIT = "c3ab558"  # Release 1.1.0.
DEAL = """
import json, sys
from tests.benchmarks import folders
folders.set_up_site(sys.argv[1])
from tests.benchmarks import stage
print(json.dumps(stage.deal(int(sys.argv[2]))))
"""


@contextmanager
def checked_out():
    """A folder with its code."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise servers.Unavailable(f"The git history does not hold {COMMIT}.")
    with folders.temporary() as code:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=code, check=True)
        yield code


@contextmanager
def site(tables):
    """Its server, and that many dealt tables. Its own benchmarks' code deals them."""
    with checked_out() as code:
        data = Path(code, "var")
        deal = [sys.executable, "-c", DEAL, data, str(tables)]
        dealt = json.loads(subprocess.check_output(deal, cwd=code))
        with servers.serving(folders.environment(data), free_port(), folder=code) as server:
            server.socket_query = "?protocol=2"  # Its pages ask for deltas like this.
            yield server, [Invitation(*row) for row in dealt]
