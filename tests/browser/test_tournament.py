import re
from collections import Counter
from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.models import Match, Presence
from games.rules.reader import read_record
from games.tournaments.models import Tournament
from tests.browser.axe import violations
from tests.browser.playing import action, play, table
from tests.games.tournaments.evenings import (
    guests,
    matches_of,
    opened,
    started,
)
from tests.matches import now_at, person
from tests.servers import eventually

TELEVISION = {"viewport": {"width": 1920, "height": 1080}, "is_mobile": False, "has_touch": False}
NO_SOCKETS = "delete window.WebSocket"
GUEST_MARK = " (مهمان)"
AT_A_TABLE = re.compile(r"/m/\w+/$")


def hurry(stage):
    """Skip the wait for the roll call, or the break."""
    eventually(lambda: Tournament.objects.filter(stage=stage).update(due_at=timezone.now()))


def hold_the_roll_call():
    """So that a slow test machine makes no no-shows."""
    arriving = Tournament.objects.filter(stage="arriving")
    eventually(lambda: arriving.update(due_at=timezone.now() + timedelta(hours=1)))


def sit_down(phone, match, user):
    """Someone has to be there, or the bots that replace no-shows end the match within seconds."""
    phone(match.get_absolute_url(), user)
    eventually(lambda: match.presences.filter(user=user).exists())


def join(page, name):
    page.fill("[name=name]", name)
    action(page, "join").tap()
    expect(page.locator("#joined")).to_be_visible()
    return page


def play_round(tournament, pages):
    """Each page goes to its table and back with no tap. Those at one table play together."""
    for page in pages:
        expect(page).to_have_url(AT_A_TABLE)
    for url in {page.url for page in pages}:
        play(*(page for page in pages if page.url == url))
    for page in pages:
        expect(page).to_have_url(re.compile(tournament.get_absolute_url()))


def points_from_the_records(page):
    points = Counter()
    for match in Match.objects.all():
        record = read_record(page.request.get(f"{match.get_absolute_url()}record.json").text())
        assert record.replay().over
        places = zip(record.players, record.ended.places, strict=True)
        first = [player.name.removesuffix(GUEST_MARK) for player, place in places if place == 1]
        points.update(dict.fromkeys(first, Fraction(len(record.players), len(first))))
    return points


@pytest.mark.timeout(900)
def test_an_evening_of_three_rounds(phone):
    organiser = phone("/tournaments/new/", person("teacher"), language="en")
    organiser.fill("[name=name]", "Class 5B")
    organiser.locator("label:has([name=size][value='2'])").tap()
    organiser.select_option("[name=clock]", "60")
    organiser.locator("main [type=submit]").tap()
    expect(action(organiser, "start")).to_be_visible()
    tournament = Tournament.objects.get()
    link = tournament.get_absolute_url()
    screen = phone(f"{link}screen/", **TELEVISION)

    sara = phone("/join/")
    sara.fill("[name=code]", screen.inner_text("[data-spoken-code]"))
    sara.press("[name=code]", "Enter")
    join(sara, "سارا")
    nima = join(phone(link, script=NO_SOCKETS), "نیما")
    mina = join(phone(link), "مینا")
    absent = join(phone(link), "آرش")
    absent.goto("about:blank")
    expect(screen.locator(".named li")).to_have_count(4)
    assert violations(organiser) == violations(sara) == violations(screen) == []

    action(organiser, "start").tap()
    hold_the_roll_call()
    expect(screen.locator(".small-tables > li")).to_have_count(2)
    for page in (sara, nima, mina):
        expect(table(page)).to_be_visible()
    late = join(phone(link), "پریسا")
    eventually(lambda: Presence.objects.exclude(match=None).values("user").distinct().count() == 3)
    hurry("arriving")
    expect(screen.locator(".small-seat.left")).to_contain_text("آرش")
    expect(screen.locator("[data-card]")).to_have_count(0)
    play_round(tournament, [sara, nima, mina])

    hurry("break")
    hold_the_roll_call()
    pages = [sara, nima, mina, late]
    for page in pages:
        expect(page).to_have_url(AT_A_TABLE)
    absent.goto(link)
    absent.locator("#away button").tap()
    play_round(tournament, pages)

    hurry("break")
    hold_the_roll_call()
    play_round(tournament, [*pages, absent])

    points = points_from_the_records(sara)
    assert points.total() == 4 + 4 + 5
    for page in (screen, sara):
        expect(page.locator("#podium")).to_be_visible()
        podium = {
            name.strip(): Fraction(re.search(r"\d+", step.locator(".step small").inner_text())[0])
            for step in page.locator("#podium > li").all()
            for name in step.locator(".who").all_inner_texts()
        }
        assert len(podium) >= 3
        assert podium == {name: points[name] for name in podium}
        assert all(points[name] <= min(podium.values()) for name in points.keys() - podium)
        assert violations(page) == []


def test_a_no_show_who_comes_takes_their_seat_from_the_bot(phone):
    late, punctual = guests(2)
    tournament = opened(late, punctual, clock=60)
    waiting = phone(tournament.get_absolute_url(), punctual)
    [match] = matches_of(started(tournament))
    hold_the_roll_call()
    expect(table(waiting)).to_be_visible()
    eventually(lambda: match.presences.exists())
    hurry("arriving")
    eventually(lambda: now_at(match).seat_of(late).played_by_bot)

    page = phone(tournament.get_absolute_url(), late)

    eventually(lambda: page.wait_for_timeout(50) or not now_at(match).seat_of(late).has_left)
    play(waiting, page, turns=2)
    waiting.go_back()  # Back does not bounce forward again.
    expect(waiting.locator("#to-table")).to_be_visible()


def test_a_table_that_connects_just_after_the_roll_call_is_not_called_away(phone):
    slow, other = guests(2)
    [match] = matches_of(started(opened(slow, other, clock=60)))
    hold_the_roll_call()
    sit_down(phone, match, other)
    page = phone(None, slow, script=NO_SOCKETS, rough=True)
    held = []
    page.route("**/poll/**", lambda route: route.abort())
    page.route("**/take-seat/", lambda route: held.append(route))
    page.goto(match.get_absolute_url())
    hurry("arriving")
    eventually(lambda: now_at(match).seat_of(slow).played_by_bot)
    pages_opened = []
    page.on("request", lambda sent: sent.is_navigation_request() and pages_opened.append(sent.url))

    page.unroute("**/poll/**")
    eventually(lambda: page.wait_for_timeout(50) or pages_opened or page.locator(".call").count())
    page.wait_for_timeout(500)

    assert pages_opened == []
    eventually(lambda: page.wait_for_timeout(50) or held)[0].continue_()
    expect(page.locator("[data-card]")).to_have_count(3)


def test_a_no_show_whose_request_for_the_seat_is_lost_takes_it_with_a_tap(phone):
    late, other = guests(2)
    [match] = matches_of(started(opened(late, other, clock=60)))
    hold_the_roll_call()
    sit_down(phone, match, other)
    hurry("arriving")
    eventually(lambda: now_at(match).seat_of(late).played_by_bot)
    page = phone(None, late, rough=True)
    page.route("**/take-seat/", lambda route: route.abort())
    page.goto(match.get_absolute_url())

    action(page, "come-back").tap()

    expect(page.locator("[data-card]")).to_have_count(3)


def test_the_big_screen_has_room_for_a_few_large_tables(phone):
    tournament = started(opened(*guests(13), size=4))  # Tables of 5, 4 and 4.
    screen = phone(f"{tournament.get_absolute_url()}screen/", **TELEVISION)

    room = screen.locator(".small-tables").bounding_box()
    boxes = [one.bounding_box() for one in screen.locator(".small-tables > li").all()]

    assert len(boxes) == 3
    assert min(box["y"] for box in boxes) >= room["y"]
    assert max(box["y"] + box["height"] for box in boxes) <= room["y"] + room["height"]


@pytest.mark.parametrize("path", ["/", "/rules/"])
def test_a_round_fetches_a_player_from_another_page(phone, path):
    wanderer, other = person(), person()
    tournament = opened(wanderer, other, clock=60)
    page = phone(path, wanderer)
    [match] = matches_of(started(tournament))
    hold_the_roll_call()
    sit_down(phone, match, other)

    hurry("arriving")

    expect(page).to_have_url(AT_A_TABLE)


def test_a_guest_whose_phone_died_gets_their_seat_back_on_another(phone):
    sara, nima = guests(2)
    tournament = started(opened(sara, nima, clock=60, rounds=1))
    organiser = phone(tournament.get_absolute_url(), tournament.organiser)
    other = phone(matches_of(tournament)[0].get_absolute_url(), nima)
    screen = phone(f"{tournament.get_absolute_url()}screen/", **TELEVISION)
    borrowed = phone("/join/")

    borrowed.fill("[name=code]", screen.inner_text("[data-spoken-code]"))
    borrowed.press("[name=code]", "Enter")
    borrowed.locator("#reclaim summary").tap()
    borrowed.select_option("#claimed", label=sara.guest_name)
    borrowed.locator("#reclaim button").tap()
    action(organiser, "approve").tap()

    expect(borrowed).to_have_url(AT_A_TABLE)
    play(borrowed, other, turns=2)
