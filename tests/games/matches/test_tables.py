from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import services as accounts
from games.bots import Level
from games.lobby.listing import render_lobby
from games.matches import clocks, presence, tables
from games.matches.presence import Attendance
from games.matches.refusals import NotHost, NotWaiting, TableFull
from games.matches.seating import NameAtTable
from games.models import Match
from games.rules import CLASSIC
from khouki_site.common.refusals import NotAllowed, Refused
from tests.matches import dealt, now_at, people, person, waiting

pytestmark = pytest.mark.django_db


def seated(match):
    return [(seat.index, seat.user or seat.bot) for seat in now_at(match).seats]


def test_joining_twice_takes_one_seat_and_a_full_table_takes_nobody():
    host, friend, late = people(3)
    match = waiting(host, friend)
    tables.join(match_id=match.pk, user=friend)
    with pytest.raises(TableFull):
        tables.join(match_id=match.pk, user=late)
    assert seated(match) == [(0, host), (1, friend)]


def test_only_the_host_arranges_the_table():
    host, friend = people(2)
    match = waiting(host, friend, size=4)
    seat = {"seat_id": now_at(match).seats[0].pk}
    for act, more in [
        (tables.start, {}),
        (tables.add_bot, {"level": Level.EASY}),
        (tables.remove, seat),
        (tables.mark_youngest, seat | {"marked": True}),
    ]:
        with pytest.raises(NotHost):
            act(match_id=match.pk, user=friend, **more)
    assert now_at(match).match.version == match.version


def test_whoever_is_removed_stays_out_and_the_others_move_up():
    host, pest, friend = people(3)
    match = waiting(host, pest, friend)
    tables.remove(match_id=match.pk, user=host, seat_id=now_at(match).seats[1].pk)
    with pytest.raises(NotAllowed):
        tables.join(match_id=match.pk, user=pest)
    assert seated(match) == [(0, host), (1, friend)]


def test_nobody_sits_down_with_a_host_who_blocked_them():
    host, pest = people(2)
    accounts.set_blocked(user=host, other=pest, blocked=True)
    with pytest.raises(NotAllowed):
        waiting(host, pest)


def test_when_the_host_leaves_another_person_hosts_and_the_last_closes_the_table():
    host, friend = people(2)
    match = waiting(host, friend, bots=1)
    tables.leave(match_id=match.pk, user=host)
    assert now_at(match).match.host == friend
    tables.leave(match_id=match.pk, user=friend)
    assert now_at(match).match.state == "closed"


def test_the_youngest_goes_first_and_empty_seats_are_taken_away():
    users = people(3)
    match = waiting(*users, size=6)
    for index in (1, 2):
        tables.mark_youngest(
            match_id=match.pk, user=users[0], seat_id=now_at(match).seats[index].pk, marked=True
        )
    tables.start(match_id=match.pk, user=users[0])
    view = now_at(match).view(None)
    assert (view.turn, [len(pigs) for pigs in view.pigs]) == (2, [4, 4, 4])


def test_without_a_youngest_either_seat_may_go_first():
    user = person()
    assert {tables.play_bot(user=user, ruleset=CLASSIC).first for _ in range(40)} == {0, 1}


def test_nobody_plays_alone_or_sits_down_after_the_deal():
    host, friend, late = people(3)
    with pytest.raises(Refused, match="دو نفر"):
        tables.start(match_id=waiting(host).pk, user=host)
    with pytest.raises(NotWaiting):
        tables.join(match_id=dealt(host, friend, size=3).pk, user=late)


def test_a_table_waits_a_day(time_machine):
    match = waiting(person())
    for wait, state in [
        (timedelta(hours=23, minutes=59), "waiting"),
        (timedelta(minutes=2), "closed"),
    ]:
        time_machine.move_to(timezone.now() + wait)
        clocks.serve_deadline(match_id=match.pk)
        assert now_at(match).match.state == state


def test_the_lobby_lists_a_public_table_only_while_one_of_its_players_is_there():
    host, passer_by = people(2)
    public, private = waiting(host, public=True), waiting(host)
    presence.sign_on(worker="w")
    for there, listed in [(host, True), (passer_by, False)]:
        rooms = {match.pk: Attendance(frozenset([there.pk])) for match in (public, private)}
        presence.report(worker="w", places=rooms)
        lobby = render_lobby().seen_by(None, "fa")[-1]
        assert (public.code in lobby, private.code in lobby) == (listed, False)


def test_the_lobby_leaves_out_a_full_table():
    host = person()
    match = waiting(host, bots=1, public=True)
    presence.sign_on(worker="w")
    presence.report(worker="w", places={match.pk: Attendance(frozenset([host.pk]))})
    assert match.code not in render_lobby().seen_by(None, "fa")[-1]


def test_the_lobby_lists_public_matches_in_progress():
    public, private = dealt(*people(2), public=True), dealt(*people(2))
    lobby = render_lobby().seen_by(None, "fa")[-1]
    assert (public.code in lobby, private.code in lobby) == (True, False)


def test_a_guests_name_need_only_be_unique_at_its_table_and_never_passes_for_an_accounts():
    one, twin = accounts.create_guest(name="علی"), accounts.create_guest(name="علي")
    match = waiting(one, person("علی"), size=3)
    with pytest.raises(NameAtTable):
        tables.join(match_id=match.pk, user=twin)
    assert waiting(twin).host == twin
    assert [seat.name for seat in now_at(match).seats] == ["علی (مهمان)", "علی"]


def test_a_guest_cannot_take_a_neighbours_name_afterwards():
    one, other = accounts.create_guest(name="سارا"), accounts.create_guest(name="نیما")
    waiting(one, other)
    with pytest.raises(NameAtTable):
        tables.name_guest(guest=other, name="سارا")


def test_a_guests_table_is_private():
    with pytest.raises(NotAllowed):
        waiting(accounts.create_guest(name="سارا"), public=True)


def test_opening_tables_is_limited():
    host = person()
    for _ in range(tables.MOST_WAITING_TABLES):
        waiting(host)
    with pytest.raises(Refused, match="هنوز منتظرند"):
        waiting(host)
    assert Match.objects.count() == tables.MOST_WAITING_TABLES
