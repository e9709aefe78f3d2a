"""Encodes HTML as its difference from the previous message on the same socket.

The HTML is split into pieces at each "<". A delta is a list of steps, also joined by "<": "+text"
adds a new piece, and "=3:7" copies that slice of the previous message's pieces.
static/js/deltas.js applies the steps, so the page always ends up with the whole fragment.
"""

import re
from array import array
from functools import lru_cache
from itertools import count

BOUNDARY = "<"
# A table's HTML is diffed in blocks (each seat, the centre, the viewer's controls). Most blocks are
# the same for every viewer, so their diffs are cached and reused.
_BLOCK_START = re.compile('<(?=section class="seat|div class="(?:centre|dock)")')

# The previous message, kept as hashes to save memory: one bytes object for each block of HTML.
Base = tuple[bytes, ...]


@lru_cache(maxsize=16)  # Cached, as a table's spectators all need the same result.
def encode(html: str, previous: Base = ()) -> tuple[str, Base]:
    """Return the delta, and the value to pass as `previous` with the next message."""
    delta, base, offset = [], [], 0
    for number, block in enumerate(_BLOCK_START.split(html)):
        old = previous[number] if number < len(previous) else b""
        steps, hashes = _compare(block, old)
        delta += [
            step if isinstance(step, str) else f"={offset + step[0]}:{offset + step[1]}"
            for step in steps
        ]
        base.append(hashes)
        offset += len(old) // 8
    return BOUNDARY.join(delta), tuple(base)


@lru_cache(maxsize=512)
def _compare(block: str, previous: bytes) -> tuple[list[str | list[int]], bytes]:
    """Diff a block of HTML. Return the delta's steps, and the hashes for the next diff.

    A step is new text, or the [start, end] of a slice to copy from the previous block.
    """
    pieces = block.split(BOUNDARY)
    new, old = list(map(hash, pieces)), array("q", previous).tolist()
    positions, end = dict(zip(old, count())), len(old)
    steps: list[str | list[int]] = []
    run: list[int] = []
    at = 0  # The index in `old` at which the next piece of HTML is expected to be.
    for piece, digest in zip(pieces, new, strict=True):
        if at >= end or old[at] != digest:
            at, run = positions.get(digest, at), []
        if run:
            run[1] += 1
        elif digest in positions:
            steps.append(run := [at, at + 1])
        else:
            steps.append(f"+{piece}")
        at += 1
    return steps, array("q", new).tobytes()
