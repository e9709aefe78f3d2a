"""What the site writes all day. Each function sets a user's scene, and returns the call to race."""

from contextlib import suppress
from functools import partial

from games.lobby.quick_match import pairing, queue
from games.matches import clocks, leaving, tables, turns
from games.models import Match, Ticket
from games.models.time_controls import DAY
from games.tournaments import director, organising
from tests.games.tournaments.evenings import opened, started
from tests.matches import dealt, idle_move, people, person, quick, step, waiting


def a_move(user):
    match = dealt(user, opponent := person(), clock=DAY)
    step(match, idle_move(match))
    return partial(
        turns.make_move, match_id=match.pk, user=opponent, number=1, move=idle_move(match)
    )


def a_deal(user):
    match = waiting(host := person(), user, clock=DAY)
    return partial(tables.start, match_id=match.pk, user=host)


def a_tournaments_deal(user):
    tournament = opened(user, person())
    organising.start_round(tournament_id=tournament.pk, user=tournament.organiser)
    return partial(director.take_step, tournament.pk)


def a_quick_matchs_deal(user):
    Ticket.objects.all().delete()
    for player in (user, person()):
        queue.search(user=player)
        queue.renew(user=player)
    group = list(Ticket.objects.select_related("user"))

    def seat():
        with suppress(pairing._TicketTaken):
            pairing._seat_together(group)

    return seat


def a_rounds_end(user):
    tournament = started(opened(user, *people(3), size=2, rounds=1))
    return partial(organising.call_time, tournament_id=tournament.pk, user=tournament.organiser)


def a_rated_matchs_end(user):
    """A guest's quick match is not rated."""
    Ticket.objects.all().delete()
    match = quick(user, opponent := person())
    assert match.rated == user.is_registered
    return partial(leaving.resign, match_id=match.pk, user=opponent)


def sitting_down(user):
    return partial(tables.join, match_id=waiting(person()).pk, user=user)


def clocks_starting_again(user):
    """It takes several matches in one transaction, those that the action has set up too."""
    newer = Match.objects.filter(pk__gte=dealt(user, person(), clock=30).pk)
    return lambda: clocks.restart(match_ids=newer.ids_in_lock_order())


MAIN_RIVALS = [a_move, a_deal, a_rounds_end]
RIVALS = [
    *MAIN_RIVALS,
    a_tournaments_deal,
    a_quick_matchs_deal,
    a_rated_matchs_end,
    sitting_down,
    clocks_starting_again,
]
