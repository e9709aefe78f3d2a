"""Every page that draws a table, and how to reach its most crowded moment.

To add one, write a function that makes its `Scene` for a `Case`, and mark it with `@draws_a_table`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple
from unittest.mock import patch

from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import User
from accounts.services import create_guest
from games.bots.puzzles import Difficulty, from_pool, pool
from games.bots.reasons import reason_for
from games.matches import creation, leaving, tables
from games.models import Match, StoredReview
from games.models.time_controls import DAY
from games.play import hints
from games.puzzles.questions import Question
from games.replays.models import RECENT, Candidate
from games.rules import CLASSIC, PRETTY
from tests import path
from tests.browser.offline import SAVE_NEAR_THE_END, with_modules
from tests.finished import reviewed, with_a_missed_win
from tests.matches import advance, as_user, dealt, now_at, on_turn, person, play_out, quick
from tests.puzzles import answer
from tests.rooms import deal, gathered

RULESETS = {"classic": CLASSIC, "pretty": PRETTY}
TABLES = [(name, seats) for name, rules in RULESETS.items() for seats in rules.seat_counts]
# A short and a long name. With its number a long one has all 20 characters.
NAMES = {"fa": ("سارا", "محمدحسین شمس‌آبادی"), "en": ("Sara", "Mohammad Hossein M")}


class Case(NamedTuple):
    page: str
    table: tuple[str, int]
    hint: bool
    coach: bool
    result: bool
    banner: bool
    large_text: bool
    long_names: bool
    language: str
    screens: tuple[tuple[int, int], ...]

    def __str__(self):
        chosen = [name for name, value in self._asdict().items() if value is True]
        return " ".join(map(str, [self.page, *self.table, self.language, *chosen]))

    @property
    def rules(self):
        return RULESETS[self.table[0]]

    @property
    def seats(self):
        return self.table[1]

    def new_names(self):
        """A name for each seat. They differ only at the end."""
        start, taken = NAMES[self.language][self.long_names], User.objects.count()
        return [f"{start}{taken + seat:02}" for seat in range(self.seats)]

    def account(self):
        return person(self.new_names()[0])

    def people(self):
        """The reader, and guests, whose names carry a mark."""
        own, *others = self.new_names()
        return [person(own), *(create_guest(name=name) for name in others)]


@dataclass
class Scene:
    path: str
    reader: User
    live: Match | None = None  # A match to send a spectator to, so that their count is shown.
    then: Callable = lambda page: None  # What the reader does once the page is open.


class Page(NamedTuple):
    template: str
    make: Callable[[Case], Scene]
    tables: list[tuple[str, int]]
    offers: set[str]  # Which of "hint", "coach" and "result" it can show.


PAGES: dict[str, Page] = {}


def draws_a_table(template, *offers, tables=TABLES):
    def register(make):
        PAGES[make.__name__] = Page(template, make, tables, set(offers))
        return make

    return register


def near_the_end(match, reader, *, also=lambda view: True):
    """Play until it is the reader's turn, and someone has one pig to go."""
    while True:
        advance(match, 1)
        snapshot = now_at(match)
        view = snapshot.view(on_turn(match).index)
        is_close = any(1 in view.ruleset.to_go(pigs).values() for pigs in view.pigs)
        if is_close and on_turn(match).user == reader and also(view):
            return match


def at_the_table(case, match, reader, *, player=None):
    def has_a_reason(view):
        return reason_for(view, hints.hint(snapshot=now_at(match), user=reader))

    def then(page):
        page.keyboard.press("Escape")  # Skips the moves that a slow match shows again.
        expect(page.locator(".catching-up")).to_have_count(0)
        if case.result:
            expect(page.locator("#verdict")).not_to_be_empty()
        if case.hint:
            page.locator("#hint").dispatch_event("click")
            expect(page.locator("#table .reason")).to_be_visible()

    if case.result:
        reviewed(play_out(match))
    else:
        near_the_end(match, player or reader, also=has_a_reason if case.hint else lambda _: True)
        # However slow the machine, nobody's time runs out.
        Match.objects.filter(pk=match.pk, deadline__isnull=False).update(
            deadline=timezone.now() + timedelta(hours=1), version=F("version") + 1
        )
    return Scene(match.get_absolute_url(), reader, match, then)


def same_deal():
    return patch.object(creation, "new_seed", lambda: bytes(32))


@draws_a_table("play/page.html", "coach", "result")
def among_friends(case):
    users = case.people()
    return at_the_table(case, dealt(*users, clock=60, ruleset=case.rules), users[0])


@draws_a_table("play/page.html", "result", tables=[("classic", 2), ("classic", 4)])
def rated(case):
    users = [person(name) for name in case.new_names()]
    with same_deal():
        match = quick(*users)
    return at_the_table(case, match, now_at(match).seats[0].user)


@draws_a_table("play/page.html", "hint", "coach", "result")
def against_bots(case):
    reader = case.account()
    return at_the_table(case, dealt(reader, bots=case.seats - 1, ruleset=case.rules), reader)


@draws_a_table("play/page.html", "result", tables=[("classic", 2)])
def lesson(case):
    reader = case.account()
    match = path.begin(reader, 3, opened=True)  # Its result explains two cards.
    return Scene((play_out(match) if case.result else match).get_absolute_url(), reader, match)


CHALLENGE_AT = {("classic", 2): 12, ("classic", 6): 18, ("pretty", 4): 22}


@draws_a_table("play/page.html", "coach", "result", tables=list(CHALLENGE_AT))
def challenge(case):
    reader, number = case.account(), CHALLENGE_AT[case.table]
    start = path.won if case.result else path.begin
    match = start(reader, number, opened=True)
    return Scene(match.get_absolute_url(), reader, match)


@draws_a_table("play/page.html", "coach", "result")
def one_phone(case):
    reader = case.account()
    with same_deal():
        match = tables.play_on_one_phone(user=reader, names=case.new_names(), ruleset=case.rules)
    return at_the_table(case, match, reader)


@draws_a_table("play/page.html", "result")
def watching(case):
    users = case.people()
    return at_the_table(case, dealt(*users, ruleset=case.rules), person(), player=users[0])


@draws_a_table("play/page.html", tables=[table for table in TABLES if table[1] > 2])
def after_leaving(case):
    users = case.people()
    match = dealt(*users, ruleset=case.rules)
    leaving.resign(match_id=match.pk, user=users[0])
    return at_the_table(case, match, users[0], player=users[1])


@draws_a_table("play/slow_page.html", "coach", "result")
def slow(case):
    users = case.people()
    return at_the_table(case, dealt(*users, clock=DAY, ruleset=case.rules), users[0])


def in_a_room(case):
    users = case.people()
    room = gathered(*users, ruleset=case.rules)
    with same_deal():
        return room, users, deal(room, users[0])


def at_the_rooms_table(case, room, match, reader, *, player):
    """A room's result has no verdict."""
    scene = at_the_table(case._replace(result=False), match, reader, player=player)
    if case.result:
        play_out(match)
    return Scene(room.get_absolute_url(), reader, match, scene.then)


@draws_a_table("rooms/game.html", "coach", "result")
def playing_in_a_room(case):
    room, users, match = in_a_room(case)
    return at_the_rooms_table(case, room, match, users[0], player=users[0])


@draws_a_table("rooms/game.html", "result")
def late_to_a_room(case):
    room, users, match = in_a_room(case)
    return at_the_rooms_table(case, room, match, create_guest(), player=users[0])


def offline(case, players):
    """A saved match in which a person has the hand, and someone has one pig to go or has won."""

    def resume(page):
        with_modules(page).evaluate(SAVE_NEAR_THE_END, [case.table[0], players, case.result])
        page.reload()
        page.locator("#last-result" if case.result else "#continue").dispatch_event("click")
        expect(page.locator("#result" if case.result else ".flag").first).to_be_visible()

    return Scene("/offline/", case.account(), then=resume)


@draws_a_table("offline/game.html", "coach", "result")
def offline_against_bots(case):
    return offline(case, [{"name": ""}, *[{"name": "", "bot": "normal"}] * (case.seats - 1)])


@draws_a_table("offline/game.html", "coach", "result")
def offline_on_one_phone(case):
    return offline(case, [{"name": name} for name in case.new_names()])


def finished(case):
    """The reader, a finished match, and the number of a move in it that threw a win away."""
    users = case.people()
    match, number, _winning = with_a_missed_win(*users, ruleset=case.rules)
    return users[0], match, number


@draws_a_table("replays/replay.html", "result")
def replay(case):
    reader, match, number = finished(case)
    move = match.move_count if case.result else number
    return Scene(f"/m/{match.code}/replay/?move={move}&hands=open", reader)


def on_air(case):
    users = [person(name) for name in case.new_names()]
    return users, dealt(*users, public=True, clock=60, ruleset=case.rules)


def tune_in(page, match):
    """The scenes share a database, so make this match the only one that /watch/ can show."""
    now = timezone.now()
    Match.objects.update(turn_started_at=now - RECENT)
    Candidate.objects.update(ended_at=now - RECENT)
    Match.objects.filter(pk=match.pk).update(turn_started_at=now)
    Candidate.objects.filter(match=match).update(ended_at=now)
    page.goto("/watch/")


@draws_a_table("watch/live.html")
def watching_live(case):
    users, match = on_air(case)
    at_the_table(case, match, users[0])
    return Scene("/robots.txt", person(), match, lambda page: tune_in(page, match))


@draws_a_table("watch/pick.html")
def watching_a_pick(case):
    users, match = on_air(case)
    play_out(match)

    def pause(page):
        tune_in(page, match)
        expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")
        page.locator("#play").dispatch_event("click")

    return Scene("/robots.txt", users[0], then=pause)


@draws_a_table("replays/opened.html")
def opened_record(case):
    reader, match, _number = finished(case)
    record = as_user(reader).get(f"/m/{match.code}/record.json").getvalue()

    def upload(page):
        file = {"name": "match.json", "mimeType": "application/json", "buffer": record}
        page.set_input_files("[type=file]", file)
        page.locator("#open-record [type=submit]").dispatch_event("click")
        expect(page.locator("#play")).to_be_visible()  # The scripts have loaded.

    return Scene("/replays/open/", reader, then=upload)


@draws_a_table("review/review.html", "result")
def review(case):
    reader, match, number = finished(case)
    reviewed(match)
    seat = now_at(match).view(None).history[number - 1].seat
    move = match.move_count if case.result else number - 1
    return Scene(f"/m/{match.code}/review/?move={move}&seat={seat}", reader)


@draws_a_table("review/waiting.html", tables=[("classic", 2), ("classic", 6)])
def review_that_failed(case):
    reader, match, number = finished(case)
    StoredReview.objects.create(match=match, state=StoredReview.State.FAILED)
    return Scene(f"/m/{match.code}/review/?move={number}", reader)


@draws_a_table("review/try_again.html", "result")
def try_again(case):
    reader, match, number = finished(case)
    reviewed(match)
    return Scene(f"/m/{match.code}/review/{number}/{'?answer' * case.result}", reader)


PUZZLES = {
    ("classic", len(from_pool(number).view.pigs)): number for number in pool(Difficulty.HARD)[:60]
}


@draws_a_table("puzzles/puzzle.html", "result", tables=sorted(PUZZLES))
def puzzle(case):
    reader, question = case.account(), Question.of_pool(PUZZLES[case.table])
    if case.result:
        answer(reader, question, right=False)
    return Scene(question.get_absolute_url(), reader)
