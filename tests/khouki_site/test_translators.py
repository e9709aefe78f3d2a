"""A browser's translator must leave names alone: «باران» is a name, and also the rain card."""

from html.parser import HTMLParser

import pytest

from accounts.services import create_guest
from games.chat import services as chat
from games.models.time_controls import DAY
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

    paths = [f"/players/{friend.username}/", f"/replays/?player={NAME[:-1]}"]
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
