"""Pure functions that assign a round's players to tables. Players are identified by integers."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations, islice
from random import Random

from games.rules import SEAT_COUNTS

BLOCK = 1000  # The penalty for seating two users together when one has blocked the other.
# `_cheapest_from` retries RETRY_BUDGET // players² times, up to MOST_RETRIES: 39 times for 16
# players, and not at all for more than 100.
# Each retry's work grows with players², and large tournaments seldom need one.
RETRY_BUDGET, MOST_RETRIES = 10_000, 50


def table_sizes(players: int, size: int, allowed: Collection[int] = SEAT_COUNTS) -> list[int]:
    """Return table sizes as near to `size` as possible, which differ by one seat at most."""

    def split(tables: int) -> list[int]:
        seats, extra = divmod(players, tables)
        return [seats + 1] * extra + [seats] * (tables - extra)

    def misfit(sizes: list[int]) -> tuple[int, int]:
        gaps = [abs(seats - size) for seats in sizes]
        return max(gaps), sum(gaps)

    splits = (split(tables) for tables in (players // size, players // size + 1) if tables)
    return min((sizes for sizes in splits if set(sizes) <= set(allowed)), key=misfit)


def seat_round(
    ranks: Mapping[int, int],
    *,
    size: int,
    allowed: Collection[int] = SEAT_COUNTS,
    earlier_tables: Iterable[Collection[int]] = (),
    apart: Mapping[int, Collection[int]],
    random: Random,
) -> list[list[int]]:
    """Return the round's tables, leaders first. `ranks` maps each player to their current rank.

    Players fill the tables by rank, with ties in random order. Meeting an earlier opponent, or
    someone in `apart`, has a penalty (cost), which swaps with players of similar rank then reduce.
    """
    by_rank = iter(sorted(random.sample(sorted(ranks), len(ranks)), key=ranks.__getitem__))
    tables = [list(islice(by_rank, seats)) for seats in table_sizes(len(ranks), size, allowed)]
    costs = _costs_of_meeting(ranks, earlier_tables, apart)
    tables = _cheapest_from(tables, costs, random)
    for table in tables:
        random.shuffle(table)
    return tables


Costs = Mapping[int, Counter[int]]


def _costs_of_meeting(
    players: Iterable[int],
    earlier_tables: Iterable[Collection[int]],
    apart: Mapping[int, Collection[int]],
) -> Costs:
    costs = {player: Counter(dict.fromkeys(apart.get(player, ()), BLOCK)) for player in players}
    for table in earlier_tables:
        for player in costs.keys() & table:
            costs[player].update(other for other in table if other != player)
    return costs


def _cheapest_from(tables: list[list[int]], costs: Costs, random: Random) -> list[list[int]]:
    """Swap while that helps. If a cost remains, force a random swap and try again from there.

    The random swap escapes a local minimum, where every single swap makes the seating no better.
    """
    best, lowest = tables, _settle(tables, costs)
    retries = min(RETRY_BUDGET // len(costs) ** 2, MOST_RETRIES) if len(tables) > 1 else 0
    for _ in range(retries):
        if not lowest:
            break
        trial = [list(table) for table in tables]
        here = random.choice([table for table in trial if _cost_at(table, costs)])
        there = random.choice([table for table in trial if table is not here])
        one, other = random.randrange(len(here)), random.randrange(len(there))
        here[one], there[other] = there[other], here[one]
        if (cost := _settle(trial, costs)) < lowest:
            best, lowest = trial, cost
        if cost == lowest:  # Continue from a tie too: it may allow swaps that the last did not.
            tables = trial
    return best


def _settle(tables: Sequence[list[int]], costs: Costs) -> int:
    """Swap players until no swap lowers the total cost, and return that cost."""
    while sum(_swap_away(at, tables, costs) for at in range(len(tables))):
        pass
    return sum(_cost_at(table, costs) for table in tables)


def _cost_at(table: list[int], costs: Costs) -> int:
    return sum(costs[one][other] for one, other in combinations(table, 2))


def _swap_away(at: int, tables: Sequence[list[int]], costs: Costs) -> bool:
    """Swap a player out of table `at` to avoid a repeat or blocked pairing. Return True if so."""

    def cost(player: int, table: list[int], without: int) -> int:
        return sum(costs[player][other] for other in table if other != without)

    here = tables[at]
    # The lowest-ranked players move first, so that the leaders stay together.
    unhappy = [player for player in reversed(here) if cost(player, here, player)]
    if not unhappy:
        return False
    for other_at in sorted(range(len(tables)), key=lambda index: (abs(index - at), -index))[1:]:
        there = tables[other_at]
        for player in unhappy:
            for other in there if other_at > at else reversed(there):
                before = cost(player, here, player) + cost(other, there, other)
                if cost(player, there, other) + cost(other, here, player) < before:
                    here[here.index(player)], there[there.index(other)] = other, player
                    return True
    return False
