"""People and matches for tests, made through the services."""

from datetime import timedelta
from itertools import count
from random import Random
from threading import Barrier, Thread
from unittest.mock import patch

from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import User
from games.bots import Level, choose_move
from games.lobby.quick_match import pairing, queue
from games.matches import clocks, creation, phones, snapshots, tables, turns
from games.models import Match, Presence, Ticket, Worker
from games.rules import CLASSIC, Exchange
from games.table.rendering import table_for

PASSWORD = "mud-pie-9876"
_numbers = count(1)


def person(name=None, **fields):
    return User.objects.create_user(name or f"player{next(_numbers)}", PASSWORD, **fields)


def people(how_many):
    return [person() for _ in range(how_many)]


def as_user(user):
    """A test client signed in as this user, or a visitor's for None."""
    client = Client()
    if user:
        client.force_login(user)
    return client


def in_english(user=None):
    browser = as_user(user)
    browser.cookies["django_language"] = "en"
    return browser


def be_present(user, match=None):
    worker = Worker.objects.first() or Worker.objects.create(name="one", seen_at=timezone.now())
    return Presence.objects.create(worker=worker, user=user, match=match)


def now_at(match):
    """The snapshot of the match as it stands."""
    return snapshots.load(Match.objects.get(pk=match.pk))


def waiting(*users, size=None, bots=0, public=False, clock=None, companions=(), ruleset=CLASSIC):
    host, *others = users
    size = size or max(len(users) + len(companions) + bots, 2)
    match = tables.open_table(host=host, size=size, public=public, clock=clock, ruleset=ruleset)
    for name in companions:
        phones.add_companion(match_id=match.pk, user=host, name=name)
    for user in others:
        tables.join(match_id=match.pk, user=user)
    for _ in range(bots):
        tables.add_bot(match_id=match.pk, user=host, level=Level.NORMAL)
    return now_at(match).match


def dealt(*users, seed=1, **table):
    """A match in which seat 0, the first user's, is on turn. The same seed deals the same cards."""
    match = waiting(*users, **table)
    tables.mark_youngest(
        match_id=match.pk, user=users[0], seat_id=now_at(match).seats[0].pk, marked=True
    )
    with patch.object(creation, "new_seed", lambda: Random(seed).randbytes(32)):
        tables.start(match_id=match.pk, user=users[0])
    return now_at(match).match


def quick(*users):
    """A quick match, which is rated if all of them are registered."""
    for user in users:
        queue.search(user=user, size=len(users))
    for user in users:
        queue.renew(user=user)
    Ticket.objects.update(created_at=timezone.now() - timedelta(seconds=10))
    pairing.pair_waiting()
    return Ticket.objects.get(user=users[0]).match


def sensible_move(snapshot):
    view = snapshot.view(snapshot.view(None).turn)
    scripted = snapshot.match.lesson_moves(view)
    return scripted[0] if scripted else choose_move(Level.NORMAL, view, Random(len(view.history)))


def on_turn(match):
    snapshot = now_at(match)
    return snapshot.seats[snapshot.view(None).turn]


def run_out(match):
    """Let the match's deadline pass, and serve it."""
    Match.objects.filter(pk=match.pk).update(
        deadline=timezone.now(), version=now_at(match).match.version + 1
    )
    clocks.serve_deadline(match_id=match.pk)


def step(match, move=None):
    """Whoever is on turn moves."""
    snapshot, seat = now_at(match), on_turn(match)
    if seat.played_by_bot:
        run_out(match)
    else:
        number, move = snapshot.match.move_count, move or sensible_move(snapshot)
        user = snapshot.holder_of(seat).user
        turns.make_move(match_id=match.pk, user=user, number=number, move=move)


def idle_move(match):
    """A move that is always legal, and never wins."""
    return Exchange(now_at(match).view(on_turn(match).index).hand[:1])


def advance(match, moves):
    """People move sensibly, but pass up every win."""
    for _ in range(moves):
        snapshot = now_at(match)
        move = sensible_move(snapshot)
        step(match, idle_move(match) if snapshot._game.after(move).over else move)


def play_out(match):
    while now_at(match).match.is_playing:
        step(match)
    return now_at(match).match


def race(*calls):
    """Run the calls at once, each on its own connection. Gives each one's result or exception."""
    results, start = [None] * len(calls), Barrier(len(calls))

    def run(index, call):
        start.wait()
        try:
            results[index] = call()
        except Exception as error:
            results[index] = error
        finally:
            connection.close()

    threads = [Thread(target=run, args=pair) for pair in enumerate(calls)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results


def table_html(snapshot, seat, language):
    return str(table_for(snapshot, seat, language))
