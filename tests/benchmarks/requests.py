"""The CPU time and memory of the dearest single requests, in a process whose memory is capped."""

import re
import resource
import socket
import sys
import time
import tracemalloc
from functools import partial
from random import Random

from django.test import override_settings

from accounts.models import BlockedWord
from games.moderation.services.words import MOST_WORDS
from tests.benchmarks import servers
from tests.inputs import shapes
from tests.inputs.finding import Finder
from tests.inputs.scene import Scene
from tests.inputs.sending import Sender
from tests.largest import costs as largest
from tests.probes import CSRF

MEMORY_CAP = 1024**3  # Bytes of data, for this process and the server that it starts.
# Downloads wait behind pages, and sign-ins in a lane of their own. Both have lower rates.
EXEMPT = re.compile(r"(GET review_file|POST download_account|POST accounts:login)$")
TRIES, TRIED_AGAIN, SHOWN = 3, 100, 8


def measure():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with servers.site() as site:
        milliseconds = dict(_below_django(site))
    # A password's hash is slow by design. The rest of its request still counts.
    with override_settings(PASSWORD_HASHERS=["tests.hashers.QuickHasher"]):
        requests = dict(_dear_inputs())
        first = {what: _milliseconds(send) for what, send in requests.items()}
        megabytes = {}
        for what in _dearest(first)[:TRIED_AGAIN]:
            # The quickest try is the one that nothing disturbed.
            milliseconds[what] = min(_milliseconds(requests[what]) for _ in range(TRIES))
            megabytes[what] = _megabytes(requests[what])
        tried = len(requests) + len(milliseconds_at_maxima := _at_the_maxima(largest.cpu_ms, TRIES))
        milliseconds |= milliseconds_at_maxima
        megabytes |= _at_the_maxima(largest.peak_megabytes, 1)
    exempt = {what: milliseconds.pop(what) for what in list(milliseconds) if EXEMPT.search(what)}
    for costs, unit in ((milliseconds, "ms"), (exempt, "ms, exempt"), (megabytes, "MB")):
        for what in _dearest(costs)[:SHOWN]:
            print(f"  {costs[what]:6.1f} {unit}  {what}", file=sys.stderr)
    return {
        "requests_tried": tried,
        "dearest_request_ms": max(milliseconds.values()),
        "dearest_exempt_ms": max(exempt.values()),
        "dearest_request_mb": max(megabytes.values()),
    }


def _dear_inputs():
    """Every input in every dear shape, with the list of blocked words as full as it can be."""
    send = Sender()
    inputs = Finder(Scene.build(), send).inputs
    _fill_the_word_list()
    for one in inputs:
        for what, text in one.dear_values():
            yield f"{one}: {what}", partial(send, one.holding(text))


def _at_the_maxima(meter, tries):
    """Each route's cost in the scenes that meet the docs' maxima."""
    with override_settings(ALLOWED_HOSTS=["*"]):
        runs = [largest.costs(meter) for _ in range(tries)]
    return {
        f"{scene}: {request}": min(run[scene, request] for run in runs if (scene, request) in run)
        for scene, request in runs[0]
    }


def _fill_the_word_list():
    random, room = Random(0), MOST_WORDS - BlockedWord.objects.count() - 1
    words = ("".join(random.choices("ابپتثجچحخدذرزسش", k=12)) for _ in range(room))
    BlockedWord.objects.bulk_create(BlockedWord(word=word) for word in words)


def _below_django(site):
    """Requests that are dear to parse, which only a real server does."""
    multipart = "Content-Type: multipart/form-data; boundary=x\r\nContent-Length: "
    body = shapes.DEAR_PART * (570_000 // len(shapes.DEAR_PART))
    requests = {what: (head, "") for what, head in shapes.DEAR_HEADERS.items()}
    requests["many parts with long headers"] = (f"{multipart}{len(body)}", body)
    for what, (head, body) in requests.items():
        yield what, min(_server_milliseconds(site, head, body) for _ in range(TRIES))


def _server_milliseconds(site, head, body):
    before = site.cpu_ms()
    with socket.create_connection(("127.0.0.1", site.port), timeout=60) as connection:
        start = f"POST /replays/open/ HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: csrftoken={CSRF}"
        connection.sendall(f"{start}\r\n{head}\r\n\r\n{body}".encode())
        connection.recv(1)
    return site.cpu_ms() - before


def _dearest(costs):
    return sorted(costs, key=costs.get, reverse=True)


def _milliseconds(send):
    started = time.process_time()
    if (answer := send()).status_code == 500:  # As after a MemoryError.
        raise RuntimeError(f"{answer.wsgi_request.path[:100]} answered 500.")
    return (time.process_time() - started) * 1000


def _megabytes(send):
    tracemalloc.start()
    try:
        send()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
