"""A room's code is its key, and its hands are as hidden as any table's."""

import pytest

from games.rooms import hosting, membership
from tests.finished import reviewed
from tests.matches import as_user, now_at, people, person, play_out
from tests.rooms import deal, gathered, member

pytestmark = pytest.mark.django_db
OF_A_MATCH = ("", "poll/", "panel/", "chat/", "moves/", "qr.svg", "people/", "replay/", "fair/")
OF_A_FINISHED_MATCH = (*OF_A_MATCH, "record.json", "review/", "review.json", "review/verdict/")


def test_nothing_about_a_match_gives_its_rooms_code_or_name_to_anyone_else():
    host, left, removed, _stays = users = people(4)
    room = gathered(*users)
    hosting.rename(room_id=room.pk, user=host, name="Fridays")
    match = deal(room, host)
    membership.leave(room_id=room.pk, user=left)
    hosting.remove(room_id=room.pk, user=host, member_id=member(room, removed).pk)

    def assert_nothing_leaks(parts):
        paths = [f"/m/{match.code}/{part}" for part in parts]
        paths += ["/", "/inbox/", "/replays/", f"/players/{host.username}/", room.members_url]
        for viewer in (None, person(), left, removed):
            for path in paths:
                answer = as_user(viewer).get(path)
                sent = f"{answer.headers}{answer.getvalue()}"
                assert room.code not in sent, path
                assert "Fridays" not in sent, path

    assert_nothing_leaks(OF_A_MATCH)
    reviewed(play_out(match))
    assert_nothing_leaks(OF_A_FINISHED_MATCH)
    assert as_user(host).get(match.get_absolute_url()).url == room.get_absolute_url()
    for part in ("replay/", "record.json", "review/"):  # A member may save these, and pass them on.
        assert room.code.encode() not in as_user(host).get(f"/m/{match.code}/{part}").getvalue()


def test_only_a_seat_is_sent_a_hand(live):
    *players, watcher = people(3)
    match = deal(room := gathered(*players), players[0])
    membership.enter(room_id=room.pk, user=watcher)

    for viewer, hand in ((players[1], now_at(match).view(1).hand), (watcher, ()), (None, ())):
        assert sorted(live.open(room, viewer).saw("data-card")) == sorted(hand)
        for part in ("", "poll/"):
            page = as_user(viewer).get(f"{room.get_absolute_url()}{part}").text
            assert page.count("data-card=") == len(hand)
