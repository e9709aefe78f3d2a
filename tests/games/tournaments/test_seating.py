from collections import Counter
from itertools import combinations
from random import Random

import pytest

from games.rules import PRETTY, SEAT_COUNTS
from games.tournaments.seating import seat_round, table_sizes

COUNTS = range(2, 201)


def pairs_at(tables):
    return {frozenset(pair) for table in tables for pair in combinations(table, 2)}


def worst_gap(sizes, size):
    return max(abs(seats - size) for seats in sizes)


@pytest.mark.parametrize(
    ("players", "size", "sizes"),
    [(24, 4, [4] * 6), (5, 4, [5]), (7, 4, [4, 3]), (3, 2, [3]), (7, 6, [4, 3]), (2, 6, [2])],
)
def test_the_tables_for_some_counts(players, size, sizes):
    assert table_sizes(players, size) == sizes


@pytest.mark.parametrize("size", SEAT_COUNTS)
def test_no_other_number_of_tables_comes_nearer_to_the_size(size):
    for players in COUNTS:
        sizes = table_sizes(players, size)
        others = [{players // tables, -(-players // tables)} for tables in range(1, players)]

        assert sum(sizes) == players
        assert max(sizes) - min(sizes) <= 1
        assert set(sizes) <= set(SEAT_COUNTS)
        possible = [other for other in others if other <= set(SEAT_COUNTS)]
        assert worst_gap(sizes, size) == min(worst_gap(other, size) for other in possible)


@pytest.mark.parametrize("size", SEAT_COUNTS)
def test_three_rounds_seat_everyone_once_and_keep_people_apart_where_there_is_room(size):
    for players in COUNTS:
        random, earlier = Random(players * size), []
        blocker, blocked = random.sample(range(players), 2)
        apart = {blocker: {blocked}, blocked: {blocker}}
        for _ in range(3):
            ranks = {player: random.randrange(players) for player in range(players)}
            tables = seat_round(
                ranks, size=size, earlier_tables=earlier, apart=apart, random=random
            )

            assert sorted(player for table in tables for player in table) == [*range(players)]
            assert [len(table) for table in tables] == table_sizes(players, size)
            if len(tables) > 1:
                assert {blocker, blocked} not in pairs_at(tables), players
            if len(tables) >= 3 * size:
                assert not pairs_at(tables) & pairs_at(earlier), players
            earlier += tables


@pytest.mark.parametrize("size", SEAT_COUNTS)
def test_strangers_sit_in_the_order_of_the_standings(size):
    for players in COUNTS:
        ranks = {player: player for player in range(players)}
        tables = seat_round(ranks, size=size, apart={}, random=Random(players))

        assert [player for table in tables for player in sorted(table)] == [*ranks]


def test_avoiding_a_repeat_moves_nobody_far_from_their_neighbours():
    ranks = {player: player for player in range(200)}
    first = seat_round(ranks, size=4, apart={}, random=Random(1))
    second = seat_round(ranks, size=4, earlier_tables=first, apart={}, random=Random(1))

    assert not pairs_at(first) & pairs_at(second)
    assert max(max(table) - min(table) for table in second) <= 32


@pytest.mark.parametrize(("players", "size"), [(16, 4), (20, 4), (25, 5)])
def test_nobody_meets_again_in_three_rounds_even_where_there_is_only_just_room(players, size):
    for seed in range(100):
        random, earlier = Random(seed), []
        for _ in range(3):
            ranks = {player: random.randrange(3) for player in range(players)}
            tables = seat_round(ranks, size=size, earlier_tables=earlier, apart={}, random=random)

            assert not pairs_at(tables) & pairs_at(earlier), seed
            earlier += tables


def test_in_the_first_round_every_table_and_seat_is_as_likely():
    random, ranks = Random(1), dict.fromkeys(range(8), 1)
    rounds = [seat_round(ranks, size=4, apart={}, random=random) for _ in range(1600)]
    places = Counter([*first, *second].index(0) for first, second in rounds)

    assert len(places) == 8
    assert all(150 < count < 250 for count in places.values())


@pytest.mark.parametrize("size", PRETTY.seat_counts)
def test_no_table_is_too_large_for_its_ruleset(size):
    for players in COUNTS:
        sizes = table_sizes(players, size, PRETTY.seat_counts)

        assert sum(sizes) == players
        assert 2 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, 4)
