import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Sanction
from accounts.services import create_guest
from accounts.user_data import delete_account
from games import ratings
from games.matches import endings, leaving
from games.models import Rating
from games.players import standings
from tests.matches import dealt, people, person, play_out, quick

pytestmark = pytest.mark.django_db
INPUTS = json.loads((Path(__file__).parents[2] / "data/persian_inputs.json").read_text())


def beat(winner, loser, start=quick, **table):
    match = start(winner, loser, **table)
    leaving.resign(match_id=match.pk, user=loser)
    match.refresh_from_db()
    return match


def rated(points, matches=10):
    return Rating.objects.create(user=person(), points=points, matches=matches).user


def board(client, **query):
    return client.get("/leaderboard/", query).context["board"]


def profile(client, user):
    return client.get(reverse("player", args=[user.username]))


def found(client, text):
    return [user.username for user in client.get("/players/", {"q": text}).context["found"]]


def test_an_empty_board_offers_its_three_steps_and_shows_who_is_new(client):
    person("سارا")
    page = client.get("/leaderboard/").text

    assert page.count("هنوز خالی است") == 3
    assert '<bdi translate="no">سارا</bdi>' in page


def test_one_rated_match_puts_both_players_on_a_small_board_as_provisional(client):
    sara, nima = people(2)
    beat(nima, sara)

    lines = board(client).lines

    assert [(line.rank, line.user, line.wins) for line in lines] == [(1, nima, 1), (2, sara, 0)]
    assert all(line.provisional for line in lines)


def test_provisional_ratings_leave_the_board_once_ten_have_settled(client):
    lucky, settled = rated(2000, matches=2), [rated(1600 - n) for n in range(9)]
    assert board(client).lines[0].user == lucky

    settled.append(rated(1400))
    client.force_login(lucky)

    assert [line.user for line in board(client).lines] == settled
    assert board(client).own.user == lucky


def test_equal_ratings_share_a_rank(client):
    for points in (1500, 1600, 1500, 1400):
        rated(points)
    assert [line.rank for line in board(client).lines] == [1, 2, 2, 4]


def test_whoever_is_below_a_full_board_sees_how_far(client, monkeypatch):
    monkeypatch.setattr(standings, "SHOWN", 2)
    first, _, last = rated(1700), rated(1600), rated(1580)
    client.force_login(last)
    assert board(client).gap == 21

    client.force_login(first)
    assert board(client).own is None


@pytest.mark.parametrize("period", ["", "week"])
def test_the_deleted_and_the_banned_are_off_the_board_until_the_ban_ends(client, period):
    gone, banned, third = people(3)
    beat(gone, third)
    beat(banned, third)
    delete_account(user=gone)
    ban = Sanction.objects.create(user=banned, kind="ban", reason="Abuse")
    assert [line.user for line in board(client, period=period).lines] == [third]

    ban.expires_at = timezone.now()
    ban.save()
    assert [line.user for line in board(client, period=period).lines] == [banned, third]


def test_the_week_begins_at_midnight_before_saturday_in_tehran(client, time_machine):
    sara, nima = people(2)
    time_machine.move_to("2026-12-25 23:59 +03:30", tick=False)
    beat(sara, nima)
    assert [line.user for line in board(client, period="week").lines] == [sara, nima]

    time_machine.shift(timedelta(minutes=2))
    assert board(client, period="week").lines == []
    beat(nima, sara)
    lines = board(client, period="week").lines
    assert [(line.user, line.matches) for line in lines] == [(nima, 1), (sara, 1)]


def test_an_annulled_match_puts_nobody_on_a_board(client):
    ratings.annul(match=beat(*people(2)))
    assert board(client).lines == board(client, period="week").lines == []


@pytest.mark.parametrize(("name", "spelling"), INPUTS["same_account"])
def test_any_spelling_finds_a_player_and_opens_their_profile(client, name, spelling):
    user = person(name)
    assert found(client, spelling) == [name]
    assert client.get(reverse("player", args=[spelling])).context["player"] == user


def test_a_search_gives_the_name_itself_then_names_that_start_so_by_the_alphabet(client):
    for name in ("مهسا", "سایه", "ساپ", "ساکت", "سات", "سا", "نیما"):
        person(name)
    create_guest(name="سارا")
    assert found(client, "سا") == ["سا", "ساپ", "سات", "ساکت", "سایه", "مهسا"]


def test_a_search_forgives_a_missing_cap_and_takes_wildcards_as_text(client):
    person("آرش")
    assert found(client, "ارش") == ["آرش"]
    assert found(client, "%") == found(client, "_") == []


def test_a_search_shows_what_was_typed_as_text_and_refuses_a_novel(client):
    assert "<script>x" not in client.get("/players/", {"q": "<script>x"}).text
    assert client.get("/players/", {"q": "a\0b"}).status_code == 200
    assert client.get("/players/", {"q": "س" * 61}).status_code == 400


def test_only_accounts_have_profiles(client):
    guest = create_guest(name="سارا")
    for name in ("سارا", guest.username, "\u200c", "س" * 5000):
        assert client.get(reverse("player", args=[name])).status_code == 404


def test_a_profile_counts_wins_by_size_and_matches_finished_and_left(client):
    sara, nima, kian = people(3)
    beat(sara, nima)
    beat(nima, sara)
    of_three = play_out(dealt(sara, nima, kian))
    endings.end_by_moderator(match_id=dealt(sara, nima).pk)
    leaving.resign(match_id=dealt(sara, nima, kian).pk, user=sara)  # It goes on: she may return.
    won_of_three = int(of_three.seats.get(user=sara).place == 1)

    career = profile(client, sara).context["career"]

    assert list(career.by_size.items())[:3] == [
        (2, (1, 1, 1)),
        (3, (1, won_of_three, 0)),
        (4, (0, 0, 0)),
    ]
    assert career.total == (2, 1 + won_of_three, 1)


def test_the_graph_runs_from_the_first_rating_to_the_present_one(client):
    sara, nima = people(2)
    beat(sara, nima)
    beat(sara, nima)

    graph = profile(client, sara).context["graph"]

    xs, ys = zip(*(map(float, point.split(",")) for point in graph.line.split()), strict=True)
    assert xs == (0, 50, 100)
    assert 100 >= ys[0] > ys[1] > ys[2] >= 0
    assert (graph.lowest, graph.highest) == (1500, ratings.points_of(sara.pk))


def test_head_to_head_counts_only_the_matches_of_those_two(client):
    sara, nima, kian = people(3)
    for winner, loser in [(sara, nima), (sara, nima), (nima, sara), (kian, sara), (nima, kian)]:
        beat(winner, loser)
    places = dict(play_out(dealt(sara, nima, kian)).seats.values_list("user", "place"))
    hers, his = places[sara.pk], places[nima.pk]
    client.force_login(sara)

    versus = profile(client, nima).context["versus"]

    assert versus == (2 + (hers < his), hers == his, 1 + (hers > his))


def test_a_private_match_is_listed_only_to_its_players_and_a_live_one_to_nobody(client):
    sara, nima, stranger = people(3)
    public, private, live = beat(sara, nima), beat(sara, nima, dealt), quick(sara, nima)

    for viewer, sees_private in [(None, False), (stranger, False), (nima, True), (sara, True)]:
        if viewer:
            client.force_login(viewer)
        page = profile(client, sara).text
        assert reverse("replay", args=[public.code]) in page
        assert (private.code in page) == sees_private
        assert live.code not in page


def test_a_profile_offers_to_block_and_then_to_unblock_anyone_but_oneself(client):
    sara, nima = people(2)
    block, unblock = (reverse(f"accounts:{name}", args=[nima.pk]) for name in ("block", "unblock"))
    client.force_login(sara)
    assert block in profile(client, nima).text
    assert "/block/" not in profile(client, sara).text

    client.post(block)

    assert unblock in profile(client, nima).text


def test_anyone_but_the_player_is_offered_to_report_them(client):
    sara, nima = people(2)
    report = reverse("report_player", args=[nima.pk])
    assert report in profile(client, nima).text
    client.force_login(sara)
    assert report in profile(client, nima).text
    client.force_login(nima)
    assert report not in profile(client, nima).text
