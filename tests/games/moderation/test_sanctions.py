import pytest
import time_machine
from django.contrib.auth import authenticate
from django.utils import timezone

from accounts.models import Sanction, User
from accounts.sanctions import Sanctioned
from accounts.services import create_guest
from games.chat import services as chat
from games.models import Match
from games.moderation.middleware import COOKIE
from games.moderation.models import Action, Case
from khouki_site.common.dates import show_moment
from khouki_site.common.refusals import Refused, TooFast
from tests.games.moderation.scenes import (
    DAY,
    appealed,
    browser_of,
    decide,
    fresh,
    moderator,
    sanctioned,
)
from tests.matches import PASSWORD, dealt, now_at, people, person

pytestmark = pytest.mark.django_db


def signed_out_after(action):
    """A sanction, and the browser in which its holder was signed in."""
    player = person()
    browser = browser_of(player)
    sanction = sanctioned(player, action)
    browser.post("/accounts/logout/")
    return sanction, browser


def register(browser, name):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    browser.post("/accounts/register/", fields)
    return User.objects.get(username=name)


def test_a_mute_says_what_why_and_until_when_and_runs_out_by_itself():
    muted, other = people(2)
    match, sanction = dealt(muted, other), sanctioned(muted)
    browser = browser_of(muted)
    browser.cookies["django_language"] = "fa"

    page = browser.get("/rules/").text

    assert f"محرومیت از گفت‌وگو تا {show_moment(sanction.expires_at)}" in page
    assert "Not kind" in page
    with pytest.raises(Sanctioned):
        chat.say_phrase(place=match, user=muted, phrase="hello")
    with time_machine.travel(timezone.now() + DAY):
        chat.say_phrase(place=match, user=muted, phrase="hello")
        assert "Not kind" not in browser.get("/rules/").text


def test_only_a_warning_goes_away_once_it_is_read():
    player = person()
    warning = sanctioned(player, Action.WARN, reason="Warned")
    mute = sanctioned(player, reason="Silenced")
    browser_of(person()).post("/strip/read/", {"sanction": warning.pk})
    assert "Warned" in browser_of(player).get("/rules/").text

    for sanction in (warning, mute):
        strip = browser_of(player).post("/strip/read/", {"sanction": sanction.pk}).text

    assert "Warned" not in strip
    assert "Silenced" in strip


def test_a_banned_player_appeals_once_and_reads_the_answer():
    player = person()
    ban, browser = sanctioned(player, Action.BAN, length=None), browser_of(player)
    path = f"/sanctions/{ban.pk}/appeal/"
    assert browser_of(person()).post(path, {"words": "Not mine"}).status_code == 404

    browser.post(path, {"words": "I am sorry"})
    decide(moderator(), Case.objects.get(), Action.UPHOLD, "It stands")

    assert "appealed against this already" in browser.post(path, {"words": "Please"}).text
    page = browser.get("/sanctions/").text
    assert "It stands" in page
    assert "Your appeal has been answered." in browser.get("/inbox/").text


def test_a_sanction_is_in_the_inbox_until_it_is_lifted():
    player = person()
    mute, browser = sanctioned(player), browser_of(player)
    assert 'data-kind="sanction"' in browser.get("/inbox/").text
    decide(moderator(), mute, Action.LIFT)
    assert 'data-kind="sanction"' not in browser.get("/inbox/").text


def test_a_ban_meets_a_new_guest_of_its_browser_before_their_first_match():
    ban, browser = signed_out_after(Action.BAN)

    assert browser.post("/play/bot/").status_code == 403

    copy = ban.copies.get()
    assert (copy.user.is_guest, copy.kind, copy.expires_at) == (True, ban.kind, ban.expires_at)
    assert not Match.objects.exists()
    assert browser_of().post("/play/bot/").status_code == 302  # The same address.


def test_a_mute_follows_to_a_new_account_but_not_to_an_older_one():
    sister = person()
    mute, browser = signed_out_after(Action.MUTE)

    browser.post("/accounts/login/", {"username": sister.username, "password": PASSWORD})
    browser.post("/accounts/logout/")
    second_account = register(browser, "Again")

    assert [copy.user for copy in mute.copies.all()] == [second_account]


def test_a_warning_and_a_forged_cookie_follow_nobody():
    _, browser = signed_out_after(Action.WARN)
    assert COOKIE not in browser.cookies
    browser.cookies[COOKIE] = str(sanctioned(person(), Action.BAN).pk)

    assert not register(browser, "Again").sanctions.exists()


def test_copies_are_lifted_with_their_original_and_their_appeals_answered():
    ban, browser = signed_out_after(Action.BAN)
    appeal = appealed(register(browser, "Again").sanctions.get())

    decide(moderator(), ban, Action.LIFT)

    assert not Sanction.objects.in_force().exists()
    assert fresh(appeal).decided_at is not None
    assert browser.post("/play/bot/").status_code == 302


def test_a_copy_can_be_lifted_alone_and_does_not_come_back():
    ban, browser = signed_out_after(Action.BAN)
    brother = register(browser, "Brother")

    decide(moderator(), brother.sanctions.get(), Action.LIFT)
    browser.post("/accounts/logout/")
    browser.post("/accounts/login/", {"username": "Brother", "password": PASSWORD})

    assert list(Sanction.objects.in_force()) == [ban]


def test_new_accounts_do_not_buy_endless_appeals():
    _, browser = signed_out_after(Action.BAN)
    copies = []
    for number in range(4):
        copies.append(register(browser, f"Again {number}").sanctions.get())
        browser.post("/accounts/logout/")

    for copy in copies[:3]:
        appealed(copy)

    with pytest.raises(TooFast):
        appealed(copies[3])


def test_a_forced_name_is_gone_at_once_but_still_signs_its_owner_in():
    player = person("Stinker")
    match = dealt(player, person())

    sanctioned(player, Action.RENAME)

    assert now_at(match).seats[0].name == fresh(player).name != "Stinker"
    assert authenticate(username="Stinker", password=PASSWORD) == player
    browser = browser_of(player)
    assert browser.get(match.get_absolute_url()).status_code == 200
    assert "Stinker" not in browser.get(f"/players/{fresh(player).name}/").text
    assert browser.get(f"/players/{fresh(player).name}/").status_code == 200
    assert browser.get("/").url == browser.post("/play/bot/").url == "/sanctions/new-name/"


@pytest.mark.parametrize("make", [person, lambda name: create_guest(name=name)])
def test_picking_another_name_ends_the_sanction(make):
    player = make("Stinker")
    sanction, browser = sanctioned(player, Action.RENAME), browser_of(player)

    for refused in ("s t i n k e r", "admin", "x"):
        assert "field-error" in browser.post("/sanctions/new-name/", {"name": refused}).text
    browser.post("/sanctions/new-name/", {"name": "Rose"})

    assert (fresh(player).own_name, fresh(sanction).is_in_force) == ("Rose", False)
    assert browser.get("/").status_code == 200
    with pytest.raises(Refused):
        appealed(sanction)


def test_a_name_that_is_taken_cannot_be_the_new_one():
    player, _ = person("Stinker"), person("Rose")
    sanction = sanctioned(player, Action.RENAME)

    page = browser_of(player).post("/sanctions/new-name/", {"name": "ROSE"})

    assert "Someone already has this name" in page.text
    assert fresh(sanction).is_in_force


@pytest.mark.parametrize("make", [person, lambda name: create_guest(name=name)])
def test_lifting_gives_the_name_back(make):
    player = make("Innocent")

    decide(moderator(), sanctioned(player, Action.RENAME), Action.LIFT)

    assert fresh(player).own_name == "Innocent"


def test_an_appeal_that_was_made_is_no_longer_offered():
    mute = sanctioned(person())
    browser, form = browser_of(mute.user), f"/sanctions/{mute.pk}/appeal/"
    assert ">Appeal</a>" in browser.get("/").text
    assert browser.get(form).status_code == 200
    appealed(mute)
    assert ">Appeal</a>" not in browser.get("/").text
    assert browser.get(form).headers["Location"] == "/sanctions/"


def test_a_ban_is_told_as_a_decision_and_not_as_an_error():
    page = browser_of(sanctioned(person(), Action.BAN).user).post("/play/bot/")
    assert (page.status_code, "Not kind" in page.text, "Error" in page.text) == (403, True, False)
