import pytest

from accounts import blocks
from accounts.services import create_guest, issue_recovery_code, set_blocked
from games.chat import services as chat
from games.lobby.quick_match import queue
from games.matches import cooldowns, handovers, leaving
from games.models import SeatRequest, Ticket
from tests.games.moderation.scenes import browser_of, report_message, sanctioned
from tests.matches import PASSWORD, dealt, now_at, people, person, waiting

pytestmark = pytest.mark.django_db


def sign_in(guest, account):
    browser = browser_of(guest)
    browser.post("/accounts/login/", {"username": account.name, "password": PASSWORD})
    return browser


def recover(guest, account):
    browser, code = browser_of(guest), issue_recovery_code(user=account)
    fields = {"username": account.name, "code": code, "password1": PASSWORD, "password2": PASSWORD}
    browser.post("/accounts/recover/", fields)
    return browser


def finished(*users, **table):
    match = dealt(*users, **table)
    leaving.resign(match_id=match.pk, user=users[0])
    return match


@pytest.mark.parametrize("way_in", [sign_in, recover])
def test_finished_matches_and_their_messages_go_along(way_in):
    guest, (account, other) = create_guest(name="Sara"), people(2)
    against_other, against_self = finished(guest, other), finished(guest, account)
    said = [
        chat.say_phrase(place=one, user=guest, phrase="bye")
        for one in (against_other, against_self)
    ]

    browser = way_in(guest, account)

    assert against_other.code in browser.get(f"/players/{account.name}/").text
    assert [seat.user for seat in now_at(against_other).seats] == [account, other]
    assert [seat.user for seat in now_at(against_self).seats] == [guest, account]
    assert list(account.chat_messages.all()) == said[:1]


def test_blocks_go_along_in_both_directions():
    guest, (account, annoying, annoyed) = create_guest(), people(3)
    for user, other in [(guest, annoying), (annoyed, guest), (guest, account), (account, annoying)]:
        set_blocked(user=user, other=other, blocked=True)
    sign_in(guest, account)
    assert [block.blocked for block in account.blocks.all()] == [annoying]
    assert annoyed.blocks.filter(blocked=account).exists()


def test_having_blocked_an_opponent_does_not_cost_the_seat():
    guest, (account, other) = create_guest(name="Sara"), people(2)
    match = dealt(guest, other)
    set_blocked(user=guest, other=other, blocked=True)
    sign_in(guest, account)
    assert now_at(match).seats[0].user == account
    assert not blocks.may_meet(account, [other.pk])


def test_a_seat_that_was_left_goes_along_and_can_be_taken_again():
    guest, (account, *others) = create_guest(name="Sara"), people(3)
    match = dealt(*others, guest, public=True)
    leaving.resign(match_id=match.pk, user=guest)
    sign_in(guest, account)
    leaving.come_back(match_id=match.pk, user=account)
    assert match.events.get(kind="left").excused


def test_a_waiting_seat_that_cannot_go_along_is_freed():
    guest, (account, host) = create_guest(name="Sara"), people(2)
    table = waiting(host, guest)
    set_blocked(user=host, other=account, blocked=True)
    sign_in(guest, account)
    assert [seat.user for seat in now_at(table).seats] == [host]


def test_a_cooldown_goes_along():
    guest, account = create_guest(name="Sara"), person()
    for _ in range(3):
        leaving.resign(match_id=dealt(person(), guest, public=True).pk, user=guest)
    sign_in(guest, account)
    with pytest.raises(cooldowns.MustWait):
        queue.search(user=account)


def test_a_search_and_a_report_go_along_and_a_seat_request_is_dropped():
    guest, (account, rude) = create_guest(name="Sara"), people(2)
    case = report_message(guest, chat.say_text(place=dealt(rude, guest), user=rude, text="boo"))
    elsewhere = dealt(person(), create_guest(name="Nima"))
    handovers.ask_for_seat(match_id=elsewhere.pk, user=guest, seat_id=now_at(elsewhere).seats[1].pk)
    queue.search(user=guest, size=3)

    sign_in(guest, account)

    assert Ticket.objects.values_list("user", "size").get() == (account.pk, 3)
    assert case.reports.get().reporter == account
    assert not SeatRequest.objects.exists()


@pytest.mark.parametrize("path", ["/accounts/login/", "/accounts/recover/"])
def test_the_form_says_beforehand_what_cannot_go_along(path):
    guest = create_guest(name="Sara")
    browser = browser_of(guest)
    assert "go with you" not in browser_of().get(path).text
    assert "go with you" in (page := browser.get(path).text)
    assert "stays behind" not in page
    finished(guest, person())
    assert "stays behind" in (page := browser.get(path).text)
    assert "lose your seat" not in page
    dealt(guest, person())
    assert "To be safe, finish the match first." in browser.get(path).text
    sanctioned(guest)
    assert "Because of your sanction, you will lose your seat" in browser.get(path).text
