"""Two people of whom one has blocked the other are kept apart everywhere."""

import re

import pytest

from accounts.services import create_guest, set_blocked
from games.lobby import rematch
from games.lobby.listing import render_lobby
from games.lobby.quick_match import pairing, queue
from games.matches import handovers, tables
from games.models import Match, SeatRequest, Ticket
from khouki_site.common.refusals import NotAllowed
from tests.games.lobby.scenes import attend, finished
from tests.games.moderation.scenes import browser_of
from tests.matches import PASSWORD, dealt, now_at, people, person, waiting

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["by the first", "by the second"])
def block(request):
    def block(first, second):
        user, other = (first, second) if request.param == "by the first" else (second, first)
        set_blocked(user=user, other=other, blocked=True)

    return block


def search(*users, size=None):
    for user in users:
        queue.search(user=user, size=size)
        queue.renew(user=user)


def seated(match):
    return [seat.user for seat in now_at(match).seats]


def test_neither_sits_down_with_the_other_though_a_third_is_the_host(block):
    host, sara, nima = people(3)
    table = waiting(host, sara, size=3)
    block(sara, nima)
    with pytest.raises(NotAllowed):
        tables.join(match_id=table.pk, user=nima)


def test_only_the_one_who_blocked_is_told_why():
    sara, nima = people(2)
    set_blocked(user=sara, other=nima, blocked=True)
    for host, other, is_told in [(sara, nima, False), (nima, sara, True)]:
        page = browser_of(other).post(f"{waiting(host).get_absolute_url()}join/")
        assert (page.status_code, "block" in page.text.lower()) == (403, is_told)


def test_a_block_before_the_deal_parts_them():
    sara, nima, host = people(3)
    hers, anothers, begun = waiting(sara, nima), waiting(host, sara, nima), dealt(sara, nima)
    set_blocked(user=sara, other=nima, blocked=True)
    assert [seated(one) for one in (hers, anothers, begun)] == [[sara], [host, nima], [sara, nima]]


def test_neither_asks_for_a_seat_beside_the_other(block):
    host, sara, nima = people(3)
    match = dealt(host, sara, create_guest(name="Kian"))
    block(sara, nima)
    with pytest.raises(NotAllowed):
        handovers.ask_for_seat(match_id=match.pk, user=nima, seat_id=now_at(match).seats[2].pk)
    assert not SeatRequest.objects.exists()


def test_neither_is_offered_or_dealt_the_others_rematch(block):
    sara, nima, _ = users = people(3)
    match = finished(*users)
    block(sara, nima)
    again = rematch.rematch(match_id=match.pk, user=sara)
    attend(again, sara)

    offers = [
        "wants a rematch" in browser_of(user).get(match.get_absolute_url()).text for user in users
    ]

    assert offers == [False, False, True]
    assert [list(rematch.offered_to(user)) for user in users] == [[], [], [again]]
    with pytest.raises(NotAllowed):
        rematch.rematch(match_id=match.pk, user=nima)


def test_to_the_blocked_player_the_other_has_simply_gone():
    sara, nima = people(2)
    match = finished(sara, nima)
    set_blocked(user=sara, other=nima, blocked=True)
    attend(match, sara)
    with pytest.raises(rematch.NobodyLeft):
        rematch.rematch(match_id=match.pk, user=sara)
    again = rematch.rematch(match_id=match.pk, user=nima)
    assert [(seat.user, there) for seat, there in rematch.awaited(now_at(again))] == [(sara, False)]


def test_the_lobby_shows_neither_the_others_tables(block, django_assert_num_queries):
    sara, nima, kian = people(3)
    table, match = waiting(sara, public=True), dealt(person(), sara, public=True)
    attend(table, sara)
    before = render_lobby()
    block(sara, nima)
    lobby = render_lobby()

    with django_assert_num_queries(0):
        pages = [lobby.seen_by(user, "en")[-1] for user in (sara, nima, kian, None)]

    assert [table.code in page for page in pages] == [True, False, True, True]
    assert [match.code in page for page in pages] == [True, False, True, True]
    assert "Open tables" not in pages[1]
    assert "Being played now" not in pages[1]
    assert lobby.version != before.version
    assert table.code not in browser_of(nima).get("/").text


def test_neither_is_counted_as_waiting_for_the_other_nor_paired(block):
    sara, nima, kian = people(3)
    block(sara, nima)
    search(sara, nima)
    pairing.pair_waiting()

    assert not Match.objects.exists()
    assert "1 waiting: only you so far" in browser_of(sara).get("/rules/").text
    buttons = [render_lobby().seen_by(user, "en")[1] for user in (sara, nima, kian)]
    assert [re.findall(r"(\d) waiting now", one) for one in buttons] == [[], [], ["2"]]
    assert ["sunny" in one for one in buttons] == [False, False, True]


@pytest.mark.parametrize("path", ["/accounts/logout/", "/accounts/logout-everywhere/"])
def test_signing_out_ends_the_search(path):
    search(user := person())
    browser_of(user).post(path)
    assert not Ticket.objects.exists()


def test_no_pairing_can_replace_the_page_that_shows_a_recovery_code():
    search(guest := create_guest())
    browser = browser_of(guest)
    fields = {"username": "Sara", "password1": PASSWORD, "password2": PASSWORD}

    page = browser.post("/accounts/register/", fields).text

    assert ('id="recovery-code"' in page, "/strip/" in page) == (True, False)
    assert not queue.waiting().exists()
    assert 'id="renewal"' in browser.get("/").text
