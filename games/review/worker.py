"""Runs queued reviews. A thread waits on a low-priority subprocess that does the analysis.

Every request for an unfinished review wakes the thread, so a restart needs no recovery step.
"""

import json
import logging
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db import connection

import games
from games.matches.reveal import reveal
from games.models import Match, Origin, StoredMove, StoredReview
from games.review import queue
from games.rules.record import Record
from khouki_site.common.lanes import release_connection

COMMAND = (sys.executable, "-m", "games.bots.review")
HEARTBEAT = 5.0  # Seconds between renewals of the running review's lease.
MOST_HEARTBEATS = 60

logger = logging.getLogger(__name__)
_at_work = threading.Lock()


def wake() -> None:
    """Start the worker thread unless it is running. Does not block."""
    if not _at_work.locked():
        threading.Thread(target=_work_alone, name="reviewer", daemon=True).start()


def work_through_queue() -> None:
    while claim := queue.claim_next():
        try:
            queue.finish(claim=claim, result=_run_review(claim))
        except Exception:
            logger.exception("Cannot review match %s", claim.match_id)
            queue.requeue(claim=claim)


def record_to_review(match: Match) -> Record:
    """The match's record, for analysis.

    Practice matches and stages start with preset moves, and all of a lesson's moves are scripted.
    Marking those as a bot's stops the analysis from counting them as the player's mistakes.
    """
    record = reveal(match)
    taken_over = len(record.moves) if match.origin == Origin.LESSON else record.practice_from or 0
    earlier = (replace(made, by=StoredMove.By.BOT) for made in record.moves[:taken_over])
    return replace(record, moves=(*earlier, *record.moves[taken_over:]))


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


def _run_review(claim: StoredReview) -> dict[str, Any]:
    # Pass stdin as a file, because writing to a pipe could block until the subprocess reads it.
    with tempfile.TemporaryFile() as record:
        record.write(json.dumps(record_to_review(claim.match).to_json()).encode())
        record.seek(0)
        root, pipe = Path(games.__file__).parent.parent, subprocess.PIPE
        with subprocess.Popen(COMMAND, cwd=root, stdin=record, stdout=pipe, stderr=pipe) as process:
            try:
                output, stderr = _wait_for(process, claim)
            finally:
                process.kill()
    if process.returncode:
        raise ChildProcessError(f"Status {process.returncode}: {stderr.decode(errors='replace')}")
    result: dict[str, Any] = json.loads(output)
    return result


def _wait_for(process: subprocess.Popen[bytes], claim: StoredReview) -> tuple[bytes, bytes]:
    for _ in range(MOST_HEARTBEATS):
        release_connection()
        try:
            return process.communicate(timeout=HEARTBEAT)
        except subprocess.TimeoutExpired:
            if not queue.renew(claim=claim):
                break
    raise TimeoutError("The review took too long.")
