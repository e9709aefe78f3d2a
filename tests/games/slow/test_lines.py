from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import translation

from accounts import user_data
from accounts.models import Block
from accounts.services import create_guest, set_blocked
from games.friends import invitations
from games.inbox.models import Notification
from games.inbox.selectors import lines_of
from games.lobby import rematch
from games.matches import endings, leaving, phones, tables
from games.models.time_controls import DAY
from khouki_site.common import zones
from tests.matches import advance, as_user, dealt, people, person, play_out, step, waiting
from tests.queries import queries_for

pytestmark = pytest.mark.django_db


def kinds(*users):
    return [" ".join(line.kind_name for line in lines_of(user)) for user in users]


def told(user):
    with translation.override("en"), zones.override("America/Toronto"):
        [line] = lines_of(user)
        return line.text.replace("\u2068", "").replace("\u2069", "")


def test_one_line_follows_the_turn_and_the_clock(wait):
    sara, nima = person("sara"), person("nima")
    match = dealt(sara, nima, clock=DAY)
    assert kinds(sara, nima) == ["your_turn", ""]
    advance(match, 1)
    assert kinds(sara, nima) == ["", "your_turn"]
    assert told(nima) == "It is your turn against sara. Move by 26 Dec 2026, 07:00."
    wait(timedelta(hours=18, seconds=-1))
    assert kinds(sara, nima) == ["", "your_turn"]
    wait(1)
    assert told(nima) == "Time is running short against sara. Move by 26 Dec 2026, 07:00."
    wait(timedelta(hours=6))
    assert kinds(sara, nima) == ["your_turn", ""]


def test_a_player_is_told_of_missed_turns_and_then_of_the_loss(wait):
    sara, nima = person("sara"), person("nima")
    match = dealt(sara, nima, clock=DAY)
    for warning in ("A bot made your last move.", "you leave the match."):
        wait(DAY)
        advance(match, 1)
        assert told(sara).endswith(warning)
    wait(DAY)
    assert told(sara) == "You lost your match against nima."
    assert told(nima) == "You won your match against sara!"


def test_a_line_that_still_holds_is_not_posted_again(wait):
    users = people(3)
    match = dealt(*users, clock=DAY)
    posted = Notification.objects.get().posted_at
    wait(60)
    leaving.resign(match_id=match.pk, user=users[2])
    assert Notification.objects.get().posted_at == posted


def test_the_line_goes_with_a_player_who_leaves_and_returns_with_them():
    sara, *others = people(3)
    match = dealt(sara, *others, clock=DAY)
    leaving.resign(match_id=match.pk, user=sara)
    assert not Notification.objects.exists()
    leaving.come_back(match_id=match.pk, user=sara)
    assert kinds(sara) == ["your_turn"]


def test_nobody_has_a_line_while_a_bot_is_on_turn():
    sara, nima = people(2)
    match = dealt(sara, nima, bots=1, clock=DAY)
    advance(match, 2)
    assert kinds(sara, nima) == ["", ""]
    step(match)
    assert kinds(sara, nima) == ["your_turn", ""]


def test_an_ending_without_a_winner_replaces_the_turn():
    sara, nima = people(2)
    endings.end_by_moderator(match_id=dealt(sara, nima, clock=DAY).pk)
    assert told(sara).endswith("ended without a winner.")


@pytest.mark.parametrize("clock", [None, 60])
def test_other_matches_post_nothing(clock):
    play_out(dealt(*people(2), clock=clock))
    assert not Notification.objects.exists()


def test_the_host_is_told_while_the_table_is_full():
    sara, nima = people(2)
    match = waiting(sara, nima, clock=DAY)
    assert kinds(sara, nima) == ["ready_to_deal", ""]
    tables.leave(match_id=match.pk, user=nima)
    assert kinds(sara) == [""]


def test_an_invitation_to_a_slow_table_waits_a_week_and_then_gives_way_to_the_turn(wait):
    sara, nima = people(2)
    dealt(sara, nima, clock=3 * DAY)
    Notification.objects.all().delete()
    match = waiting(sara, clock=DAY)
    tables.mark_youngest(match_id=match.pk, user=sara, seat_id=match.seats.get().pk, marked=True)
    invitations.invite(match=match, host=sara, player=nima)
    wait(7 * DAY - 1)
    assert Notification.objects.current().get(match=match).user == nima
    invitations.accept(match_id=match.pk, user=nima)
    tables.start(match_id=match.pk, user=nima)
    assert [(line.user, line.kind_name) for line in Notification.objects.filter(match=match)] == [
        (sara, "your_turn")
    ]


def test_a_rematch_is_offered_to_those_who_may_come_until_it_closes():
    sara, nima, kian = people(3)
    old = play_out(dealt(sara, nima, kian, clock=DAY))
    Notification.objects.all().delete()
    Block.objects.create(blocker=kian, blocked=sara)
    new = rematch.rematch(match_id=old.pk, user=sara)
    assert (new.clock, kinds(sara, nima, kian)) == (DAY, ["", "rematch_offered", ""])
    tables.leave(match_id=new.pk, user=sara)
    assert not Notification.objects.exists()


@pytest.mark.parametrize("blocker", [0, 1])
def test_a_block_withdraws_the_offer_of_a_rematch(blocker):
    users = people(2)
    new = rematch.rematch(match_id=play_out(dealt(*users, clock=DAY)).pk, user=users[0])
    assert Notification.objects.filter(match=new).exists()
    as_user(users[blocker]).post(reverse("accounts:block", args=[users[1 - blocker].pk]))
    assert not Notification.objects.filter(match=new).exists()


def test_after_a_block_the_lines_go_on_and_only_the_blockers_lose_the_name():
    sara, nima = person("sara"), person("nima")
    match = waiting(sara, nima, size=3, clock=DAY)
    phones.add_companion(match_id=match.pk, user=nima, name="Kian")
    tables.mark_youngest(
        match_id=match.pk, user=sara, seat_id=match.seats.get(index=0).pk, marked=True
    )
    tables.start(match_id=match.pk, user=sara)
    assert told(sara).startswith("It is your turn against nima, Kian. ")
    set_blocked(user=sara, other=nima, blocked=True)
    assert told(sara).startswith("It is your turn against a player you blocked. ")
    assert "nima" not in Notification.objects.get().text  # As a push reads it.
    advance(match, 1)
    assert told(nima).startswith("It is your turn against sara. ")


def test_the_offer_of_a_rematch_goes_when_its_host_deals_to_bots_alone():
    sara, nima = people(2)
    new = rematch.rematch(match_id=play_out(dealt(sara, nima, bots=1, clock=DAY)).pk, user=sara)
    assert Notification.objects.filter(match=new).exists()
    tables.mark_youngest(
        match_id=new.pk, user=sara, seat_id=new.seats.get(user=sara).pk, marked=True
    )
    tables.start(match_id=new.pk, user=sara)
    assert not Notification.objects.filter(match=new).exists()


def test_the_offer_of_a_rematch_names_whoever_hosts_it_now():
    sara, nima, kian = people(3)
    old = play_out(dealt(sara, nima, kian, clock=DAY))
    for user in (sara, nima):
        new = rematch.rematch(match_id=old.pk, user=user)
    tables.leave(match_id=new.pk, user=sara)
    assert kian.inbox.get(match=new).sender == nima


def test_an_invitation_to_a_rematch_takes_the_place_of_its_offer():
    sara, nima = people(2)
    new = rematch.rematch(match_id=play_out(dealt(sara, nima, clock=DAY)).pk, user=sara)
    invitations.invite(match=new, host=sara, player=nima)
    assert nima.inbox.get(match=new).kind_name == "invitation"
    invitations.decline(match_id=new.pk, user=nima)
    assert not nima.inbox.filter(match=new).exists()


def test_a_shared_phone_is_warned_of_leaving_only_when_nobody_on_it_plays(wait):
    sara, nima = people(2)
    match = waiting(sara, nima, size=3, clock=DAY)
    phones.add_companion(match_id=match.pk, user=nima, name="Kian")
    tables.mark_youngest(
        match_id=match.pk, user=sara, seat_id=match.seats.get(index=1).pk, marked=True
    )
    tables.start(match_id=match.pk, user=sara)
    for _ in range(2):
        wait(DAY)
        wait(DAY)
        advance(match, 1)
    assert told(nima).endswith("A bot made your last move.")
    wait(DAY)
    assert told(nima).endswith("you leave the match.")


def test_the_turn_of_someone_who_shares_a_phone_is_told_to_its_owner():
    sara, nima = people(2)
    match = waiting(sara, nima, size=3, clock=DAY)
    phones.add_companion(match_id=match.pk, user=nima, name="Kian")
    tables.mark_youngest(
        match_id=match.pk, user=sara, seat_id=match.seats.get(index=2).pk, marked=True
    )
    tables.start(match_id=match.pk, user=sara)
    assert kinds(sara, nima) == ["", "your_turn"]
    assert told(nima).startswith(f"It is your turn against {sara.name}. ")


def test_a_guests_line_follows_their_seat_into_an_account():
    guest, account = create_guest(name="Kian"), person()
    dealt(guest, person(), clock=DAY)
    assert kinds(guest) == ["your_turn"]
    user_data.carry_over(guest=guest, user=account)
    assert kinds(guest, account) == ["", "your_turn"]


def test_a_line_stays_behind_with_a_seat_that_the_account_may_not_take():
    guest, account = create_guest(name="Kian"), person()
    dealt(guest, account, clock=DAY)
    user_data.carry_over(guest=guest, user=account)
    assert kinds(account) == [""]


def test_someone_who_resigned_and_deleted_their_account_gets_no_result():
    sara, nima, kian = people(3)
    match = dealt(sara, nima, kian, clock=DAY)
    leaving.resign(match_id=match.pk, user=kian)
    user_data.delete_account(user=kian)
    endings.end_by_moderator(match_id=match.pk)
    assert {line.user for line in Notification.objects.all()} == {sara, nima}


def test_a_ban_ends_the_match_and_only_the_opponent_gets_a_result():
    sara, nima = people(2)
    dealt(sara, nima, clock=DAY)
    leaving.leave_everything(user=sara)
    assert kinds(sara, nima) == ["seat_lost", "slow_result"]


def test_a_deleted_account_leaves_no_line_and_no_name():
    sara, nima = person("sara"), person("nima")
    dealt(sara, nima, clock=DAY)
    user_data.delete_account(user=sara)
    assert not Notification.objects.filter(user=sara).exists()
    assert told(nima).startswith("You won")
    assert "sara" not in told(nima)


def test_the_download_lists_unfinished_slow_matches(wait):
    sara = person()
    match = dealt(sara, person(), clock=3 * DAY)
    dealt(sara, person(), clock=30)
    [listed] = user_data.download(user=sara, absolute_url=str)["slow_matches"]
    assert (listed["link"], listed["turn_ends_at"]) == (f"/m/{match.code}/", match.turn_ends_at)


def test_the_inbox_makes_no_query_for_each_line():
    sara, counts = person(), []
    client = as_user(sara)
    for _ in range(3):
        dealt(sara, person(), clock=DAY)
        counts.append(len(queries_for(client, "/inbox/")))
    assert counts[1] == counts[2]
