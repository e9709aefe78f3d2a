from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest, set_blocked
from games.friends import friendships, invitations, selectors
from games.friends.user_data import FriendData
from games.inbox.models import Notification
from games.matches import tables
from tests.friends import befriend, invited_to_a_table, told
from tests.matches import now_at, people, person, waiting

pytestmark = pytest.mark.django_db(transaction=True)


def ask(user, other):
    friendships.ask(user=user, other=other, by_link=True)


def friends_of(user):
    return {friend.player for friend in selectors.friends_of(user)}


def test_all_of_it_is_in_the_download_and_goes_with_the_account():
    sara, asker, asked = person("Sara"), person("Asker"), person("Asked")
    host, guest = befriend(sara, person("Host")), befriend(sara, person("Nima"))
    ask(asker, sara)
    ask(sara, asked)
    friendships.renew_link(user=sara)
    theirs = invited_to_a_table(host, sara)
    invited_to_a_table(sara, guest)

    data = user_data.download(user=sara, absolute_url=str)
    assert {friend["name"] for friend in data["friends"]} == {"Host", "Nima"}
    assert [one.get("to") or one["from"] for one in data["friend_requests"]] == ["Asked", "Asker"]
    assert {(one["from"], one["to"]) for one in data["invitations"]} == {
        ("Host", "Sara"),
        ("Sara", "Nima"),
    }

    user_data.delete_account(user=sara)
    assert [model for model in (*FriendData.models, Notification) if model.objects.exists()] == []
    tables.join(match_id=theirs.pk, user=asker)


def test_a_guest_brings_friends_requests_and_invitations_into_an_account():
    guest, (sara, asker, asked, refuser) = create_guest(), people(4)
    own, shared, blocked = (befriend(guest) for _ in range(3))
    befriend(guest, sara)
    befriend(sara, shared)
    set_blocked(user=sara, other=blocked, blocked=True)
    ask(asker, guest)
    ask(guest, asked)
    ask(guest, refuser)
    friendships.decline(user=refuser, other=guest)
    match = invited_to_a_table(own, guest)
    invited_to_a_table(blocked, guest)

    user_data.carry_over(guest=guest, user=sara)

    assert (friends_of(sara), friends_of(own), friends_of(guest)) == ({own, shared}, {sara}, set())
    assert (sorted(told(sara)), asked.inbox.get().sender) == (
        ["friend_request", "invitation"],
        sara,
    )
    ask(sara, refuser)
    assert told(refuser) == []
    friendships.accept(user=sara, other=asker)
    invitations.accept(match_id=match.pk, user=sara)
    assert now_at(match).seat_of(sara)


def test_a_guests_own_invitations_follow_their_table_into_an_account():
    guest, sara = create_guest(name="Kian"), person()
    friend, blocker = befriend(guest), befriend(guest)
    set_blocked(user=blocker, other=sara, blocked=True)
    match = waiting(guest, size=3)
    for player in (friend, blocker):
        invitations.invite(match=match, host=guest, player=player)

    user_data.carry_over(guest=guest, user=sara)

    assert (friend.inbox.get(match=match).sender, told(blocker)) == (sara, [])
    assert match.invitations.keeping_a_seat().count() == 2  # The block must not show.
    invitations.accept(match_id=match.pk, user=friend)
    assert {seat.user for seat in now_at(match).seats} == {sara, friend}


def test_a_guests_blocks_end_the_friendships_and_requests_of_their_account():
    guest, (sara, asker) = create_guest(), people(2)
    friend, blocker = befriend(sara), befriend(sara)
    set_blocked(user=blocker, other=guest, blocked=True)
    ask(asker, sara)
    invited_to_a_table(friend, sara)
    for other in (friend, asker):
        set_blocked(user=guest, other=other, blocked=True)
    user_data.carry_over(guest=guest, user=sara)
    assert (sara.friendships.count(), told(sara)) == (0, [])


def test_housekeeping_clears_what_has_expired_and_keeps_a_guest_with_friends(time_machine):
    sara, guest = person(), create_guest()
    befriend(sara, guest)
    ask(person(), sara)
    invited_to_a_table(sara, guest)
    time_machine.move_to(timezone.now() + timedelta(days=31))
    user_data.clear_old_rows()
    assert (sara.requests_received.count(), sara.invitations_sent.count()) == (0, 0)
    assert User.objects.filter(pk=guest.pk).exists()
