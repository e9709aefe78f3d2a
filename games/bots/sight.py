from collections import Counter

from games.rules import Card, Cards, Move, Play, View


def winning_move(view: View) -> Move | None:
    """Return a move that wins at once, else one that starts a win within this turn, else None."""
    assert view.seat is not None
    if min(view.ruleset.to_go(view.pigs[view.seat]).values()) > _plays_left(view):
        return None
    moves = view.legal
    at_once = (move for move in moves if view.winner_after(move) == view.seat)
    later = (move for move in moves if wins_this_turn(move, view))
    return next(at_once, None) or next(later, None)


def wins_this_turn(move: Move, view: View) -> bool:
    """Whether the move wins at once, or lets the player win with further moves in this turn."""
    if view.winner_after(move) == view.seat:
        return True
    then = view.going_on_after(move)
    return then is not None and winning_move(then) is not None


def _plays_left(view: View) -> int:
    """Return the maximum number of cards that the player can still play on pigs in this turn."""
    if view.in_mid_turn:
        return len(view.hand)
    return len(view.hand) - 1 if Card.BIRD in view.hand else 1


def seen_cards(view: View) -> Cards:
    lying = (card for row in view.pigs for pig in row for card in pig.cards)
    return (*view.hand, *view.discard_pile, *lying)


def unseen_cards(view: View) -> Counter[Card]:
    """Count the cards hidden from the player: those in the other hands and the draw pile."""
    return Counter(view.ruleset.card_counts) - Counter(seen_cards(view))


def on_first_like_pig(move: Move, view: View) -> Move:
    """Aim the move at its target seat's first identical pig, so equivalent moves compare equal."""
    if not isinstance(move, Play) or move.target is None:
        return move
    owner, index = move.target
    row = view.pigs[owner]
    return Play(move.card, owner, row.index(row[index]))
