"""Encodes HTML as its difference from the previous message on the same socket.

The HTML comes in blocks, such as each seat of a table, which are split into pieces at every "<".
A block is sent as steps, joined by "<": "+text" adds a new piece, and "=3:7" copies that slice of
the same block in the previous message. Blocks are joined by "<<". static/js/deltas.js decodes this.
"""

from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count, repeat, takewhile
from operator import eq

# The previous message: for each block, the hashes of its pieces, which take less memory than text.
Base = tuple[bytes, ...]


def encode(blocks: Iterable[str], previous: Base = ()) -> tuple[str, Base]:
    """Return the delta, and the value to pass as `previous` with the next message."""
    steps, base = zip(*map(_compare, blocks, chain(previous, repeat(b""))), strict=True)
    return "<<".join(steps), base


@lru_cache(maxsize=512)  # Most blocks are the same for all of a table's viewers.
def _compare(block: str, previous: bytes) -> tuple[str, bytes]:
    """Encode one block of HTML as "+text" (add) and "=3:7" (copy) steps against its last version.

    Also return the hashes of the block's pieces, to pass as `previous` next time.
    """
    pieces = block.split("<")
    hashes = array("q", map(hash, pieces)).tobytes()
    if not previous:
        return "+" + "<+".join(pieces), hashes
    new, old = memoryview(hashes).cast("q"), memoryview(previous).cast("q")
    positions, steps = dict(zip(old, count())), []
    done = at = 0  # The next piece to encode, and the index in `old` at which it is expected.
    while done < len(new):
        if new[done] not in positions:
            steps.append("+" + pieces[done])
            done, at = done + 1, at + 1
            continue
        if at >= len(old) or old[at] != new[done]:
            at = positions[new[done]]
        alike = _common_prefix_length(new[done:], old[at:])
        steps.append(f"={at}:{at + alike}")
        done, at = done + alike, at + alike
    return "<".join(steps), hashes


def _common_prefix_length(one: Iterable[int], other: Iterable[int]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
