import pytest

from games.bots import Level
from games.lobby.rematch import offered_to, rematch
from games.matches import leaving, presence, tables
from games.matches.refusals import NotOver, NotSeated
from games.rules import CLASSIC
from tests.matches import dealt, now_at, people, person

pytestmark = pytest.mark.django_db


def test_a_rematch_keeps_the_settings_and_a_running_score():
    sara, nima = people(2)
    match = dealt(sara, nima, public=True, clock=60)
    for loser in (nima, sara, nima):
        leaving.resign(match_id=match.pk, user=loser)
        assert rematch(match_id=match.pk, user=nima).is_waiting
        match = rematch(match_id=match.pk, user=sara)
    assert (match.state, match.size, match.public, match.clock) == ("playing", 2, True, 60)
    assert {seat.user: seat.series_wins for seat in now_at(match).seats} == {sara: 2, nima: 1}


def test_a_rematch_against_a_bot_deals_at_once():
    user = person()
    match = tables.play_bot(user=user, level=Level.EASY, ruleset=CLASSIC)
    leaving.resign(match_id=match.pk, user=user)
    again = now_at(rematch(match_id=match.pk, user=user))
    assert again.match.is_playing
    assert {seat.bot: seat.series_wins for seat in again.seats} == {"easy": 1, "": 0}


def test_only_its_players_ask_for_a_rematch_and_only_afterwards():
    sara, nima, stranger = people(3)
    match = dealt(sara, nima)
    with pytest.raises(NotOver):
        rematch(match_id=match.pk, user=sara)
    leaving.resign(match_id=match.pk, user=sara)
    with pytest.raises(NotSeated):
        rematch(match_id=match.pk, user=stranger)


def test_a_rematch_that_was_given_up_can_be_asked_for_again():
    sara, nima = people(2)
    match = dealt(sara, nima)
    leaving.resign(match_id=match.pk, user=sara)
    tables.leave(match_id=rematch(match_id=match.pk, user=sara).pk, user=sara)
    assert rematch(match_id=match.pk, user=nima).is_waiting


def test_a_rematch_is_offered_while_its_host_waits_to_those_who_could_sit_down():
    host, *others = users = people(4)
    match = dealt(*users)
    for user in users:
        leaving.resign(match_id=match.pk, user=user)
    again = rematch(match_id=match.pk, user=host)
    assert not offered_to(others[0])

    presence.sign_on(worker="here")
    presence.report(worker="here", places={again.pk: presence.Attendance(frozenset([host.pk]))})
    host.blocks.create(blocked=others[1])
    others[2].blocks.create(blocked=host)
    assert [list(offered_to(user)) for user in users] == [[], [again], [], []]
