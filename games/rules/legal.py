"""Lists legal moves and computes their effects, using only what the moving player can see."""

from functools import cache, lru_cache
from itertools import combinations

from games.rules.cards import Card, Cards
from games.rules.errors import Fault, IllegalMove
from games.rules.moves import Exchange, Move, Play
from games.rules.pigs import Pigs, Row
from games.rules.ruleset import Ruleset


def legal_moves(pigs: Pigs, seat: int, hand: Cards, ruleset: Ruleset) -> tuple[Move, ...]:
    """Return the legal moves without duplicates: card plays first, then exchanges."""
    plays = (play for card in dict.fromkeys(hand) for play in plays_of(card, pigs, seat, ruleset))
    return (*plays, *_exchanges(hand, ruleset.most_to_exchange(hand)))


def outcome(pigs: Pigs, seat: int, move: Move, ruleset: Ruleset) -> tuple[Pigs, Cards]:
    """Return all pigs after the move, and the cards that the move discards. Raises IllegalMove."""
    if isinstance(move, Exchange):
        return pigs, move.cards
    if move.target is None:
        rows = (tuple(ruleset.apply_untargeted(pig, move.card) for pig in row) for row in pigs)
        return tuple(rows), move.cards
    owner, index = move.target
    if not (0 <= owner < len(pigs) and 0 <= index < len(pigs[owner])):
        raise IllegalMove(Fault.NO_SUCH_PIG)
    row = pigs[owner]
    if not ruleset.can_take(row[index], move.card, own=owner == seat):
        raise IllegalMove(Fault.WRONG_TARGET)
    pig, discarded = ruleset.apply_targeted(row[index], move.card)
    row = (*row[:index], pig, *row[index + 1 :])
    return (*pigs[:owner], row, *pigs[owner + 1 :]), discarded


def hand_after(hand: Cards, move: Move, ruleset: Ruleset) -> tuple[Cards, Cards]:
    """Return the cards kept, and any that the move forces the player to discard as well."""
    kept = without(hand, move.cards)
    if len(move.cards) > ruleset.most_to_exchange(hand):
        raise IllegalMove(Fault.ONE_AT_A_TIME)
    along = ruleset.discarded_along(move, kept)
    return without(kept, along), along


def without(hand: Cards, cards: Cards) -> Cards:
    kept = list(hand)
    for card in cards:
        if card not in kept:
            raise IllegalMove(Fault.NOT_IN_HAND)
        kept.remove(card)
    return tuple(kept)


def plays_of(card: Card, pigs: Pigs, seat: int, ruleset: Ruleset) -> list[Play]:
    """Return the ways in which this seat may play the card, if it holds one."""
    if not card.needs_target:
        return [Play(card)]
    return [
        play
        for owner, row in enumerate(pigs)
        for play in _plays_on(row, owner, card, owner == seat, ruleset)
    ]


@lru_cache(maxsize=4096)  # A move leaves most seats' pigs unchanged, so most calls hit the cache.
def _plays_on(row: Row, owner: int, card: Card, own: bool, ruleset: Ruleset) -> tuple[Play, ...]:
    fitting = (index for index, pig in enumerate(row) if ruleset.can_take(pig, card, own=own))
    return tuple(Play(card, owner, index) for index in fitting)


@cache
def _exchanges(hand: Cards, most: int) -> tuple[Exchange, ...]:
    sizes = range(1, most + 1)
    return tuple(dict.fromkeys(Exchange(c) for size in sizes for c in combinations(hand, size)))
