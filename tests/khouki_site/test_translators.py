"""A browser's translator must leave names alone: «باران» is a name, and also the rain card."""

from html.parser import HTMLParser

import pytest

from accounts.services import create_guest
from games.chat import services as chat
from games.models import Room
from games.models.time_controls import DAY
from games.rooms import hosting, places, set_up
from tests import rooms
from tests.finished import reviewed
from tests.friends import befriend, invited_to_a_room
from tests.games.tournaments.evenings import opened, started
from tests.matches import advance, as_user, dealt, person, play_out, waiting
from tests.routes import arguments_of, every_route, path_of

NAME = "بارانک"
NEVER_CLOSED = {"br", "hr", "img", "input", "link", "meta"}


class Translatable(HTMLParser):
    """Collects the text that a translator would rewrite. A title cannot be marked in part."""

    def __init__(self, html):
        super().__init__()
        self.texts, self._skipped = [], [False]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag not in NEVER_CLOSED:
            marked = ("translate", "no") in attributes or tag in {"title", "code", "textarea"}
            self._skipped.append(self._skipped[-1] or marked)

    def handle_endtag(self, tag):
        if tag not in NEVER_CLOSED:
            self._skipped.pop()

    def handle_data(self, data):
        if not self._skipped[-1]:
            self.texts.append(data)


def _rooms(host, friend, guest):
    """Before the first game, during one, and at a podium. Each shows every kind of person."""
    for play in (None, rooms.deal, rooms.played):
        room = rooms.named(
            host, friend, guest, removed := create_guest(name=f"{NAME} شش"), name=NAME
        )
        hosting.remove(room_id=room.pk, user=host, member_id=rooms.member(room, removed).pk)
        set_up.add_companion(room_id=room.pk, user=host, name=f"{NAME} هفت")
        asker = create_guest(name=f"{NAME} هشت")
        if play:
            play(room, host)
        Room.objects.filter(pk=room.pk).update(target=1)
        rooms.go(room, guest)
        places.ask(room_id=room.pk, user=asker, member_id=rooms.member(room, guest).pk)
        yield room


@pytest.mark.django_db
def test_no_page_offers_a_name_for_translation():
    reader, friend = person(NAME, is_staff=True, is_superuser=True), person(f"{NAME} دو")
    guest = create_guest(name=f"{NAME} سه")
    matches = [
        dealt(reader, friend, guest),
        dealt(reader, friend, clock=DAY),
        play_out(dealt(reader, friend, guest)),
        waiting(friend, guest, size=3),
    ]
    advance(matches[0], 9)
    advance(matches[1], 2)
    chat.say_phrase(place=matches[0], user=friend, phrase="hello")
    reviewed(matches[2])
    invited_to_a_room(befriend(reader, friend), reader)
    entrants = create_guest(name=f"{NAME} چهار"), person(f"{NAME} پنج")
    tournament = started(opened(*entrants, organiser=reader))
    codes = {"/m/": [match.code for match in matches], "/t/": [tournament.code]}
    codes["/r/"] = [room.code for room in _rooms(reader, friend, guest)]

    paths = [f"/players/{friend.username}/", f"/replays/?player={NAME[:-1]}"]
    paths += [f"/admin/rooms/{room.pk}/" for room in Room.objects.all()]
    for route in every_route(skip=("/healthz",)):
        if arguments_of(route) == ["code"]:
            paths += [path_of(route, code=code) for code in codes.get(route[:3], ())]
        elif not arguments_of(route):
            paths.append(route)

    named, offered = 0, []
    for browser in (as_user(reader), as_user(None)):
        for path in paths:
            answer = browser.get(path)
            if answer.get("Content-Type", "").startswith("text/html") and NAME in answer.text:
                named += 1
                offered += [
                    (path, text) for text in Translatable(answer.text).texts if NAME in text
                ]
    assert offered == []
    assert named > 40
