"""Runs several Daphne processes on one listening socket, and restarts any that exit."""

import logging
import multiprocessing
import os
import shutil
import signal
import socket
import tempfile
import threading
import time
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import django
from prometheus_client import multiprocess

METRICS_DIR = "PROMETHEUS_MULTIPROC_DIR"
GRACE = 10  # Seconds that a worker has to stop before it is killed.
PAUSE_BEFORE_RESTART = 1

logger = logging.getLogger(__name__)


def supervise(listener: socket.socket, count: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The metrics files are memory-mapped, so a full disk would crash a worker. Prefer RAM.
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    os.environ[METRICS_DIR] = tempfile.mkdtemp(prefix="khouki-metrics-", dir=memory)
    workers: list[BaseProcess] = []
    try:
        while True:
            while len(workers) < count:
                workers.append(_start(listener))
            wait([worker.sentinel for worker in workers])
            time.sleep(PAUSE_BEFORE_RESTART)  # Avoids a busy loop if a worker cannot start.
            for worker in [worker for worker in workers if not worker.is_alive()]:
                logger.warning(
                    "Worker %s ended (%s): starting another", worker.pid, worker.exitcode
                )
                multiprocess.mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
                workers.remove(worker)
    except KeyboardInterrupt:
        pass
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        listener.close()
        _stop(workers)
        shutil.rmtree(os.environ.pop(METRICS_DIR), ignore_errors=True)


def _start(listener: socket.socket) -> BaseProcess:
    # Spawn, not fork: a worker must share no connection, thread or event loop with its parent.
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=[listener])
    worker.start()
    return worker


def _stop(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    give_up = time.monotonic() + GRACE
    for worker in workers:
        worker.join(max(give_up - time.monotonic(), 0))
        worker.kill()
        worker.join()


def _work(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Exit without a traceback on Ctrl+C at startup.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    from khouki_site.operations import server

    server.run(listener)


def _end_with_parent() -> None:
    """Exit when the parent dies. An orphaned worker would keep the port in use."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    shutil.rmtree(Path(os.environ[METRICS_DIR]), ignore_errors=True)
    os._exit(1)  # Exiting abruptly is safe: moves are already stored, and browsers reconnect.
