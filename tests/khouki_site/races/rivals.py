"""What the site writes all day. Each function sets a user's scene, and returns the call to race."""

from contextlib import suppress
from functools import partial

from accounts import user_data
from games.lobby.quick_match import pairing, queue
from games.matches import clocks, leaving, tables, turns
from games.models import Match, Ticket
from games.models.time_controls import DAY
from games.moderation.models import Action
from games.rooms import dealing
from games.tournaments import director, organising
from tests import rooms
from tests.games.moderation.scenes import administrator, decide
from tests.games.tournaments.evenings import opened, started
from tests.matches import dealt, idle_move, now_at, on_turn, people, person, quick, step, waiting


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


def _room_with(user, *, playing):
    """A room of two at its second game, or with only the host's "ready" missing for that."""
    room = rooms.gathered(host := person(), user)
    rooms.deal(room, host)
    rooms.lose(room, host)
    rooms.ready(room, user, *([host] if playing else []))
    return rooms.fresh(room)


def a_move_in_a_room(user):
    match = _room_with(user, playing=True).match
    if on_turn(match).user == user:
        step(match, idle_move(match))
    mover, number = on_turn(match).user, now_at(match).match.move_count
    return partial(
        turns.make_move, match_id=match.pk, user=mover, number=number, move=idle_move(match)
    )


def a_deal_in_a_room(user):
    room = _room_with(user, playing=False)
    return partial(dealing.start, room_id=room.pk, user=room.owner)


def a_games_end_in_a_room(user):
    room = _room_with(user, playing=True)
    return partial(leaving.resign, match_id=room.match_id, user=room.owner)


def a_ban_in_a_room(user, playing=True):
    _room_with(user, playing=playing)
    return partial(decide, administrator(), user, Action.BAN)


def a_ban_between_games(user):
    return a_ban_in_a_room(user, playing=False)


def a_deletion_in_a_room(user, playing=True):
    _room_with(user, playing=playing)
    return partial(user_data.delete_account, user=user)


def a_deletion_between_games(user):
    return a_deletion_in_a_room(user, playing=False)


def a_sign_in_in_a_room(user):
    _room_with(user, playing=True)
    return partial(user_data.carry_over, guest=user, user=person())


MAIN_RIVALS = [a_move, a_deal, a_rounds_end]
RIVALS = [
    *MAIN_RIVALS,
    a_tournaments_deal,
    a_quick_matchs_deal,
    a_rated_matchs_end,
    sitting_down,
    clocks_starting_again,
    a_deal_in_a_room,
    a_games_end_in_a_room,
]
# The user is a guest.
ROOM_RIVALS = [
    a_move_in_a_room,
    a_deal_in_a_room,
    a_games_end_in_a_room,
    a_ban_in_a_room,
    a_ban_between_games,
    a_deletion_in_a_room,
    a_deletion_between_games,
    a_sign_in_in_a_room,
]
