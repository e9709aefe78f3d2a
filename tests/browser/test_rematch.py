from playwright.sync_api import expect

from accounts.services import set_blocked
from games.lobby.rematch import rematch
from games.matches import leaving
from games.models import Ticket
from tests.browser.playing import action, table
from tests.matches import dealt, people


def finished(*users):
    match = dealt(*users)
    for user in users[::-1][: 1 if len(users) == 2 else None]:
        leaving.resign(match_id=match.pk, user=user)
    return match


def test_whoever_waits_sees_that_the_other_has_gone_and_can_find_someone_else(phone):
    users = people(2)
    match = finished(*users)
    sara, nima = (phone(match.get_absolute_url(), user, language="en") for user in users)
    action(sara, "rematch").tap()
    expect(sara.locator("#awaited li")).to_contain_text(f"{users[1].name} still at the table")
    nima.goto("/")
    expect(sara.locator("#awaited li")).to_contain_text("has gone")
    nima.reload()
    expect(action(nima, "continue")).to_contain_text(f"{users[0].name} wants a rematch!")

    sara.tap("#others")

    expect(sara.locator("#search")).to_be_visible()
    assert Ticket.objects.get().user == users[0]
    nima.reload()
    expect(nima.locator("main a[href^='/m/']")).to_have_count(0)


def test_an_offer_that_is_withdrawn_leaves_the_result(phone):
    users = people(2)
    match = finished(*users)
    sara, nima = (phone(match.get_absolute_url(), user, language="en") for user in users)
    action(sara, "rematch").tap()
    expect(nima.locator("#result")).to_contain_text("wants a rematch")
    action(sara, "leave").tap()
    expect(nima.locator("#result")).not_to_contain_text("wants a rematch")
    expect(action(sara, "play-bot")).to_be_visible()


def test_a_blocked_players_offer_is_not_shown(phone):
    sara, nima = people(2)
    match = finished(sara, nima)
    set_blocked(user=nima, other=sara, blocked=True)
    rematch(match_id=match.pk, user=sara)
    page = phone(match.get_absolute_url(), nima, language="en")
    expect(page.locator("#result")).not_to_contain_text("wants a rematch")


def test_the_running_score_is_on_the_table(phone):
    sara, nima = people(2)
    match = finished(sara, nima)
    rematch(match_id=match.pk, user=nima)
    page = phone(match.get_absolute_url(), sara, language="en")
    action(page, "rematch").tap()
    expect(table(page).locator(".seat", has_text="1 win")).to_contain_text(sara.name)
