from fractions import Fraction
from random import Random

import pytest

from games.rules import SEAT_COUNTS
from games.tournaments.points import Finish, standings, table_points
from games.tournaments.seating import seat_round


def finish(place, muddy=0, *, left=False):
    return Finish(place, left, muddy, 3)


@pytest.mark.parametrize(
    ("finishes", "points"),
    [
        ([finish(2), finish(1, 3), finish(2), finish(2)], [0, 4, 0, 0]),
        ([finish(1), finish(1), finish(3, 3, left=True)], [1.5, 1.5, 0]),
        ([finish(None, 2), finish(None, 1), finish(None, 2)], [1.5, 0, 1.5]),
        ([finish(None, 2, left=True), finish(None, 0)], [0, 2]),
        ([finish(None, 2, left=True), finish(None, 1, left=True)], [0, 0]),
    ],
    ids=["a win", "a shared win", "time is called", "the muddiest left", "all left"],
)
def test_a_tables_points(finishes, points):
    assert table_points(finishes) == points


def test_ties_go_by_mud_and_then_by_opponents():
    tables = [
        {1: finish(1, 3), 2: finish(2, 1)},
        {3: finish(1, 3), 4: finish(2, 1)},
        {5: finish(1, 3), 6: finish(2, 2)},
        {1: finish(1, 3), 7: finish(2, 3, left=True)},
    ]

    order = [(one.player, one.rank) for one in standings(range(1, 8), tables)]

    assert order == [(1, 1), (3, 2), (5, 2), (6, 4), (2, 5), (4, 6), (7, 7)]


def some_ending(table, random):
    """Someone always stays."""
    stayer = random.choice(table)
    left = {player for player in table if player != stayer and random.random() < 0.1}
    winners = random.choice([{stayer}, {stayer}, set(table) - left, set()])
    return {
        player: finish(
            (1 if player in winners else 2) if winners else None,
            random.randrange(4),
            left=player in left,
        )
        for player in table
    }


@pytest.mark.parametrize("size", SEAT_COUNTS)
def test_par_is_a_point_a_round_and_the_order_follows_the_three_counts(size):
    for count in range(2, 201):
        random, players = Random(count * size), range(count)
        tables = [
            some_ending(table, random)
            for _ in range(2)
            for table in seat_round(dict.fromkeys(players, 1), size=size, apart={}, random=random)
        ]
        final = standings(players, tables)
        merits = [(one.points, one.muddy_share, one.opponents_points) for one in final]
        points = {one.player: one.points for one in final}

        assert sorted(points) == [*players]
        assert sum(points.values()) == 2 * count
        assert merits == sorted(merits, reverse=True)
        for at, one in enumerate(final):
            is_level = at and merits[at] == merits[at - 1]
            assert one.rank == (final[at - 1].rank if is_level else at + 1)
        one = random.choice(final)
        own = [table for table in tables if one.player in table]
        stayed = [table[one.player] for table in own if not table[one.player].has_left]
        assert one.muddy_share == Fraction(sum(end.muddy for end in stayed), 6)
        others = [other for table in own for other in table if other != one.player]
        assert one.opponents_points == sum(points[other] for other in others)
        assert stayed or not one.points
