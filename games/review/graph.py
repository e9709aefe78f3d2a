"""SVG geometry for the graph of winning chances: one band per seat, stacked to 100%.

Numbers are returned as strings, because templates would localise them.
"""

from collections.abc import Sequence

HEIGHT = 1000
MOST_POINTS = 400  # Only a very long match has more moves, and no screen could show them apart.

Chances = Sequence[Sequence[float]]  # [moves made][seat]


def evenly_spaced(last: int, *, most: int) -> list[int]:
    """Move numbers from 0 to `last`, both included, with at most `most` steps between them."""
    return [*range(0, last, last // most + 1), last]


def bands(chances: Chances) -> list[str]:
    """A polygon's points for each seat. Each reaches the floor, and the next is drawn over it."""
    rows = chances if len(chances) > 1 else [*chances, *chances]  # One point has no width.
    last = len(rows) - 1
    drawn = evenly_spaced(last, most=MOST_POINTS)
    floor = f"{last},{HEIGHT} 0,{HEIGHT}"
    return [
        " ".join([*(f"{x},{round(sum(rows[x][:seat]) * HEIGHT)}" for x in drawn), floor])
        for seat in range(len(rows[0]))
    ]


def view_box(chances: Chances) -> str:
    return f"0 0 {max(len(chances) - 1, 1)} {HEIGHT}"


def across(chances: Chances, moves: int) -> str:
    return f"{moves / max(len(chances) - 1, 1):.2%}"


def down(chances: Chances, moves: int, seat: int) -> str:
    """The middle of a seat's band, kept far enough from the edges for a mark to fit."""
    row = chances[moves]
    return f"{min(max(sum(row[:seat]) + row[seat] / 2, 0.12), 0.88):.2%}"
