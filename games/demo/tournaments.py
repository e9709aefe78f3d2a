"""A finished evening, one that the demo player is about to start, and a weekly public one."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.utils import timezone

from accounts.models import User
from games.bots import Level, choose_move
from games.matches import snapshots, turns
from games.models import Match
from games.tournaments import director, entering, organising, schedule
from games.tournaments.models import Tournament


def hold(player: User, others: Sequence[User]) -> None:
    past = organising.open_tournament(organiser=others[0], name="جام شب یلدا", rounds=2)
    _enter(past, [player, *others[:7]])
    for _ in range(past.rounds):
        _play_a_round(past, others[0])

    _enter(organising.open_tournament(organiser=player, name="کلاس پنجم، زنگ آخر"), others[:12])

    evening = timezone.localtime().replace(hour=20, minute=0, second=0, microsecond=0)
    weekly = schedule.schedule(name="جام هفتگی", starts_at=evening + timedelta(days=1), weekly=True)
    _enter(weekly, others[:5])


def _enter(tournament: Tournament, players: Sequence[User]) -> None:
    for player in players:
        entering.join(tournament_id=tournament.pk, user=player)


def _play_a_round(tournament: Tournament, organiser: User) -> None:
    organising.start_round(tournament_id=tournament.pk, user=organiser)
    while director.take_step(tournament.pk):
        pass
    for match_id in list(tournament.tables.filter(is_over=False).values_list("match", flat=True)):
        _play_out(match_id)
    director.take_step(tournament.pk)


def _play_out(match_id: int) -> None:
    while (snapshot := snapshots.load(Match.objects.get(pk=match_id))).match.is_playing:
        turn = snapshot.view(None).turn
        assert turn is not None
        seat = snapshot.seats[turn]
        assert seat.user is not None
        move = choose_move(Level.NORMAL, snapshot.view(seat.index), Random())
        number = snapshot.match.move_count
        turns.make_move(match_id=match_id, user=seat.user, number=number, move=move)
