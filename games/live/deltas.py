"""Sends only what changed in a fragment, without knowing what is in it.

HTML is cut into pieces before each tag. A delta is steps, joined by the same "<": "+text" is a new
piece, and "=3:7" is that slice of the previous message's pieces. static/js/deltas.js puts them
together again, so the page always ends up with the whole fragment.
"""

from array import array
from functools import lru_cache
from itertools import count

BOUNDARY = "<"


@lru_cache(maxsize=16)  # All the spectators of a table get the same delta.
def encode(html: str, previous: bytes = b"") -> tuple[str, bytes]:
    """The delta, and the `previous` for the next call: hashes, a tenth of the text's size."""
    pieces = html.split(BOUNDARY)
    new, old = list(map(hash, pieces)), array("q", previous).tolist()
    positions, end = dict(zip(old, count())), len(old)
    delta: list[str | list[int]] = []
    run: list[int] = []
    at = 0  # Where the old text should go on. A new piece usually takes the place of an old one.
    for piece, digest in zip(pieces, new, strict=True):
        if at >= end or old[at] != digest:
            at, run = positions.get(digest, at), []
        if run:
            run[1] += 1
        elif digest in positions:
            delta.append(run := [at, at + 1])
        else:
            delta.append(piece)
        at += 1
    steps = [f"+{step}" if isinstance(step, str) else f"={step[0]}:{step[1]}" for step in delta]
    return BOUNDARY.join(steps), array("q", new).tobytes()
