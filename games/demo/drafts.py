"""Builds unsaved finished matches ("drafts"): games played by bots, credited to fake users."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from accounts.models import User
from games.bots import Level
from games.bots.arena import play_game
from games.demo.players import Crowd
from games.matches.endings import places
from games.models import DEFAULT_CLOCK, Match, Origin, Seat
from games.rules import FairShuffle, move_to_json, seed_hash

# Bots play this many games per table size. Further matches reuse them, because playing is slow.
GAMES_A_SIZE = 100
SIZES = {2: 55, 3: 20, 4: 15, 5: 5, 6: 5}
ORIGINS = {Origin.QUICK: 65, Origin.TABLE: 25, Origin.BOT: 10}
RESIGNED_SHARE = 0.05  # The fraction of two-player matches that end in a resignation.
MOVE_TAKES = timedelta(seconds=5)


@dataclass(frozen=True, slots=True)
class PlayedGame:
    seed: bytes
    moves: list[tuple[int, str]]  # Each move is (the mover's seat index, the move as JSON).
    winner: int


@dataclass(frozen=True, slots=True)
class Draft:
    match: Match
    seats: list[Seat]
    game: PlayedGame


class Drafter:
    def __init__(self, crowd: Crowd, rng: Random, games_a_size: int | None = None) -> None:
        self.crowd, self._rng = crowd, rng
        self._games_a_size = games_a_size or GAMES_A_SIZE
        self._games: dict[int, list[PlayedGame]] = {size: [] for size in SIZES}

    def draft(self, *, ended_at: datetime) -> Draft:
        rng = self._rng
        [origin] = rng.choices(list(ORIGINS), list(ORIGINS.values()))
        [size] = rng.choices(list(SIZES), list(SIZES.values()))
        size = min(size, len(self.crowd.users))
        people = self.crowd.gather(1 if origin == Origin.BOT else size)
        game = self._game(size)
        seats = self._seats(people, size=size, winner=game.winner)

        moves, reason = len(game.moves), Match.EndReason.WON
        if size == 2 and (loser := seats[1 - game.winner]).user and rng.random() < RESIGNED_SHARE:
            loser.left_at, loser.departure = ended_at, Seat.Departure.RESIGNED
            moves, reason = rng.randrange(2, moves), Match.EndReason.LEFT
        for seat, place in zip(seats, places(seats, seats[game.winner]), strict=True):
            seat.place = place

        quick = origin == Origin.QUICK
        public = quick or (origin == Origin.TABLE and rng.random() < 0.5)
        started_at = ended_at - MOVE_TAKES * moves
        match = Match(
            state=Match.State.FINISHED,
            origin=origin,
            size=size,
            public=public,
            rated=quick,
            clock=DEFAULT_CLOCK if public else None,
            host=None if quick else people[0],
            first=game.moves[0][0],
            seed_hash=seed_hash(game.seed),
            move_count=moves,
            end_reason=reason,
            version=moves + 1,
            created_at=started_at,
            started_at=started_at,
            turn_started_at=ended_at,
            ended_at=ended_at,
            changed_at=ended_at,
        )
        return Draft(match, seats, game)

    def _seats(self, people: list[User], *, size: int, winner: int) -> list[Seat]:
        players: list[User | None] = [*people, *[None] * (size - len(people))]
        best = players.pop(players.index(self.crowd.winner_among(players)))
        players.insert(winner, best)
        return [
            Seat(index=index, user=user)
            if user
            else Seat(index=index, bot=Level.NORMAL, bot_number=players[:index].count(None) + 1)
            for index, user in enumerate(players)
        ]

    def _game(self, size: int) -> PlayedGame:
        games = self._games[size]
        if len(games) == self._games_a_size:
            return self._rng.choice(games)
        games.append(play_to_a_win(size, self._rng))
        return games[-1]


def play_to_a_win(size: int, rng: Random) -> PlayedGame:
    while (last := play_game([Level.NORMAL] * size, rng)[-1]).winner is None:
        pass  # The game reached the move limit without a winner, so play another.
    assert isinstance(last.shuffle, FairShuffle)
    moves = [(seat, json.dumps(move_to_json(move))) for seat, move in last.history]
    return PlayedGame(last.shuffle.seed, moves, last.winner)
