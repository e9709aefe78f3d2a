import re
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest
from django.db import connection

from accounts.services import create_guest, set_blocked
from games import ratings
from games.demo.scene import keep_bots_playing
from games.matches import history
from games.matches.history import PAGE_SIZE
from games.models import Match, Seat
from tests.matches import as_user, dealt, in_english, people, person, play_out, quick
from tests.queries import queries_for

pytestmark = pytest.mark.django_db

MORNING = datetime(2026, 12, 25, 6, tzinfo=UTC)  # 1405/10/04


def finished(*users, public=True, at=MORNING):
    """Only what a list reads."""
    match = Match.objects.create(
        state="finished", size=len(users), public=public, ended_at=at, end_reason="won"
    )
    Seat.objects.bulk_create(
        Seat(match=match, index=index, user=user, place=min(index + 1, 2))
        for index, user in enumerate(users)
    )
    return match.code


def codes(page):
    return re.findall(r'href="/m/(\w+)/replay/"', page)


def listed(client, **query):
    return codes(client.get("/replays/", query).text)


def follow(client, page, rel):
    link = re.search(f'rel="{rel}" href="([^"]*)"', page)
    return link and client.get(f"/replays/{unescape(link[1])}").text


def test_finished_public_matches_are_listed_newest_first(client):
    users = people(2)
    new, old = finished(*users), finished(*users, at=MORNING - timedelta(hours=1))
    finished(*users, public=False)
    dealt(*users, public=True)
    assert listed(client) == [new, old]


def test_a_private_match_is_listed_only_to_its_players(client):
    sara, nima, guest = person("Sara"), person(), create_guest()
    public, private = finished(sara, nima), finished(sara, guest, public=False)

    assert listed(client, player="sara") == [public]
    assert listed(client, mine="on") == []
    client.force_login(nima)
    assert listed(client, player="sara") == listed(client, mine="on") == [public]
    for player in (sara, guest):
        client.force_login(player)
        assert listed(client, player="sara") == [private, public]
    assert listed(client, mine="on") == listed(client, mine="on", player="sara") == [private]


def test_the_filters_take_any_spelling_and_any_digits(client):
    ali, others = person("علی"), people(3)
    duel, trio = finished(ali, others[0]), finished(*others)
    assert listed(client, player=" علي ") == [duel]
    assert listed(client, size="۳") == listed(client, size="٣") == [trio]
    assert listed(client, player="علی", size="3") == []


def test_a_day_is_a_jalali_day_in_tehran(client):
    users, midnight = people(2), datetime(2026, 12, 24, 20, 30, tzinfo=UTC)
    eve = finished(*users, at=midnight - timedelta(seconds=1))
    day = finished(*users, at=midnight)
    morrow = finished(*users, at=midnight + timedelta(days=1))

    assert listed(client, since="۱۴۰۵/۱۰/۰۴", until="١٤٠٥-١٠-٤") == [day]
    assert listed(client, since="1405/10/4") == [morrow, day]
    assert listed(client, until="1405/10/04") == [day, eve]


def test_a_day_needs_no_year_and_is_shown_as_it_was_understood(client, time_machine):
    time_machine.move_to(MORNING + timedelta(days=6))  # 10 Dey
    users = people(2)
    old, new = finished(*users), finished(*users, at=MORNING + timedelta(days=6))

    assert listed(client, since="۱۰ دی") == [new]
    assert (
        listed(client, since="۱ دی", until="۳۰ دی") == listed(client, until="۳۰ دی") == [new, old]
    )
    assert listed(client, since="۱ بهمن", until="۳۰ بهمن") == []
    assert 'value="۱ بهمن ۱۴۰۴"' in client.get("/replays/", {"since": "۱ بهمن"}).text


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_example_of_a_date_is_accepted(client, language):
    client.cookies["django_language"] = language
    example = re.search(r'name="since"[^>]* placeholder="([^"]+)"', client.get("/replays/").text)[1]

    assert "field-error" not in client.get("/replays/", {"since": example}).text
    assert client.get("/replays/", {"since": "?"}).text.count(example) == 3


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"player": "nobody"}, "player"),
        ({"player": "x" * 500}, "player"),
        ({"size": "7"}, "size"),
        ({"size": "two"}, "size"),
        ({"since": "1405/13/01"}, "since"),
        ({"until": "someday\0"}, "until"),
        ({"since": "1405/10/04", "until": "1405/10/03"}, "until"),
    ],
)
def test_a_filter_that_makes_no_sense_gets_a_message_beside_its_field(client, query, field):
    finished(*people(2))
    page = client.get("/replays/", query).text
    ((named, message),) = re.findall(r'id="id_(\w+)_error" role="alert">(.*?)</p>', page)
    assert named == field
    assert not re.search("[a-z]", message)  # It is in Persian.
    assert codes(page) == []


def test_a_page_that_does_not_exist_says_so(client):
    client.cookies["django_language"] = "en"
    for start in ("nosuchmatch", dealt(*people(2)).code):
        assert "does not exist" in client.get("/replays/", {"before": start}).text


def test_pages_hold_each_match_once_in_both_directions_and_keep_the_filters(client):
    users, count = people(3), 2 * PAGE_SIZE + 5
    # Several end at one moment, across the edges of the pages.
    duels = [finished(*users[:2], at=MORNING + timedelta(seconds=n // 7)) for n in range(count)]
    finished(*users)

    pages = [client.get("/replays/", {"size": 2}).text]
    finished(*users[:2], at=MORNING + timedelta(hours=1))  # A newcomer shifts nothing.
    while page := follow(client, pages[-1], "next"):
        pages.append(page)

    assert [code for page in pages for code in codes(page)] == duels[::-1]
    assert codes(follow(client, pages[2], "prev")) == codes(pages[1])
    assert follow(client, pages[0], "prev") is None


@pytest.mark.parametrize(
    "query", [{}, {"mine": "on"}, {"player": "sara", "size": 2, "since": "1405/1/1"}]
)
def test_a_full_list_takes_as_many_queries_as_one_match_and_counts_nothing(client, query):
    sara = person("sara")
    client.force_login(sara)

    def queries_after_adding(matches):
        for _ in range(matches):
            finished(sara, create_guest())
        assert len(listed(client, **query)) == matches
        return queries_for(client, "/replays/", query)

    one, full = queries_after_adding(1), queries_after_adding(PAGE_SIZE)

    assert len(full) == len(one)
    assert not any("COUNT(" in sql for sql in one + full)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics.")
def test_sqlite_reads_each_list_from_the_right_index():
    everyone = history.finished_matches(viewer=None).explain()
    assert "match_lists (state=? AND public=?)" in everyone
    assert "TEMP B-TREE" not in everyone
    assert "(user_id=?)" in history.finished_matches(viewer=None, player=person()).explain()


def test_a_name_that_is_only_part_of_one_gets_suggestions(client):
    person("سارا خانم")
    assert "سارا خانم" in client.get("/replays/", {"player": "سارا"}).text


def test_rated_rows_show_ratings_and_can_be_listed_alone(client):
    users = people(2)
    friendly, rated = finished(*users), play_out(quick(*users))
    ratings.annul(match=(annulled := play_out(quick(*people(2)))))
    rows = in_english().get("/replays/", {"size": 2}).text

    assert codes(rows) == [annulled.code, rated.code, friendly]
    assert sorted(re.findall(r"Rating </span>(\d+)\?", rows)) == sorted(
        str(ratings.points_of(user.pk)) for user in users
    )
    assert listed(client, size=2, rated="on") == [rated.code]
    assert 'name="rated" value="on"' in client.get("/replays/", {"rated": "on"}).text


def test_matches_among_bots_are_not_listed(client):
    keep_bots_playing()
    play_out(Match.objects.get())
    assert listed(client) == []


def test_a_block_hides_the_others_matches_but_not_ones_own():
    sara, nima, other = people(3)
    both, hers, his = finished(sara, nima), finished(sara, other), finished(nima, other)
    set_blocked(user=sara, other=nima, blocked=True)

    assert listed(as_user(sara)) == [hers, both]
    assert listed(as_user(nima)) == [his, both]
    assert listed(as_user(other)) == [his, hers, both]


def test_a_site_with_no_public_match_says_so_and_offers_the_readers_own():
    sara, nima = people(2)
    private = finished(sara, person(), public=False)
    for reader, own in ((sara, [private]), (nima, []), (None, [])):
        page = in_english(reader).get("/replays/").text
        assert "No public match has finished yet." in page
        assert codes(page) == own
