"""Runs two transactions on PostgreSQL in a chosen order, so that a race does not depend on luck."""

import re
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import NamedTuple

from django.db import connection

from khouki_site.common.refusals import Refused

TAKES_LOCKS = re.compile(r"^(UPDATE|DELETE)|FOR (NO KEY )?UPDATE|ON CONFLICT")
TABLE = re.compile(r'(?:UPDATE|FROM|INTO) "?(\w+)')
PATIENCE = 30  # Seconds. It only ends a hang.


class Outcome(NamedTuple):
    locks: int  # How many the first had taken when it paused.
    second_waited: bool


def interleave(first, second, *, after_locks=None):
    """Pause `first`, run `second` until it ends or waits for a lock, and let both finish.

    `first` pauses after this many locks, or else just before it commits. Either may be refused.
    Any other error is raised, a deadlock too.
    """
    pause = _Pause(after_locks)
    with ThreadPoolExecutor() as threads:
        paused = threads.submit(_run, pause.around(first))
        try:
            while not pause.reached.wait(0.002):
                assert not paused.done(), f"It did not pause: {paused.result()!r}"
            running = threads.submit(_run, second)
            while not (waited := _someone_waits()) and wait([running], 0.005).not_done:
                pass
        finally:
            pause.over.set()
    paused.result()
    running.result()
    return Outcome(pause.locks, waited)


def in_every_order(make_pair):
    """Race new pairs of calls, in each order that could go wrong.

    If the two can deadlock at all, they do when the first pauses at the earliest of its locks that
    the second waits for: the second then holds all that it can, and the first has the most to take.
    """
    outcome = interleave(*make_pair())
    if outcome.second_waited:
        for locks in range(1, outcome.locks):
            if interleave(*make_pair(), after_locks=locks).second_waited:
                break
        interleave(*reversed(make_pair()))  # The first now acts on what it read too early.


class _Pause:
    def __init__(self, after_locks):
        self.after_locks, self.locks = after_locks, 0
        self.reached, self.over = Event(), Event()
        self._last_table = None

    def around(self, call):
        def run():
            commit = connection.commit
            connection.commit = lambda: (self._pause(), commit())  # This thread's connection only.
            try:
                with connection.execute_wrapper(self._execute):
                    return call()
            finally:
                del connection.commit

        return run

    def _execute(self, execute, sql, params, many, context):
        """Statements in a row on one table count as one lock, unless they change several rows."""
        result = execute(sql, params, many, context)
        rows, in_transaction = context["cursor"].rowcount, connection.in_atomic_block
        if rows and in_transaction and TAKES_LOCKS.search(sql) and not self.reached.is_set():
            table = TABLE.search(sql)[1]
            self.locks += table != self._last_table or rows > 1
            self._last_table = table
            if self.locks == self.after_locks:
                self._pause()
        return result

    def _pause(self):
        self.reached.set()
        assert self.over.wait(PATIENCE)


def _run(call):
    try:
        return call()
    except Refused as refusal:
        return refusal
    finally:
        connection.close()


def _someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return bool(cursor.fetchone())
