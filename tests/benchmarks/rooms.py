"""Whether a room opens more slowly with age: one of 1,000 matches against one of 10."""

from django.conf import settings
from django.test import override_settings

from games.chat import services as chat
from tests.benchmarks.pages import REQUESTS, milliseconds
from tests.matches import as_user, people
from tests.rooms import deal, gathered, grow_older, lose, ready

FEW, MANY = 10, 1000
LINES_A_MATCH = 5  # So that both rooms have more chat than a page shows.


def measure():
    rooms = {matches: _room_of(matches) for matches in (FEW, MANY)}
    figures = _timed("result", rooms)
    for room, users in rooms.values():
        ready(room, *users)
    figures |= _timed("game", rooms)
    for room, users in rooms.values():
        lose(room, users[1])
        grow_older(room, days=7)
    return figures | _timed("gathering", rooms)


def _room_of(matches):
    """The same two people have played every match, so their own histories are as long."""
    host, other = users = people(2)
    room = gathered(*users)
    for number in range(matches):
        ready(room, other)
        deal(room, host)
        lose(room, users[number % 2])
        for line in range(LINES_A_MATCH):
            chat.say_text(place=room, user=users[line % 2], text="یک دست دیگر؟")
    return room, users


def _timed(stage, rooms):
    pages = {
        size: (as_user(users[0]), room.get_absolute_url()) for size, (room, users) in rooms.items()
    }
    with override_settings(ALLOWED_HOSTS=[*settings.ALLOWED_HOSTS, "testserver"]):
        # The rooms take turns, so that a busy moment of the machine falls on both.
        rounds = [
            {size: milliseconds(*page) for size, page in pages.items()} for _ in range(REQUESTS)
        ]
    few, many = (min(times[size] for times in rounds) for size in (FEW, MANY))
    return {f"room_{stage}_ms": many, f"room_{stage}_ratio": many / few}
