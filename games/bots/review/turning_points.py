from collections.abc import Sequence

import numpy as np

from games.bots.review.result import Cause, TurningPoint
from games.bots.simulator.codes import Floats

SMALLEST_SWING = 0.15
MOST_POINTS = 3


def turning_points(
    chances: Sequence[Sequence[float]], draws: Sequence[Floats], movers: Sequence[int]
) -> tuple[TurningPoint, ...]:
    """Return the moves that changed a player's chance to win the most, in the order played.

    `draws[i]` is how much of each seat's change at move i came from the luck of the cards drawn.
    """
    moves = zip(np.diff(chances, axis=0), draws, movers, strict=True)
    points = [_point(number, *move) for number, move in enumerate(moves, start=1)]
    large = [point for point in points if abs(point.swing) >= SMALLEST_SWING]
    largest = sorted(large, key=lambda point: -abs(point.swing))[:MOST_POINTS]
    return tuple(sorted(largest, key=lambda point: point.number))


def _point(number: int, change: Floats, draw: Floats, mover: int) -> TurningPoint:
    swings = [round(float(swing), 4) for swing in change]
    # Pick the seat whose win chance changed most. If seats tie, pick the player who moved.
    seat = max(range(len(swings)), key=lambda seat: (abs(swings[seat]), seat == mover))
    mostly_drawn = draw[seat] * swings[seat] > swings[seat] ** 2 / 2
    return TurningPoint(number, seat, swings[seat], Cause.DRAW if mostly_drawn else Cause.MOVE)
