from random import Random
from unittest.mock import patch

import pytest
from django.db import transaction
from playwright.sync_api import expect

from games.matches import creation, leaving, tables, turns
from games.models import StoredMove
from games.play import hints
from games.rules import Card, Exchange, Play, move_to_json
from tests.browser.axe import violations
from tests.browser.playing import action, has_turn, is_over, make_move, table
from tests.matches import dealt, idle_move, now_at, people, person, step, waiting
from tests.servers import eventually

SCROLLS = """[document.documentElement, document.getElementById("live")].some(
  box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)"""
OVERFLOWING = """[...document.querySelectorAll("[data-lesson]")].filter((lesson, _, all) => {
  all.forEach(one => one.hidden = one !== lesson);
  return lesson.offsetHeight > lesson.parentElement.clientHeight;
}).map(lesson => lesson.dataset.lesson)"""


def lesson(page):
    return page.locator("[data-lesson]:visible").get_attribute("data-lesson")


def read_lessons(page):
    read = []
    while page.is_visible("#next-lesson"):
        read.append(lesson(page))
        page.tap("#next-lesson")
    return read


def test_the_guided_match_teaches_each_card_once_as_it_comes_up(phone):
    page = phone("/")
    page.tap("#learn")
    page.wait_for_url("**/m/*/")
    expect(page.locator("#coach")).to_contain_text("هر پنج تا را گِلی کن")
    assert not [v for v in violations(page) if v["impact"] != "minor"]
    read, met = [], set()

    for _ in range(4):  # Too few for anyone to win.
        eventually(lambda: has_turn(page))
        read += read_lessons(page)
        met |= {card.get_attribute("data-card") for card in page.locator("[data-card]").all()}
        moves = page.locator(".log li").all()
        met |= {move.get_attribute("data-play").split()[0] for move in moves}
        assert met <= {"exchange" if one == "stuck" else one for one in read}
        assert not page.evaluate(SCROLLS)
        make_move(page)

    assert read[:2] == ["goal", "turn"]
    assert len(read) == len(set(read))
    assert set(read) - met <= {"goal", "turn", "stuck", "rain", "danger", "nearly"}


@pytest.mark.parametrize("language", ["fa", "en"])
def test_a_tapped_card_is_explained_and_the_coach_goes_when_the_match_does(phone, language):
    sara = person()
    page = phone("/rules/", sara, language=language)
    page.tap("#learn")
    page.wait_for_url("**/m/*/")
    card = page.locator("[data-card]").last
    card.tap()
    assert lesson(page) == card.get_attribute("data-card")

    page.reload()
    expect(page.locator("[data-lesson=turn]")).to_be_visible()  # The goal is not taught again.
    assert page.evaluate(OVERFLOWING) == []

    leaving.resign(match_id=sara.seats.get().match_id, user=sara)
    eventually(lambda: is_over(page))
    expect(page.locator("#coach")).to_be_hidden()
    expect(page.locator("#hint")).to_be_hidden()


def guided(user, monkeypatch):
    """A guided match in which nobody starts with rain, and the learner has mud to play."""
    monkeypatch.setattr(creation, "new_seed", lambda: Random(1).randbytes(32))
    match = tables.play_guided(user=user)
    hands = [now_at(match).view(seat).hand for seat in (0, 1)]
    assert hands[0].count(Card.MUD) > 1
    assert Card.RAIN not in hands[0] + hands[1]
    return match


def move_both(match, mine=None):
    """The learner moves and the bot exchanges, before its own time to move comes."""
    with transaction.atomic():
        step(match, mine or idle_move(match))
        with patch.object(turns, "choose_move", return_value=idle_move(match)):
            step(match)


def test_the_bots_exchange_does_not_tell_the_learner_that_nothing_can_be_played(phone, monkeypatch):
    sara = person()
    match = guided(sara, monkeypatch)
    move_both(match)
    read = read_lessons(phone(match.get_absolute_url(), sara))
    assert ("exchange" in read, "stuck" in read) == (True, False)


def test_rain_is_taught_with_the_first_muddy_pig_though_nobody_has_the_card(phone, monkeypatch):
    sara = person()
    match = guided(sara, monkeypatch)
    page = phone(match.get_absolute_url(), sara)
    move_both(match, Play(Card.MUD, 0, 0))
    expect(page.locator("[data-lesson=rain]")).to_be_visible()
    expect(page.locator("[data-card=rain]")).to_have_count(0)


def test_a_hint_to_play_a_card_ends_an_exchange_and_is_not_shown_during_one(phone):
    sara = person()
    page = phone(dealt(sara, bots=5, seed=3).get_absolute_url(), sara)
    action(page, "exchange").tap()
    page.tap("#hint")
    page.tap("[data-card].advised")
    expect(page.locator("[data-pig].advised[data-playable]")).to_be_visible()
    action(page, "exchange").tap()
    expect(page.locator("[data-card].advised")).to_have_css("outline-style", "none")


@pytest.mark.parametrize(("seed", "kind"), [(2, Exchange), (3, Play)])
def test_following_the_hints_marks_makes_the_experts_move(phone, seed, kind):
    sara = person()
    match = dealt(sara, bots=5, seed=seed)
    best = hints.hint(snapshot=now_at(match), user=sara)
    assert isinstance(best, kind), "Pick a seed that deals such a hand."
    page = phone(match.get_absolute_url(), sara)

    page.tap("#hint")

    expect(page.locator(".hint")).to_contain_text("نشان‌شده")
    expect(page.locator("#table .reason")).to_be_in_viewport(ratio=1)
    assert not page.evaluate(SCROLLS)
    if kind is Exchange:
        page.tap("[data-action=exchange].advised")
    for card in page.locator("[data-card].advised").all():
        card.tap()
    page.tap("[data-action=confirm]" if kind is Exchange else "[data-pig].advised")
    expect(table(page)).not_to_have_attribute("data-move", "0")
    assert StoredMove.objects.get(number=1).move == move_to_json(best)
    expect(page.locator(".advised, #table .reason")).to_have_count(0)


def test_the_hint_button_comes_with_a_deal_among_bots_and_never_among_people(phone):
    sara, nima = people(2)
    page = phone(waiting(sara, bots=1).get_absolute_url(), sara)
    expect(page.locator("#hint")).to_be_hidden()
    action(page, "start").tap()
    expect(page.locator("#hint")).to_be_visible()

    page.goto(dealt(sara, nima, bots=1).get_absolute_url())
    expect(page.locator(".my-turn")).to_be_visible()
    expect(page.locator("#hint")).to_be_hidden()
