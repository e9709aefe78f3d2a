"""The largest things that the site can hold. Bulk inserts stand in for hours of play."""

from datetime import timedelta
from functools import cache
from itertools import count
from random import Random

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts import names
from accounts.models import User
from accounts.models.user import AVATARS
from games import ratings
from games.bots.review.options import pack
from games.bots.review.result import Decision, Option, Review, SeatScore, Verdict
from games.demo import storing
from games.demo.drafts import Draft, PlayedGame, play_to_a_win
from games.friends.models import Friendship
from games.matches import turns
from games.matches.changes import changing
from games.models import Match, Origin, Seat, StoredReview
from games.rules import MOVE_LIMIT, Exchange, seed_hash
from games.tournaments import organising, seating
from games.tournaments.models import (
    LONGEST_NAME,
    MOST_PLAYERS,
    MOST_ROUNDS,
    Entry,
    Placing,
    Table,
    Tournament,
)
from tests.matches import PASSWORD, dealt, now_at

LETTERS = "ابپتثجچحخدذرزژسشصضطظعغفقکگلمنوهی"
_seeds = count()


def persian(length):
    """Words of random letters, different at each call, so that nothing compresses or is cached."""
    rng = Random(next(_seeds))
    text = rng.choices(LETTERS, k=length)
    for at in range(rng.randint(5, 9), length - 4, 7):
        text[at] = rng.choice(" \N{ZERO WIDTH NON-JOINER}")
    return "".join(text)


def crowd(how_many, *, guests=False, **fields):
    """People with the longest names, and all the faces."""
    users, faces = [], list(AVATARS)
    for number in range(how_many):
        user = User(password=_password(), avatar=faces[number * 5 % len(faces)], **fields)
        name = persian(names.LONGEST)
        if guests:
            user.kind, user.guest_name, user.username = User.Kind.GUEST, name, f"guest:{name}"
        else:
            user.set_name(name)
        users.append(user)
    return User.objects.bulk_create(users)


def someone(**fields):
    return crowd(1, **fields)[0]


def finished_matches(tables, *, origin=Origin.TABLE, rated=False):
    """A match for each list of users, with a winner by lot. Each was resigned after one move."""
    rng, now, drafts = Random(next(_seeds)), timezone.now(), []
    for number, users in enumerate(tables):
        game, winner = _game(len(users)), rng.randrange(len(users))
        at = now - timedelta(minutes=len(tables) - number)
        match = Match(
            state=Match.State.FINISHED,
            end_reason=Match.EndReason.LEFT,
            origin=origin,
            size=len(users),
            public=rated,
            rated=rated,
            first=game.moves[0][0],
            seed_hash=seed_hash(game.seed),
            move_count=1,
            started_at=at,
            turn_started_at=at,
            ended_at=at,
        )
        seats = [
            Seat(index=index, user=user, place=1 if index == winner else 2)
            for index, user in enumerate(users)
        ]
        drafts.append(Draft(match, seats, game))
    storing.store(drafts)
    if rated:
        ratings.rebuild()
    return drafts


def full_tournament(*, size, guests=False):
    """200 players, on the break before the last of 9 rounds. The organiser starts that."""
    tournament = organising.open_tournament(
        organiser=someone(), name=persian(LONGEST_NAME), size=size, rounds=MOST_ROUNDS, manual=True
    )
    entries = Entry.objects.bulk_create(
        Entry(tournament=tournament, user=user) for user in crowd(MOST_PLAYERS, guests=guests)
    )
    for number in range(1, MOST_ROUNDS):
        _add_finished_round(tournament, number, entries)
    Tournament.objects.filter(pk=tournament.pk).update(
        round=MOST_ROUNDS - 1, stage=Tournament.Stage.BREAK
    )
    return Tournament.objects.get(pk=tournament.pk)


def longest_match(*, moves_left, **table):
    """Six people, who have exchanged their whole hands until this near the move limit."""
    match = dealt(*crowd(6), **table)
    with changing(match.pk) as change:
        for _ in range(MOVE_LIMIT - moves_left):
            turns.add_move(change, Exchange(change.game.hands[change.game.turn]))
    return now_at(match).match


def add_worst_review(match):
    """Stores a review in which every move is a mistake. Working one out takes half a minute."""
    rng, decisions, chances = Random(1), [], []
    for number, (seat, move) in enumerate(now_at(match).view(None).history, 1):
        cost, better = rng.uniform(0.05, 0.2), Exchange(move.cards[:1])
        # Several times the usual number of options.
        options = pack([Option(better, 0.5), *[Option(move, 0.3)] * 30])
        decisions.append(Decision(number, seat, move, Verdict.MISTAKE, cost, better, options))
    for _ in range(len(decisions) + 1):
        weights = [rng.random() for _ in range(match.size)]
        chances.append(tuple(round(weight / sum(weights), 4) for weight in weights))
    review = Review(tuple(chances), tuple(decisions), (), (SeatScore(10, 0),) * match.size)
    StoredReview.objects.create(match=match, state=StoredReview.State.DONE, result=review.to_json())


def befriended(user, friends):
    Friendship.objects.bulk_create(
        Friendship(user=one, friend=other)
        for friend in friends
        for one, other in ((user, friend), (friend, user))
    )
    return friends


def _add_finished_round(tournament, number, entries):
    rng = Random(number)
    by_lot = iter(rng.sample(entries, len(entries)))
    sizes = seating.table_sizes(len(entries), tournament.size)
    groups = [[next(by_lot) for _ in range(size)] for size in sizes]
    users = [[entry.user for entry in group] for group in groups]
    drafts = finished_matches(users, origin=Origin.TOURNAMENT)
    tables = Table.objects.bulk_create(
        Table(tournament=tournament, round=number, number=at, match=draft.match, is_over=True)
        for at, draft in enumerate(drafts, 1)
    )
    Placing.objects.bulk_create(
        Placing(
            table=table,
            entry=entry,
            round=number,
            index=seat.index,
            # Time was called on every third table, whose muddiest players share the points.
            place=seat.place if table.number % 3 else None,
            departure=rng.choice(["", "", "", Seat.Departure.RESIGNED]),
            muddy=rng.randrange(3),
            pigs=3,
        )
        for table, draft, group in zip(tables, drafts, groups, strict=True)
        for seat, entry in zip(draft.seats, group, strict=True)
    )


@cache
def _game(size) -> PlayedGame:
    return play_to_a_win(size, Random(size))


@cache
def _password():
    return make_password(PASSWORD)
