"""A tournament of 200 on real processes, which are killed in each of its stages."""

from collections import Counter
from fractions import Fraction

import pytest
from django.utils import timezone

from games.matches.reveal import reveal
from games.models import Match, Seat, Worker
from games.tournaments import organising
from games.tournaments.models import Tournament
from tests.crowd import Crowd
from tests.games.tournaments.evenings import fresh, guests, matches_of, opened, points_of
from tests.servers import eventually

pytestmark = pytest.mark.timeout(900)
PLAYERS, TABLES, ROUNDS = 200, 50, 2


@pytest.mark.parametrize(
    "workers",
    [pytest.param("1", marks=pytest.mark.sqlite), pytest.param("2", marks=pytest.mark.cluster)],
)
def test_everyone_is_seated_once_a_round_and_every_point_counted_once(serve, workers):
    players = guests(PLAYERS)
    tournament = opened(*players, rounds=ROUNDS, clock=60)
    server = serve("--workers", workers, KHOUKI_LIMIT_FACTOR="100")
    eventually(lambda: Worker.objects.count() == int(workers), 60)

    def crash():
        server.kill()
        server.start()

    def dealt(number):
        return tournament.tables.filter(round=number).exclude(match=None).count()

    def play(number):
        eventually(lambda: dealt(number) == TABLES, 60)
        with Crowd.at(server.url, matches_of(tournament), up_to=4) as crowd:
            crowd.reach(4)
            crowd.up_to = 1000
            crowd.until(lambda: tournament.tables.filter(round=number, is_over=True).count() > 5)
            assert fresh(tournament).is_in_a_round
            crash()
            crowd.finish()
        eventually(lambda: not fresh(tournament).is_in_a_round, 60)

    organising.start_round(tournament_id=tournament.pk, user=tournament.organiser)
    while not dealt(1):
        pass  # The whole deal takes about a second.
    server.kill()
    assert dealt(1) < TABLES
    server.start()
    play(1)

    server.kill()
    assert fresh(tournament).is_on_a_break
    Tournament.objects.update(due_at=timezone.now())
    server.start()
    play(2)

    assert fresh(tournament).is_finished
    assert Match.objects.count() == TABLES * ROUNDS
    won = Counter()
    for number in range(1, ROUNDS + 1):
        matches = matches_of(tournament, number)
        seats = Seat.objects.filter(match__in=matches)
        assert Counter(seat.user for seat in seats) == Counter(players)
        for match in matches:
            # A bot may have won for a page that was slow to come, and then the others share.
            places = reveal(match).ended.places
            first = [seat for seat in match.seats.all() if places[seat.index] == 1]
            won.update(
                dict.fromkeys((seat.user for seat in first), Fraction(match.size, len(first)))
            )
    assert +Counter(points_of(tournament)) == won
    assert won.total() == PLAYERS * ROUNDS
