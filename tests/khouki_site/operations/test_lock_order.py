"""Users, then matches by rising id, then tickets: in another order PostgreSQL finds a deadlock."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from accounts import services as accounts
from accounts.models import Sanction, User
from games.lobby import rematch
from games.lobby.quick_match import queue
from games.matches import clocks, handovers, leaving, presence
from games.matches.presence import Attendance
from games.models import Match, Presence, Pulse, SeatRequest, Ticket, Worker
from games.moderation.models import Action
from games.moderation.services import reports, sanctioning
from games.push import queue as push_queue
from games.push.models import Subscription
from tests.games.moderation.scenes import decide, moderator
from tests.games.tournaments.evenings import fresh, opened
from tests.matches import dealt, people, person, waiting
from tests.servers import eventually

pytestmark = [pytest.mark.cluster, pytest.mark.django_db(transaction=True)]


def lock(row):
    list(type(row).objects.filter(pk=row.pk).select_for_update(no_key=True))


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


def meanwhile(service, *, first, then):
    """Run the service between two steps of another transaction. A deadlock raises."""

    def run():
        try:
            with transaction.atomic():
                service()
        finally:
            connection.close()

    with ThreadPoolExecutor() as thread:
        with transaction.atomic():
            first()
            running = thread.submit(run)
            eventually(lambda: running.done() or someone_waits())
            then()
        running.result()


def two_matches(user):
    """By every order but that of their ids, the second comes first."""
    low, high = dealt(user, bots=1), dealt(user, bots=1)
    long_ago = timezone.now() - timedelta(minutes=1)
    for minutes, match in enumerate([high, low]):
        due = timezone.now() + timedelta(minutes=minutes)
        Match.objects.filter(pk=match.pk).update(deadline=due, turn_started_at=long_ago)
    return low, high


def test_giving_back_lost_time_locks_matches_in_order():
    low, high = two_matches(person())
    Pulse.objects.create(pk=1, at=timezone.now() - timedelta(seconds=30))
    meanwhile(clocks.beat_pulse, first=lambda: lock(low), then=lambda: lock(high))
    assert (
        Match.objects.filter(turn_started_at__gt=F("started_at") - timedelta(seconds=45)).count()
        == 2
    )


def test_a_new_face_locks_matches_in_order():
    low, high = two_matches(user := person(avatar="hen"))
    low.seats.update(user=F("user"), index=F("index") + 2)  # Its seats now come last too.
    meanwhile(
        lambda: accounts.set_preferences(user=user, avatar="owl"),
        first=lambda: lock(low),
        then=lambda: lock(high),
    )
    assert Match.objects.get(pk=high.pk).version > high.version


def test_two_workers_that_come_back_from_an_outage_do_not_bury_each_other():
    match = dealt(*people(2))
    for name in "ab":
        presence.sign_on(worker=name)
        presence.report(worker=name, places={match.pk: Attendance(strangers=1)})
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    meanwhile(
        lambda: presence.sign_on(worker="b"),
        first=lambda: Worker.objects.filter(name="a").update(seen_at=timezone.now()),
        then=lambda: presence.sign_on(worker="a"),
    )
    assert Presence.objects.count() == 2


def test_a_ban_locks_the_player_before_their_matches():
    staff, match = person(is_staff=True), dealt(player := person(), person())
    meanwhile(
        lambda: sanctioning.impose(
            staff=staff, player=player, kind=Sanction.Kind.BAN, reason="Spam", length=None
        ),
        first=lambda: lock(player),
        then=lambda: lock(match),
    )
    assert Match.objects.get().is_finished


def test_a_ban_that_also_ends_a_tournament_locks_its_organiser_first():
    staff, tournament = moderator(), opened()
    case = reports.report_tournament(reporter=person(), tournament=tournament)
    meanwhile(
        lambda: decide(staff, case, Action.BAN, repairs=[Action.CALL_OFF]),
        first=lambda: lock(tournament.organiser),
        then=lambda: lock(tournament),
    )
    assert fresh(tournament).is_finished


def test_handing_a_seat_over_locks_the_asker_before_the_match():
    guest, asker = accounts.create_guest(name="Ann"), accounts.create_guest()
    match = dealt(host := person(), guest)
    seat = match.seats.get(user=guest)
    handovers.ask_for_seat(match_id=match.pk, user=asker, seat_id=seat.pk)
    asking = SeatRequest.objects.get()
    meanwhile(
        lambda: handovers.decide(match_id=match.pk, user=host, request_id=asking.pk, approve=True),
        first=lambda: lock(asker),
        then=lambda: lock(match),
    )
    assert User.objects.get(seats=seat) == asker


@pytest.mark.parametrize("leave", [rematch.find_others, leaving.leave_everything])
def test_whoever_leaves_a_table_locks_it_before_their_ticket(leave):
    match = waiting(user := person())
    queue.search(user=user)
    where = {"match_id": match.pk} if leave is rematch.find_others else {}
    meanwhile(
        lambda: leave(user=user, **where),
        first=lambda: lock(match),
        then=lambda: lock(Ticket.objects.get()),
    )
    assert not match.seats.exists()


def test_push_subscriptions_are_marked_in_the_order_in_which_they_are_claimed():
    low, high = (Subscription.objects.create(user=user, token=user.pk) for user in people(2))
    meanwhile(
        lambda: push_queue.mark_due({low.user_id: False, high.user_id: True}),
        first=lambda: lock(low),
        then=lambda: lock(high),
    )
    assert not Subscription.objects.filter(due_at=None).exists()
