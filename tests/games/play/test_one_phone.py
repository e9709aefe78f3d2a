"""The pages of a shared phone."""

import re

import pytest
from django.test import Client

from games.matches import leaving
from games.models import Match
from tests.matches import as_user, dealt, now_at, people, person, play_out, step, waiting

pytestmark = pytest.mark.django_db


def cards_in(response):
    return re.findall(r'data-card="(\w+)"', response.text)


def ask_for_hand(match, user, number):
    return as_user(user).post(f"{match.get_absolute_url()}hand/", {"number": number})


def test_a_visitor_types_names_and_is_offered_them_next_time(client):
    answer = client.post("/play/phone/", {"name": ["بابا", "", " Nilu "]}, follow=True)

    assert [seat.name for seat in Match.objects.get().seats.all()] == ["بابا", "Nilu"]
    assert 'data-action="reveal"' in answer.text
    offered = re.findall(r'name="name" value="([^"]+)"', client.get("/play/phone/").text)
    assert offered == ["بابا", "Nilu"]
    assert "Nilu" not in Client().get("/play/phone/").text


@pytest.mark.parametrize(
    "names",
    [[], ["Baba"], ["Baba", "ba ba"], ["Baba", "admin"], ["Baba", "<b>"], ["Baba", "x" * 21],
     [f"Kid {number}" for number in range(7)]],
)  # fmt: skip
def test_wrong_names_are_explained_and_deal_nothing(client, names):
    answer = client.post("/play/phone/", {"name": names})

    assert 'role="alert"' in answer.text[answer.text.index('id="one-phone"') :].split("</form>")[0]
    assert not Match.objects.exists()


def test_a_waiting_room_checks_a_companions_name():
    table = waiting(sara := person())

    answer = as_user(sara).post(f"{table.get_absolute_url()}companions/", {"name": "admin"})

    assert (answer.status_code, table.seats.count()) == (400, 1)


def test_a_hand_goes_only_to_its_phone_and_only_on_its_turn():
    sara, nima = people(2)
    match = dealt(sara, nima, companions=["Nilu"])
    step(match)

    assert cards_in(ask_for_hand(match, sara, 1)) == list(now_at(match).view(1).hand)
    refused = [
        ask_for_hand(match, *asked) for asked in ((sara, 0), (nima, 1), (person(), 1), (None, 1))
    ]
    leaving.resign(match_id=match.pk, user=sara)
    refused.append(ask_for_hand(match, sara, 1))
    leaving.come_back(match_id=match.pk, user=sara)
    step(match)
    refused.append(ask_for_hand(match, sara, 2))
    assert [(one.status_code >= 300, cards_in(one)) for one in refused] == [(True, [])] * 6


def test_one_person_with_bots_has_no_cover():
    match = dealt(sara := person(), bots=2)

    page = as_user(sara).get(match.get_absolute_url())

    assert (len(cards_in(page)), 'data-action="reveal"' in page.text) == (3, False)


def test_two_shared_phones_are_told_apart():
    sara, nima = people(2)
    table = waiting(sara, nima, size=4, companions=["Nilu"])
    as_user(nima).post(f"{table.get_absolute_url()}companions/", {"name": "Dara"})
    as_user(sara).post(f"{table.get_absolute_url()}start/", {"seats_seen": 2})

    page = Client().get(table.get_absolute_url()).text

    assert re.findall(r'class="shared".*?</svg>(\d)</i>', page) == ["۱", "۱", "۲", "۲"]


def test_a_finished_match_has_its_pages_and_calls_nobody_you():
    match = play_out(dealt(sara := person(), companions=["Nilu"]))
    match.seats.update(place=2)
    match.seats.filter(user=sara).update(place=1)
    Match.objects.update(version=match.version + 1)
    browser, address = as_user(sara), match.get_absolute_url()

    assert "تو بردی" not in browser.get(address).text
    assert "Nilu" in browser.get(f"{address}replay/").text
    assert '<span class="tag sunny">' not in browser.get("/replays/?mine=on").text
