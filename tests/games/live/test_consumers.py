"""What a table's consumer does with its own page's messages, and whom it takes the page for."""

import pytest

from accounts import services as accounts
from accounts.models import User
from games.live.connection import Close
from games.matches import tables
from games.models import StoredMove
from games.rules import move_to_json
from games.table import states
from tests.matches import as_user, dealt, idle_move, now_at, people, waiting


def test_a_move_reaches_everyone_each_in_their_language_with_their_own_hand(live):
    users = people(2)
    match = dealt(*users)
    pages = [
        live.open(match, users[0]),
        live.open(match, users[1], language="fa"),
        live.open(match),
    ]

    pages[0].send({"number": 0, "move": move_to_json(idle_move(match))})

    mover, next_up, spectator = (page.heard[1] for page in pages)
    assert StoredMove.objects.count() == 1
    assert ("exchanged" in mover, "نوبت توست" in next_up) == (True, True)
    assert [update.count("data-card=") for update in (mover, next_up, spectator)] == [3, 3, 0]
    assert ["data-playable" in update for update in (mover, spectator)] == [False, False]


def test_a_bad_move_gets_its_reason_and_the_present_table(live):
    users = people(2)
    match = dealt(*users)
    first, second, spectator = (live.open(match, user) for user in [*users, None])
    fine = move_to_json(idle_move(match))
    for page, message, reason in [
        (second, {"number": 0, "move": fine}, "not your turn"),
        (spectator, {"number": 0, "move": fine}, "no seat"),
        (first, {"number": 7, "move": fine}, "moved on"),
        (first, {"number": 0, "move": {"play": "mud", "target": [1, 0]}}, "That card"),
        (first, {"number": 0, "move": {"play": "storm"}}, "not a move"),
        (first, {"number": False, "move": fine}, "not a move"),
        (first, {"number": 0, "move": fine, "padding": "x" * 2000}, "not a move"),
        (first, "[" * 1020, "not a move"),
        (first, "[]", "not a move"),
        (first, b"\xff", "not a move"),
    ]:
        page.heard.clear()
        page.send(message)
        refusal, table = page.heard
        assert ('id="refusal"' in refusal, reason in refusal) == (True, True)
        assert 'data-move="0"' in table
    assert now_at(match).match.version == match.version


def test_the_seat_is_found_again_at_every_version(live):
    host, friend = people(2)
    match = waiting(host)
    page = live.open(match, friend)
    assert page.saw("data-me") == [""]
    tables.join(match_id=match.pk, user=friend)
    tables.start(match_id=match.pk, user=host)
    live.settle()
    assert page.heard[-1].count("data-card=") == 3


def test_signing_out_closes_that_browsers_socket_and_a_new_password_all_of_them(live):
    users = people(2)
    match, browser = dealt(*users), as_user(users[0])
    here = live.open(match, session=browser.cookies["sessionid"].value)
    elsewhere = live.open(match, users[0])

    browser.post("/accounts/logout/")
    live.settle()
    assert (here.close_code, elsewhere.close_code) == (Close.SIGNED_OUT, None)

    accounts.change_password(user=users[0], password="a-new-puddle")
    live.settle()
    assert elsewhere.close_code == Close.SIGNED_OUT


def test_a_sign_out_while_the_table_is_loading_closes_the_socket(live, monkeypatch):
    sara, nima = people(2)
    match, load = dealt(sara, nima), states.load_by_code

    def sign_out_and_load(code):
        accounts.sign_out_everywhere(user=sara)
        return load(code)

    monkeypatch.setattr(states, "load_by_code", sign_out_and_load)
    assert live.open(match, sara).close_code == Close.SIGNED_OUT


@pytest.mark.parametrize(
    "change", [{}, {"is_active": False}, {"password": "another"}, {"session_epoch": 7}]
)
def test_a_socket_is_signed_out_by_whatever_signs_a_page_out(live, change):
    sara, nima = people(2)
    match, session = dealt(sara, nima), as_user(sara).session.session_key
    User.objects.filter(pk=sara.pk).update(**change)
    assert live.open(match, session=session).saw("data-me") == ["" if change else "0"]


def test_a_visitor_with_a_session_but_no_account_is_a_spectator(live, client):
    page = live.open(dealt(*people(2)), session=client.session.session_key)
    assert page.saw("data-me") == [""]
