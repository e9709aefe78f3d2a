"""A guest's place follows them to another browser or into an account, and goes when deleted."""

import pytest

from accounts import services as accounts
from accounts import user_data
from accounts.models import User
from games.chat import services as chat
from games.models import PlaceRequest
from games.rooms import hosting, membership, places, scores, set_up
from khouki_site.common.refusals import NotAllowed, Refused
from tests.matches import as_user, now_at, people, person, play_out
from tests.rooms import deal, fresh, gathered, go, guest, lose, member, ready, roster

pytestmark = pytest.mark.django_db


def ask(room, for_user, asker=None):
    asker = asker or accounts.create_guest()
    places.ask(room_id=room.pk, user=asker, member_id=member(room, for_user).pk)
    return asker


def decide(room, user, approve=True):
    request_id = PlaceRequest.objects.get().pk
    places.decide(room_id=room.pk, user=user, request_id=request_id, approve=approve)


def all_time(room):
    return {row.name: (row.wins, row.games) for row in scores.of_all_time(roster(room))}


def test_a_guest_gets_their_place_score_and_seat_back_but_no_earlier_chat():
    host, nima = person("Sara"), guest("Nima")
    deal(room := gathered(host, nima), host)
    lose(room, host)
    match = ready(room, host, nima)
    chat.say_text(place=room, user=host, text="our address")
    go(room, nima)

    asker = ask(room, nima)
    decide(room, host)

    assert now_at(match).seats[1].user == asker
    assert (member(room, asker).wins, User.objects.get(pk=asker.pk).guest_name) == (1, "Nima")
    assert [line.phrase for line in chat.readable(place=room, user=asker)] == ["came"]
    assert nima.inbox.get().kind_name == "room_place_moved"
    assert "data-card" not in as_user(nima).get(room.get_absolute_url()).text
    lose(room, host)
    assert all_time(room) == {"Nima": (2, 2), "Sara": (0, 2)}


def test_its_owner_answers_while_connected_and_otherwise_the_host():
    host, nima, other = person(), guest("Nima"), person()
    room = gathered(host, nima, other)
    ask(room, nima)
    for user in (host, other):
        with pytest.raises(NotAllowed):
            decide(room, user)
    assert 'data-action="accept"' in as_user(nima).get(room.get_absolute_url()).text

    go(room, nima)

    with pytest.raises(NotAllowed):
        decide(room, other)
    decide(room, host, approve=False)
    assert member(room, nima).is_inside
    with pytest.raises(Refused):
        decide(room, host)


def test_a_stranger_who_stands_in_cannot_give_themselves_the_owners_place():
    owner, stranger = guest("Sara"), guest("Nima")
    room = gathered(owner, stranger)
    go(room, owner)
    asker = ask(room, owner)

    with pytest.raises(NotAllowed):
        decide(room, stranger)
    decide(room, owner)

    assert fresh(room).owner == asker


def test_a_fellow_player_answers_for_the_owner_who_can_still_put_an_impostor_out():
    owner, other = guest("Sara"), guest("Nima")
    deal(room := gathered(owner, other), owner)
    go(room, owner)
    asker = ask(room, owner)
    decide(room, other)
    assert roster(room).host.user == now_at(fresh(room).match).seats[0].user == asker
    lose(room, other)
    hosting.set_locked(room_id=room.pk, user=asker, locked=True)
    for _time in range(2):
        hosting.renew_link(room_id=room.pk, user=asker, code_seen=fresh(room).code)

    browser, link = as_user(owner), fresh(room).get_absolute_url()
    assert link in browser.get("/").text
    browser.post(f"{link}join/", {"name": "Real Sara"})
    browser.post(f"{link}members/{member(room, asker).pk}/remove/")

    assert set(roster(room).user_ids) == {owner.pk, other.pk}


def test_an_account_with_a_companion_is_dealt_in_after_taking_over_a_guests_place():
    host, account, nima = *people(2), guest("Nima")
    room = gathered(host, account)
    set_up.add_companion(room_id=room.pk, user=account, name="Nilu")
    go(room, account)
    membership.enter(room_id=room.pk, user=nima)
    deal(room, host)
    lose(room, host)

    user_data.carry_over(guest=nima, user=account)

    assert now_at(ready(room, account, host)).seats[2].name == "Nilu"


def test_coming_back_as_a_guest_and_signing_in_shows_no_chat_from_the_time_away():
    host, account, nima = *people(2), guest("Nima")
    deal(room := gathered(host, account), host)
    membership.leave(room_id=room.pk, user=account)
    chat.say_text(place=room, user=host, text="our address")
    membership.enter(room_id=room.pk, user=nima)

    user_data.carry_over(guest=nima, user=account)

    assert [line.phrase for line in chat.readable(place=room, user=account)] == ["came"]
    assert member(room, account).wish == "play"


def test_a_locked_room_can_be_asked_by_name_and_does_not_say_which_names_it_has(client):
    host, nima = person(), guest("Nima")
    room = gathered(host, nima)
    hosting.set_locked(room_id=room.pk, user=host, locked=True)
    go(room, nima)

    wrong, right = (client.post(f"/r/{room.code}/knock/", {"name": n}) for n in ("Dara", "nima"))

    assert wrong.url == right.url
    assert "Refresh" in client.get(right.url).headers
    decide(room, host)
    assert client.get(right.url).url == room.get_absolute_url()
    assert 'id="you-are-in"' in client.get(room.get_absolute_url()).text


def test_an_accounts_place_cannot_be_asked_for_nor_any_by_someone_removed():
    host, nima, removed = person(), guest("Nima"), guest("Dara")
    room = gathered(host, nima, removed)
    hosting.remove(room_id=room.pk, user=host, member_id=member(room, removed).pk)

    for place, asker in ((host, None), (nima, removed), (nima, host)):
        with pytest.raises(NotAllowed):
            ask(room, place, asker)


def test_a_guest_who_signs_in_brings_their_room_and_their_chat():
    nima, other, account = guest("Nima"), *people(2)
    deal(room := gathered(nima, other), nima)
    lose(room, other)
    line = chat.say_text(place=room, user=nima, text="hi")

    user_data.carry_over(guest=nima, user=account)

    assert (fresh(room).owner, member(room, account).wins) == (account, 1)
    assert account.chat_messages.get(text="hi") == line


def test_two_scores_of_one_person_are_added_up():
    host, account, nima = person("Sara"), person("nima.r"), guest("Nima")
    deal(room := gathered(host, account), host)
    lose(room, host)
    go(room, account)
    membership.enter(room_id=room.pk, user=nima)
    ready(room, host)

    user_data.carry_over(guest=nima, user=account)

    lose(room, host)
    assert all_time(room) == {"nima.r": (2, 2), "Sara": (0, 2)}


def test_signing_in_to_a_removed_account_does_not_let_it_in():
    host, account, nima = *people(2), guest("Nima")
    room = gathered(host, account, nima)
    hosting.remove(room_id=room.pk, user=host, member_id=member(room, account).pk)

    user_data.carry_over(guest=nima, user=account)

    assert roster(room).user_ids == [host.pk]


def test_a_deleted_account_leaves_a_score_with_no_name_and_the_room_to_the_others():
    owner, other = person("Sara"), person("Nima")
    room = gathered(owner, other)
    hosting.rename(room_id=room.pk, user=owner, name="Sara and co")
    set_up.add_companion(room_id=room.pk, user=owner, name="Nilu")
    play_out(deal(room, owner))
    (listed,) = user_data.download(user=owner, absolute_url=str)["rooms"]
    assert (listed["name"], listed["games"], listed["on_this_phone"]) == (
        "Sara and co",
        1,
        ["Nilu"],
    )

    user_data.delete_account(user=owner)

    assert (fresh(room).owner, len(scores.of_all_time(roster(room)))) == (other, 3)
    for part in ("", "games/"):
        page = as_user(other).get(f"{room.get_absolute_url()}{part}").text
        assert "Sara" not in page
        assert "Nilu" not in page
