"""A block shows wherever it holds, and lifting it leaves nothing behind."""

import pytest

from accounts import blocks, successions, user_data
from accounts.services import create_guest, set_blocked
from games.friends import friendships
from games.matches import tables
from tests.friends import befriend, invited_to_a_room, played, told
from tests.matches import in_english, people, person, waiting

pytestmark = pytest.mark.django_db


def block(user, other):
    set_blocked(user=user, other=other, blocked=True)


def unblock(user, other):
    assert in_english(user).post(f"/accounts/unblock/{other.pk}/").status_code == 302


def profile(viewer, player):
    return in_english(viewer).get(f"/players/{player.username}/").text


def entries(user):
    return in_english(user).get("/accounts/settings/").text.count('data-action="unblock"')


def test_a_blocked_guest_who_signs_in_is_one_entry_and_one_unblock():
    sara, nima = people(2)
    block(sara, guest := create_guest(name="Nima"))
    user_data.carry_over(guest=guest, user=nima)
    assert entries(sara) == 1

    unblock(sara, nima)

    assert blocks.may_meet(sara, [nima.pk])
    assert entries(sara) == 0


def test_an_inherited_block_shows_on_the_profile_and_is_lifted_there():
    sara, nima, again = people(3)
    played(sara, again)
    block(sara, nima)
    user_data.delete_account(user=nima)
    successions.record(earlier=nima, later=again, same_person=True)

    page = profile(sara, again)
    assert "You have blocked this player" in page
    assert 'data-action="invite"' not in page
    assert again.username not in in_english(sara).get("/friends/").text
    assert "blocked" not in profile(again, sara)

    unblock(sara, again)
    assert blocks.may_meet(sara, [again.pk])


def test_unblocking_a_sister_leaves_her_brother_blocked():
    sara, brother, sister = people(3)
    block(sara, brother)
    successions.record(earlier=brother, later=sister, same_person=False)
    unblock(sara, sister)
    assert blocks.blocked_by(sara) == {brother.pk}


@pytest.mark.parametrize("asks_first", [True, False])
def test_a_request_that_a_block_held_back_arrives_when_it_is_lifted(asks_first):
    sara, nima = people(2)
    if asks_first:
        friendships.ask(user=nima, other=sara, by_link=True)
    block(sara, nima)
    friendships.ask(user=nima, other=sara, by_link=True)
    assert told(sara) == []

    unblock(sara, nima)

    assert told(sara) == ["friend_request"]
    friendships.accept(user=sara, other=nima)


def test_a_request_that_was_declined_before_the_block_stays_declined():
    sara, nima = people(2)
    friendships.ask(user=nima, other=sara, by_link=True)
    friendships.decline(user=sara, other=nima)
    block(sara, nima)
    unblock(sara, nima)
    assert told(sara) == []


def test_a_request_taken_back_during_the_block_can_be_made_again():
    sara, nima = people(2)
    block(sara, nima)
    friendships.ask(user=nima, other=sara, by_link=True)
    friendships.end(user=nima, other=sara)
    unblock(sara, nima)
    assert told(sara) == []
    friendships.ask(user=nima, other=sara, by_link=True)
    assert told(sara) == ["friend_request"]


def test_an_invitation_that_a_block_held_back_arrives_when_it_is_lifted():
    played(*(pair := people(2)))
    sara, nima = pair
    block(sara, nima)
    invited_to_a_room(nima, sara)
    unblock(sara, nima)
    assert told(sara) == ["invitation"]


def test_someone_whom_a_block_removed_from_a_table_can_sit_there_again():
    sara, nima = people(2)
    table = waiting(sara, nima)
    block(sara, nima)
    unblock(sara, nima)
    tables.join(match_id=table.pk, user=nima)
    assert table.seats.count() == 2


def test_block_in_a_tables_menu_asks_first_only_if_it_costs_something():
    sara = person()
    nima = befriend(sara)
    menus = [played(sara, nima), waiting(sara, person()), played(sara, person())]
    pages = [in_english(sara).get(match.get_absolute_url()).text for match in menus]
    assert ['hx-confirm="Block this player?' in page for page in pages] == [True, True, False]
