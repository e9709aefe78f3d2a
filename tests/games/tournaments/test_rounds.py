from datetime import timedelta
from functools import partial

import pytest

from accounts import services as accounts
from games.climbing.careers import Tally, career_of
from games.inbox.models import Notification
from games.matches import leaving
from games.matches.reveal import reveal
from games.models import Match, Seat
from games.moderation.models import Action
from games.tournaments import director, entering, organising
from games.tournaments.models import Entry, Placing
from games.tournaments.rounds import TooFewPlayers
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import NotAllowed, Refused
from tests.finished import reviewed
from tests.games.moderation.scenes import sanctioned
from tests.games.tournaments.evenings import (
    Stage,
    entry_of,
    fresh,
    guests,
    hurried,
    joined,
    matches_of,
    opened,
    organise,
    played,
    points_of,
    seated,
    settle,
    started,
)
from tests.matches import (
    advance,
    be_present,
    in_english,
    now_at,
    on_turn,
    people,
    person,
    play_out,
    race,
    run_out,
    step,
)

pytestmark = pytest.mark.django_db


def everyone_in(tournament):
    return {user for table in seated(tournament) for user in table}


def test_an_evening_runs_by_itself_after_the_first_tap():
    players = guests(7)
    tournament = started(opened(*players, rounds=2))
    assert sorted(map(len, seated(tournament))) == [3, 4]

    assert played(tournament).is_on_a_break
    assert (hurried(tournament).round, everyone_in(tournament)) == (2, set(players))
    assert played(tournament).is_finished

    won = dict.fromkeys(players, 0)
    for seat in Seat.objects.filter(place=1):
        won[seat.user] += seat.match.size
    assert points_of(tournament) == won
    assert won[tournament.entries.filter(final_rank=1).first().user] == max(won.values())


def test_its_matches_are_private_and_unrated_with_no_hints_and_no_rematch():
    [match] = matches_of(started(opened(*people(2), clock=60)))

    assert (match.rated, match.public, match.clock) == (False, False, 60)
    assert (match.policy.hints, match.policy.rematch) == (False, False)


def test_one_player_is_too_few():
    with pytest.raises(TooFewPlayers):
        started(opened(person()))


def test_a_latecomer_plays_from_the_next_round():
    tournament, late = started(opened(*people(2))), person()

    assert late not in everyone_in(joined(tournament, late))
    assert late in everyone_in(hurried(played(tournament)))


def test_a_no_show_is_played_by_a_bot_and_left_out_until_they_return():
    absent, *present = people(3)
    tournament = started(opened(absent, *present))
    [match] = matches_of(tournament)
    for user in present:
        be_present(user, match)

    hurried(tournament)
    assert [seat.user for seat in now_at(match).seats if seat.played_by_bot] == [absent]
    assert Notification.objects.get().user == absent

    assert everyone_in(hurried(played(tournament))) == set(present)
    assert points_of(tournament)[absent] == 0
    assert not Notification.objects.exists()

    joined(tournament, absent)
    assert absent in everyone_in(hurried(played(tournament)))


def test_a_no_show_can_take_their_seat_and_then_stays_in():
    absent, present = people(2)
    tournament = started(opened(absent, present))
    be_present(present, match := matches_of(tournament)[0])
    hurried(tournament)

    entering.take_seat(tournament=tournament, user=absent)

    assert not any(seat.played_by_bot for seat in now_at(match).seats)
    assert absent in everyone_in(hurried(played(tournament)))


def test_after_an_outage_the_roll_call_waits_for_pages_to_come_back(clock):
    tournament = started(opened(*people(2)))
    clock.shift(timedelta(minutes=1))
    assert settle(tournament).stage == Stage.ARRIVING

    clock.shift(timedelta(seconds=13))
    assert settle(tournament).stage == Stage.PLAYING


def test_whoever_resigns_gets_nothing_and_plays_the_next_round():
    quitter, stayer = people(2)
    tournament = started(opened(quitter, stayer))
    leaving.resign(match_id=matches_of(tournament)[0].pk, user=quitter)

    assert points_of(settle(tournament)) == {stayer: 2, quitter: 0}
    assert quitter in everyone_in(hurried(tournament))


def test_calling_time_ends_only_the_slow_tables_and_their_muddiest_share():
    tournament = started(opened(*guests(8)))
    quick, slow = matches_of(tournament)
    play_out(quick)
    advance(slow, 12)

    assert organise(organising.call_time, tournament, number=1).is_on_a_break

    table = now_at(slow)
    mud = [sum(pig.dirty for pig in row) for row in table.view(None).pigs]
    assert table.match.end_reason == Match.EndReason.TIME
    assert now_at(quick).match.end_reason == Match.EndReason.WON
    assert reveal(table.match).to_json()["moves"]
    for seat, muddy in zip(table.seats, mud, strict=True):
        share = 4 / mud.count(max(mud)) if muddy == max(mud) else 0
        assert float(points_of(tournament)[seat.user]) == pytest.approx(share)


@pytest.mark.parametrize("action", [organising.call_time, organising.finish])
def test_calling_time_before_the_roll_call_gives_the_absent_nothing(action):
    absent, *present = people(3)
    tournament = started(opened(absent, *present))
    for user in present:
        be_present(user, matches_of(tournament)[0])

    organise(action, tournament)

    assert {user: won for user, won in points_of(tournament).items() if won} == dict.fromkeys(
        present, 1.5
    )
    assert not entry_of(tournament, absent).is_away


@pytest.mark.parametrize("has_the_page_open", [False, True])
def test_whoever_never_played_is_not_on_the_podium(has_the_page_open):
    idle, *others = people(3)
    tournament = started(opened(idle, *others, rounds=1))
    [match] = matches_of(tournament)
    for user in [*others, idle] if has_the_page_open else others:
        be_present(user, match)
    hurried(tournament)
    while not now_at(match).seat_of(idle).has_left:
        (run_out if on_turn(match).user == idle else step)(match)

    played(tournament)

    for path in ("", "screen/"):
        page = in_english().get(f"/t/{tournament.code}/{path}").text
        podium = page.partition('id="podium"')[2].partition("</ol>")[0]
        assert [user for user in (idle, *others) if f">{user.name}<" in podium] == others
    assert entry_of(tournament, idle).final_rank is None


def test_one_in_which_nobody_played_has_no_podium():
    tournament = organise(organising.finish, started(opened(*people(2))))

    page = in_english().get(f"/t/{tournament.code}/screen/").text

    assert 'id="podium"' not in page
    assert "It ended before anyone had played." in page


def test_a_round_that_is_put_off_shows_no_countdown(clock):
    tournament = played(started(opened(*people(2))))
    assert "data-countdown" in in_english().get(tournament.get_absolute_url()).text
    SiteControls.objects.update_or_create(pk=1, defaults={"matches_paused": True})
    clock.shift(timedelta(seconds=21))

    page = in_english().get(settle(tournament).get_absolute_url()).text

    assert "data-countdown" not in page
    assert "The next is delayed." in page


def test_a_button_of_an_earlier_round_changes_nothing():
    tournament = hurried(played(started(opened(*people(2)))))
    assert organise(organising.call_time, tournament, number=1).is_in_a_round

    played(tournament)
    assert organise(organising.start_round, tournament, number=2).is_on_a_break

    for _ in range(2):
        assert organise(organising.add_round, tournament, number=4).rounds == 4


def test_finishing_early_and_then_one_more_round(clock):
    tournament = organise(organising.finish, started(opened(*people(2))))
    assert tournament.is_finished
    assert not Match.objects.playing().exists()

    tournament = hurried(organise(organising.add_round, tournament))
    assert (tournament.round, tournament.rounds, tournament.is_in_a_round) == (2, 2, True)

    played(tournament)
    clock.shift(timedelta(minutes=61))
    with pytest.raises(Refused):
        organise(organising.add_round, tournament)


def test_rounds_wait_for_their_organiser_only_while_a_page_of_theirs_is_open(clock):
    tournament = played(started(opened(*people(2), manual=True)))
    page = be_present(tournament.organiser)
    clock.shift(timedelta(minutes=5))
    assert settle(tournament).is_on_a_break

    page.delete()
    clock.shift(timedelta(seconds=30))
    assert settle(tournament).is_on_a_break
    clock.shift(timedelta(seconds=40))
    assert settle(tournament).round == 2


def test_a_round_waits_while_new_matches_are_paused():
    tournament = played(started(opened(*people(2))))
    SiteControls.objects.update_or_create(pk=1, defaults={"matches_paused": True})
    assert hurried(tournament).is_on_a_break

    SiteControls.objects.update_or_create(pk=1, defaults={"matches_paused": False})
    assert hurried(tournament).round == 2


def test_one_that_everyone_has_left_finishes_after_a_day(clock):
    tournament = played(started(opened(*(players := people(2)))))
    entering.sit_out(tournament_id=tournament.pk, user=players[0])
    assert hurried(tournament).is_on_a_break

    clock.shift(timedelta(hours=25))
    assert settle(tournament).is_finished


def test_blocked_players_are_kept_apart():
    ann, bob, *others = people(4)
    accounts.set_blocked(user=ann, other=bob, blocked=True)
    tournament = started(opened(ann, bob, *others, size=2, rounds=4))

    for _ in range(4):
        assert not any({ann, bob} <= set(table) for table in seated(tournament))
        hurried(organise(organising.call_time, tournament))


def test_a_banned_player_gets_no_seat_and_a_banned_organiser_no_say():
    rude, *others = people(3)
    tournament = opened(rude, *others)
    sanctioned(rude, Action.BAN)
    assert everyone_in(started(tournament)) == set(others)

    sanctioned(tournament.organiser, Action.BAN)
    with pytest.raises(NotAllowed):
        organise(organising.finish, fresh(tournament))
    assert hurried(played(tournament)).round == 2


def test_a_removed_player_leaves_their_table_and_the_standings_until_let_back():
    rude, *others = guests(3)
    tournament = started(opened(rude, *others))
    entry, [match] = entry_of(tournament, rude), matches_of(tournament)

    organise(organising.remove, tournament, entry_id=entry.pk)

    assert now_at(match).seat_of(rude).played_by_bot
    assert set(points_of(tournament)) == set(others)
    with pytest.raises(NotAllowed):
        leaving.come_back(match_id=match.pk, user=rude)
    with pytest.raises(entering.NotWelcome):
        joined(tournament, rude)

    organise(organising.readmit, tournament, entry_id=entry.pk)
    assert rude in everyone_in(hurried(played(tournament)))


def test_time_can_be_called_while_the_tables_are_being_dealt():
    tournament = opened(*guests(8))
    organising.start_round(tournament_id=tournament.pk, user=tournament.organiser)
    director.take_step(tournament.pk)

    assert organise(organising.call_time, tournament).is_on_a_break
    assert len(everyone_in(hurried(tournament))) == 8


@pytest.mark.django_db(transaction=True)
def test_two_taps_and_three_workers_start_one_round():
    tournament = opened(*guests(12))
    tap = partial(organising.start_round, tournament_id=tournament.pk, user=tournament.organiser)

    assert race(tap, tap) == [None, None]
    outcomes = race(*[partial(settle, tournament)] * 3)

    assert [outcome.stage for outcome in outcomes] == [Stage.ARRIVING] * 3
    assert Match.objects.count() == 3
    assert Seat.objects.count() == Placing.objects.count() == Entry.objects.count() == 12


def test_a_table_to_which_nobody_comes_has_no_winner(client):
    absent = people(2)
    tournament = played(hurried(started(opened(*absent))))
    [match] = matches_of(tournament)

    assert match.end_reason == Match.EndReason.ABANDONED
    assert [seat.place for seat in match.seats.all()] == [None, None]
    assert [career_of(user).total for user in absent] == [Tally(), Tally()]
    reviewed(match)
    for page in ("", "replay/", "review/", "record.json"):
        assert client.get(f"{match.get_absolute_url()}{page}").status_code == 200


def test_resigning_against_a_no_show_is_no_win():
    absent, quitter = people(2)
    tournament = started(opened(absent, quitter))
    be_present(quitter, match := matches_of(tournament)[0])
    hurried(tournament)
    warning = in_english(quitter).get(match.get_absolute_url()).text

    leaving.resign(match_id=match.pk, user=quitter)

    assert career_of(quitter).total == Tally(left=1)
    assert "Only bots would be left" in warning


def test_one_that_is_opened_again_before_its_first_round_keeps_its_rounds():
    tournament = organise(organising.finish, opened(*people(2), rounds=5))

    for _ in range(2):
        tournament = organise(organising.add_round, tournament, number=1)

    assert (tournament.is_open, tournament.rounds) == (True, 5)


def test_a_round_after_an_early_finish_leaves_out_the_no_shows():
    absent, *present = people(3)
    tournament = started(opened(absent, *present))
    for user in present:
        be_present(user, matches_of(tournament)[0])
    organise(organising.finish, hurried(tournament))

    assert everyone_in(hurried(organise(organising.add_round, tournament))) == set(present)
