"""Invents legal moves that lead to a stage's position, so it can be stored like any other game."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from random import Random

from games.rules import HAND_SIZE, Card, Cards, Exchange, Move, Pigs, Play, Row, Ruleset
from games.rules.record import Player, Record, RecordedMove


def record_leading_to(
    pigs: Pigs, *, hands: Sequence[Cards], draws: Cards, ruleset: Ruleset, rng: Random
) -> Record:
    """Return a record that ends with these pigs and hands, and with seat 0 to move.

    The draw pile then starts with `draws`. `rng` shuffles the rest, and fills any hand given as
    empty. It does not affect the moves, so every try at a stage begins with the same discards.
    """
    plays = [_plays_that_build(row, seat) for seat, row in enumerate(pigs)]
    used = chain((play.card for own in plays for play in own), *hands, draws)
    spare = list((Counter(ruleset.deck) - Counter(used)).elements())
    Random(0).shuffle(spare)

    # All seats must take the same number of turns, so a seat with fewer cards to play on its pigs
    # fills its first turns with one-card exchanges.
    rounds = max(map(len, plays))
    moves: list[list[Move]] = [
        [*(Exchange((spare.pop(),)) for _ in range(rounds - len(own))), *own] for own in plays
    ]

    rng.shuffle(spare)
    unseen = iter(spare)
    # Each seat's cards, in the order in which it must get them.
    held = [
        [*(move.cards[0] for move in own), *(hand or islice(unseen, HAND_SIZE))]
        for own, hand in zip(moves, hands, strict=True)
    ]
    dealt = (card for own in held for card in own[:HAND_SIZE])
    drawn = (own[HAND_SIZE + turn] for turn in range(rounds) for own in held)
    past = (
        RecordedMove(seat, own[turn]) for turn in range(rounds) for seat, own in enumerate(moves)
    )
    return Record(
        players=tuple(Player(str(seat)) for seat in range(len(pigs))),
        first=0,
        deck=(*dealt, *drawn, *draws, *unseen),
        moves=tuple(past),
        practice_from=rounds * len(pigs),
        ruleset=ruleset,
    )


def _plays_that_build(row: Row, seat: int) -> list[Play]:
    return [
        Play(card, seat, index)
        for index, pig in enumerate(row)
        for card in (*[Card.MUD] * pig.dirty, *pig.cards)
    ]
