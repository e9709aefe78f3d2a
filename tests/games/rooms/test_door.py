"""Opening a room, coming in, and what its host can do about who comes."""

import re

import pytest
from django.test import Client

from accounts import services as accounts
from accounts.models import BlockedWord, User
from games.matches.refusals import NotHost
from games.models import Member, Room
from games.rooms import hosting, membership, set_up
from khouki_site.common.refusals import Refused
from tests.matches import as_user, in_english, now_at, people, person
from tests.rooms import (
    ban,
    come,
    deal,
    fresh,
    gathered,
    go,
    grow_older,
    guest,
    member,
    played,
    roster,
)

pytestmark = pytest.mark.django_db


def post(browser, room, action, **fields):
    return browser.post(f"{room.get_absolute_url()}{action}/", fields)


def page(browser, room):
    return browser.get(room.get_absolute_url())


def inside(room):
    return [one.user for one in roster(room).users]


def test_one_post_opens_a_room_and_two_more_deal_in_it(client):
    opened = client.post("/play/friends/")
    room = Room.objects.get()
    assert opened.url == f"/r/{room.code}/"
    assert 'name="name"' in page(client, room).text

    post(client, room, "join", name="Sara")
    post(Client(), room, "join", name="Nima")
    post(client, room, "start")

    assert [seat.name for seat in now_at(fresh(room).match).seats] == ["Sara", "Nima"]


def test_a_visitor_sees_who_is_there_and_one_field_and_becomes_nobody(client):
    room = gathered(host := person("Sara"), guest("Nima"))
    hosting.rename(room_id=room.pk, user=host, name="<b>جمعه‌ها")

    text = page(client, room).text

    assert all(word in text for word in ("Sara", "Nima", "hero"))
    assert text.count('type="text"') == 1
    assert re.search(r'og:title" content="&lt;b&gt;جمعه‌ها', text)
    assert "(مهمان)" not in text
    assert User.objects.count() == 2


def test_new_guests_get_faces_of_their_own_while_there_are_any_and_never_an_insulting_one():
    room = gathered(person())
    for number in range(11):
        post(Client(), room, "join", name=f"Cousin {number}")

    faces = [user.avatar for user in inside(room)]
    assert len(set(faces[:7])) == 7
    assert set(faces).isdisjoint({"donkey", "goat", "dog", "cow", "sheep"})


@pytest.mark.parametrize("name", ["nima", " NIMA "])
def test_a_taken_name_points_to_the_list_and_makes_no_guest(name):
    room = gathered(person(), guest("Nima"))

    answer = post(in_english(), room, "join", name=name)

    assert "pick yourself" in answer.text
    assert User.objects.count() == 2


def test_a_guest_cannot_take_a_members_name_by_way_of_another_room():
    gathered(person("Sara"), nima := guest("Nima"))

    with pytest.raises(Refused):
        membership.enter(room_id=gathered(person()).pk, user=nima, name="sara")


def test_a_lost_answer_to_sitting_down_is_given_again_even_after_a_reload():
    room, browser = gathered(person()), Client()
    page(browser, room)
    before = browser.cookies["csrftoken"].value
    post(browser, room, "join", name="Nima", form_id="1")
    session = browser.cookies["sessionid"].value

    again = Client()
    again.cookies["csrftoken"] = before
    post(again, room, "join", name="Nima", form_id="2")

    assert again.cookies["sessionid"].value == session
    assert len(inside(room)) == 2


def test_the_thirteenth_is_refused_this_evening_and_welcome_on_another():
    room = gathered(*people(11))
    set_up.add_companion(room_id=room.pk, user=inside(room)[0], name="Nilu")

    assert "12 people" in post(in_english(), room, "join", name="Late").text
    grow_older(room, days=7)
    assert post(in_english(), room, "join", name="Late").status_code == 302


def test_a_room_has_a_most_members_and_a_user_a_most_rooms(monkeypatch):
    monkeypatch.setattr(membership, "MOST_MEMBERS", 2)
    monkeypatch.setattr(membership, "MOST_ROOMS", 2)
    ann, bob, cat = people(3)
    shared, unused = gathered(ann, bob), gathered(ann)
    with pytest.raises(Refused):
        membership.enter(room_id=shared.pk, user=cat)

    gathered(ann, cat)
    assert inside(unused) == []
    with pytest.raises(Refused):
        gathered(ann)


def test_a_locked_room_shows_a_stranger_nothing_and_still_admits_its_members():
    host, other = person("Sara"), guest("Nima")
    deal(room := gathered(host, other), host)
    post(as_user(host), room, "lock", on="true")
    stranger = Client()

    answers = [stranger.get(f"{room.get_absolute_url()}{part}") for part in ("", "panel/", "poll/")]

    assert all("Sara" not in one.text and "data-table" not in one.text for one in answers)
    assert post(stranger, room, "join", name="Late").status_code == 403
    assert page(as_user(other), room).status_code == 200
    post(as_user(host), room, "lock", on="false")
    assert post(stranger, room, "join", name="Late").status_code == 302


def test_a_renewed_link_leads_only_members_to_the_new_one(client):
    host, other = people(2)
    old = gathered(host, other)
    first, second = (post(as_user(host), old, "link").url for _tap in range(2))
    new = fresh(old)

    assert first == second == new.get_absolute_url() != old.get_absolute_url()
    assert page(as_user(other), old).url == first
    for part in ("", "panel/", "poll/", "chat/", "games/", "qr.svg"):
        answer = client.get(f"{old.get_absolute_url()}{part}")
        assert new.code not in answer.text + str(answer.headers)
    assert post(client, old, "join", name="Late").status_code == 404


def test_someone_removed_loses_their_seat_and_stays_out_until_readmitted():
    host, *others = people(3)
    match = deal(room := gathered(host, *others), host)
    removed, row = as_user(others[0]), member(room, others[0])

    post(as_user(host), room, f"members/{row.pk}/remove")

    removed.post(f"/m/{match.code}/come-back/")
    assert now_at(match).seats[1].has_left
    assert page(removed, room).status_code == post(removed, room, "join").status_code == 403
    assert others[0].inbox.get().kind_name == "room_put_out"
    post(as_user(host), room, f"members/{row.pk}/readmit")
    post(removed, room, "join")
    assert others[0] in inside(room)
    assert not others[0].inbox.exists()


@pytest.mark.parametrize(
    "action", ["lock", "link", "name", "terms", "bots", "members/{}/remove", "members/{}/youngest"]
)
def test_while_the_host_is_there_nobody_else_hosts(action):
    host, other, third = people(3)
    room = gathered(host, other, third)

    assert post(as_user(other), room, action.format(member(room, third).pk)).status_code == 403


def test_hosting_passes_on_while_the_owner_is_gone_and_comes_back_with_them():
    owner, second, third = people(3)
    room = gathered(owner, second, third)
    go(room, owner)
    assert roster(room).host.user == second
    with pytest.raises(NotHost):
        hosting.remove(room_id=room.pk, user=second, member_id=member(room, owner).pk)
    hosting.remove(room_id=room.pk, user=second, member_id=member(room, third).pk)

    come(room, owner)

    assert roster(room).host.user == owner


@pytest.mark.parametrize("action", ["lock", "link", "name"])
def test_a_stand_in_changes_the_room_itself_only_after_playing_there(action):
    owner, second = people(2)
    room = gathered(owner, second)
    go(room, owner)
    assert post(as_user(second), room, action).status_code == 403

    come(room, owner)
    played(room, owner)
    go(room, owner)

    assert post(as_user(second), room, action).status_code == 302


def test_a_stranger_alone_in_an_older_room_can_play_but_not_host():
    family = people(2)
    played(room := gathered(*family), family[0])
    go(room, *family)
    grow_older(room, days=3)
    membership.enter(room_id=room.pk, user=(stranger := person()))

    assert post(as_user(stranger), room, "bots", level="easy").status_code == 302
    assert post(as_user(stranger), room, "link").status_code == 403


def test_a_banned_owner_does_not_host_and_a_banned_visitor_does_not_enter():
    owner, other, visitor = people(3)
    room = gathered(owner, other)
    ban(owner)
    ban(visitor)

    assert roster(room).host.user == other
    assert post(as_user(owner), room, "lock", on="true").status_code == 403
    assert post(as_user(visitor), room, "join").status_code == 403


def test_the_link_outlives_the_last_member_to_leave():
    room = gathered(host := person())
    post(as_user(host), room, "leave")

    membership.enter(room_id=room.pk, user=(later := person()))

    assert fresh(room).owner == later


def test_the_blocked_and_the_removed_are_told_the_same():
    host, blocked, removed = people(3)
    room = gathered(host, removed)
    hosting.remove(room_id=room.pk, user=host, member_id=member(room, removed).pk)
    accounts.set_blocked(user=host, other=blocked, blocked=True)

    for user in (blocked, removed):
        assert "You cannot enter this room." in post(in_english(user), room, "join").text
    accounts.set_blocked(user=host, other=blocked, blocked=False)
    assert post(as_user(blocked), room, "join").status_code == 302


@pytest.mark.parametrize(
    ("blocker", "blocked", "goes"),
    [
        ("owner", "child", "child"),
        ("child", "stranger", "stranger"),
        ("stranger", "child", "stranger"),
    ],
)
def test_after_a_block_one_of_the_two_leaves(blocker, blocked, goes):
    users = dict(zip(("owner", "child", "stranger"), people(3), strict=True))
    played(room := gathered(users["owner"], users["child"]), users["owner"])
    grow_older(room, days=2)
    membership.enter(room_id=room.pk, user=users["stranger"])

    accounts.set_blocked(user=users[blocker], other=users[blocked], blocked=True)

    assert set(users.values()) - set(inside(room)) == {users[goes]}


def test_a_newcomer_cannot_put_a_later_one_out_by_blocking_them():
    host, stranger, cousin = people(3)
    played(room := gathered(host, stranger), host)
    membership.enter(room_id=room.pk, user=cousin)

    accounts.set_blocked(user=stranger, other=cousin, blocked=True)

    assert inside(room) == [host, cousin]


def test_leaving_does_not_dodge_removal():
    host, pest = people(2)
    room = gathered(host, pest)
    post(as_user(pest), room, "leave")

    remove = re.search(r'hx-post="(\S+/remove/)"', page(as_user(host), room).text)[1]
    as_user(host).post(remove)

    assert post(as_user(pest), room, "join").status_code == 403


def test_a_block_does_not_cost_the_game_under_way():
    host, other = people(2)
    match = deal(room := gathered(host, other), host)

    accounts.set_blocked(user=host, other=other, blocked=True)

    assert page(as_user(other), room).url == match.get_absolute_url()
    assert "data-card" in page(as_user(other), match).text


@pytest.mark.parametrize("name", ["خانهٔ badword", "زنگ بزن ۰۹۱۲۳۴۵۶۷۸۹", "x" * 31])
def test_a_rooms_name_is_checked(name):
    BlockedWord.objects.create(word="badword")
    room = gathered(host := person())

    assert post(as_user(host), room, "name", title=name).status_code == 400
    assert fresh(room).name == ""


def test_one_control_does_not_undo_another():
    room = gathered(host := person())
    for term in ({"target": "۳"}, {"clock": "60"}, {"ruleset": "pretty"}):
        post(as_user(host), room, "terms", **term)

    assert (fresh(room).target, fresh(room).clock, fresh(room).ruleset) == (3, 60, "pretty")


def test_the_top_of_the_home_page_leads_back_to_a_game_under_way():
    users = people(2)
    deal(room := gathered(*users), users[0])
    browser = as_user(users[1])

    link = re.search(r'data-action="continue" href="(.*?)"', browser.get("/").text)[1]

    assert browser.get(link).url == room.get_absolute_url()


def test_a_room_is_on_its_members_home_pages_and_one_tap_calls_the_absent():
    caller, there, absent = people(3)
    room = gathered(caller, there, absent)
    go(room, caller, absent)
    grow_older(room, days=7)
    browser = as_user(caller)
    call = re.search(r'action="(/rooms/call/\d+/)"', browser.get("/").text)[1]

    assert browser.post(call).url == room.get_absolute_url()
    posted_at = absent.inbox.get().posted_at
    browser.post(call)

    assert member(room, caller).wish == Member.Wish.PLAY
    assert not there.inbox.exists()
    line = absent.inbox.get()
    assert line.posted_at == posted_at
    assert room.code not in f"{line.url}{line.facts}{line.text}"
    assert as_user(absent).get(line.url).url == room.get_absolute_url()
    assert as_user(person()).get(line.url).status_code == 403
    assert room.code not in as_user(person()).get("/").text
    post(as_user(absent), room, "join")
    assert not absent.inbox.exists()
