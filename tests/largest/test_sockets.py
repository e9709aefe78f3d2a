"""The largest updates, on real sockets."""

import json
from functools import partial

import pytest

from games.lobby.listing import LIVE_MATCHES, OPEN_TABLES
from games.rules import MOVE_LIMIT, move_to_json
from games.tournaments import organising
from games.tournaments.models import Tournament
from tests import rooms
from tests.daemons import eventually
from tests.games.tournaments.evenings import fresh
from tests.largest.builders import crowd, full_tournament, longest_match
from tests.matches import dealt, idle_move, on_turn, waiting

ROOMY = 56 * 1024  # Bytes. The server's limit is 64 kB, and the templates need room to grow.


@pytest.fixture
def open_page(server):
    pages = []

    def open_page(path, user=None):
        pages.append(server.socket(path=path, user=user, language="fa", most_bytes=ROOMY))
        pages[-1].until = partial(pages[-1].until, seconds=120)
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()


@pytest.mark.parametrize(("size", "guests"), [(2, False), (6, True)])
def test_a_tournament_of_200_reaches_its_podium_on_every_page(open_page, size, guests):
    tournament = full_tournament(size=size, guests=guests)
    here, organiser = tournament.get_absolute_url(), tournament.organiser
    players = [entry.user for entry in tournament.entries.all()[::40]]
    readers = [(here, user) for user in (*players, organiser, None)] + [(f"{here}screen/", None)]
    pages = [open_page(*reader) for reader in readers]

    organising.start_round(tournament_id=tournament.pk, user=organiser)
    eventually(lambda: fresh(tournament).stage != Tournament.Stage.DEALING, 120)
    for page in (pages[0], open_page(here, players[0])):
        page.until('data-own-table="/m/')
    organising.call_time(tournament_id=tournament.pk, user=organiser)

    for page in pages:
        page.until('id="podium"')
    for reader in readers:
        open_page(*reader).until('id="podium"')


def test_the_last_of_2000_moves_reaches_all_six_seats(open_page):
    match = longest_match(moves_left=1)
    here = match.get_absolute_url()
    pages = {seat.user: open_page(here, seat.user) for seat in match.seats.all()}

    move = {"number": MOVE_LIMIT - 1, "move": move_to_json(idle_move(match))}
    pages[on_turn(match).user].send(json.dumps(move).ljust(1024))

    for page in (*pages.values(), open_page(here)):
        assert 'data-state="finished"' in page.until(f'data-move="{MOVE_LIMIT}"')


def test_a_move_in_a_full_room_reaches_all_twelve(open_page):
    room = rooms.gathered(*(users := crowd(12)))
    match = rooms.deal(room, users[0])
    pages = {user: open_page(room.get_absolute_url(), user) for user in users}

    move = {"number": 0, "move": move_to_json(idle_move(match))}
    pages[on_turn(match).user].send(json.dumps(move))

    for page in pages.values():
        page.until('data-move="1"')


def test_the_fullest_lobby_reaches_the_home_page(open_page):
    tables = [waiting(*crowd(5), size=6, public=True) for _ in range(OPEN_TABLES)]
    matches = [dealt(*crowd(6), public=True) for _ in range(LIVE_MATCHES)]
    home = open_page("/lobby/")
    for table in tables:  # A table is listed while somebody is at it.
        open_page(table.get_absolute_url(), table.seats.first().user)

    def shows_all(page):
        html = page.until("/m/")
        return all(match.code in html for match in (*tables, *matches))

    eventually(lambda: shows_all(home), 60)
    eventually(lambda: shows_all(open_page("/lobby/")), 60)
