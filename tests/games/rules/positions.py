"""Small positions and whole games for tests."""

from random import Random

import pytest

from games.bots import Level, choose_move
from games.rules import CLASSIC, RULESETS, Card, FairShuffle, Game, Pig, in_order, view
from games.rules.record import Player, Record, record_moves

CLEAN = Pig()
DIRTY = Pig(dirty=True)
CLEAN_IN_BARN = Pig(barn=True)
DIRTY_IN_BARN = Pig(dirty=True, barn=True)
DIRTY_BEHIND_DOOR = Pig(dirty=True, barn=True, door=True)
UNDER_ROD = Pig(barn=True, rod=True)
BEAUTIFUL = Pig(pretty=True)
DIRTY_UNDERNEATH = Pig(dirty=True, pretty=True)
SEED = bytes(range(32))
EVERY_TABLE = [(ruleset, seats) for ruleset in RULESETS.values() for seats in ruleset.seat_counts]
every_table = pytest.mark.parametrize(("ruleset", "seats"), EVERY_TABLE, ids=str)


def table(*, mine=(CLEAN,), theirs=(CLEAN,), hand=(), pile=(Card.MUD,) * 6, discards=()):
    """Seat 0 is on turn. Each side has a spare clean pig, so nobody wins by accident."""
    return Game(
        pigs=((*mine, CLEAN), (*theirs, CLEAN)),
        hands=(in_order([*hand, *[Card.ROD] * (3 - len(hand))]), (Card.MUD,) * 3),
        draw_pile=tuple(pile),
        discard_pile=tuple(discards),
        shuffle=FairShuffle(SEED),
        turn=0,
        ruleset=CLASSIC,
    )


def played(seats, seed, *, moves=150, ruleset=CLASSIC):
    """Every position of a game that mixes sensible and haphazard moves."""
    rng = Random(seed)
    shuffle = FairShuffle(rng.randbytes(32))
    games = [Game.deal(seats=seats, first=rng.randrange(seats), shuffle=shuffle, ruleset=ruleset)]
    while not (game := games[-1]).over and len(games) <= moves:
        sensible = choose_move(Level.NORMAL, view(game, game.turn), rng)
        games.append(game.after(rng.choice([sensible, rng.choice(game.legal_moves)])))
    return games


def record_of(games):
    deal = games[0]
    return Record(
        players=tuple(Player(f"بازیکن {seat}") for seat in range(len(deal.pigs))),
        first=deal.turn,
        deck=deal.shuffle(deal.ruleset.deck, 0),
        ruleset=deal.ruleset,
        seed=deal.shuffle.seed,
        moves=tuple(record_moves(deal, (turn.move for turn in games[-1].history))),
    )
