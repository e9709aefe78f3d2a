"""Works through the queue of reviews. A thread waits while a low-priority subprocess thinks.

Every look at an unfinished review wakes it, so a restart needs no recovery of its own.
"""

import json
import logging
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from django.db import connection

import games
from games.matches.reveal import reveal
from games.models import StoredReview
from games.review import queue

COMMAND = (sys.executable, "-m", "games.bots.review")
HEARTBEAT = 5.0  # Seconds between renewals of the claim.
MOST_HEARTBEATS = 60

logger = logging.getLogger(__name__)
_at_work = threading.Lock()


def wake() -> None:
    """Returns at once."""
    if not _at_work.locked():
        threading.Thread(target=_work_alone, name="reviewer", daemon=True).start()


def work_through_queue() -> None:
    while claim := queue.claim_next():
        try:
            queue.finish(claim=claim, result=_worked_out(claim))
        except Exception:
            logger.exception("Cannot review match %s", claim.match_id)
            queue.give_back(claim=claim)


def _work_alone() -> None:
    if not _at_work.acquire(blocking=False):
        return
    try:
        work_through_queue()
    except Exception:
        logger.exception("The queue of reviews cannot be served")
    finally:
        _at_work.release()
        connection.close()


def _worked_out(claim: StoredReview) -> dict[str, Any]:
    # A file, unlike a pipe, takes the whole record however slowly the subprocess starts.
    with tempfile.TemporaryFile() as record:
        record.write(json.dumps(reveal(claim.match).to_json()).encode())
        record.seek(0)
        root, pipe = Path(games.__file__).parent.parent, subprocess.PIPE
        with subprocess.Popen(COMMAND, cwd=root, stdin=record, stdout=pipe, stderr=pipe) as process:
            try:
                output, complaint = _wait_for(process, claim)
            finally:
                process.kill()
    if process.returncode:
        raise ChildProcessError(
            f"Status {process.returncode}: {complaint.decode(errors='replace')}"
        )
    result: dict[str, Any] = json.loads(output)
    return result


def _wait_for(process: subprocess.Popen[bytes], claim: StoredReview) -> tuple[bytes, bytes]:
    for _ in range(MOST_HEARTBEATS):
        try:
            return process.communicate(timeout=HEARTBEAT)
        except subprocess.TimeoutExpired:
            if not queue.renew(claim=claim):
                break
    raise TimeoutError("The review took too long.")
