"""Bulk-inserts two-player slow matches in progress, with their "your turn" notifications."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from games.demo.drafts import PlayedGame, play_to_a_win
from games.demo.storing import insert_like, sql_time
from games.inbox.models import Notification
from games.inbox.services import KEPT, subject_key
from games.matches import slow
from games.models import SLOW_CLOCKS, Match, Seat, Seed, StoredMove
from games.models.match import new_code
from games.rules import seed_hash
from games.slow.inbox_kinds import YourTurn

# The most matches to create per user: half a player's limit, as each match counts for two users.
MOST_A_PLAYER = slow.MOST_UNFINISHED // 2
GAMES, MOST_MOVES = 20, 4  # MOST_MOVES is too few for a win, so every match stays in progress.


class Draft(NamedTuple):
    players: tuple[int, int]
    game: PlayedGame
    moves: int
    clock: int
    at: datetime  # The timestamp of both the deal and every move.

    @property
    def first(self) -> int:
        return self.game.moves[0][0]

    @property
    def on_turn(self) -> int:
        return self.players[(self.first + self.moves) % 2]


def add_slow_matches(users: Sequence[User], how_many: int, rng: Random) -> None:
    """Add slow matches, shared evenly among the users, with no deadline close to running out."""
    drafts = list(_drafts([user.pk for user in users], how_many, rng))
    stored = list(zip(_insert_matches(drafts), drafts, strict=True))
    insert_like(
        Seat(),
        ("match_id", "index", "user_id"),
        ((pk, index, user) for pk, draft in stored for index, user in enumerate(draft.players)),
    )
    insert_like(Seed(), ("match_id", "secret"), ((pk, draft.game.seed) for pk, draft in stored))
    insert_like(
        StoredMove(),
        ("match_id", "number", "seat", "move", "at"),
        (
            (pk, number, *move, sql_time(draft.at))
            for pk, draft in stored
            for number, move in enumerate(draft.game.moves[: draft.moves], start=1)
        ),
    )
    for moves in range(MOST_MOVES + 1):
        facts, until = {"move": moves, "missed": 0}, timezone.now() + KEPT
        insert_like(
            Notification(kind_name=YourTurn.name, facts=facts, expires_at=until),
            ("match_id", "subject", "user_id"),
            (
                (pk, subject_key(Match(pk=pk)), draft.on_turn)
                for pk, draft in stored
                if draft.moves == moves
            ),
        )


def _drafts(users: Sequence[int], how_many: int, rng: Random) -> Iterator[Draft]:
    games, now = [play_to_a_win(2, rng) for _ in range(min(GAMES, how_many))], timezone.now()
    for number in range(how_many):
        lap, host = divmod(number, len(users))
        opponent = (host + 1 + lap % (len(users) - 1)) % len(users)
        clock = rng.choice(SLOW_CLOCKS)
        at = now - timedelta(seconds=rng.uniform(0, clock / 2))
        players = users[host], users[opponent]
        yield Draft(players, rng.choice(games), rng.randint(0, MOST_MOVES), clock, at)


def _insert_matches(drafts: Sequence[Draft]) -> list[int]:
    last = Match.objects.aggregate(pk=Max("pk", default=0))["pk"]
    times = ("created_at", "started_at", "turn_started_at", "changed_at")
    insert_like(
        Match(state=Match.State.PLAYING, size=2, short_outages_seen=slow.short_outages()),
        (
            "code",
            "host_id",
            "clock",
            "first",
            "seed_hash",
            "move_count",
            "version",
            "deadline",
            *times,
        ),
        (
            (
                new_code(),
                draft.players[0],
                draft.clock,
                draft.first,
                seed_hash(draft.game.seed),
                draft.moves,
                draft.moves + 1,
                sql_time(draft.at + timedelta(seconds=draft.clock * (1 - slow.SHORT_OF_TIME))),
                *[sql_time(draft.at)] * len(times),
            )
            for draft in drafts
        ),
    )
    return list(Match.objects.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))
