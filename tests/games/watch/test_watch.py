import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Sanction
from accounts.services import set_blocked
from games.demo.scene import keep_bots_playing
from games.models import Match, Rating
from games.models.time_controls import DAY
from games.watch.programme import STALLS_AFTER
from games.watch.views import REMEMBERED
from tests.matches import dealt, idle_move, in_english, now_at, people, person, play_out, step
from tests.picks import candidate, live

pytestmark = pytest.mark.django_db

NEXT = re.compile(r'href="(/watch/\?seen=[\w.]*?(\w+))"')


def programme(count, user=None):
    """The codes of the matches that a viewer meets by skipping."""
    browser, path, shown = in_english(user), "/watch/", []
    while len(shown) < count and (found := NEXT.search(browser.get(path).text)):
        path = found[1]
        shown.append(found[2])
    return shown


def test_a_live_match_is_shown_as_a_spectator_sees_it():
    match = live()
    page = in_english(person()).get("/watch/").text
    assert f'data-socket="/ws/m/{match.code}/"' in page
    assert 'data-me=""' in page
    assert "data-card=" not in page


def test_people_come_before_bots_and_strong_players_first_and_skipping_goes_round():
    Rating.objects.create(user=(strong := person()), points=1900)
    best, usual, alone = live(strong, person()), live(), live(person(), bots=1)
    keep_bots_playing()
    order = [best.code, usual.code, alone.code, Match.objects.latest("pk").code]
    assert programme(2 * REMEMBERED) == order * 4


def test_a_close_game_comes_before_a_lopsided_one():
    close, lopsided = live(), live()
    while not any(pig.dirty for pig in now_at(lopsided).view(None).pigs[0]):
        step(lopsided)
        step(lopsided, idle_move(lopsided))
    assert programme(1) == [close.code]


def test_private_slow_and_stalled_matches_are_never_shown():
    dealt(*people(2))
    play_out(dealt(*people(2)))
    Match.objects.filter(pk=live().pk).update(clock=DAY)
    stalled_at = timezone.now() - STALLS_AFTER - timedelta(seconds=1)
    Match.objects.filter(pk=live().pk).update(turn_started_at=stalled_at)
    assert "The farm is quiet just now" in in_english().get("/watch/").text


def test_nobody_is_shown_their_own_match_or_one_that_a_block_hides():
    sara, nima, rude = people(3)
    match = live(sara, person())
    set_blocked(user=sara, other=rude, blocked=True)
    set_blocked(user=nima, other=sara, blocked=True)
    assert [programme(1, user) for user in (sara, nima, rude)] == [[], [], []]
    assert programme(2, person()) == [match.code] * 2

    play_out(match)
    assert [programme(1, user) for user in (sara, nima, rude)] == [[match.code], [], []]


def test_a_player_whose_name_was_removed_is_not_shown_off():
    live(rude := person(), person())
    Sanction.objects.create(user=rude, kind=Sanction.Kind.RENAME)
    assert programme(1) == []


def test_with_no_live_match_the_picks_take_turns_and_the_page_says_so():
    closest, comeback = candidate(margin=1), candidate(comeback=3)
    assert programme(3) == [closest.code, comeback.code, closest.code]
    page = in_english().get("/watch/").text
    assert "No match is live now" in page
    assert f"/m/{closest.code}/replay/positions/" in page


def test_skipping_the_only_live_match_plays_a_pick_and_then_returns():
    pick, match = candidate(), live()
    assert programme(3) == [match.code, pick.code, match.code]


@pytest.mark.parametrize("seen", ["", "<b>", "۱۲۳\0", "a" * 5000])
def test_a_mangled_address_still_shows_a_match(client, seen):
    match = live()
    link, code = NEXT.search(client.get("/watch/", {"seen": seen}).text).groups()
    assert code == match.code
    assert link.count(".") < REMEMBERED


@pytest.mark.parametrize("path", ["/", "/replays/"])
def test_the_lobby_and_the_replays_link_to_it(client, path):
    live()
    assert 'href="/watch/"' in client.get(path).text
