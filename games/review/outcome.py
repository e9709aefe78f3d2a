"""Corrects a review's win chances, which are computed as if no player had left the match.

A player who left cannot win. If the bot that took their seat wins, the others share first place.
"""

from collections.abc import Collection
from dataclasses import replace

from games.bots.review import Review
from games.replays.timeline import Replay


def fitted(review: Review, replay: Replay) -> Review:
    """Adjust the review: once a player has left, split their win chance among those who stayed."""
    left_after, chances = leavings(replay), review.chances
    if left_after:
        chances = tuple(
            _without(row, [seat for seat, left in left_after.items() if left <= moves])
            for moves, row in enumerate(chances)
        )
    points = []
    for point in review.turning_points:
        if point.number <= (replay.match.practice_from or 0):
            continue  # This is a preset opening move of a practice match or a stage.
        swing = chances[point.number][point.seat] - chances[point.number - 1][point.seat]
        # A turning point is a move that sharply changed a seat's winning chance. Drop it if the
        # adjustment for leavers removed half of that change, or if somebody left at that move.
        if swing / point.swing > 0.5 and point.number not in left_after.values():
            points.append(replace(point, swing=swing))
    return replace(review, chances=chances, turning_points=tuple(points))


def leavings(replay: Replay) -> dict[int, int]:
    """Map each seat whose player left and never returned to the number of moves made by then.

    The result is empty if the match had no winner.
    """
    left_after = {}
    for seat in replay.seats:
        if seat.has_left and seat.place:
            moves = replay.last
            while moves and seat.index in replay.positions[moves - 1].absent:
                moves -= 1
            left_after[seat.index] = moves
    return left_after


def _without(chances: tuple[float, ...], gone: Collection[int]) -> tuple[float, ...]:
    share = sum(chances[seat] for seat in gone) / (len(chances) - len(gone))
    return tuple(0.0 if seat in gone else chance + share for seat, chance in enumerate(chances))
