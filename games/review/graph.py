"""SVG geometry for the graph of winning chances: one band per seat, stacked to 100%.

Numbers are returned as strings, because templates would localise them.
"""

from collections.abc import Sequence

HEIGHT = 1000
MOST_POINTS = 400  # Longer matches are sampled, because no screen could show more points.

Chances = Sequence[Sequence[float]]  # Winning chances, indexed [moves made][seat].


def evenly_spaced(last: int, *, most: int) -> list[int]:
    """Move numbers from 0 to `last`, both included, with at most `most` steps between them."""
    return [*range(0, last, last // most + 1), last]


def bands(chances: Chances) -> list[str]:
    """Return one SVG polygon per seat, from the top of that seat's band to the graph's bottom.

    Each is drawn over the one before, leaving only that one's band visible.
    """
    rows = chances if len(chances) > 1 else [*chances, *chances]  # A polygon needs two x values.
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
    """The y of the middle of a seat's band, kept off the edges so that an icon is not clipped."""
    row = chances[moves]
    return f"{min(max(sum(row[:seat]) + row[seat] / 2, 0.12), 0.88):.2%}"
