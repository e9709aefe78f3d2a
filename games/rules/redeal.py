"""Redeals the cards that one player has not seen, without changing the moves already made."""

from collections import deque
from dataclasses import replace
from itertools import pairwise
from random import Random

from games.rules.cards import HAND_SIZE, Card, Cards
from games.rules.legal import hand_after
from games.rules.record import Record

# Identifies one card as (number of its shuffle, index from the top). Shuffle 0 is the deal.
Place = tuple[int, int]


def redealt(record: Record, *, moves: int, seat: int, rng: Random) -> Record:
    """Cut the record to `moves` moves, and shuffle the other hands together with the draw pile.

    The record's deck and reshuffles are rewritten to match, so it replays but has no seed. Cards
    swap only with cards from the same shuffle, as a reshuffle must hold exactly the discards.
    """
    kept = replace(record, moves=record.moves[:moves], seed=None)
    piles = [list(pile) for pile in kept.piles]
    hands, draw_pile = _places(kept)
    others = [hand for holder, hand in enumerate(hands) if holder != seat]
    unseen = [*(place for hand in others for place in hand), *draw_pile]
    # A short hand means that its player has just played a bird, which discards their other birds.
    # So the redeal must not put a bird in that hand.
    birdless = {place for hand in others if len(hand) < HAND_SIZE for place in hand}
    for number, pile in enumerate(piles):
        indexes = [index for shuffle, index in unseen if shuffle == number]
        cards = [pile[index] for index in indexes]
        barred = [at for at, index in enumerate(indexes) if (number, index) in birdless]
        rng.shuffle(cards)
        while any(cards[at] is Card.BIRD for at in barred):
            rng.shuffle(cards)
        for index, card in zip(indexes, cards, strict=True):
            pile[index] = card
    fresh = deque[Cards](map(tuple, piles))
    return replace(
        kept,
        deck=fresh.popleft(),
        moves=tuple(
            made if made.reshuffle is None else replace(made, reshuffle=fresh.popleft())
            for made in kept.moves
        ),
        ended=None,
    )


def _places(record: Record) -> tuple[list[list[Place]], deque[Place]]:
    """Replay a game that has no winner yet. Return the hands and the draw pile as `Place`s."""
    piles, shuffles = record.piles, 0
    draw_pile = deque((0, index) for index in range(len(record.deck)))
    hands = [[draw_pile.popleft() for _ in range(HAND_SIZE)] for _ in record.players]
    for made, (before, after) in zip(record.moves, pairwise(record.games()), strict=True):
        if made.reshuffle is not None:
            shuffles += 1
            draw_pile.extend((shuffles, index) for index in range(len(made.reshuffle)))
        hand = hands[made.seat]
        _, along = hand_after(before.hands[made.seat], made.move, record.ruleset)
        for card in made.move.cards + along:
            hand.remove(next(place for place in hand if piles[place[0]][place[1]] is card))
        hand.extend(draw_pile.popleft() for _ in after.hands[made.seat][len(hand) :])
    return hands, draw_pile
