"""Tournaments for tests, made and moved on through the services."""

from datetime import timedelta

from django.utils import timezone

from accounts.services import create_guest
from games.models import Match
from games.tournaments import director, entering, organising, schedule
from games.tournaments.models import Tournament
from games.tournaments.overview import overview_at
from tests.matches import person, play_out

Stage = Tournament.Stage


def guests(how_many):
    return [create_guest(name=f"Guest {number}") for number in range(how_many)]


def opened(*players, organiser=None, name="Class 5B", **terms):
    tournament = organising.open_tournament(organiser=organiser or person(), name=name, **terms)
    return joined(tournament, *players)


def scheduled(*players, **terms):
    starts_at = timezone.now() + timedelta(hours=1)
    return joined(schedule.schedule(name="Friday", starts_at=starts_at, **terms), *players)


def joined(tournament, *players):
    for player in players:
        entering.join(tournament_id=tournament.pk, user=player)
    return fresh(tournament)


def fresh(tournament):
    return Tournament.objects.get(pk=tournament.pk)


def organise(action, tournament, **arguments):
    action(tournament_id=tournament.pk, user=tournament.organiser, **arguments)
    return settle(tournament)


def settle(tournament):
    """Take every step that is due, as the job does."""
    while tournament.pk in director.due():
        director.take_step(tournament.pk)
    return fresh(tournament)


def started(tournament):
    return organise(organising.start_round, tournament)


def hurried(tournament):
    """Let the tournament's next deadline come."""
    Tournament.objects.filter(pk=tournament.pk).update(due_at=timezone.now())
    return settle(tournament)


def matches_of(tournament, number=None):
    tables = tournament.tables.filter(round=number or fresh(tournament).round)
    return [Match.objects.get(pk=table.match_id) for table in tables]


def seated(tournament, number=None):
    """The users at each table of a round, with None for a bot."""
    return [[seat.user for seat in match.seats.all()] for match in matches_of(tournament, number)]


def played(tournament):
    """Play the round to its end."""
    for match in matches_of(tournament):
        play_out(match)
    return settle(tournament)


def points_of(tournament):
    return {row.entry.user: row.standing.points for row in overview_at(tournament.code).standings}


def entry_of(tournament, user):
    return tournament.entries.get(user=user)
