"""Several people on one phone."""

import pytest

from accounts import services as accounts
from accounts import user_data
from games.climbing.careers import career_of
from games.lobby import rematch
from games.matches import clocks, deadlines, handovers, leaving, phones, seating, tables, turns
from games.matches.refusals import NotHost, NotSeated, NotYourTurn, TableFull
from games.matches.reveal import reveal
from games.models import Match, SeatRequest
from games.moderation.models import Action
from games.moderation.services import decisions
from games.moderation.services.subjects import ReportSubject
from games.play import hints
from games.players import careers
from games.replays import timeline
from games.rules import CLASSIC
from khouki_site.common.refusals import NotAllowed
from tests.matches import (
    advance,
    dealt,
    idle_move,
    now_at,
    people,
    person,
    play_out,
    run_out,
    step,
    waiting,
)

pytestmark = pytest.mark.django_db
FAMILY = ["بابا", "نیلو", "مادربزرگ"]


def names_at(match):
    return [seat.name for seat in now_at(match).seats]


def who_left(match):
    return [seat.has_left for seat in now_at(match).seats]


def test_a_match_on_one_phone_is_private_unrated_and_without_a_clock():
    sara = person()
    at_home = tables.play_on_one_phone(user=sara, names=FAMILY, ruleset=CLASSIC)
    from_a_waiting_room = dealt(sara, companions=["Nilu"], bots=1, clock=15)

    for match in (at_home, from_a_waiting_room):
        assert (match.state, match.public, match.rated, match.clock) == (
            "playing",
            False,
            False,
            None,
        )
    assert names_at(at_home) == FAMILY
    assert len({seat.face for seat in now_at(at_home).seats}) == 3


def test_it_is_recorded_but_counts_in_nobodys_wins():
    sara, nima = people(2)
    match = play_out(dealt(sara, nima, companions=["Nilu"]))

    assert [player.name for player in reveal(match).players] == [sara.name, "Nilu", nima.name]
    assert [career_of(user).total.finished for user in (sara, nima)] == [0, 0]
    assert careers.head_to_head(viewer=sara, player=nima) == (0, 0, 0)


def test_only_its_own_phone_moves_for_a_companion():
    sara, nima = people(2)
    match = dealt(sara, nima, companions=["Nilu"])
    step(match)

    assert Match.objects.get().user_id_on_turn == sara.pk
    with pytest.raises(NotYourTurn):
        turns.make_move(match_id=match.pk, user=nima, number=1, move=idle_move(match))
    turns.make_move(match_id=match.pk, user=sara, number=1, move=idle_move(match))
    with pytest.raises(NotYourTurn):
        turns.make_move(match_id=match.pk, user=sara, number=2, move=idle_move(match))


def test_a_companion_needs_a_private_table_a_free_seat_and_a_name_of_their_own():
    sara = person("sara")
    table = waiting(sara, size=3, companions=["Nilu"])

    for taken in ("SARA", "ni lu"):
        with pytest.raises(seating.NameAtTable):
            phones.add_companion(match_id=table.pk, user=sara, name=taken)
    with pytest.raises(seating.NameAtTable):
        tables.join(match_id=table.pk, user=accounts.create_guest(name="Nilu"))
    with pytest.raises(NotSeated):
        phones.add_companion(match_id=table.pk, user=person(), name="Dara")
    with pytest.raises(NotAllowed):
        phones.add_companion(match_id=waiting(sara, public=True).pk, user=sara, name="Dara")
    with pytest.raises(TableFull):
        waiting(sara, size=2, companions=["Nilu", "Dara"])


def test_companions_get_up_with_their_phone_and_only_it_or_the_host_removes_them():
    sara, nima, third = people(3)
    table = waiting(sara, nima, third, size=6, companions=["Nilu"])
    for name in ("Dara", "Kian"):
        phones.add_companion(match_id=table.pk, user=nima, name=name)
    dara = now_at(table).seats[4]

    with pytest.raises(NotHost):
        tables.remove(match_id=table.pk, user=third, seat_id=dara.pk)
    tables.remove(match_id=table.pk, user=nima, seat_id=dara.pk)
    tables.leave(match_id=table.pk, user=sara)

    assert names_at(table) == [nima.name, third.name, "Kian"]
    assert list(table.seats.values_list("index", flat=True)) == [0, 1, 2]
    assert now_at(table).match.host_id == nima.pk


def test_a_phone_leaves_and_comes_back_as_one():
    sara, nima = people(2)
    match = dealt(sara, nima, companions=["Nilu"])

    leaving.resign(match_id=match.pk, user=sara)
    assert who_left(match) == [True, True, False]
    advance(match, 2)
    leaving.come_back(match_id=match.pk, user=sara)
    assert who_left(match) == [False, False, False]

    positions = timeline.load(play_out(match)).positions
    assert [positions[moves].absent for moves in (1, 2)] == [{0, 1}, set()]


def test_giving_up_on_one_phone_makes_nobody_the_winner():
    match = tables.play_on_one_phone(user=(sara := person()), names=FAMILY[:2], ruleset=CLASSIC)

    leaving.resign(match_id=match.pk, user=sara)

    assert now_at(match).match.end_reason == "abandoned"


def test_the_clock_takes_a_phone_out_only_when_nobody_on_it_moves(monkeypatch):
    monkeypatch.setattr(clocks, "TIMEOUTS_TO_LEAVE", 2)  # Before the clock's own moves can win.
    match = dealt(*people(2), companions=["Nilu"], clock=15)
    for _ in range(2):
        step(match, idle_move(match))
        run_out(match)
        step(match, idle_move(match))
    assert who_left(match) == [False, False, False]

    while not any(who_left(match)):
        if now_at(match).view(None).turn == 2:
            step(match, idle_move(match))
        else:
            run_out(match)
    assert who_left(match) == [True, True, False]


def test_only_another_phone_may_let_a_bot_move_for_an_idle_companion(time_machine):
    sara, nima = people(2)
    match = dealt(sara, nima, companions=["Nilu"])
    step(match)
    time_machine.move_to(now_at(match).match.turn_started_at + deadlines.IDLE_AFTER)

    with pytest.raises(clocks.NotDue):
        clocks.move_for_idle_player(match_id=match.pk, user=sara, number=1)
    clocks.move_for_idle_player(match_id=match.pk, user=nima, number=1)


def test_there_are_no_hints():
    match = dealt(sara := person(), companions=["Nilu"])

    with pytest.raises(hints.NoHintsAmongPeople):
        hints.hint(snapshot=now_at(match), user=sara)


def test_a_rematch_brings_each_phones_people_and_their_score():
    sara, nima = people(2)
    alone = play_out(tables.play_on_one_phone(user=sara, names=FAMILY, ruleset=CLASSIC))
    again = rematch.rematch(match_id=alone.pk, user=sara)
    assert (again.state, names_at(again)) == ("playing", FAMILY)
    assert [seat.earlier_wins for seat in again.seats.all()] == [
        seat.place == 1 for seat in alone.seats.all()
    ]

    mixed = play_out(dealt(sara, nima, companions=["Nilu"]))
    offer = rematch.rematch(match_id=mixed.pk, user=nima)
    assert [seat.user for seat, _there in rematch.awaited(now_at(offer))] == [sara]
    rematch.rematch(match_id=mixed.pk, user=sara)
    assert names_at(offer) == [nima.name, sara.name, "Nilu"]
    assert now_at(offer).match.is_playing


def test_companions_follow_a_seat_to_an_account_or_another_browser():
    guest, sara, nima = accounts.create_guest(name="Baba"), *people(2)
    match = dealt(guest, nima, companions=["Nilu"])
    step(match)
    elsewhere = accounts.create_guest()

    handovers.ask_for_seat(match_id=match.pk, user=elsewhere, seat_id=match.seats.first().pk)
    request = SeatRequest.objects.get()
    handovers.decide(match_id=match.pk, user=nima, request_id=request.pk, approve=True)
    user_data.carry_over(guest=elsewhere, user=sara)

    assert phones.seat_to_reveal(now_at(match), user=sara, number=1).name == "Nilu"
    assert (phones.last_names(sara), phones.last_names(guest)) == ([sara.name, "Nilu"], ["Baba"])


def test_the_names_are_in_the_download_and_go_with_the_account():
    sara = person()
    finished = play_out(tables.play_on_one_phone(user=sara, names=FAMILY, ruleset=CLASSIC))
    playing = dealt(sara, person(), companions=["Nilu"])
    data = user_data.download(user=sara, absolute_url=str)
    assert set(data["names_on_this_phone"]) == {*FAMILY, "Nilu"}

    user_data.delete_account(user=sara)

    assert names_at(finished) == ["بازیکن حذف‌شده", "بازیکن ۲", "بازیکن ۳"]
    assert (names_at(playing)[1], who_left(playing)) == ("بازیکن ۲", [True, True, False])


def test_a_moderator_who_removes_a_name_removes_those_on_its_phone():
    sara = person()
    match = dealt(sara, person(), companions=["Rude"])
    staff, subject = person(is_staff=True), ReportSubject.of(sara)

    decisions.decide(staff=staff, subject=subject, action=Action.RENAME, reason="A rude name")

    assert names_at(match)[1] == "بازیکن ۲"
