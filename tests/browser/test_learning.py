import pytest
from playwright.sync_api import expect

from games.models import StoredMove
from games.play import hints
from games.rules import Exchange, Play, move_to_json
from tests.browser.playing import action, table
from tests.matches import dealt, now_at, people, person, waiting

SCROLLS = """[document.documentElement, document.getElementById("live")].some(
  box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)"""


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
