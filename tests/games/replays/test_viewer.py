import re
from html import unescape

import pytest
from django.urls import reverse

from accounts.services import create_guest
from games.matches import endings, handovers, leaving, tables
from games.models import SeatRequest, StoredMove
from games.replays.positions import BATCH
from games.rules import CLASSIC, SEAT_COUNTS
from tests.finished import ended_after
from tests.matches import dealt, now_at, people, person, play_out, run_out, step, table_html
from tests.queries import queries_for

pytestmark = pytest.mark.django_db


def hook(html, name):
    return re.search(f'<div id="table"[^>]* data-{name}="([^"]*)"', html)[1]


def board(html):
    """The seats, the piles and the last moves, exactly as they were sent."""
    return re.search(r'<div class="seats">(.*)</div>\s*<div class="dock">', html, re.S)[1]


def hand(html):
    return re.findall(r'data-card="(\w+)"', html)


def open_hands(html):
    return [
        re.findall(r'class="card (\w+)"', cards)
        for cards in re.findall(r'<p class="open-hand">(.*?)</p>', html)
    ]


def watch(client, match, **query):
    return client.get(reverse("replay", args=[match.code]), query).text


def every_position(client, match, **query):
    url, positions = reverse("replay_positions", args=[match.code]), {}
    for start in range(0, now_at(match).match.move_count + 1, BATCH):
        positions |= client.get(url, {"move": start, **query}).json()
    return list(positions.values())


def live_tables(match):
    snapshot = now_at(match)
    return [table_html(snapshot, seat, "fa") for seat in range(match.size)]


@pytest.mark.parametrize("size", SEAT_COUNTS)
def test_each_replayed_position_is_what_each_seat_was_shown_live(client, size):
    match = dealt(*people(size), seed=size)
    shown = [live_tables(match)]
    while now_at(match).match.is_playing:
        step(match)
        shown.append(live_tables(match))

    for seat in range(size):
        replayed = every_position(client, match, seat=seat)
        for again, tables_then in zip(replayed, shown, strict=True):
            live = tables_then[seat]
            assert board(again) == board(live)
            for name in ("state", "move", "size", "me"):
                assert hook(again, name) == hook(live, name)
            if hook(live, "state") == "playing":
                assert hand(again) == hand(live)
    assert board(watch(client, match, move=7, seat=1)) == board(shown[7][1])


def test_leaving_coming_back_and_stand_ins_are_replayed_as_they_happened(client):
    users = people(3)
    match, shown = dealt(*users, clock=30), []
    happenings = {
        2: lambda: leaving.resign(match_id=match.pk, user=users[1]),
        6: lambda: leaving.come_back(match_id=match.pk, user=users[1]),
        9: lambda: leaving.resign(match_id=match.pk, user=users[2]),
    }
    for moves in range(12):
        happenings.get(moves, lambda: None)()
        shown.append(live_tables(match)[0])
        (run_out if moves == 0 else step)(match)
    endings.end_by_moderator(match_id=match.pk)

    assert list(map(board, every_position(client, match)[:12])) == list(map(board, shown))
    client.cookies["django_language"] = "en"
    listed = re.findall(r"<li><a data-goes.*", watch(client, match))
    assert [at for at, line in enumerate(listed, 1) if "time ran out" in line] == [1]
    assert [at for at, line in enumerate(listed, 1) if "by a bot" in line] == [5, 12]


def test_a_guest_who_left_is_marked_though_the_seat_was_handed_over_later(client):
    host, guest, returned = person(), create_guest(), create_guest()
    match = dealt(host, guest, person())
    step(match)
    leaving.resign(match_id=match.pk, user=guest)
    step(match)
    handovers.ask_for_seat(match_id=match.pk, user=returned, seat_id=now_at(match).seats[1].pk)
    request = SeatRequest.objects.get()
    handovers.decide(match_id=match.pk, user=host, request_id=request.pk, approve=True)
    leaving.come_back(match_id=match.pk, user=returned)
    endings.end_by_moderator(match_id=match.pk)

    client.cookies["django_language"] = "en"
    marked = ["<small>left</small>" in table for table in every_position(client, match)]
    assert marked == [False, True, False]


def test_a_seat_shows_its_own_hand_only_until_all_are_opened(client):
    match = dealt(*people(3))
    hands = [list(now_at(match).view(seat).hand) for seat in range(3)]
    endings.end_by_moderator(match_id=match.pk)

    closed, opened = watch(client, match, seat=1), watch(client, match, seat=1, hands="open")
    assert (hand(closed), open_hands(closed)) == (hands[1], [])
    assert (hand(opened), open_hands(opened)) == (hands[1], [hands[2], hands[0]])


def test_a_player_watches_from_their_own_seat_unless_the_link_names_another(client):
    users = people(3)
    match = ended_after(1, *users)
    assert hook(watch(client, match), "me") == "0"
    client.force_login(users[2])
    assert hook(watch(client, match), "me") == "2"
    assert hook(watch(client, match, seat="۱"), "me") == "1"
    assert hook(watch(client, match, seat=9), "me") == "2"


def test_a_move_out_of_range_goes_to_the_nearest(client):
    match = ended_after(5, *people(2))
    nearest = {"3": 3, "۳": 3, "٤": 4, " 2 ": 2, "6": 5, "9" * 5000: 5, "-1": 0, "2.9": 3}
    nearest |= dict.fromkeys(["", "abc", "nan", "²x", "\0"], 0)
    for typed, moves in nearest.items():
        assert hook(watch(client, match, move=typed), "move") == str(moves), typed


def test_the_steps_are_links_that_keep_the_viewpoint(client):
    page = watch(client, ended_after(5, *people(2)), move=3, seat=1, hands="open")
    links = dict(re.findall(r'id="(\w+)" data-goes [^>]*?href="([^"]*)"', unescape(page)))
    moves = {"first": 0, "previous": 2, "next": 4, "last": 5}
    assert links == {name: f"?move={move}&seat=1&hands=open" for name, move in moves.items()}


def test_resigned_and_abandoned_matches_have_replays(client):
    client.cookies["django_language"] = "en"
    loser, alone = person(), person()
    resigned, abandoned = dealt(loser, person("Nima")), dealt(alone, bots=2)
    step(abandoned)
    leaving.resign(match_id=resigned.pk, user=loser)
    leaving.resign(match_id=abandoned.pk, user=alone)

    assert '<bdi translate="no">Nima</bdi> won!' in watch(client, resigned)
    page = watch(client, abandoned, move=1)
    assert hook(page, "state") == "finished"
    assert "The match ended without a winner." in page


@pytest.mark.parametrize("name", ["replay", "replay_positions", "record", "fair_deal"])
def test_until_a_match_is_over_it_is_refused_to_everyone(client, name):
    player, moderator = person(), person(is_staff=True, is_superuser=True)
    unstarted = tables.open_table(host=player, size=2, public=True, clock=None, ruleset=CLASSIC)
    playing = dealt(player, person())
    for user in (None, player, moderator):
        if user:
            client.force_login(user)
        for match in (unstarted, playing):
            assert client.get(reverse(name, args=[match.code])).status_code == 403
    assert client.get(reverse(name, args=["nosuchmatch"])).status_code == 404

    endings.end_by_moderator(match_id=playing.pk)
    assert client.get(reverse(name, args=[playing.code])).status_code == 200


def test_the_log_is_read_once_however_far_one_steps(client):
    match = play_out(dealt(*people(2)))
    watch(client, match)
    path = reverse("replay_positions", args=[match.code])
    far, near = (queries_for(client, path, {"move": move}) for move in (match.move_count, 1))
    assert len(far) == len(near)
    assert not any(StoredMove._meta.db_table in sql for sql in far + near)


def test_a_new_name_reaches_a_replay_that_was_watched_before(client):
    guest = create_guest()
    match = ended_after(1, person(), guest)
    assert "Golnar" not in watch(client, match)
    tables.name_guest(guest=guest, name="Golnar")
    assert "Golnar" in watch(client, match)


def test_the_result_screen_leads_to_the_replay(client):
    match = ended_after(1, *people(2))
    assert reverse("replay", args=[match.code]) in client.get(match.get_absolute_url()).text
