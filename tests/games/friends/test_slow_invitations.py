import pytest

from games.friends import invitations
from games.models import Match, Member, Room
from games.models.time_controls import DAY
from games.rooms import hosting
from tests import rooms
from tests.friends import befriend, told
from tests.games.friends.test_room_invitations import seen
from tests.matches import in_english, people, person, play_out

pytestmark = pytest.mark.django_db


@pytest.fixture
def sara():
    return person("Sara")


def slow_from(room, host, *others, **fields):
    chosen = list(room.members.filter(user__in=others).values_list("pk", flat=True))
    return in_english(host).post(
        f"/r/{room.code}/slow/", {"players": chosen, "clock": DAY} | fields
    )


def test_a_slow_match_from_a_room_runs_beside_it_and_reveals_nothing_of_it(sara):
    aunt, cousin, other = rooms.guest("Aunt"), person(), person()
    room = rooms.gathered(sara, aunt, cousin, other)
    hosting.rename(room_id=room.pk, user=sara, name="Fridays")

    opened = slow_from(room, aunt, sara, cousin, ruleset="pretty")

    match = Match.objects.get()
    assert (opened.url, match.size, match.ruleset) == (match.get_absolute_url(), 3, "pretty")
    assert [told(user) for user in (sara, cousin, other)] == [["invitation"], ["invitation"], []]
    invitations.decline(match_id=match.pk, user=cousin)
    invitations.invite(match=match, host=aunt, player=cousin)
    for user in (sara, cousin):
        invitations.accept(match_id=match.pk, user=user)
    in_english(sara).post(f"{opened.url}start/", {"seats_seen": 3})
    play_out(match)
    for shown in (seen(sara, match), seen(None, match), seen(None, f"{opened.url}record.json")):
        assert not [one for one in (room.code, str(room.reference), "Fridays") if one in shown]
    assert (rooms.fresh(room).games, Member.objects.filter(games__gt=0).exists()) == (0, False)


def test_a_slow_match_that_makes_no_sense_gets_a_message(sara):
    room = rooms.gathered(sara, *(others := people(4)))
    outsider = rooms.member(rooms.gathered(stranger := person()), stranger)
    assert "Choose who" in slow_from(room, sara).text
    assert "4 players at most" in slow_from(room, sara, *others, ruleset="pretty").text
    assert slow_from(room, sara, sara).status_code == 400
    assert slow_from(room, sara, players=[outsider.pk]).status_code == 400
    assert slow_from(room, sara, others[0], clock=30).status_code == 400
    assert slow_from(room, stranger, sara).status_code == 403
    assert not Match.objects.exists()


def test_a_friend_is_invited_to_a_slow_match_from_the_list_or_their_profile(sara):
    nima = befriend(sara, person("Nima"))
    form = f"/friends/{nima.pk}/slow/"
    assert form in seen(sara, "/friends/")
    assert form in seen(sara, "/players/Nima/")
    assert "3 days a move" in seen(sara, form)
    assert [in_english(one).get(form).status_code for one in (person(), None)] == [404, 404]
    assert (
        in_english(person()).post(f"/friends/{nima.pk}/invite/slow/", {"clock": DAY}).status_code
        == 403
    )

    in_english(sara).post(f"/friends/{nima.pk}/invite/slow/", {"clock": 3 * DAY})

    assert "slow match: 3 days a move. (Classic)" in seen(nima, "/inbox/")
    assert (Match.objects.get().kept_seats, Room.objects.exists()) == (1, False)
