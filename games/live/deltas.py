"""Sends only what changed in a fragment, without knowing what is in it.

HTML is cut into pieces before each tag. A delta is a JSON list, in which a string is a new
piece, and [start, stop] is a run of the previous message's pieces. static/js/deltas.js puts them
together again, so the page always ends up with the whole fragment.
"""

import json
from array import array
from functools import lru_cache

BOUNDARY = "<"


@lru_cache(maxsize=16)  # All the spectators of a table get the same delta.
def encode(html: str, previous: bytes = b"") -> tuple[str, bytes]:
    """The delta, and the `previous` for the next call: hashes, a tenth of the text's size."""
    pieces = html.split(BOUNDARY)
    new, old = array("q", map(hash, pieces)), array("q", previous)
    positions = {digest: at for at, digest in enumerate(old)}
    delta: list[str | list[int]] = []
    run: list[int] = []
    for piece, digest in zip(pieces, new, strict=True):
        if run and run[1] < len(old) and old[run[1]] == digest:
            run[1] += 1
        elif (start := positions.get(digest)) is not None:
            delta.append(run := [start, start + 1])
        else:
            delta.append(piece)
            run = []
    return json.dumps(delta, ensure_ascii=False, separators=(",", ":")), new.tobytes()
