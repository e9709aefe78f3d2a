import re
from collections import Counter
from urllib.request import Request, urlopen

import pytest

from games.bots import Level
from games.matches import endings
from games.models import Seat
from games.rooms import hosting, membership, scores, set_up
from tests.matches import as_user, now_at, people, play_out
from tests.queries import queries_for
from tests.rooms import deal, fresh, gathered, grow_older, lose, played, ready, roster
from tests.servers import cookies_of, eventually

pytestmark = pytest.mark.django_db


def evening(room):
    return {row.name: row.wins for row in scores.of_the_evening(roster(room))}


def all_time(room):
    return {row.name: row.wins for row in scores.of_all_time(roster(room))}


def win(room, winner, loser, times=1):
    for _ in range(times):
        ready(room, loser)
        deal(room, winner)
        lose(room, loser)


def test_the_score_equals_the_records_for_people_bots_and_companions():
    host, other = users = people(2)
    room = gathered(*users)
    set_up.add_bot(room_id=room.pk, user=host, level=Level.NORMAL)
    set_up.add_companion(room_id=room.pk, user=other, name="Nilu")
    played(room, host)
    for _ in range(5):
        play_out(ready(room, *users))

    winners = Counter(seat.name for seat in Seat.objects.filter(place=1))

    assert winners.total() == 6
    assert Counter(evening(room)) == Counter(all_time(room)) == winners


def test_first_to_two_ends_in_a_podium_and_the_next_deal_starts_from_nothing():
    ann, bob = people(2)
    room = gathered(ann, bob)
    set_up.set_terms(room_id=room.pk, user=ann, target=2)
    win(room, ann, bob)
    assert not scores.has_podium(roster(room))

    win(room, ann, bob)
    page = as_user(bob).get(room.get_absolute_url()).text
    assert re.findall(r'<p data-wins="(\d)"', page) == ["2", "0"]

    match = ready(room, ann, bob)
    assert [seat.earlier_wins for seat in now_at(match).seats] == [0, 0]
    assert evening(room) == {ann.name: 0, bob.name: 0}
    assert all_time(room) == {ann.name: 2, bob.name: 0}


def test_a_long_pause_starts_a_new_evening_and_a_short_one_does_not():
    ann, bob = people(2)
    win(room := gathered(ann, bob), ann, bob)
    grow_older(room, hours=3)
    win(room, ann, bob)
    assert evening(room) == {ann.name: 2, bob.name: 0}

    grow_older(room, hours=5)
    assert 'data-state="waiting"' in as_user(ann).get(room.get_absolute_url()).text
    win(room, ann, bob)

    assert evening(room) == {ann.name: 1, bob.name: 0}
    assert all_time(room) == {ann.name: 3, bob.name: 0}


def test_a_game_with_no_winner_counts_for_nobody():
    users = people(2)
    endings.end_by_moderator(match_id=deal(room := gathered(*users), users[0]).pk)

    assert all_time(room) == {}


def test_someone_who_leaves_and_comes_back_has_their_score():
    ann, bob = people(2)
    win(room := gathered(ann, bob), ann, bob)
    membership.leave(room_id=room.pk, user=ann)
    assert evening(room) == {ann.name: 1, bob.name: 0}

    membership.enter(room_id=room.pk, user=ann)

    assert all_time(room) == {ann.name: 1, bob.name: 0}


def test_a_removed_members_name_is_in_no_table():
    ann, bob = people(2)
    win(room := gathered(ann, bob), ann, bob)

    hosting.remove(room_id=room.pk, user=ann, member_id=room.members.get(user=bob).pk)

    assert evening(room) == all_time(room) == {ann.name: 1}


def test_members_see_the_all_time_table_and_the_replays_and_visitors_do_not(client):
    ann, bob = people(2)
    win(room := gathered(ann, bob), ann, bob, times=21)
    path = f"{room.get_absolute_url()}games/"

    first, second = (as_user(bob).get(path, {"page": number}).text for number in (1, 2))

    assert 'data-wins="21"' in first
    assert (first.count("/replay/"), second.count("/replay/")) == (20, 1)
    assert f"/m/{fresh(room).match.code}/replay/" in first
    assert client.get(path).url == room.get_absolute_url()


def test_the_page_makes_as_many_queries_for_twelve_as_for_seven():
    def queries(size):
        users = people(size)
        deal(room := gathered(*users), users[0])
        browser = as_user(users[0])
        browser.get(room.get_absolute_url())
        return len(queries_for(browser, room.get_absolute_url()))

    assert queries(12) == queries(7)


@pytest.mark.django_db(transaction=True)
def test_a_server_killed_between_games_loses_no_score(server):
    ann, bob = people(2)
    room = gathered(ann, bob, present=False)
    match = deal(room, ann)
    page = server.socket(room, ann)
    post(server, f"/m/{match.code}/resign/", bob)
    page.until('data-state="finished"')

    server.kill()
    server.start()

    assert evening(room) == {ann.name: 1, bob.name: 0}
    pages = [server.socket(room, user) for user in (ann, bob)]
    eventually(lambda: len(roster(room).connected) == len(pages))
    for user in (ann, bob):
        post(server, f"{room.get_absolute_url()}ready/", user)
    assert [seat.earlier_wins for seat in now_at(fresh(room).match).seats] == [1, 0]


def post(server, path, user):
    token = "a" * 32
    headers = {"Cookie": f"{cookies_of(user)}; csrftoken={token}", "X-CSRFToken": token}
    with urlopen(Request(server.url + path, b"", headers)) as answer:
        assert answer.status == 200
