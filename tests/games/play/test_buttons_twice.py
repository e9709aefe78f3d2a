"""A table's buttons are not forms, so each must be safe to press twice by itself.

The buttons are discovered, so a new one is covered.
"""

import json
from html.parser import HTMLParser

import pytest
from django.core.cache import cache
from django.db import transaction

from accounts.services import create_guest
from games.chat import services as chat
from games.matches import handovers, leaving, snapshots, tables
from games.models import Seat
from tests.forms import row_counts
from tests.games.lobby.scenes import finished
from tests.matches import as_user, dealt, people, person, waiting

pytestmark = pytest.mark.django_db


class Buttons(HTMLParser):
    """What htmx would send for each button of a page."""

    def __init__(self, page):
        super().__init__()
        self.found, self.open_divs = [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        values = json.loads(attributes.get("hx-vals", "{}"))
        if tag == "div":
            self.open_divs.append(values)
        elif tag == "button" and "hx-post" in attributes:
            for inherited in self.open_divs:
                values |= inherited
            if "name" in attributes:
                values[attributes["name"]] = attributes["value"]
            if "phrase" not in values:  # A reaction may well be meant twice.
                self.found.append((attributes["hx-post"], values))

    def handle_endtag(self, tag):
        if tag == "div":
            self.open_divs.pop()


def waiting_room(sara):
    match = waiting(sara, removed := person(), person(), size=5)
    tables.remove(match_id=match.pk, user=sara, seat_id=match.seats.get(user=removed).pk)
    return match


def seat_request(sara):
    match = dealt(sara, guest := create_guest(name="Nima"), other := person())
    chat.say_text(place=match, user=other, text="Hello")
    seat = match.seats.get(user=guest)
    handovers.ask_for_seat(match_id=match.pk, user=create_guest(), seat_id=seat.pk)
    return match


def resigned(sara):
    leaving.resign(match_id=(match := dealt(sara, *people(2))).pk, user=sara)
    return match


def watching(sara):
    return dealt(person(), create_guest(name="Nima"))


def result(sara):
    return finished(sara, person())


def state():
    return row_counts(), list(Seat.objects.order_by("pk").values())


@pytest.mark.parametrize("scene", [waiting_room, seat_request, resigned, watching, result])
def test_a_second_press_changes_nothing(scene):
    browser = as_user(sara := person())
    buttons = Buttons(browser.get(scene(sara).get_absolute_url()).text).found
    assert buttons
    for button in buttons:
        with transaction.atomic():
            first = browser.post(*button, headers={"HX-Request": "true"})
            once = state()
            second = browser.post(*button, headers={"HX-Request": "true"})

            assert first.status_code < 300 or button[0].endswith("/hint/"), button
            assert second.status_code not in (404, 500), button
            assert state() == once, button
            transaction.set_rollback(True)
        cache.clear()
        snapshots.forget_all()
