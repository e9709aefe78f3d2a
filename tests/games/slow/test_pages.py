import re
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from accounts import user_data
from games.demo.filling import fill
from games.demo.slow_matches import add_slow_matches
from games.inbox.models import Notification
from games.lobby import own_matches, rematch
from games.matches import clocks
from games.matches.presence import Shard
from games.models import Match
from games.models.time_controls import DAY
from games.moderation.models import Case
from games.moderation.services import reports
from games.table import states
from tests.matches import advance, as_user, dealt, now_at, people, person, play_out, waiting
from tests.path import begin
from tests.queries import steps_for

pytestmark = pytest.mark.django_db


def get(user, match, part=""):
    client = as_user(user)
    client.cookies.load({"django_language": "en", "zone": "America/Toronto"})
    return client.get(match.get_absolute_url() + part).text


def missed(user, match):
    return [int(move) for move in re.findall(r'data-move="(\d+)"', get(user, match, "missed/"))]


def test_the_deadline_is_in_the_readers_zone_and_nothing_counts_seconds(wait):
    sara, nima = people(2)
    page = get(nima, dealt(sara, nima, clock=DAY))
    assert "Until 26 Dec 2026, 07:00" in page
    assert "data-deadline" not in page


@pytest.mark.parametrize(("clock", "away"), [(DAY, ""), (30, "0 1")])
def test_nobody_is_shown_as_offline(clock, away):
    sara, nima = people(2)
    assert f'data-away="{away}"' in get(sara, dealt(sara, nima, clock=clock))


def test_nobody_is_shown_as_gone_from_a_rematch():
    sara, nima = people(2)
    new = rematch.rematch(match_id=play_out(dealt(sara, nima, clock=DAY)).pk, user=sara)
    assert "has gone" not in get(sara, new)


def test_the_home_page_lists_ones_turns_first_and_the_most_urgent_of_them_first(wait, monkeypatch):
    sara = person()
    later, sooner = (dealt(sara, person(), clock=days * DAY) for days in (3, 1))
    wait(1)
    theirs = dealt(person(), sara, clock=DAY)
    for _ in range(2):
        wait(1)
        newest = waiting(sara)
    monkeypatch.setattr(own_matches, "MOST_SHOWN", 4)
    home, everything = (
        re.findall(r'href="/m/(\w+)/"', as_user(sara).get(path).text) for path in ("/", "/matches/")
    )
    assert everything == [match.code for match in (sooner, later, newest, theirs)]
    assert home == everything[:3]


def test_after_a_move_the_next_slow_match_is_offered():
    sara, nima = people(2)
    first, second = dealt(sara, nima, clock=DAY), dealt(sara, nima, clock=DAY)
    dealt(sara, bots=1)
    assert "next-match" not in get(sara, first, "deadline/")
    advance(first, 1)
    assert f'href="/m/{second.code}/"' in get(sara, first, "deadline/")
    assert second.code not in get(None, first, "deadline/")
    advance(second, 1)
    assert "next-match" not in get(sara, second, "deadline/")


def test_a_player_missed_every_move_since_their_own_last_one(wait):
    sara, nima, kian = people(3)
    match = dealt(sara, nima, kian, clock=DAY)
    assert missed(sara, match) == []
    advance(match, 3)
    assert [missed(user, match) for user in (sara, nima, kian, None)] == [[1, 2], [2], [], []]
    wait(DAY)
    assert missed(sara, match) == [1, 2, 3]


def test_missed_moves_show_nobodys_cards():
    sara, nima = people(2)
    match = dealt(sara, nima, clock=DAY)
    advance(match, 2)
    tables_shown = get(sara, match, "missed/")
    assert "data-pig" in tables_shown
    assert not re.search("data-card|open-hand", tables_shown)


def test_moderators_are_not_hurried_to_a_slow_table():
    sara, nima = people(2)
    cases = [
        reports.report(
            reporter=sara,
            player=nima,
            kind=Case.Kind.STALLING,
            match=dealt(sara, nima, clock=clock),
        )
        for clock in (DAY, None)
    ]
    desk = as_user(person(is_staff=True)).get("/admin/").context
    assert (list(desk["cases"]), desk["live"]) == (cases[::-1], 1)


def test_fill_keeps_to_the_limit_of_slow_matches():
    with pytest.raises(CommandError, match="at most"):
        call_command("fill", players=2, matches=0, slow=21)
    call_command("fill", players=2, matches=0, slow=20, stdout=StringIO())
    assert Match.objects.playing().count() == 20


def test_filled_slow_matches_can_be_played_and_are_not_due(wait):
    fill(players=4, matches=0, slow_matches=10)
    wait(0)
    assert Notification.objects.filter(kind_name="your_turn").count() == 10
    for match in Match.objects.all():
        assert Notification.objects.get(match=match).user_id == match.user_id_on_turn
        advance(match, 1)
        assert Notification.objects.get(match=match).user_id == now_at(match).match.user_id_on_turn
    wait(3 * DAY)
    assert all(now_at(match).moved_by[-1] == "clock" for match in Match.objects.all())


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's engine.")
@pytest.mark.parametrize("state", Match.UNFINISHED)
def test_other_peoples_slow_matches_cost_the_database_nothing(state):
    crowd, sara = fill(players=100, matches=0), person("sara")
    match, client = dealt(sara, person(), clock=DAY), as_user(sara)
    paths = ["/", "/inbox/", "/players/sara/", "/accounts/delete/", match.get_absolute_url()]
    actions = {path: lambda path=path: client.get(path) for path in paths} | {
        "move": lambda: advance(match, 1),
        "quick match": lambda: client.post("/play/quick/"),
        "new table": lambda: waiting(sara, clock=DAY),
        "timekeeper": lambda: clocks.upcoming(until=timezone.now(), shard=Shard()),
        "sweep": lambda: states.versions(
            shown_by="", changed_since=timezone.now(), also=[match.pk]
        ),
        "housekeeping": user_data.clear_old_rows,
        "stage": lambda: begin(person(), 1),
    }
    before = {name: steps_for(action) for name, action in actions.items()}

    add_slow_matches(crowd, 1000, Random(0))
    Match.objects.filter(host__in=crowd).update(state=state)

    more = {name: steps_for(action) - before[name] for name, action in actions.items()}
    assert {name: steps for name, steps in more.items() if steps >= 1000} == {}
