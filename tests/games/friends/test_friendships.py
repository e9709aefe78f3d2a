import re
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from accounts.models import Sanction, User
from accounts.sanctions import Sanctioned
from accounts.services import set_blocked
from games.friends import friendships, links, selectors
from games.friends.models import FriendRequest, Friendship, Privacy
from games.matches import presence
from games.matches.presence import Attendance
from games.models import Match, Seat
from khouki_site.common.refusals import Invalid, NotAllowed, Refused, TooFast
from tests.friends import befriend, played, told
from tests.matches import as_user, dealt, people, person, race, waiting
from tests.queries import queries_for, steps_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def pair():
    played(*(users := people(2)))
    return users


def state(user, other):
    return selectors.ties(user, [other])[0].state


def save_privacy(user, requests_from="played", **more):
    return as_user(user).post("/friends/settings/", {"requests_from": requests_from, **more})


def test_one_asks_the_other_accepts_and_either_ends_it_quietly(pair):
    sara, nima = pair
    assert 'data-action="add-friend"' in as_user(sara).get(f"/players/{nima.username}/").text
    as_user(sara).post(f"/friends/{nima.pk}/ask/")
    assert (state(sara, nima), state(nima, sara)) == ("sent", "to_answer")
    assert f"/friends/{sara.pk}/accept/" in as_user(nima).get("/inbox/").text

    for _ in range(2):
        assert as_user(nima).post(f"/friends/{sara.pk}/accept/").status_code == 302
    assert (state(sara, nima), state(nima, sara)) == ("friend", "friend")
    assert (told(sara), told(nima)) == (["friend_added"], [])

    as_user(nima).post(f"/friends/{sara.pk}/end/")
    assert (Friendship.objects.count(), told(sara), told(nima)) == (0, [], [])


def test_nobody_accepts_a_request_that_was_not_made_or_was_taken_back(pair):
    sara, nima = pair
    friendships.ask(user=sara, other=nima)
    assert as_user(sara).post(f"/friends/{nima.pk}/accept/").status_code == 409
    friendships.end(user=sara, other=nima)
    assert as_user(nima).post(f"/friends/{sara.pk}/accept/").status_code == 409
    assert (told(nima), Friendship.objects.count()) == ([], 0)


def test_two_who_ask_at_once_are_friends(pair):
    sara, nima = pair
    outcomes = race(
        lambda: friendships.ask(user=sara, other=nima),
        lambda: friendships.ask(user=nima, other=sara),
    )
    assert outcomes == [None, None]
    assert (Friendship.objects.count(), FriendRequest.objects.count()) == (2, 0)


def test_a_declined_request_cannot_be_repeated_for_a_month(pair, time_machine):
    sara, nima = pair
    friendships.ask(user=sara, other=nima)
    time_machine.move_to(timezone.now() + timedelta(days=10))
    friendships.decline(user=nima, other=sara)
    assert state(sara, nima) == "sent"

    time_machine.move_to(timezone.now() + timedelta(days=29))
    friendships.end(user=sara, other=nima)
    assert state(sara, nima) == "may_ask"
    friendships.ask(user=sara, other=nima)
    assert (told(nima), state(nima, sara)) == ([], "may_ask")

    time_machine.move_to(timezone.now() + timedelta(days=2))
    friendships.ask(user=sara, other=nima)
    assert told(nima) == ["friend_request"]


@pytest.mark.parametrize(
    ("setting", "heard"),
    [
        (None, ["opponent", "linked"]),
        ("anyone", ["opponent", "linked", "stranger", "seated"]),
        ("nobody", []),
    ],
)
def test_the_setting_says_who_may_ask(setting, heard):
    sara = person()
    askers = {name: person(name) for name in ("opponent", "linked", "stranger", "seated")}
    played(sara, askers["opponent"])
    waiting(sara, askers["seated"])
    if setting:
        save_privacy(sara, setting)
    for name, asker in askers.items():
        path = links.path_of(Privacy.of(sara)) if name == "linked" else f"/friends/{sara.pk}/ask/"
        as_user(asker).post(path)
    assert {line.sender.username for line in sara.inbox.all()} == set(heard)


def test_a_visitor_asks_by_a_link_until_its_owner_ends_it(client):
    browser = as_user(sara := person())
    path = re.search(r"/friends/link/[\w-]+/", browser.get("/friends/").text)[0]
    assert sara.username in client.get(path).text
    assert (client.post(path, {"name": "!"}).status_code, User.objects.count()) == (200, 1)
    client.post(path, {"name": "Nima"})
    assert sara.inbox.get().sender.guest_name == "Nima"

    forged = path.replace(f"/{sara.pk}-", f"/{person().pk}-")
    browser.post("/friends/new-link/")
    for wrong in (path, forged, "/friends/link/1/", f"/friends/link/{'9' * 30}-a/"):
        assert client.get(wrong).status_code == 404


def test_only_friends_see_who_is_online_or_playing_and_it_can_be_hidden():
    sara = person()
    online, playing, watching, hidden, away = (befriend(sara) for _ in range(5))
    played(sara, opponent := person())
    save_privacy(hidden)
    match = dealt(playing, hidden)
    presence.sign_on(worker="one")
    rooms = {None: [online, playing, opponent], match.pk: [playing, hidden, watching]}
    presence.report(
        worker="one",
        places={room: Attendance(frozenset(u.pk for u in users)) for room, users in rooms.items()},
    )
    assert {friend.player: friend.status for friend in selectors.friends_of(sara)} == {
        online: "online",
        watching: "online",
        playing: "playing",
        hidden: "",
        away: "",
    }
    page = as_user(sara).get("/friends/").text
    assert opponent.username in page
    assert re.findall(r'data-status="(\w+)"', page) == ["online", "online", "playing"]


def test_a_block_ends_a_friendship_and_stops_requests_without_showing(pair):
    sara, nima = pair
    befriend(sara, nima)
    set_blocked(user=sara, other=nima, blocked=True)
    assert (Friendship.objects.count(), state(nima, sara)) == (0, "may_ask")

    friendships.ask(user=nima, other=sara)
    assert (state(nima, sara), told(sara)) == ("sent", [])
    assert nima.username not in as_user(sara).get("/friends/").text
    with pytest.raises(NotAllowed):
        friendships.ask(user=sara, other=nima)


@pytest.mark.parametrize("blocker", [0, 1])
def test_a_block_closes_an_open_request(pair, blocker):
    sara, nima = pair
    friendships.ask(user=sara, other=nima)
    set_blocked(user=pair[blocker], other=pair[1 - blocker], blocked=True)
    assert (told(nima), FriendRequest.objects.to_answer().count()) == ([], 0)


@pytest.mark.parametrize("kind", [Sanction.Kind.BAN, Sanction.Kind.MUTE])
def test_a_banned_or_muted_player_asks_nobody(pair, kind):
    sara, nima = pair
    friendships.ask(user=(asker := person()), other=sara, by_link=True)
    sara.sanctions.create(kind=kind, reason="Not kind")
    with pytest.raises(Sanctioned):
        friendships.ask(user=sara, other=nima)
    as_user(sara).post(f"/friends/{asker.pk}/accept/")
    assert selectors.are_friends(sara, asker) == (kind == Sanction.Kind.MUTE)


def test_friends_and_requests_have_limits(monkeypatch):
    monkeypatch.setattr(friendships, "MOST_FRIENDS", 1)
    monkeypatch.setattr(friendships, "MOST_TO_ANSWER", 2)
    sara, first, second, third = people(4)
    for asker in (first, second):
        friendships.ask(user=asker, other=sara, by_link=True)
    with pytest.raises(Refused):
        friendships.ask(user=third, other=sara, by_link=True)
    friendships.accept(user=sara, other=first)
    with pytest.raises(Refused):
        friendships.accept(user=sara, other=second)

    for _ in range(friendships.REQUESTS.count):
        friendships.ask(user=third, other=second, by_link=True)
        friendships.end(user=third, other=second)
    with pytest.raises(TooFast):
        friendships.ask(user=third, other=second, by_link=True)


def test_bad_input_is_refused(client):
    browser = as_user(sara := person())
    with pytest.raises(Invalid):
        friendships.ask(user=sara, other=sara, by_link=True)
    assert save_privacy(sara, "pigs").status_code == 400
    assert browser.post(f"/friends/{'9' * 30}/ask/").status_code == 404
    assert client.post(f"/friends/{sara.pk}/ask/").status_code == 403
    assert client.get("/friends/").status_code == 200


def test_more_friends_take_no_more_queries():
    browser, counts = as_user(sara := person()), []
    room = waiting(sara, size=3).get_absolute_url()
    for _ in range(2):
        for _ in range(3):
            befriend(sara)
            played(sara, asker := person())
            friendships.ask(user=asker, other=sara)
        paths = ("/", "/friends/", "/rules/", room)
        counts.append([len(queries_for(browser, path)) for path in paths for _ in range(2)][1::2])
    assert counts[0] == counts[1]


@pytest.mark.sqlite
def test_other_peoples_matches_make_the_search_for_opponents_no_longer(pair):
    browser, paths = as_user(pair[0]), ("/", "/rules/", "/friends/")
    before = {path: steps_for(partial(browser.get, path)) for path in paths}
    now = timezone.now()
    matches = Match.objects.bulk_create(
        Match(size=2, state=Match.State.FINISHED, started_at=now, ended_at=now) for _ in range(500)
    )
    stranger = person()
    Seat.objects.bulk_create(Seat(match=match, index=0, user=stranger) for match in matches)
    for path in paths:
        assert steps_for(partial(browser.get, path)) - before[path] < 500, path
