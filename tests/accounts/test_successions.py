"""A new identity in the same browser, or at the same seat, is no way around anything."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import blocks, browsers, user_data
from accounts.models import Succession, User
from accounts.sanctions import Sanctioned
from accounts.services import create_guest, set_blocked
from games.chat import services as chat
from games.matches import handovers, leaving, tables
from games.models import SeatRequest
from games.moderation.models import Action
from tests.games.moderation.scenes import (
    DAY,
    browser_of,
    decide,
    fresh,
    moderator,
    quarrel,
    sanctioned,
)
from tests.matches import PASSWORD, dealt, now_at, people, person, waiting

pytestmark = pytest.mark.django_db


def delete(browser):
    browser.post("/accounts/delete/", {"password": PASSWORD, "sure": "on"})
    assert User.objects.filter(kind=User.Kind.DELETED).exists()


def sign_out(browser):
    browser.post("/accounts/logout/")


def sign_out_everywhere_from_another_device(browser):
    user = browser.get("/rules/").wsgi_request.user
    browser_of(user).post("/accounts/logout-everywhere/")
    assert browser.get("/rules/").wsgi_request.user.is_anonymous


every_way_out = pytest.mark.parametrize(
    "way_out", [delete, sign_out, sign_out_everywhere_from_another_device]
)


def register(browser, name):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return browser.post("/accounts/register/", fields)


def join(browser, match, name="Newcomer"):
    return browser.post(f"{match.get_absolute_url()}join/", {"name": name})


def hand_over(match, index, approver):
    asker = create_guest()
    handovers.ask_for_seat(match_id=match.pk, user=asker, seat_id=now_at(match).seats[index].pk)
    request = SeatRequest.objects.get(user=asker)
    handovers.decide(match_id=match.pk, user=approver, request_id=request.pk, approve=True)
    return fresh(asker)


def test_a_blocked_players_messages_stay_hidden_when_they_delete_the_account():
    sara, nima = people(2)
    match = dealt(sara, nima)
    chat.say_text(place=match, user=nima, text="you smell")
    set_blocked(user=sara, other=nima, blocked=True)
    delete(browser_of(nima))
    assert "you smell" not in browser_of(sara).get(match.get_absolute_url()).text


@every_way_out
@pytest.mark.parametrize("with_an_account", [True, False])
def test_a_block_follows_the_browser_without_naming_its_new_player(way_out, with_an_account):
    sara, nima = people(2)
    set_blocked(user=sara, other=nima, blocked=True)
    table, browser = waiting(sara), browser_of(nima)
    way_out(browser)
    if with_an_account:
        register(browser, "Newcomer")

    assert join(browser, table).status_code == 403
    assert "Newcomer" not in browser_of(sara).get("/accounts/settings/").text
    set_blocked(user=sara, other=nima, blocked=False)
    assert join(browser, table).status_code == 302


@every_way_out
def test_a_cooldown_follows_the_browser(way_out):
    leaver = person()
    for _ in range(3):
        leaving.resign(match_id=dealt(leaver, person(), public=True).pk, user=leaver)
    way_out(browser := browser_of(leaver))
    refusal = join(browser, waiting(person(), public=True))
    assert "Earlier players in this browser are counted" in refusal.text


def test_deleting_the_account_during_a_public_match_counts_as_leaving_it():
    leaver = person()
    for _ in range(2):
        leaving.resign(match_id=dealt(leaver, person(), public=True).pk, user=leaver)
    dealt(leaver, person(), public=True)
    delete(browser := browser_of(leaver))
    assert "You left 3 public matches" in join(browser, waiting(person(), public=True)).text


def test_a_removed_guest_cannot_come_back_by_deleting_themselves():
    host, guest = person(), create_guest(name="Nima")
    table = waiting(host, guest)
    tables.remove(match_id=table.pk, user=host, seat_id=now_at(table).seats[1].pk)
    delete(browser := browser_of(guest))
    assert join(browser, table).status_code == 403


@every_way_out
@pytest.mark.parametrize("returns_first", [True, False])
def test_a_case_ends_in_a_ban_that_follows_the_browser(way_out, returns_first):
    case = quarrel(rude := person())
    way_out(browser := browser_of(rude))
    if returns_first:
        register(browser, "Newcomer")

    decide(moderator(), case, Action.BAN, length=DAY)

    assert browser.post("/play/bot/").status_code == 403
    decide(moderator(), rude.sanctions.get(), Action.LIFT)
    assert browser.post("/play/bot/").status_code == 302


def test_a_sister_who_registered_before_the_report_is_spared():
    sign_out(browser := browser_of(brother := person()))
    register(browser, "Sister")
    decide(moderator(), quarrel(brother), Action.BAN, length=DAY)
    assert browser.post("/play/bot/").status_code == 302


def test_an_older_account_that_signs_in_from_the_browser_inherits_nothing():
    sara, nima, mother = people(3)
    set_blocked(user=sara, other=nima, blocked=True)
    delete(browser := browser_of(nima))
    browser.post("/accounts/login/", {"username": mother.username, "password": PASSWORD})
    assert join(browser, waiting(sara)).status_code == 302


def test_nothing_is_remembered_for_longer_than_the_deletion_page_says(time_machine):
    browser = browser_of(person())
    assert "For 30 days" in browser.get("/accounts/delete/").text
    delete(browser)
    cookie = browser.cookies[browsers.COOKIE].value
    time_machine.move_to(timezone.now() + timedelta(days=29))
    register(browser, "Newcomer")
    assert Succession.objects.count() == 1

    time_machine.move_to(timezone.now() + timedelta(days=1, minutes=1))
    (late := browser_of()).cookies[browsers.COOKIE] = cookie
    user_data.clear_old_rows()
    register(late, "Latecomer")
    assert not Succession.objects.exists()


def test_a_forged_cookie_links_nobody():
    (browser := browser_of()).cookies[browsers.COOKIE] = f"{person().pk}-9999999999"
    register(browser, "Newcomer")
    assert not Succession.objects.exists()


@pytest.mark.parametrize(("action", "held_afterwards"), [("dismiss", False), ("ban", True)])
def test_a_reported_players_name_is_held_until_it_is_over(action, held_afterwards, time_machine):
    def is_held():
        return "already has this name" in browser_of().post(path, {"username": "RUDE"}).text

    case, path = quarrel(rude := person("Rude")), "/accounts/register/"
    delete(browser_of(rude))
    assert is_held()
    decide(moderator(), case, Action(action), length=DAY)
    assert is_held() == held_afterwards
    time_machine.move_to(timezone.now() + 2 * DAY)
    assert not is_held()


def test_a_removed_name_cannot_be_typed_back_in():
    guest = create_guest(name="Stinker")
    sanctioned(guest, Action.RENAME)
    browser, table = browser_of(guest), waiting(person())
    browser.post("/sanctions/new-name/", {"name": "Rose"})

    assert "A moderator removed this name" in join(browser, table, "STINKER").text
    assert "A moderator removed this name" in register(browser, "Stinker").text
    delete(browser)
    assert "A moderator removed this name" in register(browser, "Stinker").text
    assert "A moderator removed this name" in join(browser, table, "Stinker").text
    assert join(browser_of(), table, "Stinker").status_code == 302  # A namesake elsewhere.


def test_a_second_rename_cannot_go_back_to_the_first_name():
    player = person("Stinker")
    browser = browser_of(player)
    for name in ("Smelly", "Stinker"):
        sanctioned(fresh(player), Action.RENAME)
        page = browser.post("/sanctions/new-name/", {"name": name})
    assert "A moderator removed this name" in page.text


def test_a_mute_and_blocks_follow_a_seat_to_another_browser():
    (host, annoyed, annoying, elsewhere), guest = people(4), create_guest(name="Nima")
    match = dealt(host, guest, annoyed, annoying)
    sanctioned(guest)
    set_blocked(user=annoyed, other=guest, blocked=True)
    for other in (annoying, elsewhere):
        set_blocked(user=guest, other=other, blocked=True)

    again = hand_over(match, 1, host)

    with pytest.raises(Sanctioned):
        chat.say_phrase(place=match, user=again, phrase="hello")
    assert blocks.avoided_by(again) == {annoyed.pk, annoying.pk}
