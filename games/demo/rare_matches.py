"""One match for each unusual way in which a match can go, so that the demo shows them all."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import F

from accounts.models import User
from accounts.services import create_guest
from games.demo.playing import dealt_table, play_out, reach_the_deadline, waiting_table
from games.friends import invitations, room_invitations
from games.lobby.rematch import rematch
from games.matches import endings, handovers, leaving, slow, tables, turns
from games.matches.changes import changing
from games.models import DEFAULT_CLOCK, SLOW_CLOCKS, Match, SeatRequest
from games.rules import Exchange


def play(people: Sequence[User]) -> None:
    one, two, three, *_ = people
    _two_invitations(one, two, three)
    _a_table_that_closes(one)
    _everyone_leaves(one, two, three)
    _until_the_move_limit(two, three)
    _ended_by_a_restore(two, three)
    _a_seat_changes_hands(three)
    _slow_matches(two, three)


def _two_invitations(host: User, keen: User, busy: User) -> None:
    for player, answer in ((keen, invitations.accept), (busy, invitations.decline)):
        match = waiting_table(host, size=3, clock=SLOW_CLOCKS[0])
        invitations.invite(match=match, host=host, player=player)
        answer(match_id=match.pk, user=player)
    for player, reply in ((keen, room_invitations.accept), (busy, room_invitations.decline)):
        room = room_invitations.invite_to_play(host=host, player=player)
        reply(reference=room.reference, user=player)


def _a_table_that_closes(host: User) -> None:
    match = waiting_table(host, guest := create_guest(name="رهگذر"))
    tables.remove(match_id=match.pk, user=host, seat_id=match.seats.get(user=guest).pk)
    tables.leave(match_id=match.pk, user=host)


def _everyone_leaves(idle: User, restless: User, last: User) -> None:
    match = dealt_table(idle, restless, last, clock=DEFAULT_CLOCK)
    leaving.resign(match_id=match.pk, user=restless)
    for _ in match.seats.all():
        reach_the_deadline(match)
    leaving.come_back(match_id=match.pk, user=restless)
    while Match.objects.playing().filter(pk=match.pk).exists():
        reach_the_deadline(match)


def _until_the_move_limit(one: User, other: User) -> None:
    with changing(dealt_table(one, other).pk) as change:
        while change.match.is_playing:
            turns.add_move(change, Exchange(change.game.hands[change.on_turn.index][:1]))


def _ended_by_a_restore(one: User, other: User) -> None:
    with changing(dealt_table(one, other).pk) as change:
        endings.end(change, Match.EndReason.RESTORED)


def _a_seat_changes_hands(host: User) -> None:
    """Create a match in which one request to take over a guest's seat is granted and one waits."""
    match = dealt_table(host, create_guest(name="نیلوفر"))
    seat = match.seats.exclude(user=host).get()
    handovers.ask_for_seat(match_id=match.pk, user=create_guest(), seat_id=seat.pk)
    request = SeatRequest.objects.get(seat=seat)
    handovers.decide(match_id=match.pk, user=host, request_id=request.pk, approve=True)
    handovers.ask_for_seat(match_id=match.pk, user=create_guest(), seat_id=seat.pk)


def _slow_matches(one: User, other: User) -> None:
    clock = SLOW_CLOCKS[0]
    waiting_table(one, other, clock=clock)
    play_out((finished := dealt_table(one, other, clock=clock)).pk)
    rematch(match_id=finished.pk, user=one)
    late = dealt_table(one, other, clock=clock)
    gone = timedelta(seconds=clock * (1 - slow.SHORT_OF_TIME))
    Match.objects.filter(pk=late.pk).update(turn_started_at=F("turn_started_at") - gone)
    reach_the_deadline(late)
